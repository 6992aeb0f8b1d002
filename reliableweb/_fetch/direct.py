"""One guarded GET."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from requests.cookies import RequestsCookieJar, extract_cookies_to_jar, get_cookie_header

from reliableweb._core.deadline import Deadline
from reliableweb._errors import WebError
from reliableweb._models import Kind
from reliableweb._net.connection import Patience
from reliableweb._net.stream import Limits
from reliableweb._net.transport import Transport, prepare
from reliableweb._net.urls import Url, from_header
from reliableweb._settings.settings import Settings

from .body import Body

_REDIRECTS = (301, 302, 303, 307, 308)
# A redirect's body is read only if it is this short, for the sake of keeping the connection.
_SHORT_BODY_BYTES = 4096
_ACCEPT = "text/html,application/xhtml+xml,text/markdown;q=0.9,application/pdf;q=0.8,text/plain;q=0.8,*/*;q=0.5"


@dataclass(frozen=True)
class Download:
    """`kind` is None for a body that holds no text, which is then left unread."""

    url: Url
    status: int
    headers: Mapping[str, str]
    location: str | None = None
    kind: Kind | None = None
    body: bytes = b""
    truncated: bool = False

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")


class Visit:
    """The hops of one fetch, which share their cookies and nothing else."""

    def __init__(self, transport: Transport, settings: Settings, user_agent: str) -> None:
        self._transport, self._settings = transport, settings
        self._headers = {"User-Agent": user_agent, "Accept": _ACCEPT, "Accept-Language": "en, *;q=0.5"}
        self._cookies: RequestsCookieJar | None = None
        self._hops = 0

    def get(
        self, url: Url, deadline: Deadline, patience: Patience | None = None, *, listed_as: Url | None = None
    ) -> Download:
        request = prepare("GET", url._replace(fragment=""), self._headers)
        if self._cookies and (cookie := get_cookie_header(self._cookies, request)):
            request.headers["Cookie"] = cookie
        limits = Limits(deadline, self._settings.fetch_max_bytes)
        self._hops += 1
        with self._transport.open(
            request, url, limits, redirected=self._hops > 1, patience=patience, listed_as=listed_as
        ) as response:
            status, headers = response.status_code, response.headers
            if "Set-Cookie" in headers:
                self._cookies = self._cookies or RequestsCookieJar()
                extract_cookies_to_jar(self._cookies, request, response.raw)
            if status in _REDIRECTS and headers.get("Location"):
                if (response.raw.length_remaining or 0) <= _SHORT_BODY_BYTES and "Content-Length" in headers:
                    limits.deadline = deadline.within(0.02)
                    with suppress(WebError):
                        response.raw.drain_conn()
                return Download(url, status, headers, from_header(response.raw.headers.getlist("Location")[0]))
            body = Body(response.raw, url.host, limits, self._settings.fetch_max_pdf_bytes)
            kind, truncated = body.read() if 200 <= status < 300 else body.read_what_comes()
            return Download(url, status, headers, None, kind, body.data() if kind else b"", truncated)
