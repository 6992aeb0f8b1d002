"""The kinds of HTML element, and the types that every step of extraction shares."""

from __future__ import annotations

from collections.abc import Callable

from lxml import etree

Element = etree._Element

# Called often during long work; it raises to stop that work.
Checkpoint = Callable[[], None]


def carry_on() -> None:
    """The checkpoint of work that has no deadline."""


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
LISTS = _tags("ul ol menu dir")
CELLS = _tags("td th")
PREFORMATTED = _tags("pre xmp listing plaintext")

# Our own tag for a block that was judged to be clutter. Renaming is quicker than removing, and keeps the break.
DROPPED = "dropped-block"
# Our own tag for TeX source, which is written out as it stands.
TEX = "tex-source"

BLOCKS = (
    HEADINGS
    | LISTS
    | PREFORMATTED
    | _tags(
        "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure"
        " footer form head header hgroup hr html legend li main nav noscript p search section summary table tbody td"
        f" tfoot th thead tr {DROPPED}"
    )
)

# Elements whose text a browser never draws as part of the page.
UNSEEN = _tags(
    "annotation annotation-xml audio canvas datalist iframe noembed noframes rp script select style svg template"
    " textarea title video"
)


def text_of(element: Element) -> str:
    """All the text inside an element, with its white space as in the source."""
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def count_elements(root: Element) -> int:
    return int(root.xpath("count(descendant::*)"))


def squeeze(text: str) -> str:
    """`text` with each run of white space made one space, and none at the ends."""
    return " ".join(text.split())


def erase(element: Element) -> None:
    """Empty an element and make it inert. The text that follows it stays."""
    element.clear(keep_tail=True)
    if element.tag not in CELLS:
        element.tag = "span"
