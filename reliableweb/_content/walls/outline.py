"""Boil a page down to the few facts that tell a wall from a short real page."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from lxml import etree

from .signs import SENTENCE_END

# No wall has this much text of its own, nor this much prose anywhere on it.
PLENTY = 2000
# A wordy challenge is a page of its own, and one that is set in a site's frame is brief.
_SOME_TEXT, _MANY_ELEMENTS = 800, 400
_PROSE_LINE = 60
_MAX_ELEMENTS = 10_000
_MAX_DEPTH = 200
_MAX_MARKDOWN = 50_000
_FEED_SIZE = 16_384

_SILENT = frozenset(["script", "style", "svg", "template", "select", "textarea"])
_INLINE = frozenset(["a", "abbr", "b", "code", "em", "font", "i", "mark", "q", "small", "span", "strong", "u"])
_MENU_PARTS = frozenset(["a", "i", "span"])
_FURNITURE = frozenset(["aside", "dialog", "footer", "header", "nav"])
_MEDIA = frozenset(["audio", "canvas", "embed", "frame", "iframe", "img", "object", "video"])
_NOT_TYPED = frozenset(["button", "checkbox", "hidden", "image", "reset", "search", "submit"])

_FURNITURE_NAME = re.compile(
    r"header|footer|\bnav|menu|\bbanner\b|consent|drawer|modal|dialog|breadcrumb|contentinfo|sidebar|skip.{0,12}link"
    r"|cookies?(?: |[-_]?(?:ba|not|law|pol|mess|pop|disc|warn|alert))|browser?[-_]?(?:upgrade|happy)|error-ui"
)
# Such a class describes the page that it wraps.
_STATE_NAME = re.compile(r"\b(?:has|with|no|is)[-_]\S*")
_MOUNT_ID = re.compile(
    r"_{0,3}(?:[a-z]{1,12}[-_]?)??(?:app|application|root|mount)|_+(?:next|nuxt|gatsby)|svelte|content"
)
_MOUNT_TAG = re.compile(r"main|[a-z]{1,20}-(?:app|root)|(?:router|ui|ng)-(?:outlet|view)")
_WIDGET_ID = re.compile(r"modal|portal|toast|chat|dialog|overlay|popup|fb-root|whatsapp|cookie|consent|comment")
_SPINNER = re.compile(r"skeleton|spinner|shimmer|splash|\bloading\b|\b(?:pre)?loader\b")
_ORNAMENT = re.compile(r"logo|spinner|load(?:er|ing)|splash")
_CAPTCHA = re.compile(r"captcha|turnstile|geetest|arkose")
_NO_PURPOSE = re.compile(r"captcha|answer|solution|verif|challenge|search|^q$|^code$")
_UNSEEN = re.compile(r"display\s{0,9}:\s{0,9}none")
_MARKDOWN_LINK = re.compile(r"(!?)\[([^\[\]\n]{0,500})\]\([^()\n]{0,2000}\)")


class Zone(Enum):
    """Where on the page a line of text stands."""

    CONTENT = "content"
    FURNITURE = "furniture"
    NOSCRIPT = "noscript"
    UNSEEN = "unseen"
    TITLE = "title"
    SILENT = "silent"


@dataclass
class Outline:
    """A page's lower-cased lines by zone, and what else stands on it."""

    lines: dict[Zone, list[str]] = field(default_factory=lambda: {zone: [] for zone in Zone})
    headings: list[str] = field(default_factory=list)
    links: int = 0
    has_article: bool = False
    has_captcha: bool = False
    has_empty_main: bool = False
    has_empty_mount: bool = False
    has_footer: bool = False
    has_form: bool = False
    has_media: bool = False
    has_noindex: bool = False
    has_script: bool = False
    has_side_form: bool = False
    has_spinner: bool = False


