"""`extract`: a document from bytes that the caller already has."""

from __future__ import annotations

from dataclasses import replace

from reliableweb._errors import InvalidArgument
from reliableweb._models import Document

from .decoding import html_as_utf8
from .html_page import read_html

MAX_SIZE = 8_000_000


def extract(html: bytes | str, url: str = "", main_content: bool = True, include_links: bool = False) -> Document:
    """A page's text as markdown, with its metadata. Nothing is fetched: `url` only makes links absolute.

    `main_content=False` keeps navigation, footers and the like. Input past 8,000,000 bytes (characters, for a
    `str`) is cut, and `truncated` says so.
    """
    _check("html", html, (bytes, bytearray, str))
    _check("url", url, (str,))
    _check("main_content", main_content, (bool,))
    _check("include_links", include_links, (bool,))
    start = html[:MAX_SIZE]
    markup = start.encode(errors="replace") if isinstance(start, str) else html_as_utf8(bytes(start))
    document = read_html(markup, url, None, main_content=main_content, include_links=include_links).document
    return replace(document, truncated=True) if len(html) > MAX_SIZE else document


def _check(name: str, value: object, types: tuple[type, ...]) -> None:
    if not isinstance(value, types):
        wanted = " or ".join(kind.__name__ for kind in types)
        raise InvalidArgument(f"{name} must be {wanted}, not {type(value).__name__}")
