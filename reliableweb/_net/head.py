"""Reads a reply's status line and headers as a browser does, where http.client does not."""

from __future__ import annotations

import http.client
import re
from typing import Any

from reliableweb._errors import TooLarge

# http.client allows 6 MB, whose cookies take seconds to parse.
MAX_HEAD_BYTES = 128 * 1024
_FIELD_NAME = re.compile(rb"([!-9;-~]+)[ \t]*(?=:)")


class _HeadLines:
    """Stands in for the reply's file until the headers end."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._in_headers = False
        self._room = MAX_HEAD_BYTES
        self.close = file.close

    def readline(self, limit: int) -> bytes:
        while True:
            line: bytes = self._file.readline(limit)
            self._room -= len(line)
            if self._room < 0:
                raise TooLarge(f"the reply's headers are larger than {MAX_HEAD_BYTES:,} bytes")
            if not self._in_headers or line in (b"\r\n", b"\n"):
                self._in_headers = not self._in_headers
                return line
            if not line.endswith(b"\n"):
                # http.client would take the end of the connection for the end of the headers.
                raise http.client.IncompleteRead(b"")
            if line.startswith((b" ", b"\t")):
                return line
            # A malformed line is skipped: http.client would drop every header after it, the body's length too.
            if name := _FIELD_NAME.match(line):
                return name[1] + line[name.end() :]


class Response(http.client.HTTPResponse):
    fp: Any

    def _read_status(self) -> tuple[str, int, str]:
        # http.client skips only `100 Continue`, and would take `103 Early Hints` for the answer.
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 101 < status < 200 else status, reason

    def begin(self) -> None:
        file, self.fp = self.fp, _HeadLines(self.fp)
        try:
            super().begin()
        finally:
            self.fp = self.fp and file
        # urllib3 goes on after a malformed header, but would first log the URL in a warning.
        self.msg.defects.clear()
        self.msg.set_payload("")
