"""The outline of a parsed page. It is read before extraction cuts the tree, and changes nothing."""

from __future__ import annotations

from typing import NamedTuple

from lxml import etree

from reliableweb._content.html.elements import BLOCKS, UNSEEN, Checkpoint, Element, count_elements, holds, text_of

from . import parts
from .outline import PLENTY, Line, Outline, Zone, is_about_consent, is_prose, size_of, tidy
from .paragraphs import has_content, has_plenty_of_prose
from .zones import Zones, names_of

# A wordy challenge is a page of its own, and one that is set in a site's frame is brief.
_SOME_TEXT = 800
_MANY_ELEMENTS = 400
_MAX_ELEMENTS = 10_000

_LINE_BREAKS = BLOCKS | {"br", "button", "label"}
# Clutter without any of these is a menu, which is not worth reading element by element.
_NOT_IN_MENUS = ("main", "article", "h1", "h2", "p", "input", "button", "script", "noscript", "style", "footer")


def outline_page(root: Element, checkpoint: Checkpoint) -> Outline | None:
    """None as soon as the page proves to have too much text for a wall."""
    if has_plenty_of_prose(root):
        return None
    zones = Zones(root, checkpoint)
    content_limit = PLENTY
    if count_elements(root) > _MANY_ELEMENTS:
        content_limit = _SOME_TEXT
        if has_content(root, zones, content_limit):
            return None
        # A large site's menus come before its content, so a walk through `main` alone is often proof enough.
        main = next(root.iter("main"), None)
        if main is not None and zones.look_up(main) is Zone.CONTENT:
            outline_of_main = _walk(main, _Builder(root, zones, content_limit), checkpoint)
            if outline_of_main is None:
                return None
    return _walk(root, _Builder(root, zones, content_limit), checkpoint)


def _walk(top: Element, builder: _Builder, checkpoint: Checkpoint) -> Outline | None:
    walk = etree.iterwalk(top, events=("start", "end"))
    for event, element in walk:
        checkpoint()
        if event == "end":
            builder.end(element)
        elif not builder.start(element):
            walk.skip_subtree()
        if builder.is_rich:
            return None
    return builder.outline


class _Open(NamedTuple):
    """An element that the walk is inside, and the builder's counts when it was entered."""

    element: Element
    zone: Zone
    names: str = ""
    filled_before: int = 0
    links_before: int = 0


class _Builder:
    """Fills an outline from a walk's events. `is_rich` turns true when the page has too much text for a wall."""

    def __init__(self, root: Element, zones: Zones, content_limit: int) -> None:
        self.outline = Outline()
        self.is_rich = False
        self._zones = zones
        self._content_limit = content_limit
        self._open = [_Open(root, Zone.CONTENT)]
        self._pieces: list[str] = []
        self._element_count = 0
        self._content_size = 0
        self._prose_size = 0
        # Counts the texts, fields and pictures in the content, to tell whether an element held any.
        self._filled = 0
        self._has_headline = False

    def start(self, element: Element) -> bool:
        """Enter an element. Returns whether its children are to be read."""
        self._element_count += 1
        if self._element_count > _MAX_ELEMENTS:
            self.is_rich = True
        zone = self._enter(element)
        if element.tag in UNSEEN:
            return False
        if zone is Zone.CLUTTER and element.tag in ("ul", "nav") and not holds(element, *_NOT_IN_MENUS):
            self._add_menu(element)
            return False
        self._add_text(element.text)
        return True

    def _add_menu(self, menu: Element) -> None:
        self.outline.page_links += len(list(menu.iter("a")))
        text = tidy(text_of(menu))[:PLENTY]
        if text:
            self.outline.lines.append(Line(text, Zone.CLUTTER, element=menu))

    def _enter(self, element: Element) -> Zone:
        outer = self._open[-1].zone
        names = ""
        if outer is Zone.CONTENT:
            names = names_of(element)
        zone = self._zones.of(element, names, outer)
        if element.tag in _LINE_BREAKS or zone is not outer:
            self._end_line()
        self._open.append(_Open(element, zone, names, self._filled, self.outline.page_links))
        self._note_anywhere(element)
        if zone is Zone.CONTENT:
            self._note_content(element, names)
        elif zone is Zone.CLUTTER and parts.is_purposeful_field(element):
            self.outline.side_fields.append(element)
        return zone

    def _note_anywhere(self, element: Element) -> None:
        outline = self.outline
        tag = element.tag
        if tag == "a":
            outline.page_links += 1
        elif tag == "script":
            outline.scripts.append(element)
        elif tag == "title":
            outline.title = outline.title or tidy(text_of(element))[:PLENTY]
        elif tag == "meta":
            outline.has_noindex |= "noindex" in element.get("content", "").lower()
        elif tag == "footer":
            outline.has_footer = True
        elif tag in ("article", "time", "pre", "blockquote"):
            outline.has_article = True
        if self._open[-1].zone is not Zone.HIDDEN and parts.is_button(element):
            outline.buttons.append(element)

    def _note_content(self, element: Element, names: str) -> None:
        outline = self.outline
        if element.tag in ("script", "style", "link", "meta"):
            return
        if element.tag == "a":
            outline.content_links.append(element)
        self._has_headline |= element.tag == "h1"
        outline.has_spinner |= parts.is_spinner(element, names)
        if parts.is_captcha(element, names):
            outline.has_captcha |= "badge" not in names
        elif parts.is_purposeful_field(element):
            outline.fields.append(element)
            self._filled += 1
        if parts.is_media(element, names):
            outline.media.append(element)
            self._filled += 1

    def end(self, element: Element) -> None:
        closed = self._open[-1]
        if element.tag in _LINE_BREAKS or closed.zone is not self._open[-2].zone:
            self._end_line()
        self._open.pop()
        if closed.zone is Zone.CONTENT and closed.filled_before == self._filled:
            self._note_empty(closed)
        self._add_text(element.tail)

    def _note_empty(self, closed: _Open) -> None:
        outline = self.outline
        is_main = closed.element.tag == "main"
        # Menus alone leave an application's root empty, but in `main` they are a table of contents.
        if is_main and closed.links_before < outline.page_links:
            return
        if parts.is_mount(closed.element):
            outline.has_empty_mount = True
            outline.has_empty_main |= is_main
        if self._has_headline and parts.is_named_as_body(closed.element, closed.names):
            outline.has_empty_body = True

    def _add_text(self, text: str | None) -> None:
        if not text:
            return
        self._pieces.append(text)
        if self._open[-1].zone is Zone.CONTENT and not text.isspace():
            self._filled += 1

    def _end_line(self) -> None:
        if not self._pieces:
            return
        text = tidy("".join(self._pieces))[:PLENTY]
        self._pieces.clear()
        if not text:
            return
        place = self._open[-1]
        self.outline.lines.append(Line(text, place.zone, place.element.tag in ("h1", "h2"), place.element))
        self._count(text, place)

    def _count(self, text: str, place: _Open) -> None:
        is_content = place.zone is Zone.CONTENT
        counts_as_prose = place.zone is not Zone.HIDDEN and is_prose(text)
        if not (is_content or counts_as_prose) or is_about_consent(text):
            return
        if is_content:
            self._content_size += size_of(text)
        if counts_as_prose:
            self._prose_size += size_of(text)
        if self._content_size >= self._content_limit or self._prose_size >= PLENTY:
            self.is_rich = True
