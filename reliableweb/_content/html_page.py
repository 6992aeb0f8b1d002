"""From a page's HTML to a `Document`."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from reliableweb._models import Document, Outcome

from .html.elements import Checkpoint, Element, carry_on, count_elements
from .html.links import absolute_url
from .html.tree import Refresh, Tree, parse, prompt_refresh
from .html.visible import keep_visible
from .main_content.pruning import drop_clutter
from .markdown.writer import to_markdown
from .metadata.anchors import read_anchors
from .metadata.reading import Metadata, heading_title, read_metadata
from .walls.detection import find_wall

_GONE = (404, 410)
_STUB_CHARS = 500
# A shorter page gets through any one step in a fifth of a second, however dense its markup.
_QUICK_BYTES = 450_000
# No page that people read has more. Judging a million blocks would take a gigabyte.
_MOST_JUDGED_ELEMENTS = 150_000


class Reading(NamedTuple):
    """A page's document; what stands in the page's place, if anything; and the URL to which it only forwards."""

    document: Document
    wall: Outcome | None = None
    forward: str | None = None


def read_html(
    html: bytes,
    url: str,
    status: int | None,
    *,
    main_content: bool,
    include_links: bool,
    checkpoint: Checkpoint = carry_on,
) -> Reading:
    """Read a page in UTF-8. `status` is None for one that was not fetched: it gets no verdict and is not followed."""
    checkpoint()
    tree = parse(html, checkpoint)
    refresh = prompt_refresh(tree) if status and 200 <= status < 300 else None
    document = to_document(tree, url, main_content=main_content, include_links=include_links, checkpoint=checkpoint)
    if refresh and _forwards(refresh, url, document):
        return Reading(document, forward=refresh.target)
    if status is None or status in _GONE:
        return Reading(document)
    return Reading(document, find_wall(document, html, status, tree.content))


def _forwards(refresh: Refresh, url: str, document: Document) -> bool:
    """Whether a page only stands in for another. One with text may reload itself, open an app or log out later."""
    is_stub = len(document.markdown) < _STUB_CHARS
    target = absolute_url(refresh.target, url, web_only=True)
    if target is None:
        return is_stub
    is_elsewhere = target.partition("#")[0] != url.partition("#")[0]
    return is_elsewhere and (is_stub or not refresh.seconds)


def to_document(
    tree: Tree, url: str, *, main_content: bool, include_links: bool, checkpoint: Checkpoint = carry_on
) -> Document:
    """The document in `tree`, which is used up. `checkpoint` is called often, and may raise to stop the work."""
    checkpoint()
    root = tree.root
    is_large = tree.size > _QUICK_BYTES
    often = checkpoint if is_large else carry_on
    metadata = prepare(root, url, often)
    title = metadata.document.title or heading_title(root)
    checkpoint()
    if main_content and not (is_large and count_elements(root) > _MOST_JUDGED_ELEMENTS):
        root, tree.content = drop_clutter(root, metadata, often)
        checkpoint()
    anchors = read_anchors(root, often)
    markdown = to_markdown(root, metadata.base_url, include_links, often)
    return replace(metadata.document, markdown=markdown, title=title, anchors=anchors, truncated=tree.truncated)


def prepare(root: Element, url: str, checkpoint: Checkpoint) -> Metadata:
    """Read a page's metadata, then leave in its tree only what a visitor can see."""
    metadata = read_metadata(root, url, checkpoint)
    keep_visible(root, checkpoint)
    return metadata
