"""From a page's HTML to a `Document`."""

from __future__ import annotations

from collections.abc import Callable

from html2text import HTML2Text
from lxml import etree

from .._errors import InvalidArgument
from .._models import Document
from .invisible import visible_text
from .tree import Tree, decode, parse


def extract(html: bytes | str, url: str = "", main_content: bool = True, include_links: bool = False) -> Document:
    """A page's text as markdown, with its metadata. Nothing is fetched."""
    if not isinstance(html, bytes | str):
        raise InvalidArgument(f"html must be bytes or str, not {type(html).__name__}")
    text = html if isinstance(html, str) else decode(html)
    return to_document(parse(text), url, main_content=main_content, include_links=include_links)


def to_document(
    tree: Tree, url: str, *, main_content: bool, include_links: bool, checkpoint: Callable[[], None] = lambda: None
) -> Document:
    """The document in `tree`, which is used up. `checkpoint` is called often, and may raise to stop the work."""
    checkpoint()
    title = tree.root.findtext(".//title")
    clutter = ("nav", "footer", "aside") if main_content else ()
    etree.strip_elements(tree.root, "head", "script", "style", "noscript", "template", *clutter, with_tail=False)
    writer = HTML2Text(baseurl=url, bodywidth=0)
    writer.ignore_links, writer.ignore_images, writer.unicode_snob = not include_links, True, True
    markdown = writer.handle(etree.tostring(tree.root, encoding="unicode", method="html"))
    return Document(markdown=visible_text(markdown).strip(), title=title)
