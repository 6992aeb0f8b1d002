"""One pass over a page, which cuts it into blocks of text and the boxes that group them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from reliableweb._content.html.elements import BLOCKS, LISTS, PREFORMATTED, Checkpoint, Element, text_of
from reliableweb._content.markdown.tables import is_data_table

_SIGNPOSTS = frozenset({"nav", "footer", "header", "aside", "dialog"})
_SPECIAL = _SIGNPOSTS | PREFORMATTED | {"table", "ul"}
_JUDGED_WHOLE = LISTS | {"dl", "blockquote"}
_BUTTON_HOLDERS = frozenset({"div", "form", "section", "article", "main", "body", "header", "figure"})
_LONGEST_ITEM = 1200
_SAMPLE_CHARS = 300
_PROSE_SIZE = 50
_MOSTLY = 0.9
_MOST_LINKS_IN_HEADING = 10
_SHORTEST_MENU, _LONGEST_MENU = 3, 2000

# An element's tag, class and id.
Name = tuple[str, str | None, str | None]


class Box:
    """A block of text, or a group of boxes. Wrappers around a single box are folded into it.

    Sizes are in UTF-8 bytes, in which a sentence is about as long in Chinese as in English.
    """

    __slots__ = ("children", "element", "is_loose", "linked", "links", "names", "parts", "prose", "size", "tag", "text")

    def __init__(self, element: Element, tag: str, text: str, size: int, linked: int, links: int) -> None:
        self.element = element
        self.tag = tag
        self.text = text
        self.size = size
        self.linked = linked
        self.links = links
        self.prose = size - linked if size - linked > _PROSE_SIZE else 0
        self.parts = 1
        # Loose text lies directly in `element`, between that element's blocks.
        self.is_loose = False
        self.names: list[Name] = []
        self.children: Sequence[Box] = ()


def outline(root: Element, checkpoint: Checkpoint, *, skip_signposts: bool) -> tuple[Box | None, list[Element]]:
    """The box that holds the page's text, if it has any, and the navigation, footers and the like that were skipped."""
    reader = _Reader(root, checkpoint, skip_signposts)
    return reader.read_block(root, "html", False), reader.skipped


class _Reader:
    def __init__(self, root: Element, checkpoint: Checkpoint, skip_signposts: bool) -> None:
        self.skipped: list[Element] = []
        self._checkpoint = checkpoint
        self._skip_signposts = skip_signposts
        # An unclosed `nav` swallows the rest of the page.
        self._holds_content: set[Element] = set()
        self._has_main = False
        for landmark in root.iter("main", "h1"):
            checkpoint()
            self._has_main |= landmark.tag == "main"
            holder: Element | None = landmark
            while holder is not None and holder not in self._holds_content:
                self._holds_content.add(holder)
                holder = holder.getparent()

    def read_block(self, element: Element, tag: str, in_link: bool) -> Box | None:
        if tag in _SPECIAL:
            if tag in PREFORMATTED or (tag == "table" and is_data_table(element, self._checkpoint)):
                return _read_whole(element, tag)
            if tag in _SIGNPOSTS and self._skip_signposts and self._is_signpost(element):
                self.skipped.append(element)
                return None
            if tag == "ul" and (menu := self._read_menu(element)):
                return menu
        text = element.text
        if not (count := len(element)):
            return _close(element, tag, text, [], [], in_link) if text else None
        if count == 1 and (not text or text.isspace()):
            # Many blocks only wrap another.
            child = element[0]
            inner: str = child.tag  # type: ignore[assignment]
            if inner in BLOCKS and (not (tail := child.tail) or tail.isspace()):
                box = self.read_block(child, inner, in_link)
                return box and _enclose(box, element, tag)
        texts = [text] if text else []
        links: list[str] = []
        boxes: list[Box] = []
        self._read_children(element, tag, texts, links, boxes, in_link)
        return _close(element, tag, "".join(texts), links, boxes, in_link)

    def _is_signpost(self, element: Element) -> bool:
        if element in self._holds_content:
            return False
        if element.tag == "aside":
            return self._has_main and next(element.iterancestors("article", "main"), None) is None
        if element.tag == "header":
            # A post or a section has a header too, but not one full of links.
            is_menu = next(islice(element.iter("a"), _MOST_LINKS_IN_HEADING, None), None) is not None
            return is_menu and next(element.iterancestors("article", "main"), None) is None
        # The footer of an article or a quotation may hold its notes or its source.
        return element.tag != "footer" or next(element.iterancestors("article", "blockquote", "figure"), None) is None

    def _read_menu(self, items: Element) -> Box | None:
        """A list of nothing but links, read without a visit to each item."""
        if (
            len(items) < _SHORTEST_MENU
            or items in self._holds_content
            or next(items.iterancestors("ul"), None) is not None
        ):
            return None
        links = list(islice(items.iter("a"), _LONGEST_MENU))
        if len(links) < len(items):
            return None
        box = _close(items, "ul", text_of(items), [text_of(link) for link in links], [], False)
        if box is None or box.linked <= _MOSTLY * box.size:
            return None
        box.parts = len(links)
        box.names += [(str(part.tag), part.get("class"), None) for part in (items[-1], links[-1])]
        return box

    def _read_children(
        self, element: Element, parent_tag: str, texts: list[str], links: list[str], boxes: list[Box], in_link: bool
    ) -> None:
        """Add the inline text to `texts`, each link's text to `links`, and the blocks to `boxes`."""
        for child in element:
            self._checkpoint()
            tag: str = child.tag  # type: ignore[assignment]
            if tag in BLOCKS or (tag == "button" and parent_tag in _BUTTON_HOLDERS):
                if box := self.read_block(child, tag, in_link):
                    boxes.append(box)
            elif len(child):
                self._read_inline(child, tag, texts, links, boxes, in_link)
            elif text := child.text:
                texts.append(text)
                if tag == "a" and child.get("href") is not None:
                    links.append(text)
            elif tag == "br":
                texts.append(" ")
            if tail := child.tail:
                texts.append(tail)

    def _read_inline(
        self, element: Element, tag: str, texts: list[str], links: list[str], boxes: list[Box], in_link: bool
    ) -> None:
        is_link = tag == "a" and element.get("href") is not None and element not in self._holds_content
        own_texts = [element.text or ""]
        own_links: list[str] = []
        own_boxes: list[Box] = []
        self._read_children(element, tag, own_texts, own_links, own_boxes, in_link or is_link)
        text = "".join(own_texts)
        if not own_boxes:
            texts.append(text)
            links += [text] if is_link else own_links
        elif box := _close(element, tag, text, own_links, own_boxes, in_link or is_link):
            boxes.append(box)


