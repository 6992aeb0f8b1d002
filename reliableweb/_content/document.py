"""From a page's HTML to a `Document`."""

from __future__ import annotations

from dataclasses import replace

from .._errors import InvalidArgument
from .._models import Document
from .code import restore_listings
from .decoding import html_as_utf8
from .elements import Checkpoint, Element, carry_on, count_elements
from .formulas import restore_formulas
from .hidden import remove_unseen
from .main_content import drop_clutter
from .markdown import to_markdown
from .metadata import Metadata, heading_title, read_metadata
from .roles import apply_roles
from .tree import Tree, parse

MAX_SIZE = 8_000_000
# A shorter page gets through any one step in a fifth of a second, however dense its markup.
_QUICK_BYTES = 450_000
# No page that people read has more. Judging a million blocks would take a gigabyte.
_MOST_JUDGED_ELEMENTS = 150_000


def extract(html: bytes | str, url: str = "", main_content: bool = True, include_links: bool = False) -> Document:
    """A page's text as markdown, with its metadata. Nothing is fetched: `url` only makes links absolute.

    `main_content=False` keeps navigation, footers and the like. Input past 8,000,000 bytes (characters, for a
    `str`) is cut, and `truncated` says so.
    """
    _check("html", html, (bytes, bytearray, str))
    _check("url", url, (str,))
    _check("main_content", main_content, (bool,))
    _check("include_links", include_links, (bool,))
    start = html[:MAX_SIZE]
    tree = parse(start.encode(errors="replace") if isinstance(start, str) else html_as_utf8(bytes(start)))
    tree.truncated |= len(html) > MAX_SIZE
    return to_document(tree, url, main_content=main_content, include_links=include_links)


def _check(name: str, value: object, types: tuple[type, ...]) -> None:
    if not isinstance(value, types):
        wanted = " or ".join(kind.__name__ for kind in types)
        raise InvalidArgument(f"{name} must be {wanted}, not {type(value).__name__}")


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
    markdown = to_markdown(root, metadata.base_url, include_links, often)
    return replace(metadata.document, markdown=markdown, title=title, truncated=tree.truncated)


def prepare(root: Element, url: str, checkpoint: Checkpoint) -> Metadata:
    """Read a page's metadata, then leave in its tree only what a visitor can see."""
    metadata = read_metadata(root, url, checkpoint)
    restore_formulas(root, checkpoint)
    remove_unseen(root, checkpoint)
    restore_listings(root, checkpoint)
    apply_roles(root, checkpoint)
    return metadata
