"""`site:` and `-site:` in a query. Most engines read them as plain words, so they become the domain filters."""

from __future__ import annotations

import re
from typing import NamedTuple

_OPERATOR = r"""
    (?P<negation> - | NOT[ ] | \+ )?
    site: (?: [ ](?=[\w-]+\.[a-z]) )?  # after a space, only what looks like a domain counts
    (?P<site> "[^"\s]+" | [^\s"|,;()]+ (?: \([^\s()]*\)[^\s"|,;()]* )* )
"""
_BARE_OPERATOR = re.sub(r"\?P<\w+>", "?:", _OPERATOR)
_JOINER = r"[ ]? (?: (?: OR | AND )[ ] | [|,;][ ]? )?"
_OPERATORS = rf"{_BARE_OPERATOR} (?: {_JOINER} {_BARE_OPERATOR} )*"
_ONE_OPERATOR = re.compile(_OPERATOR, re.I | re.X)
# A quoted phrase is matched first, so that an operator inside it stays text.
_PHRASE_OR_GROUP = re.compile(
    rf"""
    (?P<phrase> "[^"]*" )
    | (?<![^\s(]) (?-i: AND[ ] )?
      (?: (?P<all_negated> - | (?-i: NOT[ ] ) )? \([ ]? {_OPERATORS} [ ]?\) | {_OPERATORS} )
      [,;]? (?-i: [ ]AND\b )?
    """,
    re.I | re.X,
)


class SplitQuery(NamedTuple):
    text: str
    include: list[str]
    exclude: list[str]


def split_site_operators(query: str) -> SplitQuery:
    """The query without its operators, and the sites that they name. Its white space must be single spaces."""
    include: list[str] = []
    exclude: list[str] = []

    def take_out(group: re.Match[str]) -> str:
        if group["phrase"]:
            return group[0]
        for operator in _ONE_OPERATOR.finditer(group[0]):
            site = operator["site"].strip("\"'“”").rstrip(".?!")
            if group["all_negated"] or operator["negation"] not in (None, "+"):
                exclude.append(site)
            else:
                include.append(site)
        return " "

    if "site:" in query.lower():
        query = " ".join(_PHRASE_OR_GROUP.sub(take_out, query).split())
    return SplitQuery(query, include, exclude)
