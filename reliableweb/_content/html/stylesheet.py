"""The rules in a page's own `<style>` elements that hide, strike out or raise text.

Only rules that always apply are followed: those outside `@media` and the like, with a selector such as `.note`,
`article p.old` or `#note`. The few declarations that matter are searched for, because a CSS parser would take
longer over the style sheets of an ordinary page than all the rest of extraction does.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .elements import Checkpoint, Element, lies_in
from .index import Index
from .selectors import Step, names_of, read_selector, selects
from .styles import Style, read_style

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
# Both patterns begin at the colon and look back for the property, which makes them many times quicker.
_CHANGES_TEXT = re.compile(
    r""":(?=\s?[-0chlnst])(?:
        (?<=display:)\s?none | (?<=visibility:)\s?(?:hidden|collapse)
        | (?:(?<=opacity:)|(?<=font-size:)|(?<=height:))\s?0(?!\.0*[1-9]) | (?<=[^-]color:)\s?transparent
        | (?<=\s:) | \s?(?:-\d{4}|line-through|super|sub\b)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SHOWS_TEXT = re.compile(
    r""":(?:
        (?<=display:)(?!\s*none) | (?<=visibility:)\s*visible | (?<=opacity:)\s*(?:1|0?\.0*[1-9])
        | (?<=animation:) | (?<=animation-name:) | (?<=max-height:)(?!\s*0) | (?<=[^-]height:)\s*auto
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_NAME = re.compile(r"[.#](?:[\w-]|\\.)+")
_UNESCAPED_NAME = re.compile(r"[.#][\w-]+")
_FOR_ANY_SCREEN = ("", "all", "screen")
# Many rules for a class that many elements have would take quadratic time.
_MAX_RULES_PER_NAME = 8
# Each try of a nested selector may look at hundreds of elements around the candidate.
_MAX_NESTED_TRIES = 2000


class _Rule(NamedTuple):
    selectors: str
    declarations: str
    position: int
    is_nested: bool


class _Selector(NamedTuple):
    steps: list[Step]
    style: Style
    position: int


class Match(NamedTuple):
    """An element, and a rule that applies to it."""

    element: Element
    style: Style
    position: int


class StyleSheet:
    def __init__(self, root: Element, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        sheets = []
        for element in root.iter("style"):
            checkpoint()
            if not element.text or lies_in(element, "noscript", "template", "svg"):
                continue
            if element.get("media", "").strip().lower() in _FOR_ANY_SCREEN:
                sheets.append(element.text)
            else:
                sheets.append(f"@media{{{element.text}}}")
        self._css = _COMMENT.sub("", "\n".join(sheets))

    def matches(self, index: Index) -> list[Match]:
        """The elements whose text a rule may hide, strike out, raise or lower."""
        selectors = self._selectors(index)
        candidates = index.with_class([name[1:] for name in selectors if name.startswith(".")])
        candidates += index.with_id({name[1:] for name in selectors if name.startswith("#")})
        found = []
        nested_tries = 0
        for element in candidates:
            self._checkpoint()
            for name in names_of(element):
                for selector in selectors.get(name, ()):
                    if len(selector.steps) > 1:
                        nested_tries += 1
                        if nested_tries > _MAX_NESTED_TRIES:
                            continue
                    if selects(selector.steps, element):
                        found.append(Match(element, selector.style, selector.position))
        return found

    def never_shown(self, hidden: list[Match]) -> list[Match]:
        """The matches that no rule undoes: neither a later one, nor one for some width of screen or some state."""
        if not hidden:
            return []
        own_names = {match.element: names_of(match.element) for match in hidden}
        last_shown = self._last_shown(set().union(*own_names.values()))
        return [
            match
            for match in hidden
            if all(last_shown.get(name, -1) <= match.position for name in own_names[match.element])
        ]

    def _selectors(self, index: Index) -> dict[str, list[_Selector]]:
        """The selectors that change text and that the page uses, each under its last name."""
        found: dict[str, list[_Selector]] = defaultdict(list)
        for rule in self._rules_with(_CHANGES_TEXT):
            if rule.is_nested:
                continue
            used = list(_used_selectors(rule, index))
            if not used:
                continue
            style = read_style(rule.declarations)
            if not (style.may_hide or style.is_struck or style.is_raised or style.is_lowered):
                continue
            for steps in used:
                found[steps[-1].names[-1]].append(_Selector(steps, style, rule.position))
        for selectors in found.values():
            # The shortest apply most widely.
            selectors.sort(key=lambda selector: len(selector.steps))
            del selectors[_MAX_RULES_PER_NAME:]
        return found

    def _last_shown(self, names: set[str]) -> dict[str, int]:
        """For these classes and ids, the position of the last rule that shows it. A conditional rule counts as last."""
        positions: dict[str, int] = {}
        for rule in self._rules_with(_SHOWS_TEXT):
            if names.isdisjoint(_UNESCAPED_NAME.findall(rule.selectors)) and "\\" not in rule.selectors:
                continue
            for selector in rule.selectors.split(","):
                parts = selector.replace(">", " ").split()
                if not parts or parts[-1].endswith((":before", ":after")):
                    continue
                is_plain = len(parts) == 1 and not rule.is_nested and _NAME.fullmatch(parts[0])
                position = len(self._css)
                if is_plain:
                    position = rule.position
                for escaped_name in _NAME.findall(parts[-1]):
                    name = escaped_name.replace("\\", "")
                    positions[name] = max(position, positions.get(name, 0))
        return positions

    def _rules_with(self, declaration: re.Pattern[str]) -> Iterator[_Rule]:
        css = self._css
        done = depth = 0
        while True:
            self._checkpoint()
            found = declaration.search(css, done)
            if not found:
                return
            end = css.find("}", found.end())
            if end < 0:
                end = len(css)
            opening = css.rfind("{", done, found.start())
            depth = max(0, depth + css.count("{", done, end) - css.count("}", done, end) - 1)
            if opening >= 0:
                start = max(done, css.rfind("}", done, opening) + 1, css.rfind("{", done, opening) + 1)
                # A statement such as `@import` may come before the selectors.
                selectors = css[start:opening].rpartition(";")[2]
                yield _Rule(selectors, css[opening + 1 : end], opening, is_nested=depth > 0)
            done = end + 1


def _used_selectors(rule: _Rule, index: Index) -> Iterator[list[Step]]:
    """The rule's selectors whose names are all on the page."""
    for selector in rule.selectors.split(","):
        if all(_is_used(name, index) for name in _UNESCAPED_NAME.findall(selector)):
            steps = read_selector(selector)
            if steps:
                yield steps


def _is_used(name: str, index: Index) -> bool:
    if name.startswith("."):
        return index.has_class(name[1:])
    return name[1:] in index.ids
