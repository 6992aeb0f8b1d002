"""Changes to the XML inside an Office file, before anydoc reads it."""

from __future__ import annotations

import io
import re
import zipfile

from lxml import etree

from .office_properties import ARCHIVE_ERRORS
from .xml_tree import parse_xml

# anydoc holds a whole file in memory, at about 400 bytes a tag. Of a longer file it is given the beginning.
_MOST_TAGS = 700_000
_MOST_BYTES_READ = 30_000_000
# An archive that unpacks to more, or that is packed like a bomb, is left to anydoc and the worker's memory cap.
_MOST_OTHER_BYTES = 100_000_000
_BOMB_RATIO = 100
_BOMB_BYTES = 10_000_000

_WORD_BODY = "word/document.xml"
_SHARED_STRINGS = "xl/sharedStrings.xml"
_BODY_PART = re.compile(r"word/document\.xml|xl/worksheets/[^/]+\.xml|content\.xml")
_UP_TO_LAST_ROW_OR_PARAGRAPH = re.compile(rb".*</(?:\w+:)?(?:row|table-row|p)>", re.DOTALL)
_HIDDEN_RUNS = etree.XPath(
    "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]]",
    namespaces={"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"},
)


def prepare(data: bytes) -> tuple[bytes, bool]:
    """The file without hidden text and short enough to read, and whether it had to be cut for that."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _is_bomb(archive):
                return data, False
            changed = _cut_parts(archive)
            was_cut = bool(changed)
            if _WORD_BODY in archive.namelist():
                changed |= _without_hidden_text(changed.get(_WORD_BODY) or _read(archive, _WORD_BODY))
            if changed:
                return _with_parts(archive, changed), was_cut
    except ARCHIVE_ERRORS:
        pass
    return data, False


def _is_bomb(archive: zipfile.ZipFile) -> bool:
    entries = archive.infolist()
    if any(entry.file_size > max(_BOMB_BYTES, _BOMB_RATIO * entry.compress_size) for entry in entries):
        return True
    return sum(entry.file_size for entry in entries if not _BODY_PART.fullmatch(entry.filename)) > _MOST_OTHER_BYTES


def _cut_parts(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """The parts that had to be cut. The small ones come first, and the rest share what room those leave."""
    entries = [entry for entry in archive.infolist() if _BODY_PART.fullmatch(entry.filename)]
    room = _MOST_TAGS
    if _SHARED_STRINGS in archive.namelist():
        room = max(room - _read(archive, _SHARED_STRINGS).count(b"<") // 2, room // 10)
    cut = {}
    for place, entry in enumerate(sorted(entries, key=lambda entry: entry.file_size)):
        share = room // (len(entries) - place)
        xml = _read(archive, entry.filename)
        tags = xml.count(b"<")
        room -= min(tags, share)
        if tags > share:
            cut[entry.filename] = _closed(xml[: len(xml) * share // tags])
        elif len(xml) < entry.file_size:
            cut[entry.filename] = _closed(xml)
    return cut


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(_MOST_BYTES_READ)


def _closed(beginning: bytes) -> bytes:
    """Well-formed XML from the beginning of some, without a last row that may have lost cells or digits."""
    whole_rows = _UP_TO_LAST_ROW_OR_PARAGRAPH.match(beginning)
    if whole_rows is None:
        raise ValueError("there is no place to cut")
    root = parse_xml(whole_rows[0])
    if root is None:
        raise ValueError("the part is not XML")
    return etree.tostring(root, encoding="utf-8")


def _without_hidden_text(body: bytes) -> dict[str, bytes]:
    """anydoc would pass it on, and a model would read what no person sees. Empty if nothing is hidden."""
    if b"vanish" not in body:
        return {}
    root = parse_xml(body)
    if root is None:
        return {}
    for run in _HIDDEN_RUNS(root):
        run.clear()
    return {_WORD_BODY: etree.tostring(root, encoding="utf-8")}


def _with_parts(archive: zipfile.ZipFile, changed: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, changed.get(name) or archive.read(name))
    return output.getvalue()
