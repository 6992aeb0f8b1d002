"""The CSS selectors that are followed: tags, classes and ids, alone or nested, as in `article > p.note`."""

from __future__ import annotations

import re
from typing import NamedTuple

from .elements import Element

_STEP = re.compile(r"(?P<tag>[a-zA-Z][a-zA-Z0-9]*)?(?P<names>(?:[.#][\w-]+){0,4})")
_NAME = re.compile(r"[.#][\w-]+")
_PART = re.compile(r">|[^\s>]+")
_MAX_PARTS = 7


class Step(NamedTuple):
    """What a selector asks of one element. With `is_parent`, it must lie directly around the next step's element."""

    tag: str
    names: list[str]
    is_parent: bool = False

    def fits(self, element: Element) -> bool:
        if self.tag and self.tag != element.tag:
            return False
        if not self.names:
            return True
        # Scripts change the classes of these two as the page loads: `no-js`, `loading`.
        return element.tag not in ("html", "body") and names_of(element).issuperset(self.names)


def read_selector(selector: str) -> list[Step]:
    """The steps from the outside in. Empty for a selector that is not followed, or whose last step has no name."""
    parts = _PART.findall(selector)
    if len(parts) > _MAX_PARTS:
        return []
    steps: list[Step] = []
    for part in parts:
        if part == ">" and steps:
            steps[-1] = steps[-1]._replace(is_parent=True)
            continue
        step = _STEP.fullmatch(part)
        if step is None:
            return []
        steps.append(Step((step["tag"] or "").lower(), _NAME.findall(step["names"])))
    if not steps or not steps[-1].names or steps[-1].is_parent:
        return []
    return steps


def selects(steps: list[Step], element: Element) -> bool:
    """Each outer step takes the nearest element that fits. A browser would try others too, so this errs towards no."""
    if not steps[-1].fits(element):
        return False
    ancestors = element.iterancestors()
    for step in reversed(steps[:-1]):
        if step.is_parent:
            parent = next(ancestors, None)
            is_found = parent is not None and step.fits(parent)
        else:
            is_found = any(map(step.fits, ancestors))
        if not is_found:
            return False
    return True


def names_of(element: Element) -> set[str]:
    """An element's classes and id, as a selector spells them."""
    names = {f".{name}" for name in element.get("class", "").split()}
    names.add(f"#{element.get('id', '')}")
    return names