def _read_whole(element: Element, tag: str) -> Box | None:
    links = [text_of(link) for link in element.iter("a")] if tag == "table" else []
    box = _close(element, tag, text_of(element), links, [], False)
    if box and tag == "table":
        box.parts = sum(1 for _ in element.iter("tr"))
    return box


def _close(element: Element, tag: str, text: str, links: list[str], boxes: list[Box], in_link: bool) -> Box | None:
    """The box of an element that has been read to its end."""
    if text and not text.isspace():
        block = _block(element, tag, text, links, in_link)
        if boxes:
            block.is_loose = True
            block.names.append(("loose", element.get("class"), None))
        boxes.insert(0, block)
    if not boxes:
        return None
    return _enclose(boxes[0] if len(boxes) == 1 else _group(element, tag, boxes), element, tag)


def _enclose(box: Box, element: Element, tag: str) -> Box:
    box.element = element
    box.names.append((tag, element.get("class"), element.get("id")))
    return box


def _block(element: Element, tag: str, text: str, links: list[str], in_link: bool) -> Box:
    text = text.strip()
    if "\n" in text:
        text = " ".join(text.split())
    size = len(text.encode())
    linked = size if in_link else min(size, len(" ".join(" ".join(links).split()).encode())) if links else 0
    block = Box(element, tag, text, size, linked, len(links) + in_link)
    # An inline element that opens a short block often says what it is: a date, a byline, a button.
    if size < _SAMPLE_CHARS and len(element) and not (element.text or "").strip():
        first = element[0]
        if first.tag not in BLOCKS:
            block.names.append((first.tag, first.get("class"), None))  # type: ignore[arg-type]
    return block


def _group(element: Element, tag: str, boxes: list[Box]) -> Box:
    size = linked = links = prose = parts = longest = 0
    is_flat = True
    for box in boxes:
        size += box.size
        linked += box.linked
        links += box.links
        prose += box.prose
        parts += box.parts
        if box.children or box.tag == "h1":
            is_flat = False
        elif box.size > longest:
            longest = box.size
    group = Box(element, tag, "", size, linked, links)
    group.prose, group.parts = prose, parts
    is_item = tag == "li" and boxes[0].is_loose
    # Lists, quotes and runs of links are kept or dropped as one: that is quicker, and leaves no holes in them.
    if is_flat and (linked > _MOSTLY * size or ((is_item or tag in _JUDGED_WHOLE) and longest < _LONGEST_ITEM)):
        group.text = " ".join([box.text for box in boxes])
        group.names += boxes[-1].names
    else:
        group.children = boxes
    return group
