"""`site:` and `-site:` in a query. Most engines read them as plain words, so they become the domain filters."""

from __future__ import annotations

import re
from typing import NamedTuple

# As in `x.org` and `x.org/wiki/Pool_(sea)`. A closing bracket of its own ends a group of operators.
_SITE = r"""(?: [^\s"|,;()] | \([^\s()]*\) )+"""
_DOMAIN_AHEAD = r"(?= [\w-]+ \. [a-z] )"
_NEGATION = r"(?P<negation> [-–−] | (?-i:NOT) [ ] )?"
# A quoted phrase is matched first, so that an operator inside it stays text. So does the end of `website:`.
_PHRASE_OR_OPERATOR = re.compile(
    rf"""
    " [^"]* "
    | (?<![a-z0-9_/.-]) {_NEGATION} \+? site [:：] (?: [ ] {_DOMAIN_AHEAD} )?
      (?P<sites> " {_SITE} " | {_SITE} (?: , {_DOMAIN_AHEAD} {_SITE} )* )
    """,
    re.IGNORECASE | re.VERBOSE,
)

# Stands where an operator was, until the words and brackets that joined the operators are gone too.
_GAP = "\0"
_GAPS = rf"{_GAP} (?: [ ]? (?: (?i: or | and ) [ ] | [|,;] [ ]? )? {_GAP} )*"
_GROUP = re.compile(
    rf"(?: \b AND [ ] )? (?: {_NEGATION} \( [ ]? {_GAPS} [ ]? \) | {_GAPS} ) [,;]? (?: [ ] AND \b )?", re.VERBOSE
)


class SplitQuery(NamedTuple):
    text: str
    include: list[str]
    exclude: list[str]


def split_site_operators(query: str) -> SplitQuery:
    """The query without its operators, and the sites that they name. Its white space must be single spaces."""
    if "site" not in query.lower():
        return SplitQuery(query, [], [])
    operators: list[re.Match[str]] = []
    include: list[str] = []
    exclude: list[str] = []

    def leave_gap(match: re.Match[str]) -> str:
        if not match["sites"]:
            return match[0]
        operators.append(match)
        return _GAP

    def close_gaps(group: re.Match[str]) -> str:
        for _ in range(group[0].count(_GAP)):
            operator = operators.pop(0)
            sites = operator["sites"].rstrip(".?!").strip("\"'“”").split(",")
            if operator["negation"] or group["negation"]:
                exclude.extend(sites)
            else:
                include.extend(sites)
        return " "

    text = _PHRASE_OR_OPERATOR.sub(leave_gap, query.replace(_GAP, " "))
    text = _GROUP.sub(close_gaps, text)
    return SplitQuery(" ".join(text.split()), include, exclude)
