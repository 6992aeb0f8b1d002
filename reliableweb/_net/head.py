"""Reads a reply's status line and headers as a browser does, where http.client does not."""

from __future__ import annotations

import http.client
import re
from collections import deque
from typing import Any

from reliableweb._errors import TooLarge

# http.client allows 6 MB, whose cookies take seconds to parse.
MAX_HEAD_BYTES = 128 * 1024
MAX_HEADERS = 1000
_FIELD_NAME = re.compile(rb"([!-9;-~]+)[ \t]*(?=:)")
_BLANK_LINES = (b"\r\n", b"\n")


class _HeadReader:
    """Stands in for the reply's file until the headers end.

    http.client refuses more than 100 lines of headers. It only joins them, so it is given many headers as one line.
    """

    def __init__(self, file: Any) -> None:
        self._file = file
        self._room = MAX_HEAD_BYTES
        self._expects_status = True
        self._unread: deque[bytes] = deque()
        self.close = file.close

    def readline(self, limit: int) -> bytes:
        if self._expects_status:
            self._expects_status = False
            return self._next_line(limit)
        if not self._unread:
            self._read_headers(limit)
        lines = self._unread.popleft()
        # After a `100 Continue` and its headers comes another status line.
        self._expects_status = not self._unread
        return lines

    def _read_headers(self, limit: int) -> None:
        """Queue the headers in pieces that are shorter than `limit`, and the blank line after them."""
        piece = b""
        for _ in range(MAX_HEADERS + 1):
            line = self._next_line(limit)
            if line in _BLANK_LINES:
                self._unread.extend(filter(None, [piece, line]))
                return
            line = _repaired(line)
            if piece and len(piece) + len(line) >= limit:
                self._unread.append(piece)
                piece = b""
            piece += line
        raise TooLarge(f"the reply has more than {MAX_HEADERS:,} headers")

    def _next_line(self, limit: int) -> bytes:
        line: bytes = self._file.readline(limit)
        self._room -= len(line)
        if self._room < 0:
            raise TooLarge(f"the reply's headers are larger than {MAX_HEAD_BYTES:,} bytes")
        return line


def _repaired(line: bytes) -> bytes:
    if not line.endswith(b"\n"):
        # http.client would take the end of the connection for the end of the headers.
        raise http.client.IncompleteRead(b"")
    if line.startswith((b" ", b"\t")):  # it continues the header before it
        return line
    name = _FIELD_NAME.match(line)
    if not name:
        # A malformed line is skipped: http.client would drop every header after it, the body's length too.
        return b""
    return name[1] + line[name.end() :]


class Response(http.client.HTTPResponse):
    fp: Any

    def _read_status(self) -> tuple[str, int, str]:
        # http.client skips only `100 Continue`, and would take `103 Early Hints` for the answer.
        version, status, reason = super()._read_status()  # type: ignore[misc]
        if 101 < status < 200:
            status = 100
        return version, status, reason

    def begin(self) -> None:
        file = self.fp
        self.fp = _HeadReader(file)
        try:
            super().begin()
        finally:
            if self.fp is not None:  # None once http.client has closed the reply
                self.fp = file
        # urllib3 goes on after a malformed header, but would first log the URL in a warning.
        self.msg.defects.clear()
        self.msg.set_payload("")
