"""From bytes to a parsed page."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lxml import etree
from w3lib.encoding import html_to_unicode

Element = etree._Element

_REFRESH = re.compile(r"""\s*(\d*\.?\d*)\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S | re.A)
_PROMPT_SECONDS = 5


@dataclass
class Tree:
    """A parsed page. `truncated` says that the parser gave up before the end."""

    root: Element
    truncated: bool = False


def decode(body: bytes, content_type: str = "", *, html: bool = True) -> str:
    """Text as a browser decodes it: by byte order mark, then header, then (for HTML) meta tag."""
    # The first charset of a header counts, so the one added here only keeps meta tags from being consulted.
    return html_to_unicode(content_type if html else f"{content_type}; charset=utf-8", body)[1]


def parse(html: str) -> Tree:
    """The tree of any text, however broken its markup."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    return Tree(etree.Element("html") if root is None else root)


def refresh_target(tree: Tree) -> str | None:
    """The URL, as written, to which a meta refresh promptly sends a browser that runs scripts."""
    for meta in tree.root.iter("meta"):
        if meta.get("http-equiv", "").strip().lower() != "refresh":
            continue
        if next(meta.iterancestors("noscript", "template"), None) is not None:
            continue
        found = _REFRESH.match(meta.get("content", ""))
        if not found or not found[1].strip(".") or float(found[1]) > _PROMPT_SECONDS:
            return None
        target = (found[2] or found[3] or found[4] or "").strip()
        return target if target and not target.startswith("#") else None
    return None
