"""The client. Each group of its verbs has a file of its own."""

from __future__ import annotations

from reliableweb._models import ProviderStatus

from .crawling import CrawlVerbs
from .extracting import ExtractVerb
from .researching import ResearchVerbs


class Client(ResearchVerbs, CrawlVerbs, ExtractVerb):
    """Searches and fetches under one set of settings. Safe to share between threads and to keep across a fork."""

    def __repr__(self) -> str:
        return f"<reliableweb.Client engines={[engine.name for engine in self._providers.engines]}>"

    @property
    def max_html_chars(self) -> int:
        """The length at which `Page.html` is cut."""
        return self._settings.max_html_chars

    @property
    def include_links(self) -> bool:
        """Whether markdown keeps its links, unless a call says otherwise."""
        return self._settings.include_links

    def status(self) -> dict[str, ProviderStatus]:
        """Each engine and reader by name: ready, cooling (why, and for how long) or lacking a key."""
        return self._runtime.status()
