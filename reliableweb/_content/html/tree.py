"""From bytes to a parsed page, in time that grows linearly with its size."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from .attribute_limits import before_any_flood
from .elements import Checkpoint, Element, carry_on
from .repair import flatten, nested_tags

_FLATTENING_ROUNDS = 3
_REFRESH = re.compile(r"""([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S | re.A)
_PROMPT_SECONDS = 5


class Content(NamedTuple):
    """Of a page's main content, once chosen: its bytes outside links, and whether `main` or `article` holds it."""

    size: int = 0
    is_marked: bool = False


UNCHOSEN = Content()


@dataclass
class Tree:
    """A parsed page. `size` is in bytes; `truncated` says that the parser gave up before the end."""

    root: Element
    size: int
    truncated: bool = False
    content: Content = UNCHOSEN


class Refresh(NamedTuple):
    target: str  # as written
    seconds: float


def parse(html: bytes, checkpoint: Checkpoint = carry_on) -> Tree:
    """The tree of any page in UTF-8, however broken its markup."""
    source = before_any_flood(html)
    tree = _parse_once(source)
    nested: set[str] = set()
    for _ in range(_FLATTENING_ROUNDS):
        if not tree.truncated or not (found := nested_tags(tree.root) - nested):
            break
        nested |= found
        tree = _parse_once(flatten(source, nested, checkpoint))
    tree.truncated |= len(source) < len(html)
    return tree


def _parse_once(source: bytes) -> Tree:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    root: Element | None = etree.fromstring(source or b" ", parser)
    if root is None:
        return Tree(etree.Element("html"), 0)
    # What follows `</html>` gets a root of its own; a browser shows it at the end of the body.
    for stray in list(root.itersiblings("html")):
        stray.tag = "div"
        root.append(stray)
    return Tree(root, len(source), truncated=bool(parser.error_log.filter_from_fatals()))


def prompt_refresh(tree: Tree) -> Refresh | None:
    """The meta refresh that sends a browser which runs scripts on within a few seconds."""
    for meta in tree.root.iter("meta"):
        if meta.get("http-equiv", "").strip().lower() != "refresh":
            continue
        if next(meta.iterancestors("noscript", "template"), None) is not None:
            continue
        found = _REFRESH.match(" ".join(meta.get("content", "").split()))
        if not found or (seconds := float(found[1].partition(".")[0] or 0)) > _PROMPT_SECONDS:
            return None
        target = (found[2] or found[3] or found[4] or "").strip()
        return Refresh(target, seconds) if target and not target.startswith("#") else None
    return None
