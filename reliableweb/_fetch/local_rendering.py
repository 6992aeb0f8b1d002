"""The `browser` reader's part in a fetch: running a page's scripts here, and judging what they show."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from reliableweb._core.deadline import Deadline
from reliableweb._errors import ProviderError
from reliableweb._models import Outcome
from reliableweb._net.urls import Url

from .forwards import Forward
from .headers import page_headers
from .hops import Arrival, Hops, callers_headers
from .job import Job
from .pages import Verdict

if TYPE_CHECKING:
    from .browser.rendering import Browser

# The browser's share of the time left, if hosted readers could follow it.
_SHARE_BEFORE_READERS = 2 / 3


def needs_rendering(job: Job, arrival: Arrival) -> bool:
    """A shell does. If `browser` is named without `direct`, any HTML page does. A bot check never does."""
    routes = job.options.routes
    outcome = arrival.verdict.outcome
    if "browser" not in routes or arrival.download.kind != "html" or arrival.verdict.page.unchanged:
        return False
    return outcome is Outcome.SHELL or (outcome is Outcome.OK and "direct" not in routes)


@dataclass(frozen=True)
class LocalRendering:
    hops: Hops
    get_browser: Callable[[], Browser]

    def render(self, job: Job, arrival: Arrival) -> Verdict:
        """The first state of the page that is more than a shell, or else the last."""
        seconds = job.timeout
        if self.hops.privacy.may_use_readers(job):
            seconds = min(seconds, _SHARE_BEFORE_READERS * job.deadline.left())
        deadline = job.deadline.within(seconds)
        verdict = None
        with self.get_browser().open(
            job.url,
            deadline,
            first=arrival.download,
            cookies=arrival.visit.cookies,
            headers=partial(callers_headers, job),
            check_page=partial(self._check_navigation, job, deadline),
        ) as tab:
            for snapshot in tab.snapshots():
                result = self.hops.converter.from_download(snapshot, job.options.shape, job.deadline, in_batch=False)
                if isinstance(result, str):
                    continue  # the browser follows a forward itself
                page = replace(result.page, via="browser", headers=page_headers(snapshot.headers))
                verdict = Verdict(page, result.outcome, result.may_cache and arrival.verdict.may_cache)
                if verdict.outcome not in (Outcome.SHELL, Outcome.EMPTY):
                    break
        if verdict is None:
            raise ProviderError("the browser showed no page")
        return verdict

    def _check_navigation(self, job: Job, deadline: Deadline, url: Url) -> None:
        self.hops.move_on(job, Forward(url, "temporary"))
        self.hops.check_url(job, url, deadline)
