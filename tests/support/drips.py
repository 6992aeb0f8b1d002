"""Replies that never end: each is a beginning, and bytes to repeat after it."""

import gzip
import time
from contextlib import contextmanager

import pytest

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
GZIPPED = OK + b"Content-Encoding: gzip\r\n\r\n"
GZIP_START, EMPTY_BLOCK = gzip.compress(b"")[:10], b"\x00\x00\x00\xff\xff"
DRIPS = {
    "status line": (b"HTTP/1.1 200 ", b"O"),
    "headers": (OK + b"X-Slow: ", b"x"),
    "body": (OK + b"Content-Length: 99999\r\n\r\n", b"x"),
    "chunks": (CHUNKED, b"1\r\nx\r\n"),
    "trailers": (CHUNKED + b"1\r\nx\r\n0\r\n", b"X-More: x\r\n"),
    "100 Continue": (b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
    "empty gzip blocks": (GZIPPED + GZIP_START, EMPTY_BLOCK),
}


@contextmanager
def ends_with(error):
    """Each of these would otherwise run for ten seconds or for ever; the margin is for a busy machine."""
    start = time.monotonic()
    with pytest.raises(error):
        yield
    assert time.monotonic() - start < 3
