"""What a page says about itself: Open Graph and other meta tags first, then JSON-LD, then the markup."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from html import unescape

from reliableweb._content.html.elements import Checkpoint, Element, text_of
from reliableweb._content.html.links import absolute_url, read_links
from reliableweb._content.invisible import visible_line
from reliableweb._core.dates import parse_date
from reliableweb._models import Document

from .json_ld import read_json_ld, types_of

_DATE_NAMES = (
    *("article:published_time", "datepublished", "og:published_time", "og:article:published_time"),
    *("citation_publication_date", "citation_date"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.created", "dcterms.date"),
    *("pubdate", "publishdate", "publish-date", "publish_date", "date"),
)
_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Metadata:
    """A document that lacks only its text, the base of its links, and whether it calls itself an article."""

    document: Document
    base_url: str
    is_article: bool


def read_metadata(root: Element, url: str, checkpoint: Checkpoint) -> Metadata:
    """Read a page's metadata, before its scripts and meta tags are removed."""
    head = _Head(root, checkpoint)
    base_url = absolute_url(head.base, url, web_only=True) or url
    image = head.first("og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src")
    images = (image or head.linked_data("image", "url"), head.find("link", _canonical) or head.first("og:url"))
    picture, canonical = (absolute_url(link, base_url, web_only=True) for link in images)
    language = root.get("lang") or root.get("xml:lang") or head.first("content-language", "og:locale")
    dates = filter(None, map(parse_date, filter(None, map(head.first, _DATE_NAMES))))
    published = next(dates, None) or parse_date(head.linked_data("datePublished"))
    title = head.first("og:title", "twitter:title") or head.find("title", _title) or head.linked_data("headline")
    document = Document(
        markdown="",
        title=_clean(title),
        description=_clean(
            head.first("og:description", "description", "twitter:description") or head.linked_data("description")
        ),
        published=published or parse_date(head.find("time", _publication_time)),
        language=_clean(language.partition(",")[0].replace("_", "-")),
        site_name=_clean(head.first("og:site_name", "application-name") or head.linked_data("publisher", "name")),
        image=picture,
        canonical_url=canonical,
        links=read_links(root, base_url, checkpoint, nofollow=head.nofollow),
        data=head.data,
    )
    return Metadata(document, base_url, head.first("og:type").lower() == "article")


def heading_title(root: Element) -> str | None:
    """The first top-level heading, for a page that has no title."""
    heading = next(root.iter("h1"), None)
    return None if heading is None else _clean(text_of(heading))


def _clean(text: str) -> str | None:
    return visible_line(text)[:_LONGEST_TEXT] or None


class _Head:
    """The elements that carry metadata, wherever in the page they are."""

    def __init__(self, root: Element, checkpoint: Checkpoint) -> None:
        self._root, self._checkpoint = root, checkpoint
        self._contents: dict[str, str] = {}
        self.base = ""
        self.nofollow = False
        self.data = read_json_ld(root, checkpoint)
        self._records = [record for record in self.data if not types_of(record) & {"Organization", "Person", "WebSite"}]
        for meta in root.iter("meta", "base"):
            checkpoint()
            if meta.tag == "base":
                self.base = self.base or meta.get("href", "")
            name = meta.get("property") or meta.get("name") or meta.get("itemprop") or meta.get("http-equiv")
            if name and (content := meta.get("content", "").strip()):
                self._contents.setdefault(name.lower(), content)
                if name.lower() == "robots" and {"nofollow", "none"} & set(content.lower().replace(",", " ").split()):
                    self.nofollow = True

    def find(self, tag: str, read: Callable[[Element], str | None]) -> str:
        """The first text that `read` gets from an element with this tag."""
        for element in self._root.iter(tag):
            self._checkpoint()
            if text := read(element):
                return text
        return ""

    def first(self, *names: str) -> str:
        """The content of the first of these meta tags that the page has."""
        return next(filter(None, map(self._contents.get, names)), "")

    def linked_data(self, key: str, inner_key: str = "") -> str:
        """The first text that JSON-LD gives for `key`, itself or under `inner_key`."""
        for record in self._records:
            value = record.get(key)
            value = value[0] if isinstance(value, list) and value else value
            value = value.get(inner_key) if isinstance(value, dict) else value
            if isinstance(value, str) and value:
                return unescape(value[: 2 * _LONGEST_TEXT])
        return ""


def _title(title: Element) -> str | None:
    return text_of(title).strip() if next(title.iterancestors("svg"), None) is None else None


def _canonical(link: Element) -> str | None:
    return link.get("href") if "canonical" in link.get("rel", "").lower() else None


def _publication_time(time: Element) -> str | None:
    return time.get("datetime") if _marks_publication(time) else None


def _marks_publication(time: Element) -> bool:
    if time.get("pubdate") is not None or "publish" in f"{time.get('itemprop')} {time.get('class')}".lower():
        return True
    # In an article's header a date is the article's own. Anywhere else it could be a comment's or a teaser's.
    header = next(time.iterancestors("header", "article"), None)
    return header is not None and next(header.iter("h1"), None) is not None
