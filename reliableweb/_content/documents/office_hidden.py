"""Take hidden text out of a Word file. anydoc would pass it on, and a model would read what no person sees."""

from __future__ import annotations

import io
import zipfile

from lxml import etree

from .office_properties import ARCHIVE_ERRORS
from .xml_tree import parse_xml

_BODY = "word/document.xml"
# A larger archive is left to anydoc, which has its own limits against bombs.
_MAX_UNPACKED_BYTES = 60_000_000
_HIDDEN_RUNS = etree.XPath(
    "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]]",
    namespaces={"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"},
)


def without_hidden_text(docx: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(docx)) as archive:
            if _BODY not in archive.namelist():
                return docx
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
                return docx
            body = _visible_body(archive.read(_BODY))
            if body is None:
                return docx
            return _with_body(archive, body)
    except ARCHIVE_ERRORS:
        return docx


def _visible_body(xml: bytes) -> bytes | None:
    """None if nothing is hidden."""
    if b"vanish" not in xml:
        return None
    root = parse_xml(xml)
    if root is None:
        return None
    for run in _HIDDEN_RUNS(root):
        run.clear()
    return etree.tostring(root, encoding="utf-8")


def _with_body(archive: zipfile.ZipFile, body: bytes) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        copy.writestr(_BODY, body)
        for name in set(archive.namelist()) - {_BODY}:
            copy.writestr(name, archive.read(name))
    return output.getvalue()
