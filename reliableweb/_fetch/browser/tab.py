"""One page in the browser: answers its requests, and writes it out each time it has settled."""

from __future__ import annotations

import base64
import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from requests.structures import CaseInsensitiveDict

from reliableweb._core.deadline import Deadline
from reliableweb._core.pool import Pool
from reliableweb._errors import ProviderError, TooLarge, WebError
from reliableweb._fetch.direct import Download
from reliableweb._net.urls import Url, parse_url
from reliableweb._output.envelope import one_line

from .process import DriverProcess, Event
from .relay import PageRequest, Relay, Reply, end_to_end

_REQUESTS_AT_ONCE = 6
_POLL_SECONDS = 0.04
# A page has settled when it has not changed for this long, and waits for no request or short timer.
_QUIET_SECONDS = 0.12
# Many pages never settle: they tick or poll. Past these times, their timers and then all their doings are ignored.
_TIMER_SECONDS = 3.5
_BUSY_SECONDS = 8.0
# After this, a page that has shown no text and waits for no request is not expected to show any.
_HOPE_SECONDS = 6.0
# Time to write the page out and convert it before the deadline.
_RESERVE_SECONDS = 0.6


@dataclass(frozen=True)
class Target:
    """What a tab loads. `first` is the page itself if it has been downloaded; `check_page` may refuse a navigation."""

    url: Url
    first: Download | None
    check_page: Callable[[Url], None]
    relay: Relay
    max_bytes: int


class Tab:
    """All its methods run on the caller's thread. Only the relay's requests run on the pool."""

    def __init__(
        self,
        driver: DriverProcess,
        name: str,
        events: queue.Queue[Event],
        pool: Pool,
        target: Target,
        deadline: Deadline,
    ) -> None:
        self._driver = driver
        self._name = name
        self._events = events
        self._pool = pool
        self._target = target
        self._deadline = deadline
        self._waiting: deque[PageRequest] = deque()
        self._in_flight = 0
        self._main_frame: str | None = None
        self._documents: dict[str, Reply] = {}  # the main frame's, by origin; the last is the one on show
        self._hit_a_cap = False
        self._last_busy = time.monotonic()

    def snapshots(self) -> Iterator[Download]:
        """The page each time that it has settled in a new state. The caller stops at the first that will do."""
        self._wait_for("opened")
        began = time.monotonic()
        version = written_version = None
        while True:
            self._serve_for(_POLL_SECONDS)
            age = time.monotonic() - began
            activity = self._ask("report_activity", "activity")["activity"]
            if not isinstance(activity, dict):
                continue
            waits_for_timer = activity.get("has_timers") and age < _TIMER_SECONDS
            if activity.get("version") != version or not activity.get("is_loaded") or waits_for_timer:
                self._last_busy = time.monotonic()
            version = activity.get("version")
            is_settled = not self._in_flight and time.monotonic() - self._last_busy > _QUIET_SECONDS
            is_last_chance = self._deadline.left() < _RESERVE_SECONDS
            if version != written_version and (is_settled or is_last_chance or age > _BUSY_SECONDS):
                written_version = version
                yield from self._snapshot()
            if is_last_chance or (age > _HOPE_SECONDS and version == written_version and not self._in_flight):
                return

    def _snapshot(self) -> Iterator[Download]:
        max_chars = self._target.max_bytes
        shown = self._ask("report_html", "html", max_chars=max_chars + 1)["shown"]
        if not shown or not str(shown[0]).startswith("http"):
            return
        url, html = parse_url(shown[0]), str(shown[1])
        document = self._documents.get(url.origin)
        if document is None:
            return
        headers = CaseInsensitiveDict(document.headers)
        headers["Content-Type"] = "text/html; charset=utf-8"
        # A page that still waits for a reply, or was refused one for its size, may lack some of its text.
        truncated = len(html) > max_chars or self._hit_a_cap or self._in_flight > 0
        body = html[:max_chars].encode(errors="replace")
        yield Download(url, document.status, headers, kind="html", body=body, truncated=truncated)

    def _ask(self, command: str, answer: str, **arguments: Any) -> Event:
        self._driver.send(command, tab=self._name, **arguments)
        return self._wait_for(answer)

    def _wait_for(self, name: str) -> Event:
        while True:
            event = self._serve_one(self._deadline.next_wait())
            if event and event["event"] == name:
                return event

    def _serve_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._serve_one(min(self._deadline.next_wait(), max(0, end - time.monotonic())))

    def _serve_one(self, timeout: float) -> Event | None:
        try:
            event = self._events.get(timeout=timeout)
        except queue.Empty:
            return None
        if event["event"] == "failed":
            raise ProviderError(one_line(event["message"], 200))
        if event["event"] == "request":
            self._take(PageRequest.from_event(event))
        if event["event"] == "replied":
            self._in_flight -= 1
            self._finish(event["request"], event["future"])
        while self._waiting and self._in_flight < _REQUESTS_AT_ONCE:
            self._start(self._waiting.popleft())
        return event

    def _take(self, request: PageRequest) -> None:
        is_first = self._main_frame is None and request.kind == "Document"
        if is_first:
            self._main_frame = request.frame
        first = self._target.first
        if is_first and first:
            self._respond(request, Reply(first.status, _without_cookies(first), first.body))
        elif request.is_needed:
            self._waiting.append(request)
        else:
            self._driver.send("refuse", request=request.id)

    def _start(self, request: PageRequest) -> None:
        def get() -> Reply | None:
            url = parse_url(request.url)
            if self._is_navigation(request):
                self._target.check_page(url)
            return self._target.relay.get(request, url, self._deadline)

        self._in_flight += 1
        future = self._pool.submit(get)
        future.add_done_callback(lambda _: self._events.put({"event": "replied", "request": request, "future": future}))

    def _finish(self, request: PageRequest, future: Future[Reply | None]) -> None:
        self._last_busy = time.monotonic()
        error = future.exception()
        if isinstance(error, WebError) and self._is_navigation(request):
            raise error
        self._hit_a_cap |= isinstance(error, TooLarge)
        reply = None if error else future.result()
        if reply:
            self._respond(request, reply)
        else:
            self._driver.send("refuse", request=request.id)

    def _respond(self, request: PageRequest, reply: Reply) -> None:
        if self._is_navigation(request):
            self._documents[parse_url(request.url).origin] = reply._replace(body=b"")
        body = base64.b64encode(reply.body).decode()
        self._driver.send("respond", request=request.id, status=reply.status, headers=reply.headers, body=body)

    def _is_navigation(self, request: PageRequest) -> bool:
        return request.kind == "Document" and request.frame == self._main_frame


def _without_cookies(download: Download) -> list[tuple[str, str]]:
    """Its headers for the browser, which is given its cookies separately."""
    return [(name, value) for name, value in end_to_end(download.headers) if name.lower() != "set-cookie"]
