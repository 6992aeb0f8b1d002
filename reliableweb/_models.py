"""The frozen values that calls return."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any, Literal, overload

from . import _envelope

Kind = Literal["html", "text", "pdf"]


class Outcome(str, Enum):
    """How one attempt ended."""

    OK = "ok"
    EMPTY = "empty"
    RATE_LIMIT = "rate_limit"
    QUOTA = "quota"
    AUTH = "auth"
    TRANSIENT = "transient"
    BAD_REQUEST = "bad_request"
    LATE = "late"
    COOLING = "cooling"
    WITHHELD = "withheld"
    TARGET_ERROR = "target_error"
    REFUSED = "refused"
    CHALLENGE = "challenge"
    SHELL = "shell"
    BLOCKED = "blocked"

    def __str__(self) -> str:
        return self.value


def _plain(value: Any) -> Any:
    if isinstance(value, _Value):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, datetime):
        return value.isoformat()
    return value.value if isinstance(value, Enum) else value


class _Value:
    def to_dict(self) -> dict[str, Any]:
        """The fields as plain values that `json.dumps` accepts."""
        return {name: _plain(value) for name, value in vars(self).items()}


@dataclass(frozen=True)
class Attempt(_Value):
    """One call to an engine, a reader or the page's own host, or the reason why none was made."""

    provider: str
    outcome: Outcome
    seconds: float = 0.0
    detail: str = ""


@dataclass(frozen=True)
class ProviderStatus(_Value):
    """Whether a provider would be asked now. `latency` is the median of its recent answers, in seconds."""

    state: Literal["ready", "cooling", "no_key"]
    reason: str = ""
    seconds_left: float = 0.0
    latency: float | None = None


@dataclass(frozen=True)
class Result(_Value):
    """One page that a search found, and the engines that found it."""

    url: str
    title: str = ""
    snippet: str = ""
    published: datetime | None = None
    score: float = 0.0
    engines: tuple[str, ...] = ()


@dataclass(frozen=True)
class SearchResults(_Value, Sequence[Result]):
    """Fused results, best first. `truncated` says that more were found than `max_results` let through."""

    query: str
    results: tuple[Result, ...] = ()
    truncated: bool = False
    cached: bool = False
    attempts: tuple[Attempt, ...] = ()

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Result, ...]: ...
    def __getitem__(self, index: int | slice) -> Result | tuple[Result, ...]:
        return self.results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def to_prompt(self) -> str:
        """The results as text for a model, with web text marked as untrusted."""
        return _envelope.search_prompt(self)


@dataclass(frozen=True, kw_only=True)
class Document(_Value):
    """A page's text as markdown, with its metadata. `truncated` says that some of the text is missing."""

    markdown: str
    title: str | None = None
    description: str | None = None
    published: datetime | None = None
    language: str | None = None
    site_name: str | None = None
    image: str | None = None
    canonical_url: str | None = None
    truncated: bool = False


@dataclass(frozen=True, kw_only=True)
class Page(Document):
    """A fetched document. `ok` is false for an error status, a bot challenge and an empty shell."""

    url: str
    status: int
    ok: bool
    html: str | None = None
    kind: Kind = "html"
    content_type: str = ""
    via: str = "direct"
    cached: bool = False
    attempts: tuple[Attempt, ...] = ()

    def to_prompt(self) -> str:
        """The page as text for a model, with web text marked as untrusted."""
        return _envelope.page_prompt(self)


@dataclass(frozen=True)
class Source(_Value):
    """The passages of one page that bear on a question, in the page's order."""

    url: str
    title: str = ""
    passages: tuple[str, ...] = ()
    from_snippet: bool = False


@dataclass(frozen=True)
class Research(_Value):
    """The passages that best answer a question, by source."""

    query: str
    sources: tuple[Source, ...] = ()
    attempts: tuple[Attempt, ...] = ()

    def to_prompt(self) -> str:
        """The passages as text for a model, with web text marked as untrusted."""
        return _envelope.research_prompt(self)
