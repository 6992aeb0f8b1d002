"""A page's body, read as far as its kind deserves."""

from __future__ import annotations

import io
from typing import Any

from reliableweb._content.media import kind_of
from reliableweb._errors import FetchTimeout, ProviderError, TooLarge
from reliableweb._models import Kind
from reliableweb._net.stream import Limits
from reliableweb._net.transport import body_chunks, too_large

_SNIFF_BYTES = 1024
_CHUNK_BYTES = 16 * 1024
# How long a body is waited for when the headers have already told the outcome: an error, or an image.
_ERROR_PAGE_SECONDS = 2.0
_MISLABELLED_SECONDS = 0.5
# Parsing takes many times a page's size, so of one that inflates like a bomb, far less than the cap is kept.
_BOMB_RATIO = 100
_BOMB_BYTES = 500_000
_BOMB_TAGS = 15_000
# Freeing a tree of a million elements stops every thread for half a second.
_MOST_TAGS = 400_000


class Body:
    """Each way of reading it gives its kind, and whether it was cut."""

    def __init__(self, raw: Any, host: str, limits: Limits, max_pdf_bytes: int) -> None:
        self._raw, self._limits, self._max_pdf_bytes = raw, limits, max_pdf_bytes
        self._content_type = raw.headers.get("Content-Type", "")
        self._declared_bytes = raw.length_remaining or 0
        self._chunks = body_chunks(raw, host, _CHUNK_BYTES)
        self._buffer = io.BytesIO()  # unlike a bytearray, it becomes bytes without a copy

    def data(self) -> bytes:
        self._buffer.truncate(self._limits.max_bytes)
        return self._buffer.getvalue()

    def read(self) -> tuple[Kind | None, bool]:
        kind = self._sniff()
        if kind == "pdf":
            # The start of a text is worth having; the start of a PDF is not.
            self._limits.max_bytes = self._max_pdf_bytes
            if self._declared_bytes > self._max_pdf_bytes or self._outgrows(self._max_pdf_bytes):
                raise too_large(self._max_pdf_bytes, "fetch_max_pdf_bytes")
            return kind, False
        is_cut = kind is not None and self._outgrows(self._limits.max_bytes)
        if is_cut and kind == "html" and self._buffer.tell() > _BOMB_RATIO * self._raw.tell():
            self._buffer.truncate(_BOMB_BYTES)
            self._cut_after(_BOMB_TAGS)
        elif kind == "html" and self._buffer.tell() > _MOST_TAGS:
            is_cut |= self._cut_after(_MOST_TAGS)
        return kind, is_cut

    def read_what_comes(self) -> tuple[Kind | None, bool]:
        """An error status stands, however slow or broken its body is."""
        self._hurry(_ERROR_PAGE_SECONDS)
        try:
            return self.read()
        except (FetchTimeout, ProviderError, TooLarge):
            return self._kind(), True

    def _cut_after(self, tags: int) -> bool:
        """Keep this many tags, and say whether there were more."""
        markup = self._buffer.getvalue()
        if has_more := markup.count(b"<") > tags:
            self._buffer.truncate(len(markup) - len(markup.split(b"<", tags + 1)[-1]) - 1)
        return has_more

    def _sniff(self) -> Kind | None:
        deadline, seems_binary = self._limits.deadline, self._kind() is None
        if seems_binary:
            self._hurry(_MISLABELLED_SECONDS)
        try:
            self._outgrows(_SNIFF_BYTES)
        except (FetchTimeout, ProviderError):
            if not seems_binary or self._kind():
                raise
        self._limits.deadline = deadline
        return self._kind()

    def _hurry(self, seconds: float) -> None:
        deadline = self._limits.deadline
        self._limits.deadline = deadline.within(min(seconds, deadline.left() / 3))

    def _kind(self) -> Kind | None:
        return kind_of(self._content_type, self._buffer.getvalue()[:_SNIFF_BYTES])

    def _outgrows(self, size: int) -> bool:
        """Read on until there are more than `size` bytes, or no more come."""
        while self._buffer.tell() <= size and (chunk := next(self._chunks, None)):
            self._buffer.write(chunk)
        return self._buffer.tell() > size
