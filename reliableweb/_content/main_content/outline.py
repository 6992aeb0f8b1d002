"""One pass over a page, which cuts it into blocks of text and the boxes that group them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from reliableweb._content.html.elements import BLOCKS, LISTS, PREFORMATTED, Checkpoint, Element, squeeze, text_of
from reliableweb._content.markdown.tables import is_data_table

from .clutter import FOOTNOTE_NAME, SIGNPOSTS, Name

_SPECIAL = SIGNPOSTS | PREFORMATTED | {"table", "ul"}
_JUDGED_WHOLE = LISTS | {"dl", "blockquote"}
_BUTTON_HOLDERS = frozenset({"div", "form", "section", "article", "main", "body", "header", "figure"})
_LONGEST_ITEM = 1200
_SHORT_BLOCK = 300
_PROSE_SIZE = 50
_MOSTLY = 0.9
_MOST_LINKS_IN_HEADING = 10
_SHORTEST_MENU, _LONGEST_MENU = 3, 2000


class Box:
    """A block of text, or a group of boxes. Wrappers around a single box are folded into it.

    `size` is the length of its text, `linked` how much of that is in links, and `prose` how much is outside links in
    blocks of some length. All are in UTF-8 bytes, in which a sentence is about as long in Chinese as in English.
    `names` has one entry for each element that was folded in, the innermost first.
    """

    __slots__ = ("children", "element", "is_loose", "linked", "links", "names", "parts", "prose", "size", "tag", "text")

    def __init__(self, element: Element, tag: str, text: str, size: int, linked: int, links: int) -> None:
        self.element = element
        self.tag = tag
        self.text = text
        self.size = size
        self.linked = linked
        self.links = links
        self.prose = 0
        if size - linked > _PROSE_SIZE:
            self.prose = size - linked
        # How many blocks, rows or links were read into this box.
        self.parts = 1
        # Loose text lies directly in `element`, between that element's blocks.
        self.is_loose = False
        self.names: list[Name] = []
        self.children: Sequence[Box] = ()

    def has_tag(self, tag: str) -> bool:
        """Whether any of the elements that were folded into this box has the tag."""
        return tag in [name[0] for name in self.names]

    def markup(self) -> tuple[str, str]:
        """The outermost tag and its first class. Later classes often differ between like things: "post odd"."""
        tag, classes, _ = self.names[-1]
        return tag, classes.lstrip().partition(" ")[0]

    def is_mostly_links(self) -> bool:
        return 2 * self.linked > self.size


def outline(root: Element, checkpoint: Checkpoint, *, skip_signposts: bool) -> tuple[Box | None, list[Element]]:
    """The box that holds the page's text, if it has any, and the navigation, footers and the like that were skipped."""
    reader = _Reader(root, checkpoint, skip_signposts)
    return reader.read_block(root, "html", False), reader.skipped


