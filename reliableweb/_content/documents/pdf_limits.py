"""Keep pypdf small, quiet and interruptible while we use it, without changing it for the rest of the process."""

from __future__ import annotations

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO

from pypdf import PageObject, PdfReader, apply_configuration
from pypdf.generic import EncodedStreamObject, IndirectObject, NameObject, PdfObject

_MAX_STREAM_BYTES = 4_000_000
_MAX_CACHED_BYTES = 16_000_000
# pypdf parses a page's whole stream before it calls a visitor. This keeps that wait short.
_MAX_STREAM_TOKENS = 100_000
_LIMITS = {
    "array_based_stream_maximum_output_length": _MAX_STREAM_BYTES,
    "brotli_maximum_output_length": _MAX_STREAM_BYTES,
    "lzw_maximum_output_length": _MAX_STREAM_BYTES,
    "run_length_maximum_output_length": _MAX_STREAM_BYTES,
    "zlib_maximum_output_length": _MAX_STREAM_BYTES,
    "zlib_maximum_recovery_input_length": 100_000,
    "stream_decoding_work_maximum_length": 3 * _MAX_STREAM_BYTES,
    "stream_parsing_work_maximum_count": _MAX_STREAM_TOKENS,
    # A file must not be able to start a program.
    "jbig2dec_binary": None,
}
_HEAVY_STREAM_BYTES = 100_000
_PATH_LINES = re.compile(rb"(?:^[-\d. mlcvyhreSf]{0,400}(?<![^ \n])(?:[mlcvyhSf]|re) ?\r?\n){1,1000}", re.MULTILINE)

_skipped: ContextVar[list[str] | None] = ContextVar("reliableweb_pdf_skipped", default=None)


class Interrupted(BaseException):
    """Ends the reading. No `Exception`, because pypdf catches those and carries on."""


@contextmanager
def confined() -> Iterator[list[str]]:
    """Apply the limits and mute pypdf's log on this thread. Yields its complaints about content that it skipped."""
    skipped: list[str] = []
    token = _skipped.set(skipped)
    try:
        with apply_configuration(None, **_LIMITS):
            yield skipped
    finally:
        _skipped.reset(token)


def drop_heavy_drawings(page: PageObject) -> None:
    """Take the lines and curves out of a map or a plot, which would use up the page's tokens before its text."""
    contents = page.get_contents()
    if contents is None:
        return
    if len(contents.get_data()) > _HEAVY_STREAM_BYTES:
        contents.set_data(_PATH_LINES.sub(b"", contents.get_data()))
    # The decoding that pypdf's own text extraction asks for.
    contents.forced_encoding = "bytes"
    page[NameObject("/Contents")] = contents


def _is_foreign(record: logging.LogRecord) -> bool:
    skipped = _skipped.get()
    # The log is the only place where pypdf tells of an embedded form that it gave up on.
    if skipped is not None and not skipped and "XFormObject" in str(record.msg):
        skipped.append(str(record.msg))
    return skipped is None


# A logger's filters do not see its children's records, so each module's logger needs its own.
for _module in [name for name in list(sys.modules) if name.startswith("pypdf.")]:
    logging.getLogger(_module).addFilter(_is_foreign)


class _PolledBytes(BytesIO):
    def __init__(self, data: bytes, poll: Callable[[], None]) -> None:
        super().__init__(data)
        self._poll = poll

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._poll()
        return super().seek(offset, whence)


class InterruptibleReader(PdfReader):
    """Calls `poll` as it moves through the file, and lets go of inflated streams before they pile up."""

    def __init__(self, data: bytes, poll: Callable[[], None]) -> None:
        self._poll = poll
        self._last_stream: EncodedStreamObject | None = None
        self._cache_room = _MAX_CACHED_BYTES
        self._cached: set[int] = set()
        super().__init__(_PolledBytes(data, poll))

    def get_object(self, indirect_reference: int | IndirectObject) -> PdfObject | None:
        self._poll()
        found = super().get_object(indirect_reference)
        if isinstance(found, EncodedStreamObject) and found is not self._last_stream:
            self._settle(self._last_stream)
            self._last_stream = found
        return found

    def _settle(self, stream: EncodedStreamObject | None) -> None:
        if stream is None or stream.decoded_self is None or id(stream) in self._cached:
            return
        size = len(stream.decoded_self.get_data())
        if size > self._cache_room:
            stream.decoded_self = None
        else:
            self._cache_room -= size
            self._cached.add(id(stream))
