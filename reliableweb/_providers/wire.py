"""Carries a provider's request to its service. Redirects are not followed, so a key reaches no other host."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from reliableweb._core.deadline import Deadline
from reliableweb._errors import WebError
from reliableweb._net.stream import Limits
from reliableweb._net.transport import Transport, body_chunks, prepare, too_large
from reliableweb._net.urls import parse_url

from .base import Reply, Request

MAX_REPLY_BYTES = 8_000_000
_MAX_URL_CHARS = 65536
# After the answer, a stream usually just ends; reading that end keeps the connection for the next call.
_STREAM_END_SECONDS = 0.02


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _given(v) if isinstance(v, Mapping) else v for name, v in fields.items() if v is not None}


class Wire:
    def __init__(self, transport: Transport, user_agent: str) -> None:
        self._transport = transport
        self._headers = {"User-Agent": user_agent, "Accept": "application/json"}

    def send(self, request: Request, deadline: Deadline, on_connect: Callable[[], None] | None = None) -> Reply:
        url, headers, body = parse_url(request.url, _MAX_URL_CHARS), dict(self._headers), None
        if request.params:
            url = url._replace(query="&".join(filter(None, (url.query, urlencode(_given(request.params), True)))))
        if request.json is not None:
            headers["Content-Type"], body = "application/json", json.dumps(_given(request.json)).encode()
        elif request.form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            body = urlencode(_given(request.form), True).encode()
        prepared = prepare(request.method, url, headers | _given(request.headers), body)
        limits, content = Limits(deadline, MAX_REPLY_BYTES), bytearray()
        with self._transport.open(prepared, url, limits, on_connect=on_connect) as response:
            chunks = body_chunks(response.raw, url.host)
            for chunk in chunks:
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise too_large(MAX_REPLY_BYTES, "the limit for a service's reply")
                if request.complete and request.complete(chunk):
                    limits.deadline = deadline.within(_STREAM_END_SECONDS)
                    with suppress(WebError):
                        next(chunks, None)
                    break
        return Reply(f"{url.origin}{url.path}", response.status_code, response.headers, bytes(content))
