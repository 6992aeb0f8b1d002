"""A page's elements by their class, style and role, gathered once for all the steps that clean it up."""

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
        self._by_classes: dict[str | None, list[Element]] = defaultdict(list)
        for element in root.iter():
            self._by_classes[element.get("class")].append(element)
        self._by_classes.pop(None, None)
        checkpoint()
        self.class_names = set(" ".join(self._by_classes).split())  # type: ignore[arg-type]
        self._name_lines = "\n".join(self.class_names)
        self._lower_name_lines = self._name_lines.lower()

    def with_class(self, names: Iterable[str]) -> list[Element]:
        """The elements that have any of these classes."""
        present = self.class_names.intersection(names)
        found = []
        if present:
            for own_names, elements in self._split_classes:
                if not present.isdisjoint(own_names):
                    found += elements
        return found

    def with_class_like(self, pattern: re.Pattern[str], *words: str) -> list[Element]:
        """The elements with a class in whose lower-cased name `pattern` is found.

        Each match contains one of `words`. Looking for those first spares most pages the pattern.
        """
        names = []
        for word in words:
            if word in self._lower_name_lines:
                names += [name for name, lower in self._lower_names if word in lower and pattern.search(lower)]
        return self.with_class(names)

    @cached_property
    def by_id(self) -> dict[str, Element]:
        return {str(value): value.getparent() for value in self.root.xpath("descendant::*/@id")}

    @cached_property
    def _lower_names(self) -> list[tuple[str, str]]:
        return list(zip(self._name_lines.split("\n"), self._lower_name_lines.split("\n"), strict=True))

    @cached_property
    def _split_classes(self) -> list[tuple[list[str], list[Element]]]:
        return [(str(classes).split(), elements) for classes, elements in self._by_classes.items()]