def size_of(text: str) -> int:
    """Length, with Chinese and other dense scripts weighing about double."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


def _prose_size(line: str) -> int:
    size = size_of(line)
    # A menu run into one line has no full stop. Obfuscated code has neither spaces nor a dense script.
    if size < _PROSE_LINE or not SENTENCE_END.search(line):
        return 0
    return size if line.count(" ") * 20 > size or size > 1.3 * len(line) else 0


def _tidy(text: str) -> str:
    return " ".join(text.split()).lower().replace("’", "'")


def outline_html(html: bytes) -> Outline | None:
    """None as soon as the page proves too rich to be a wall."""
    builder = _Builder()
    target: Any = builder
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    for start in range(0, len(html), _FEED_SIZE):
        parser.feed(html[start : start + _FEED_SIZE])
        if builder.is_rich or len(builder.pieces) > _MAX_ELEMENTS:
            return None
    parser.close()
    return None if builder.is_rich else builder.outline


def outline_markdown(markdown: str, title: str | None) -> Outline | None:
    """The outline of a rendering, where a line of links alone counts as furniture. None if it has plenty of prose."""
    outline = Outline(has_script=True)
    outline.lines[Zone.TITLE].append(_tidy(title or ""))
    prose = 0
    for line in filter(None, markdown[:_MAX_MARKDOWN].split("\n")):
        unlinked, links = _MARKDOWN_LINK.subn("", line) if "](" in line else (line, 0)
        text = _MARKDOWN_LINK.sub(lambda link: "" if link[1] else link[2], line) if links else line
        prose += _prose_size(text)
        if prose >= PLENTY:
            return None
        outline.links += links
        if text := _tidy(text.strip("#*_>-=| \t\r")):
            outline.lines[Zone.CONTENT if any(map(str.isalnum, unlinked)) else Zone.FURNITURE].append(text)
            if line.startswith("#"):
                outline.headings.append(text)
    return outline if len(markdown) <= _MAX_MARKDOWN else None


class _Open(NamedTuple):
    zone: Zone
    is_mount: bool
    filled_before: int
    links_before: int


class _Builder:
    """A parser target, so that no tree is built and a rich page can be left unfinished."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.is_rich = False
        self._open = [_Open(Zone.CONTENT, False, 0, 0)]
        self.pieces: list[str] = []
        self._elements = self._content = self._prose = self._filled = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._open[-1].zone
        self._elements += 1
        self.is_rich |= self._elements > _MAX_ELEMENTS or len(self._open) >= _MAX_DEPTH
        if outer is Zone.SILENT or (outer is Zone.FURNITURE and tag in _MENU_PARTS and "style" not in attributes):
            # Most of a page's elements, and they tell nothing.
            self._open.append(self._open[-1])
            self.outline.links += tag == "a"
            return
        is_named = attributes and outer is Zone.CONTENT
        names = _STATE_NAME.sub("", _values_of(attributes, "id", "class", "role")) if is_named else ""
        zone = _zone_of(tag, attributes, names, outer)
        if tag not in _INLINE or zone is not outer:
            self._end_line()
        is_mount = zone is Zone.CONTENT and _is_mount(tag, attributes)
        self._open.append(_Open(zone, is_mount, self._filled, self.outline.links))
        self._note(tag, attributes, names, outer if zone is Zone.SILENT else zone)

    def _note(self, tag: str, attributes: Mapping[str, str], names: str, zone: Zone) -> None:
        outline = self.outline
        outline.links += tag == "a"
        outline.has_script |= tag == "script"
        outline.has_footer |= tag == "footer"
        outline.has_article |= tag in ("article", "time", "pre", "blockquote")
        outline.has_noindex |= tag == "meta" and "noindex" in attributes.get("content", "").lower()
        if zone is Zone.FURNITURE and _is_purposeful_field(tag, attributes):
            outline.has_side_form = True
            outline.has_form |= attributes.get("type") == "password"
        elif zone is Zone.CONTENT and tag not in ("script", "style"):
            self._note_content(tag, attributes, names)

    def _note_content(self, tag: str, attributes: Mapping[str, str], names: str) -> None:
        outline = self.outline
        hints = f"{names} {_values_of(attributes, 'src', 'action')}"
        is_captcha = bool(_CAPTCHA.search(hints))
        is_field = not is_captcha and _is_purposeful_field(tag, attributes)
        is_media = tag in _MEDIA and not _ORNAMENT.search(hints) and attributes.get("width") not in ("0", "1")
        outline.has_captcha |= is_captcha and "badge" not in names
        outline.has_form |= is_field
        outline.has_media |= is_media
        outline.has_spinner |= tag != "img" and bool(_SPINNER.search(names))
        self._filled += is_field or is_media

    def data(self, text: str) -> None:
        zone = self._open[-1].zone
        if zone is not Zone.SILENT:
            self.pieces.append(text)
            self._filled += zone is Zone.CONTENT and not text.isspace()

    def end(self, tag: str) -> None:
        if len(self._open) == 1:
            return
        if tag not in _INLINE or self._open[-1].zone is not self._open[-2].zone:
            self._end_line(is_heading=tag in ("h1", "h2"))
        closed = self._open.pop()
        # Menus alone leave an application's root empty, but in `main` they are a table of contents.
        has_contents = tag == "main" and closed.links_before < self.outline.links
        if closed.is_mount and closed.filled_before == self._filled and not has_contents:
            self.outline.has_empty_mount = True
            self.outline.has_empty_main |= tag == "main"

    def close(self) -> None:
        self._end_line()

    def _end_line(self, *, is_heading: bool = False) -> None:
        line = _tidy("".join(self.pieces)) if self.pieces else ""
        self.pieces.clear()
        if not line:
            return
        zone = self._open[-1].zone
        self.outline.lines[zone].append(line[:PLENTY])
        if is_heading:
            self.outline.headings.append(line[:PLENTY])
        self._content += size_of(line) if zone is Zone.CONTENT else 0
        self._prose += _prose_size(line) if zone is not Zone.UNSEEN else 0
        is_full_site = self._content > _SOME_TEXT and self._elements > _MANY_ELEMENTS
        self.is_rich |= is_full_site or max(self._content, self._prose) >= PLENTY


