"""XML from a stranger, parsed without reading any file or address that it names."""

from __future__ import annotations

from lxml import etree

from reliableweb._content.html.elements import Element


def parse_xml(data: bytes, *, encoding: str | None = None) -> Element | None:
    """The root of as much as can be read, or None."""
    parser = etree.XMLParser(
        encoding=encoding, recover=True, resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return None


def local_name(element: Element) -> str:
    """The tag without its namespace, or without a prefix that was never declared."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]
