"""Convert Word, Excel, PowerPoint, OpenDocument, RTF and EPUB files, with anydoc."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import anydoc

from reliableweb._content.html.links import absolute_url
from reliableweb._content.invisible import visible_text
from reliableweb._content.jobs import Checkpoint, Converted, Job
from reliableweb._content.markdown.unlink import without_links
from reliableweb._errors import UnsupportedContentType
from reliableweb._models import Link

from .office_archive import prepare
from .office_properties import read_properties
from .reader_text import LENGTH_WITH_LINKS

# Above a table whose first row is not marked as its header, anydoc writes an empty one.
_EMPTY_HEADER = re.compile(r"^\|(?:  \|)+\n(?P<rule>\|(?: --- \|)+)\n(?P<first_row>\|.*)$", re.MULTILINE)
_WEB_LINK = re.compile(r"(?<![\\!])\[(?P<text>[^\[\]\n]{0,300})\]\(<?(?P<url>https?://(?:[^\s()<>]|\([^\s()]*\))+)>?\)")


def convert(job: Job, checkpoint: Checkpoint) -> Iterator[Converted]:
    data, was_cut = prepare(job.data)
    whole = _to_markdown(data)
    checkpoint()
    kept = whole[: LENGTH_WITH_LINKS * job.max_chars]
    markdown = _EMPTY_HEADER.sub(r"\g<first_row>\n\g<rule>", visible_text(kept))
    links = _links_in(markdown)
    if not job.include_links:
        markdown = without_links(markdown)
    truncated = was_cut or len(kept) < len(whole)
    properties = read_properties(job.data)
    yield Converted(replace(properties, markdown=markdown.strip(), links=links, truncated=truncated))


def _to_markdown(data: bytes) -> str:
    file_format = anydoc.format_from_bytes(data)
    try:
        # With "reject", which is also the default, anydoc never sends a file to its makers' OCR service.
        return anydoc.to_markdown_bytes(data, file_format, ocr="reject")
    except anydoc.EncryptedError:
        raise UnsupportedContentType("the document is password-protected") from None
    except anydoc.ResourceLimitError as error:
        raise UnsupportedContentType(f"the document is too heavy to read (it exceeds {error.limit})") from None
    except anydoc.UnsupportedError:
        raise UnsupportedContentType("the document is broken, or of a kind that cannot be read") from None
    except anydoc.ConvertError:
        raise UnsupportedContentType(f"the document is broken: it is not a valid {file_format} file") from None


def _links_in(markdown: str) -> tuple[Link, ...]:
    links: dict[str, Link] = {}
    for found in _WEB_LINK.finditer(markdown):
        url = absolute_url(found["url"], "", web_only=True)
        if url:
            links.setdefault(url, Link(url, found["text"].replace("\\", "").strip("*` ")))
    return tuple(links.values())
