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
_FIELD = re.compile(r"([!-9;-~]+)[ \t]*:[ \t]*(.*)", re.DOTALL)
# The headers by which http.client finds the end of the body, and whether the connection stays open.
_FRAMING = frozenset({"connection", "content-length", "keep-alive", "proxy-connection", "transfer-encoding"})


class _HeadReader:
    """Stands in for the reply's file until the headers end, and shows http.client only those that it needs.

    Its own parser is slow, refuses more than 100 headers, and drops every header after a malformed one.
    """

    def __init__(self, file: Any) -> None:
        self._file = file
        self._room = MAX_HEAD_BYTES
        self._expects_status = True
        self._unread: deque[bytes] = deque()
        self.other_fields: list[tuple[str, str]] = []
        self.close = file.close

    def readline(self, limit: int) -> bytes:
        if self._expects_status:
            self._expects_status = False
            return self._next_line(limit)
        if not self._unread:
            self._sort_fields(self._read_fields(limit))
        line = self._unread.popleft()
        # After a `100 Continue` and its headers comes another status line.
        self._expects_status = not self._unread
        return line

    def _sort_fields(self, fields: list[tuple[str, str]]) -> None:
        self.other_fields = []
        for name, value in fields:
            if name.lower() in _FRAMING:
                self._unread.append(f"{name}: {value}\r\n".encode("latin-1"))
            else:
                self.other_fields.append((name, value))
        self._unread.append(b"\r\n")

    def _read_fields(self, limit: int) -> list[tuple[str, str]]:
        fields: list[tuple[str, str]] = []
        for _ in range(MAX_HEADERS + 1):
            raw_line = self._next_line(limit)
            if not raw_line.endswith(b"\n"):
                # The end of the connection is not the end of the headers.
                raise http.client.IncompleteRead(b"")
            if raw_line in (b"\r\n", b"\n"):
                return fields
            line = raw_line.decode("latin-1").replace("\r", " ").rstrip(" \t\n")
            field = _FIELD.match(line)
            if field:
                fields.append((field[1], field[2]))
            elif fields and line.startswith((" ", "\t")):  # it continues the header before it
                name, value = fields.pop()
                fields.append((name, f"{value} {line.strip()}".strip()))
        raise TooLarge(f"the reply has more than {MAX_HEADERS:,} headers")

    def _next_line(self, limit: int) -> bytes:
        line: bytes = self._file.readline(limit)
        self._room -= len(line)
        if self._room < 0:
            raise TooLarge(f"the reply's headers are larger than {MAX_HEAD_BYTES:,} bytes")
        return line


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
        self.fp = head = _HeadReader(file)
        try:
            super().begin()
        finally:
            if self.fp is not None:  # None once http.client has closed the reply
                self.fp = file
        for name, value in head.other_fields:
            self.msg.set_raw(name, value)
