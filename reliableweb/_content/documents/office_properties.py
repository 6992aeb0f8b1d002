"""The title, author and date that an Office Open XML, OpenDocument or EPUB file states."""

from __future__ import annotations

import io
import zipfile
import zlib

from reliableweb._core.dates import parse_date
from reliableweb._models import Document

from .fields import as_language, stated
from .xml_tree import local_name, parse_xml

_PROPERTY_FILES = ("docProps/core.xml", "meta.xml")
_MAX_BYTES = 1_000_000
# What `zipfile` raises for an archive that is broken, encrypted or compressed in an unknown way.
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_properties(data: bytes) -> Document:
    """A document without text. All three formats use Dublin Core's names."""
    root = parse_xml(_properties_file(data))
    values: dict[str, str] = {}
    if root is not None:
        for element in root.iter("{*}*"):
            values.setdefault(local_name(element), element.text or "")
    return Document(
        markdown="",
        title=stated(values.get("title")),
        description=stated(values.get("subject") or values.get("description")),
        # In OpenDocument, the "creator" is whoever saved the file last.
        author=stated(values.get("initial-creator") or values.get("creator")),
        published=parse_date(values.get("created") or values.get("creation-date") or values.get("date")),
        language=as_language(values.get("language")),
    )


def _properties_file(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                if name in _PROPERTY_FILES or name.endswith(".opf"):
                    with archive.open(name) as file:
                        return file.read(_MAX_BYTES)
    except ARCHIVE_ERRORS:
        pass
    return b""
