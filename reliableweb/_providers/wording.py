"""Pieces that several providers need to word a query and to read rows of results."""

from __future__ import annotations

import html
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from .._dates import parse_date
from .._process import loading
from .base import Hit, Query

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

# Fusing deeper lists ranks better, so engines are asked for this many wherever that costs nothing more.
DEPTH = 20


def clip(text: str, max_chars: int, max_words: int | None = None) -> str:
    """Shorten a query, at a space where there is one."""
    text = " ".join(text.split()[:max_words])
    return text if len(text) <= max_chars else text[: max_chars + 1].rpartition(" ")[0] or text[:max_chars]


def without_commands(text: str, marks: str) -> str:
    """Quote the words that a service would take for commands."""
    return " ".join(f'"{word}"' if word[0] in marks else word for word in text.split())


def with_site_operators(text: str, query: Query, max_chars: int, max_words: int = 1000) -> str:
    """The text with `site:` operators, as far as they fit in half of the room."""
    wanted = " OR ".join(f"site:{host}" for host in query.include_domains)
    if clip(wanted, max_chars // 2, max_words // 2) != wanted:
        wanted = ""  # some of the sites alone would hide the others
    unwanted = " ".join(f"-site:{host}" for host in query.exclude_domains)
    operators = clip(f"{wanted} {unwanted}", max_chars // 2, max_words // 2)
    room = max_chars - len(operators) - bool(operators)
    return f"{clip(text, room, max_words - len(operators.split()))} {operators}".rstrip()


def one_domain_list(query: Query, include: str, exclude: str, limit: int = 200) -> dict[str, Any]:
    """For services that take either list but not both."""
    if query.include_domains:
        return {include: query.include_domains[:limit]}
    return {exclude: query.exclude_domains[:limit] or None}


@cache
def _soup_class() -> type[BeautifulSoup]:
    with loading:
        from bs4 import BeautifulSoup
    return BeautifulSoup


def soup(markup: str) -> BeautifulSoup:
    return _soup_class()(markup, "lxml")


def strip_markup(text: str) -> str:
    return soup(f"<p>{text}").get_text() if "<" in text else html.unescape(text)


def text_of(value: Any) -> str:
    if isinstance(value, list):
        return " … ".join(part for part in value if isinstance(part, str))
    return value if isinstance(value, str) else ""


def read_hits(rows: Any, *snippets: str, date: str = "", clean: Callable[[str], str] = str) -> list[Hit]:
    """Hits from JSON rows with `url` and `title`; the first of the `snippets` fields that has text is used."""
    if not isinstance(rows, list):
        raise TypeError("the results are no list")
    hits = [
        Hit(
            row["url"],
            clean(text_of(row.get("title"))),
            clean(next(filter(None, (text_of(row.get(name)) for name in snippets)), "")),
            parse_date(row.get(date)),
        )
        for row in rows
        if isinstance(row, dict) and isinstance(row.get("url"), str)
    ]
    if rows and not hits:
        raise ValueError("no result has a URL")
    return hits
