"""A page's elements by their class, style and role, for the steps that clean it up."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from .elements import Checkpoint, Element

ElementsByValue = dict[str, list[Element]]


def by_attribute(root: Element, name: str, checkpoint: Checkpoint) -> ElementsByValue:
    """The elements that have this attribute, by its value."""
    found = defaultdict(list)
    # For a rare attribute, XPath is several times quicker than asking each element.
    for value in root.xpath(f"descendant::*/@{name}"):
        checkpoint()
        found[str(value)].append(value.getparent())
    return found


class Index:
    """Pages repeat their classes and styles, so each distinct one is looked at only once."""

    def __init__(self, root: Element, checkpoint: Checkpoint) -> None:
        self.root = root
        self.by_style = by_attribute(root, "style", checkpoint)
        # Most pages have none of the classes that are asked for, so their elements are found only when one has.
        self._class_values = set(root.xpath("descendant::*/@class", smart_strings=False))
        checkpoint()
        self._names = set(" ".join(self._class_values).lower().split())
        self._name_lines = "\n".join(["", *self._names, ""])

    def has_class(self, name: str) -> bool:
        return name.lower() in self._names

    def with_class(self, names: Iterable[str]) -> list[Element]:
        """The elements that have any of these classes, in whatever case."""
        present = self._names.intersection(map(str.lower, names))
        if not present:
            return []
        values = {value for value, own_names in self._split_values if not present.isdisjoint(own_names)}
        return [element for element in self.root.iter() if element.get("class") in values]

    def with_class_like(self, pattern: re.Pattern[str], *words: str) -> list[Element]:
        """The elements with a class in whose lower-cased name `pattern` is found.

        Only the names that contain one of `words` are tried, which is much quicker than trying them all.
        """
        lines = self._name_lines
        names = []
        for word in words:
            position = lines.find(word)
            while position >= 0:
                end = lines.index("\n", position)
                names.append(lines[lines.rindex("\n", 0, position) + 1 : end])
                position = lines.find(word, end)
        return self.with_class(filter(pattern.search, names))

    @cached_property
    def ids(self) -> set[str]:
        return set(self.root.xpath("descendant::*/@id", smart_strings=False))

    def with_id(self, ids: Iterable[str]) -> list[Element]:
        wanted = set(ids)
        if not wanted:
            return []
        return [value.getparent() for value in self.root.xpath("descendant::*/@id") if value in wanted]

    @cached_property
    def _split_values(self) -> list[tuple[str, list[str]]]:
        return [(value, value.lower().split()) for value in self._class_values]