def _values_of(attributes: Mapping[str, str], *keys: str) -> str:
    return " ".join(attributes.get(key, "")[:200] for key in keys).lower()


def _zone_of(tag: str, attributes: Mapping[str, str], names: str, outer: Zone) -> Zone:
    if tag in _SILENT:
        return Zone.SILENT
    if tag == "title":
        return Zone.TITLE
    if tag in ("html", "body") or outer in (Zone.NOSCRIPT, Zone.UNSEEN):
        return outer
    if tag == "noscript":
        return Zone.NOSCRIPT
    if "style" in attributes and _UNSEEN.search(attributes["style"].lower()):
        return Zone.UNSEEN
    # A wrapper's misleading name must not turn the whole page into furniture.
    if tag in ("main", "article", "h1"):
        return Zone.CONTENT
    is_furniture = outer is Zone.FURNITURE or tag in _FURNITURE or _FURNITURE_NAME.search(names)
    return Zone.FURNITURE if is_furniture else outer


def _is_mount(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether a script would render the page into this element."""
    name = attributes.get("id", "").lower()
    if _MOUNT_TAG.fullmatch(tag) or "ng-view" in attributes or "ui-view" in attributes:
        return True
    return bool(_MOUNT_ID.fullmatch(name)) and not _WIDGET_ID.search(name)


def _is_purposeful_field(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether the visitor types something here other than a search or a puzzle's answer."""
    if tag not in ("input", "textarea") or attributes.get("type", "").lower() in _NOT_TYPED:
        return False
    return not _NO_PURPOSE.search(attributes.get("name", "").lower())
