"""The client's verb that searches and then reads."""

from __future__ import annotations

import threading
from dataclasses import replace

from typing_extensions import Unpack

from reliableweb._core.deadline import Deadline
from reliableweb._models import Page, Research
from reliableweb._net.urls import parse_url
from reliableweb._research import researcher
from reliableweb._search.options import Filters, read_options
from reliableweb._settings.arguments import check_count, start_clock

from .fetching import FetchVerbs
from .searching import SearchVerbs

MAX_RESEARCH_PAGES = 20


class ResearchVerbs(SearchVerbs, FetchVerbs):
    def research(
        self,
        query: str,
        max_pages: int = 5,
        max_chars: int = 8000,
        *,
        max_results: int | None = None,
        budget: float | None = None,
        cancel: threading.Event | None = None,
        **filters: Unpack[Filters],
    ) -> Research:
        """Search, read the top pages, and return the passages that best answer the query. Takes 20 s at most."""
        check_count("max_pages", max_pages, MAX_RESEARCH_PAGES)
        check_count("max_chars", max_chars, 1_000_000)
        options = read_options(query, max_pages if max_results is None else max_results, **filters)
        self._check_fetch_settings()

        def read(url: str, deadline: Deadline) -> Page:
            page = self._fetch_for_research(url, deadline)
            return page if options.admits(parse_url(page.url)) else replace(page, ok=False)

        return researcher.research(
            lambda deadline: self._search(options, deadline.within(self.search_budget)),
            read,
            self._runtime.pool,
            max_pages,
            max_chars,
            start_clock(budget, researcher.BUDGET_SECONDS, cancel),
        )
