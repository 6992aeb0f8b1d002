"""Bytes read as a browser reads them: by byte order mark, then header, then (for HTML) meta tag, then a guess."""

from __future__ import annotations

from frostwork import encoding
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding


def html_as_utf8(body: bytes, content_type: str = "") -> bytes:
    """What the parser reads. Most pages are that already, and it replaces invalid bytes itself."""
    name = encoding.detect_encoding(body, http_content_type_encoding(content_type))
    if name == "UTF-8":
        return body
    return encoding.decode(body, name).encode()


def decode_text(body: bytes, content_type: str = "") -> str:
    label = http_content_type_encoding(content_type) or encoding.autodetect_encoding(body)
    return encoding.decode(body, encoding.detect_encoding(body, label)).removeprefix("\ufeff")


def decode_xml(body: bytes, content_type: str = "") -> str:
    """Like HTML's meta tag, the XML declaration names the encoding where the header does not."""
    label = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
    return decode_text(body, f"text/xml; charset={label}" if label else "")
