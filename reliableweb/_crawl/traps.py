"""Notices the parts of a site that make pages without end: calendars, and filters in the query."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import parse_qsl

from reliableweb._net.urls import Url

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_IN_PATH = re.compile(rf"(?<!\d)(?:19|20|21)\d\d[-/_](?:0?[1-9]|1[0-2]|{_MONTH})(?![\da-z])", re.I)
_CALENDAR = re.compile(r"[ck]alend[ae]r[^/]*/(?=.*\d)", re.I)
_COUNTERS = re.compile(rf"\d+|\b{_MONTH}\b|\b(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?\b", re.I)
_WORDS = re.compile(r"[^\W\d_]+")
_MAX_SEGMENTS = 40
_MAX_REPEATS = 3
# After this many pages in a row with nothing new, a template, or all the templates of a series, are given up.
_PATIENCE_FOR_TEMPLATE = 5
_PATIENCE_FOR_SERIES = 25


class Series(NamedTuple):
    """URLs that one script may generate. `template` is a URL without its dates and its parameters' values."""

    name: str
    template: str


def series_of(url: Url) -> Series | None:
    date = _CALENDAR.search(url.path) or _DATE_IN_PATH.search(url.path)
    if not date and not url.query:
        return None
    names = sorted({pair.partition("=")[0] for pair in url.query.split("&")})
    if not date:
        return Series(url.path, f"{url.path}?{names}")
    return Series(url.path[: date.start()], f"{_COUNTERS.sub('0', url.path)}?{names}")


def is_runaway_path(url: Url) -> bool:
    """Whether a relative link has been resolved against itself again and again, as in `/a/b/a/b/a/b/a/b`."""
    segments = url.path.split("/")
    if len(segments) <= _MAX_REPEATS + 1:
        return False
    names = Counter(segment for segment in segments if segment and not segment.isdecimal())
    return len(segments) > _MAX_SEGMENTS or max(names.values(), default=0) > _MAX_REPEATS


class Traps:
    """A series is followed for as long as its pages have new words, or links that lead out of it."""

    def __init__(self) -> None:
        self._seen_texts: set[int] = set()
        self._barren_in_a_row: Counter[str] = Counter()

    def note(self, url: Url, markdown: str, *, leads_elsewhere: bool) -> None:
        series = series_of(url)
        if series is None:
            return
        text = hash((series.name, _wording(url, markdown)))
        is_barren = text in self._seen_texts and not leads_elsewhere
        self._seen_texts.add(text)
        for key in series:
            if is_barren:
                self._barren_in_a_row[key] += 1
            else:
                del self._barren_in_a_row[key]

    def is_exhausted(self, series: Series) -> bool:
        if self._barren_in_a_row[series.template] >= _PATIENCE_FOR_TEMPLATE:
            return True
        return self._barren_in_a_row[series.name] >= _PATIENCE_FOR_SERIES


def _wording(url: Url, markdown: str) -> frozenset[str]:
    """A page's words, without those that count or that only echo its query."""
    echoed = " ".join(f"{name} {value}" for name, value in parse_qsl(url.query))
    return frozenset(_WORDS.findall(_COUNTERS.sub(" ", markdown).lower())).difference(_WORDS.findall(echoed.lower()))
