"""Decides in which zone of the page an element stands, by the same tags and names as extraction does."""

from __future__ import annotations

import re
from itertools import takewhile

from reliableweb._content.html.elements import UNSEEN, Checkpoint, Element, lies_in
from reliableweb._content.html.hidden import is_hidden
from reliableweb._content.html.roles import LANDMARKS
from reliableweb._content.main_content.clutter import CLUTTER_NAME, SIGNPOSTS
from reliableweb._content.metadata.headline import find_headline

from .outline import Zone
from .parts import values_of

# A class such as "has-sidebar" describes the page that the element wraps.
_STATE_NAME = re.compile(r"\b(?:has|with|no|is)[-_]\S*")


def names_of(element: Element) -> str:
    """An element's id and class, in lower case."""
    if element.get("class") is None and element.get("id") is None:
        return ""
    return _STATE_NAME.sub("", values_of(element, "id", "class"))


def is_marked_as_frame(element: Element) -> bool:
    """Whether an element's own tag, role or names make it a part of the site's frame."""
    return _is_signpost(element) or bool(CLUTTER_NAME.search(names_of(element)))


def _is_signpost(element: Element) -> bool:
    return element.tag in SIGNPOSTS or LANDMARKS.get(element.get("role", "")) in SIGNPOSTS


class Zones:
    def __init__(self, root: Element, checkpoint: Checkpoint) -> None:
        self._known: dict[Element | None, Zone] = {}
        # A wrapper's misleading name must not turn the whole page into clutter.
        self._around_main: set[Element] = set()
        self._around_headline: set[Element] = set()
        main = next(root.iter("main"), None)
        if main is not None:
            self._around_main.update(main.iterancestors())
        headline = find_headline(root, "", checkpoint)
        if headline is not None:
            self._around_headline.update(headline.iterancestors())
        # A `main` that holds the headline is the content, and whatever stands beside it is the site's frame.
        self._trusts_main = main in self._around_headline

    def look_up(self, element: Element) -> Zone:
        """The zone of an element anywhere in the tree. What a browser never draws counts as hidden."""
        unknown = list(takewhile(lambda level: level not in self._known, (element, *element.iterancestors())))
        for level in reversed(unknown):
            outer = self._known.get(level.getparent(), Zone.CONTENT)
            if level.tag in UNSEEN:
                self._known[level] = Zone.HIDDEN
            else:
                self._known[level] = self.of(level, names_of(level), outer)
        return self._known[element]

    def of(self, element: Element, names: str, outer: Zone) -> Zone:
        """The zone of an element whose parent is in the zone `outer`."""
        tag = element.tag
        if tag in ("html", "body") or outer in (Zone.NOSCRIPT, Zone.HIDDEN):
            return outer
        if tag == "noscript":
            return Zone.NOSCRIPT
        if is_hidden(element):
            return Zone.HIDDEN
        if self._trusts_main and tag != "main" and self._is_beside_main(element):
            return Zone.CLUTTER
        if tag in ("main", "h1") or element in self._around_main:
            return Zone.CONTENT
        if tag == "article" and not lies_in(element, "aside", "footer"):
            return Zone.CONTENT
        if outer is Zone.CLUTTER or _is_signpost(element):
            return Zone.CLUTTER
        # Extraction weighs a header like any other block. For a verdict, a site's header is part of its frame.
        if "header" in names or (names and element not in self._around_headline and CLUTTER_NAME.search(names)):
            return Zone.CLUTTER
        return Zone.CONTENT

    def _is_beside_main(self, element: Element) -> bool:
        return element.getparent() in self._around_main and element not in self._around_main
