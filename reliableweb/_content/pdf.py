"""Turn a PDF into text, page by page."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO

from pypdf import PdfReader
from pypdf.errors import PyPdfError

from .._errors import UnsupportedContentType
from .._models import Document


def read_pdf(data: bytes, *, max_chars: int, should_stop: Callable[[], bool]) -> Document:
    """The text of a PDF, up to `max_chars` or until `should_stop()`."""
    text = ""
    try:
        for page in PdfReader(BytesIO(data)).pages:
            if should_stop() or len(text) > max_chars:
                return Document(markdown=text[:max_chars], truncated=True)
            text = f"{text}\n\n{page.extract_text()}".strip()
    except PyPdfError as error:
        raise UnsupportedContentType(f"the PDF is broken: {error}") from error
    return Document(markdown=text[:max_chars], truncated=len(text) > max_chars)
