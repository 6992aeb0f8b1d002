"""Decide what a body is from its declared type and its first bytes. Servers mislabel, so the bytes speak first."""

from __future__ import annotations

import codecs
import re

from reliableweb._models import Kind

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
_TEXT_TYPE = re.compile(r"^text/|json|xml$|yaml|toml|script|csv")
_BINARY_TYPE = re.compile(
    r"^(?:image|audio|video|font|model)/|zip|compress|[/-](?:tar|rar|xz|zstd|wasm|ogg|rtf|postscript)$"
    r"|font|msword|ms-powerpoint|officedocument|opendocument|archive|protobuf"
)

# The longer marks come first, as UTF-32's begins like UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_BINARY_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....(?:WEBP|WAVE|AVI )|\0...ftyp|\x1a\x45\xdf\xa3|OggS\0|fLaC"
    rb"|ID3[\x02-\x04]|\xff[\xf2\xf3\xfb]|PK[\x03\x05\x07]|\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"
    rb"|wOF[F2]|OTTO\0|\0\x01\0\0|\x7fELF|\0asm|\xd0\xcf\x11\xe0|SQLite format 3\0|%!PS|\{\\rtf",
    re.DOTALL,
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.02
_PDF_HEADER = re.compile(rb"%PDF-\d\.\d\s{1,9}(%[\x80-\xff])?")

_PROLOG = re.compile(r"(?:[\s\0\ufeff]+|<!--.*?(?:-->|\Z)|<\?xml[^>]*>)*", re.DOTALL)
_HTML_DOCUMENT = re.compile(r"<(?:!doctype\s+html|html|head|body)(?:[\s>]|\Z)")
_HTML_FRAGMENT = re.compile(
    r"<(?:a|article|b|br|center|div|form|h[1-6]|header|iframe|img|link|main|meta|nav|p|pre|script|section|span"
    r"|style|table|title|ul)[\s/>]"
)
_SVG = re.compile(r"<(?:!doctype\s+)?svg[\s>]")
_DATA = re.compile(r'<(?:rss|feed|rdf:rdf|urlset|sitemapindex)[\s>]|(?:\[\s*)?\{\s*"|\[\s*"')
_MARKDOWN = re.compile(r"^(?:#{1,6} |```)|\]\(", re.MULTILINE)


def kind_of(content_type: str, head: bytes) -> Kind | None:
    """How to read a body that begins with `head`; None if it holds no text."""
    declared = re.split("[;,]", content_type.lower(), maxsplit=1)[0].strip()
    if _BINARY_SIGNATURE.match(head):
        return None
    if _is_pdf(declared, head):
        return "pdf"
    text = _decode(content_type, head).lower()
    start = _PROLOG.sub("", text, count=1)
    if _HTML_DOCUMENT.match(start) and declared not in _MARKDOWN_TYPES:
        return "html"
    if len(_CONTROL.findall(text)) > max(1, _MAX_CONTROL_SHARE * len(text)) or _is_svg(declared, start):
        return None
    if declared in _HTML_TYPES:
        return "text" if _DATA.match(start) else "html"
    if not _TEXT_TYPE.search(declared) and _is_loose_html(text, start):
        return "html"
    return None if _BINARY_TYPE.search(declared) else "text"


def _is_pdf(declared: str, head: bytes) -> bool:
    if head.removeprefix(codecs.BOM_UTF8).lstrip(b"\0 \t\r\n").startswith(b"%PDF-"):
        return True
    # Viewers forgive junk before the header, but a text that quotes the header is no PDF.
    header = _PDF_HEADER.search(head)
    return header is not None and (declared.endswith("pdf") or header[1] is not None)


def _is_svg(declared: str, start: str) -> bool:
    """An image, unless it is an icon at the top of a page or a README."""
    return bool(_SVG.match(start)) and declared not in _MARKDOWN_TYPES and not start.partition("</svg>")[2].strip()


def _is_loose_html(text: str, start: str) -> bool:
    """Markup without a doctype, or a comment that fills the whole head."""
    looks_like_markup = _HTML_FRAGMENT.match(start) if start else "<!--" in text and "<?xml" not in text
    return bool(looks_like_markup) and not _MARKDOWN.search(start)


def _decode(content_type: str, head: bytes) -> str:
    """Good enough to read tags and count control characters in any encoding."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return head.decode(encoding, "replace")
    even_zeros, odd_zeros = head[0::2].count(0), head[1::2].count(0)
    if "utf-16" in content_type.lower() or abs(even_zeros - odd_zeros) > 0.4 * len(head):
        wide = head.decode("utf-16-be" if even_zeros > odd_zeros else "utf-16-le", "replace")
        return wide if even_zeros or odd_zeros else head.decode("latin-1")
    return head.decode("latin-1")
