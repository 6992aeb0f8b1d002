"""Pieces that several providers need to word a query and to read rows of results."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from typing import Any

from reliableweb._core.dates import parse_date
from reliableweb._models import Outcome

from .base import Failure, Hit, Query, message_of

# Fusing deeper lists ranks better, so engines are asked for this many wherever that costs nothing more.
DEPTH = 20
_HIGHLIGHT = re.compile(r"</?(?:strong|span|mark|em|b|i|a)(?:\s[^<>]*)?>", re.I)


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


def strip_markup(text: str) -> str:
    """Plain text from text with highlights. Other brackets, as in `<string.h>`, are the page's own words."""
    return html.unescape(_HIGHLIGHT.sub("", text))


def text_of(value: Any) -> str:
    if isinstance(value, list):
        return " … ".join(part for part in value if isinstance(part, str))
    return value if isinstance(value, str) else ""


def answer_in(body: Any) -> Any:
    """The JSON of a 200, unless it holds an error and no results."""
    if body.get("error") and not body.get("results"):
        raise Failure(Outcome.TRANSIENT, message_of(body))
    return body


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
