"""Turning to hosted readers: whether they may see a URL, and the race between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from reliableweb._core.deadline import Deadline
from reliableweb._errors import BlockedURL, InvalidURL
from reliableweb._models import Attempt, Outcome, Page
from reliableweb._net.guard import Guard
from reliableweb._net.network import Network, Unresolved
from reliableweb._net.urls import Url, parse_url
from reliableweb._providers.base import Failure, Reader, Send, Target
from reliableweb._providers.calls import Call, Service, cooling_attempt
from reliableweb._state.health import read_health
from reliableweb._state.shared import SharedState

from .credentials import looks_like_credential
from .pages import Converter, Verdict
from .shape import Shape


def page_wanted(chain: Sequence[Url]) -> Url:
    """The last hop, unless it is a gate that names the way back to an earlier one, as `/login?next=/page` does."""
    last = chain[-1]
    query = unquote(unquote(last.query))
    behind = (hop for hop in reversed(chain) if hop.path not in ("/", last.path) and unquote(hop.path) in query)
    return next(behind, last)


@dataclass(frozen=True)
class Escalation:
    guard: Guard
    network: Network
    state: SharedState
    converter: Converter

    def reason_to_withhold(self, chain: Sequence[Url], deadline: Deadline, *, public: bool) -> str | None:
        """A reader would follow the same redirects, so every hop must be fit for a stranger's eyes."""
        if any(looks_like_credential(str(url)) for url in chain[public:]):
            return "the URL looks like a credential"
        if chain[-1].fragment.startswith(("/", "!")):
            # Without its route an application shows its front page, which is not the page that was asked for.
            return "the #fragment chooses the page, and readers are sent no fragment"
        for host, port in {(url.host, url.port) for url in chain}:
            try:
                addresses = self.network.resolve(host, port, deadline)
            except Unresolved:
                return "the host does not resolve"
            if not self.guard.is_public_host(host, addresses):
                return "the host is not public"
        return None

    def race(
        self, readers: Sequence[Service[Reader]], url: Url, shape: Shape, deadline: Deadline, attempts: list[Attempt]
    ) -> Page | None:
        """Start the readers together and return the first readable page."""
        standings = read_health(self.state, [reader.health for reader in readers], deadline)
        any_is_ready = any(standing.cooldown is None for standing in standings)
        running: list[Call[Verdict]] = []
        try:
            for reader, (cooldown, *_) in zip(readers, standings, strict=True):
                if cooldown and (any_is_ready or not cooldown.soft):
                    attempts.append(cooling_attempt(reader.name, cooldown))
                else:
                    running.append(self._start(reader, url, shape, deadline))
            while running and deadline.wait([call.future for call in running]):
                running.remove(done := next(call for call in running if call.future.done()))
                answer = done.future.result()
                attempts.append(
                    replace(answer.attempt, outcome=answer.value.outcome) if answer.value else answer.attempt
                )
                if answer.value and answer.value.outcome is Outcome.OK:
                    return answer.value.page
        finally:
            attempts += [call.abandon() for call in running]
        return None

    def _start(self, reader: Service[Reader], url: Url, shape: Shape, deadline: Deadline) -> Call[Verdict]:
        settings = self.converter.settings
        seconds = min(settings.fetch_timeout, deadline.left())
        # Told to give up a little sooner than we do, a reader can report a slow page as the page's fault.
        # The fragment is never sent to a server, so some services keep a secret in it.
        address = str(url._replace(fragment=""))
        target = Target(address, shape.main_content, settings.max_content_chars + 1, 0.9 * seconds)

        def job(send: Send) -> Verdict:
            rendering = reader.provider.read(target, send)
            return self.converter.from_rendering(rendering, self._landing(rendering.url, url), reader.name, shape)

        return Call(reader, job, deadline, settings.fetch_timeout)

    def _landing(self, reported: str | None, asked: Url) -> Url:
        """Where the reader ended up, which may be past redirects that we never saw."""
        try:
            url = parse_url(reported) if reported else asked
            self.guard.check_url(url)
        except (BlockedURL, InvalidURL) as error:
            raise Failure(Outcome.BLOCKED, f"it was led elsewhere: {error}") from None
        return url
