"""The tools that a model can call, bound to a client."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from reliableweb._client.client import Client
from reliableweb._client.default import default_client
from reliableweb._core.process import is_interrupt
from reliableweb._output.envelope import one_line
from reliableweb._settings.arguments import check_flag, start_clock, wrong

from . import _paging as paging
from ._arguments import read_arguments
from ._catalog import FETCH, RESEARCH, SEARCH, Tool, system_prompt
from ._failures import failed_page_text, failure_text
from ._formats import FORMATS

Arguments = Mapping[str, Any] | str | bytes | None

_SEARCH_SECONDS = 15.0
_LEAST_CHARS = 1000


class ToolResult(NamedTuple):
    """The text for the model, and whether it tells of a failure."""

    text: str
    is_error: bool = False


class Toolset:
    """`web_search`, `web_fetch` and, with `research`, `web_research`. Safe to share between threads.

    Without a `client`, each call uses the default client of that moment. No output is longer than `max_chars`.
    `budget` is the seconds that any call may take; without it a search gets 15 at most, and the others the client's.
    """

    def __init__(
        self,
        client: Client | None = None,
        enabled: bool = True,
        *,
        research: bool = False,
        max_chars: int = 20_000,
        budget: float | None = None,
    ) -> None:
        if not isinstance(client, Client | None):
            raise wrong("client", "a reliableweb.Client", client)
        if type(max_chars) is not int or max_chars < _LEAST_CHARS:
            raise wrong("max_chars", f"a whole number, {_LEAST_CHARS} or more", max_chars)
        start_clock(budget, _SEARCH_SECONDS, None)  # a wrong budget is the program's mistake, not the model's
        self._client, self._max_chars, self._budget = client, max_chars, budget
        self._enabled, self._research = check_flag("enabled", enabled), check_flag("research", research)
        self._recent = paging.RecentPages()

    def definitions(self, format: str = "openai") -> list[Any]:
        """The usable tools as dicts for `openai`, `openai-responses`, `anthropic`, `gemini` or `mcp`."""
        if not isinstance(format, str) or format not in FORMATS:
            raise wrong("format", f"one of {', '.join(FORMATS)}", format)
        return [FORMATS[format](tool) for tool in self._usable()]

    @property
    def prompt(self) -> str:
        """Text for the system prompt, on the usable tools alone. Empty if there are none."""
        return system_prompt(self._usable())

    def call(self, name: str, arguments: Arguments = None, *, cancel: threading.Event | None = None) -> str:
        """Run a tool and return the text for the model. What the model or the web does wrong is text too."""
        return self.run(name, arguments, cancel=cancel).text

    def run(self, name: str, arguments: Arguments = None, *, cancel: threading.Event | None = None) -> ToolResult:
        """Like `call`, for APIs that want failures flagged."""
        usable = self._usable()
        if (tool := next((tool for tool in usable if tool.name == name), None)) is None:
            advice = f"use {' or '.join(tool.name for tool in usable)}" if usable else "web access is turned off"
            return ToolResult(f'There is no tool named "{one_line(str(name), 64)}": {advice}.', True)
        verb: Callable[..., ToolResult] = (
            self._search if tool is SEARCH else self._fetch if tool is FETCH else self._look_into
        )
        try:
            return verb(self._client or default_client(), cancel, **read_arguments(tool, arguments))
        except Exception as error:
            if is_interrupt(error):
                raise
            return ToolResult(failure_text(tool.name, error), True)

    def _usable(self) -> list[Tool]:
        if not self._enabled:
            return []
        web = self._client or default_client()
        can_research = self._research and web.can_search and web.can_fetch
        return [
            tool for tool, can in ((SEARCH, web.can_search), (FETCH, web.can_fetch), (RESEARCH, can_research)) if can
        ]

    def _search(self, web: Client, cancel: threading.Event | None, max_results: int = 5, **terms: Any) -> ToolResult:
        budget = self._budget or min(_SEARCH_SECONDS, web.search_budget)
        found = web.search(max_results=max_results, budget=budget, cancel=cancel, **terms)
        return ToolResult(found.to_prompt(max_chars=self._max_chars))

    def _fetch(
        self, web: Client, cancel: threading.Event | None, url: str, start: int = 0, query: str | None = None
    ) -> ToolResult:
        page = self._recent.get(web, url) if start else None
        page = page or web.fetch(url, budget=self._budget, cancel=cancel)
        if not page.ok:
            return ToolResult(failed_page_text(page, self._max_chars), True)
        if query:
            return ToolResult(paging.passages_about(page, query, self._max_chars))
        if not paging.fits(page, self._max_chars):
            self._recent.keep(web, url, page)
        return ToolResult(paging.part_from(page, start, self._max_chars))

    def _look_into(self, web: Client, cancel: threading.Event | None, **terms: Any) -> ToolResult:
        room = min(paging.PASSAGE_CHARS, self._max_chars // 2)  # the rest is for titles, URLs and envelopes
        brief = web.research(max_chars=room, budget=self._budget, cancel=cancel, **terms)
        return ToolResult(brief.to_prompt(max_chars=self._max_chars))
