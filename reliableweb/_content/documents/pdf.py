"""Turn a PDF into text, page by page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError, LimitReachedError

from reliableweb._content.invisible import visible_text
from reliableweb._core.dates import parse_date
from reliableweb._errors import UnsupportedContentType
from reliableweb._models import Document

from .pdf_limits import Interrupted, InterruptibleReader, confined, drop_heavy_drawings

_MAX_TITLE = 500
_CAUSES: dict[type[Exception], str] = {
    DependencyError: "needs a package that is not installed",
    LimitReachedError: "is too heavy to read",
}
_BROKEN_WORD = re.compile(r"-\n(?<=[a-zà-ÿ]{2}-\n)(?=[a-zà-ÿ]{2})")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BLANK_LINES = re.compile(r"\n{3,}")
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:([+-]\d\d)'?(\d\d)?)?")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,4}")

# On a damaged file pypdf raises KeyError, TypeError and many more besides its own errors, hence the broad catches
# below. They wrap pypdf alone, and on a pool thread, where no signal handler (Celery's soft time limit) raises.


def read_pdf(data: bytes, *, max_chars: int, should_stop: Callable[[], bool]) -> Document:
    """The text of a PDF, up to `max_chars` or until `should_stop()`. A scan gives empty markdown."""
    text = _Text(max_chars, should_stop)
    metadata = Document(markdown="")
    with confined() as skipped:
        try:
            reader, page_count = _open(data, text.poll)
            metadata = _metadata_of(reader)
            text.read(reader, page_count)
        except Interrupted:
            text.is_partial = True
    markdown = "\n\n".join(filter(None, text.pages))
    truncated = text.is_partial or bool(skipped) or len(markdown) > max_chars
    return replace(metadata, markdown=markdown[:max_chars], truncated=truncated)


def _open(data: bytes, poll: Callable[[], None]) -> tuple[PdfReader, int]:
    try:
        reader = InterruptibleReader(data, poll)
        if not reader.is_encrypted or reader.decrypt(""):
            return reader, len(reader.pages)
    except Exception as error:
        raise _unreadable(error) from error
    raise UnsupportedContentType("the PDF is password-protected")


def _unreadable(error: Exception) -> UnsupportedContentType:
    cause = _CAUSES.get(type(error), "is broken")
    return UnsupportedContentType(f"the PDF {cause}: {type(error).__name__}: {str(error)[:200]}")


class _Text:
    """The pages read so far."""

    def __init__(self, max_chars: int, should_stop: Callable[[], bool]) -> None:
        self.pages: list[str] = []
        self.is_partial = False
        self._room = max_chars
        self._should_stop = should_stop

    def poll(self, *_: object) -> None:
        if self._should_stop():
            raise Interrupted

    def read(self, reader: PdfReader, page_count: int) -> None:
        failures = 0
        for number in range(page_count):
            self.poll()
            if self._room <= 0:
                raise Interrupted
            try:
                self._read_page(reader.pages[number])
            except Exception as error:
                self.is_partial = True
                failures += 1
                if failures == page_count and not any(self.pages):
                    raise _unreadable(error) from error

    def _read_page(self, page: PageObject) -> None:
        pieces: list[str] = []
        room = self._room

        def collect(piece: str, *_: object) -> None:
            nonlocal room
            if room < 0:
                raise Interrupted
            pieces.append(piece)
            room -= len(piece.strip())

        try:
            drop_heavy_drawings(page)
            pieces = [page.extract_text(visitor_operand_before=self.poll, visitor_text=collect)]
        finally:
            page.pop("/Contents", None)  # or the reader would keep every page's parsed commands
            # A page that was interrupted or broke off keeps what it had given.
            self.pages.append(_tidy("".join(pieces)))
            self._room -= len(self.pages[-1])


def _tidy(text: str) -> str:
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    lines = (visible_text(line).rstrip() for line in text.splitlines())
    return _BLANK_LINES.sub("\n\n", _BROKEN_WORD.sub("", "\n".join(lines))).strip()


def _metadata_of(reader: PdfReader) -> Document:
    language = _entry(reader, "/Root", "/Lang")
    return Document(
        markdown="",
        title=_entry(reader, "/Info", "/Title") or None,
        description=_entry(reader, "/Info", "/Subject") or None,
        published=_date_of(_entry(reader, "/Info", "/CreationDate")),
        language=language if _LANGUAGE.fullmatch(language) else None,
    )


def _entry(reader: PdfReader, dictionary: str, key: str) -> str:
    try:
        value = reader.trailer[dictionary][key]  # type: ignore[index]
    except Exception:
        return ""
    return " ".join(_tidy(value[:_MAX_TITLE]).split()) if isinstance(value, str) else ""


def _date_of(text: str) -> datetime | None:
    date = _DATE.match(text)
    if date is None:
        return None
    year, month, day, hour, minute, second, zone, zone_minutes = date.groups()
    clock = ":".join(part or "00" for part in (hour, minute, second))
    return parse_date(f"{year}-{month or '01'}-{day or '01'}T{clock}{zone or '+00'}:{zone_minutes or '00'}")
