"""From the engines' lists to one: filters, then reciprocal-rank fusion. Pure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from reliableweb._content.invisible import visible_line
from reliableweb._errors import WebError
from reliableweb._models import Result
from reliableweb._net.urls import Url, parse_url
from reliableweb._providers.base import Hit

from .options import MAX_RESULTS, SearchOptions
from .url_keys import page_key, without_trackers

K = 10
MAX_TITLE_CHARS = 300
MAX_SNIPPET_CHARS = 2000
# A date without a zone can seem this far ahead.
_CLOCK_SLACK = timedelta(days=1)


class Entry(NamedTuple):
    url: Url
    hit: Hit


@dataclass(frozen=True)
class Ranking:
    """One engine's usable results by page key, best first, and the pages it dated outside the time range."""

    engine: str
    authority: int
    entries: dict[str, Entry]
    stale: frozenset[str] = frozenset()

    @property
    def weight(self) -> float:
        """Mild: a wrong order of authority costs as much as a right one gains."""
        return max(0.8, 1 - 0.025 * self.authority)


def screen(
    hits: Sequence[Hit], options: SearchOptions, since: datetime | None, *, filtered_by_time: bool
) -> tuple[dict[str, Entry], frozenset[str]]:
    """Enforce the filters, whatever the engine made of them."""
    entries: dict[str, Entry] = {}
    stale = set()
    for hit in hits[:MAX_RESULTS]:
        url = _web_url(hit.url)
        if not url or not options.admits(url):
            continue
        key, published = page_key(url), _aware(hit.published)
        if since and published and not since <= published <= datetime.now(timezone.utc) + _CLOCK_SLACK:
            stale.add(key)
        elif not since or published or filtered_by_time:
            entries.setdefault(key, Entry(url, hit))
    return entries, frozenset(stale)


def fuse(rankings: Iterable[Ranking], max_results: int) -> tuple[tuple[Result, ...], bool]:
    """The best results, and whether others were cut."""
    by_authority = sorted(rankings, key=lambda ranking: ranking.authority)
    stale = frozenset().union(*(ranking.stale for ranking in by_authority))
    scores: dict[str, float] = {}
    for ranking in by_authority:
        for rank, key in enumerate((key for key in ranking.entries if key not in stale), 1):
            scores[key] = scores.get(key, 0.0) + ranking.weight / (K + rank)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:max_results]
    return tuple(_merge(key, scores[key], by_authority) for key in best), len(scores) > max_results


def _merge(key: str, score: float, rankings: list[Ranking]) -> Result:
    found = {ranking.engine: ranking.entries[key] for ranking in rankings if key in ranking.entries}
    hits = [entry.hit for entry in found.values()]
    return Result(
        url=str(next(iter(found.values())).url),
        title=_first_text((hit.title for hit in hits), MAX_TITLE_CHARS),
        snippet=_first_text((hit.snippet for hit in hits), MAX_SNIPPET_CHARS),
        published=_aware(next(filter(None, (hit.published for hit in hits)), None)),
        score=score,
        engines=tuple(found),
    )


def _first_text(texts: Iterable[object], max_chars: int) -> str:
    # A user's own engine passes on whatever its JSON held, and that must not fail the others' results.
    lines = (visible_line(text[: 2 * max_chars]) for text in texts if isinstance(text, str))
    return next(filter(None, lines), "")[:max_chars]


def _web_url(text: str) -> Url | None:
    try:
        return (
            without_trackers(parse_url(text)) if text.lstrip()[:8].lower().startswith(("http://", "https://")) else None
        )
    except WebError:
        return None


def _aware(moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=timezone.utc) if moment and not moment.tzinfo else moment