def has_at_most(element: Element, count: int) -> bool:
    """Whether there are at most `count` elements inside. It stops counting there."""
    return next(islice(element.iterdescendants(), count, None), None) is None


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
        """The box of a block element, or None if it has no text."""
        if tag in _SPECIAL:
            if tag in PREFORMATTED or (tag == "table" and is_data_table(element, self._checkpoint)):
                return _read_whole(element, tag)
            if tag in SIGNPOSTS and self._skip_signposts and self._is_signpost(element):
                self.skipped.append(element)
                return None
            if tag == "ul":
                menu = self._read_menu(element)
                if menu:
                    return menu
        text = element.text or ""
        child_count = len(element)
        if not child_count:
            return _close(element, tag, text, [], [], in_link)
        if child_count == 1 and not text.strip():
            # A short cut for the many blocks that only wrap another.
            child = element[0]
            child_tag: str = child.tag  # type: ignore[assignment]
            if child_tag in BLOCKS and not (child.tail or "").strip():
                box = self.read_block(child, child_tag, in_link)
                return box and _enclose(box, element, tag)
        texts = [text]
        links: list[str] = []
        boxes: list[Box] = []
        self._read_children(element, tag, texts, links, boxes, in_link)
        return _close(element, tag, "".join(texts), links, boxes, in_link)

    def _is_signpost(self, element: Element) -> bool:
        if element in self._holds_content or FOOTNOTE_NAME.search(element.get("class", "")):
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
        box.names += [(str(part.tag), part.get("class", ""), "") for part in (items[-1], links[-1])]
        return box

    def _read_children(
        self, element: Element, parent_tag: str, texts: list[str], links: list[str], boxes: list[Box], in_link: bool
    ) -> None:
        """Add the inline text to `texts`, each link's text to `links`, and the blocks to `boxes`."""
        for child in element:
            self._checkpoint()
            tag: str = child.tag  # type: ignore[assignment]
            if tag in BLOCKS or (tag == "button" and parent_tag in _BUTTON_HOLDERS):
                box = self.read_block(child, tag, in_link)
                if box:
                    boxes.append(box)
            elif len(child):
                self._read_inline(child, tag, texts, links, boxes, in_link)
            elif tag == "br":
                texts.append(" ")
            else:
                text = child.text
                if text:
                    texts.append(text)
                    if tag == "a" and child.get("href") is not None:
                        links.append(text)
            tail = child.tail
            if tail:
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
        if own_boxes:
            # An inline element with blocks inside, such as a link around a card, is a box like any other.
            box = _close(element, tag, text, own_links, own_boxes, in_link or is_link)
            if box:
                boxes.append(box)
            return
        texts.append(text)
        if is_link:
            links.append(text)
        else:
            links += own_links


def _read_whole(element: Element, tag: str) -> Box | None:
    """A listing or a table of data, as one block."""
    if tag != "table":
        return _close(element, tag, text_of(element), [], [], False)
    links = [text_of(link) for link in element.iter("a")]
    box = _close(element, tag, text_of(element), links, [], False)
    if box:
        box.parts = sum(1 for _ in element.iter("tr"))
    return box


def _close(element: Element, tag: str, text: str, links: list[str], boxes: list[Box], in_link: bool) -> Box | None:
    """The box of an element that has been read to its end."""
    if text and not text.isspace():
        block = _block(element, tag, text, links, in_link)
        if boxes:
            block.is_loose = True
            block.names.append(("loose", element.get("class", ""), ""))
        boxes.insert(0, block)
    if not boxes:
        return None
    if len(boxes) == 1:
        return _enclose(boxes[0], element, tag)
    return _enclose(_group(element, tag, boxes), element, tag)


def _enclose(box: Box, element: Element, tag: str) -> Box:
    box.element = element
    box.names.append((tag, element.get("class", ""), element.get("id", "")))
    return box


def _block(element: Element, tag: str, text: str, links: list[str], in_link: bool) -> Box:
    text = text.strip()
    if "\n" in text:
        text = squeeze(text)
    size = len(text.encode())
    linked = 0
    if in_link:
        linked = size
    elif links:
        linked = min(size, len(squeeze(" ".join(links)).encode()))
    block = Box(element, tag, text, size, linked, len(links) + in_link)
    # An inline element that opens a short block often says what it is: a date, a byline, a button.
    if size < _SHORT_BLOCK and len(element) and not (element.text or "").strip():
        first = element[0]
        if first.tag not in BLOCKS:
            block.names.append((first.tag, first.get("class", ""), ""))  # type: ignore[arg-type]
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
    # An item that is built of several `div`s is a post or a card, and not a line of a list.
    is_item = tag == "li" and boxes[0].is_loose and len(element.findall("div")) < 2
    # Lists, quotes and runs of links are kept or dropped as one: that is quicker, and leaves no holes in them.
    is_run_of_links = linked > _MOSTLY * size
    is_short_list = (is_item or tag in _JUDGED_WHOLE) and longest < _LONGEST_ITEM
    if is_flat and (is_run_of_links or is_short_list):
        group.text = " ".join([box.text for box in boxes])
        group.names += boxes[-1].names
    else:
        group.children = boxes
    return group
