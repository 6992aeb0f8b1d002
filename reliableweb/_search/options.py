"""The arguments of a search, checked and in one spelling, so that they can key a cache."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from typing import Any, NamedTuple, TypedDict

from reliableweb._errors import InvalidArgument
from reliableweb._net.domains import Site, any_covers, parse_site
from reliableweb._net.urls import Url
from reliableweb._providers.query import Query, TimeRange
from reliableweb._settings.arguments import check_count, wrong
from reliableweb._settings.values import entries

MAX_QUERY_CHARS = 2000
MAX_RESULTS = 100
MAX_DOMAINS = 200
_DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 31, "year": 366}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
_LANGUAGE = re.compile(r"([a-z]{2,3})((?:[-_][a-z0-9]{2,8}){0,2})", re.I | re.A)
_REGION = re.compile(r"[a-z]{2}", re.I | re.A)


Domains = str | Iterable[str] | None


class Filters(TypedDict, total=False):
    """The keywords by which every verb that searches narrows the search."""

    time_range: str | None
    include_domains: Domains
    exclude_domains: Domains
    language: str | None
    region: str | None


class SearchOptions(NamedTuple):
    text: str
    max_results: int
    time_range: TimeRange | None
    include: tuple[Site, ...]
    exclude: tuple[Site, ...]
    language: str | None
    region: str | None

    def __repr__(self) -> str:
        """Shared stores key searches by this text, so it keeps the spelling of format version 1."""
        return f"Terms({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def admits(self, url: Url) -> bool:
        return not any_covers(self.exclude, url) and (not self.include or any_covers(self.include, url))

    def to_query(self) -> Query:
        since = datetime.now(timezone.utc) - timedelta(days=_DAYS[self.time_range]) if self.time_range else None
        include = tuple(dict.fromkeys(site.host for site in self.include))
        # An engine told to leave out `github.com/org` would leave out all of github.com.
        exclude = tuple(site.host for site in self.exclude if not site.path)
        return Query(self.text, self.max_results, self.time_range, since, include, exclude, self.language, self.region)


def read_options(
    query: Any,
    max_results: Any,
    time_range: Any = None,
    include_domains: Any = (),
    exclude_domains: Any = (),
    language: Any = None,
    region: Any = None,
) -> SearchOptions:
    return SearchOptions(
        read_query(query),
        check_count("max_results", max_results, MAX_RESULTS),
        None if time_range in (None, "") else _time_range(time_range),
        _sites("include_domains", include_domains),
        _sites("exclude_domains", exclude_domains),
        None if language in (None, "") else _language(language),
        None if region in (None, "") else _region(region),
    )


def read_query(query: Any) -> str:
    if not isinstance(query, str):
        raise wrong("query", "text", query)
    if len(query) > MAX_QUERY_CHARS:
        raise InvalidArgument(f"query is longer than {MAX_QUERY_CHARS:,} characters")
    if not (text := " ".join(_UNPRINTABLE.sub(" ", query).split())):
        raise InvalidArgument("query is empty")
    return text


def _time_range(value: Any) -> TimeRange:
    for name in _DAYS:
        if isinstance(value, str) and value.strip().lower() == name:
            return name
    raise wrong("time_range", "day, week, month or year", value)


def _sites(name: str, value: Any) -> tuple[Site, ...]:
    if value is None or value == ():
        return ()
    if len(listed := entries(value)) > MAX_DOMAINS:
        raise InvalidArgument(f"{name} has more than {MAX_DOMAINS} entries")
    try:
        return tuple(dict.fromkeys(parse_site(entry).without_www() for entry in listed))
    except ValueError as error:
        raise InvalidArgument(f"{name}: {error}") from None


def _language(value: Any) -> str:
    if not isinstance(value, str) or not (found := _LANGUAGE.fullmatch(value.strip())):
        raise wrong("language", "a code such as en or zh-CN", value)
    subtags = (tag.title() if len(tag) == 4 else tag.upper() for tag in re.split("[-_]", found[2])[1:])
    return "-".join((found[1].lower(), *subtags))


def _region(value: Any) -> str:
    if not isinstance(value, str) or not _REGION.fullmatch(value.strip()):
        raise wrong("region", "a country code such as US or DE", value)
    return value.strip().upper().replace("UK", "GB")
