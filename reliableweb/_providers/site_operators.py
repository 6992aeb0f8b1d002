"""`site:` and `-site:` in a query. Most engines read them as plain words, so they become the domain filters."""

from __future__ import annotations

import re
from typing import NamedTuple

# As in `x.org` and `x.org/wiki/Pool_(sea)`. A closing bracket of its own ends a group of operators.
_SITE = r"""(?: [^\s"|,;()] | \([^\s()]*\) )+"""
_DOMAIN_AHEAD = r"(?= [\w-]+ \. [a-z] )"
_NEGATION = r"(?: [-–−] | (?-i:NOT) [ ] )"
_OPERATOR = rf"""
    ({_NEGATION})? \+? site [:：] (?: [ ] {_DOMAIN_AHEAD} )?
    ( " {_SITE} " | {_SITE} (?: , {_DOMAIN_AHEAD} {_SITE} )* )
"""
_JOINER = r"[ ]? (?: (?: or | and ) [ ] | [|,;] [ ]? )?"
_OPERATORS = rf"{_OPERATOR} (?: {_JOINER} {_OPERATOR} )*"
# A quoted phrase is matched first, so that an operator inside it stays text. So does the end of `website:`.
_PHRASE_OR_GROUP = re.compile(
    rf"""
    (?P<phrase> "[^"]*" )
    | (?<![a-z0-9_/.-]) (?-i: AND [ ] )?
      (?: (?P<all_negated> {_NEGATION} )? \( [ ]? {_OPERATORS} [ ]? \) | {_OPERATORS} )
      [,;]? (?-i: [ ] AND \b )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ONE_OPERATOR = re.compile(_OPERATOR, re.IGNORECASE | re.VERBOSE)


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
        for negation, written in _ONE_OPERATOR.findall(group[0]):
            sites = written.rstrip(".?!").strip("\"'“”").split(",")
            if negation or group["all_negated"]:
                exclude.extend(sites)
            else:
                include.extend(sites)
        return " "

    if "site" in query.lower():
        query = " ".join(_PHRASE_OR_GROUP.sub(take_out, query).split())
    return SplitQuery(query, include, exclude)
