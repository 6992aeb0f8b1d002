import codecs
import gzip
import random

import pytest

from reliableweb._content.formats import kind_of

PAGE = "<!DOCTYPE html><html><body><p>Tide pools</p></body></html>"
PDF = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n"
ANY_TYPE = ["", "application/octet-stream", "text/plain", "Text/HTML; charset=utf-8", "application/pdf", "image/png"]


@pytest.mark.parametrize("declared", ANY_TYPE)
@pytest.mark.parametrize(
    "head",
    [
        PAGE.encode(),
        PAGE.upper().encode("utf-8-sig"),
        PAGE.encode("utf-16"),
        PAGE.encode("utf-16-le"),
        PAGE.encode("utf-32"),
        codecs.BOM_UTF16_BE + PAGE.encode("utf-16-be"),
        b"\n\n <!-- one --> <!-- two -->\n" + PAGE.encode(),
        b'<?xml version="1.0"?>\n<html xmlns="http://www.w3.org/1999/xhtml">',
    ],
)
def test_a_page_is_html_whatever_its_label(declared, head):
    assert kind_of(declared, head) == "html"


@pytest.mark.parametrize("declared", ANY_TYPE)
@pytest.mark.parametrize("head", [PDF, b"\r\n%PDF-1.4\n", codecs.BOM_UTF8 + PDF, b"Warning: line 3\n" + PDF])
def test_a_pdf_is_one_whatever_its_label(declared, head):
    assert kind_of(declared, head) == "pdf"


@pytest.mark.parametrize("declared", ANY_TYPE)
@pytest.mark.parametrize(
    "head",
    [
        b"\x89PNG\r\n\x1a\n",
        b"\xff\xd8\xff\xe0",
        b"GIF89a",
        b"RIFF\x10\x20\x30\x40WEBPVP8 ",
        b"\0\0\0\x18ftypmp42",
        b"ID3\x04",
        b"wOF2",
        b"PK\x03\x04" + PDF,
        b"notes.txt".ljust(1024, b"\0"),
        b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><path/></svg>',
        gzip.compress(PAGE.encode(), mtime=0),
        random.Random(0).randbytes(1024),
    ],
    ids=lambda head: repr(head[:10]),
)
def test_binary_bodies_are_unsupported_whatever_their_label(declared, head):
    assert kind_of(declared, head) is None


@pytest.mark.parametrize(
    ("declared", "head", "expected"),
    [
        ("application/json", b'{"page": "<html><body>"}', "text"),
        ("text/html", b'[{"id": 1}]', "text"),
        ("text/plain", b'<p align="center"><img src="logo.png"></p>\n\nTides', "text"),
        ("", b'<!-- badges -->\n<div align="center">Tides</div>\n\n# Install', "text"),
        ("text/markdown", b"<html>\n\n# About the tag", "text"),
        ("text/plain", b"Every PDF begins with %PDF-1.7\nand ends with %%EOF.", "text"),
        ("application/rss+xml", b'<?xml version="1.0"?><rss version="2.0">', "feed"),
        ("text/html", b'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">', "feed"),
        ("application/xml", b"<table><row/></table>", "text"),
        ("text/csv", "name,潮\n".encode("utf-16"), "text"),
        ("text/plain; charset=shift_jis", "潮だまり".encode("shift_jis"), "text"),
        ("text/plain", b"\x1b[31mfailed\x1b[0m\x0c\n", "text"),
        ("application/x-sh", b"#!/bin/sh\n", "text"),
        ("application/octet-stream", b"BMW and MZ are makes", "text"),
        ("application/vnd.ms-excel", b"name,depth\nanemone,2\n", "text"),
        ("application/pdf", b"No such file", "text"),
        ("text/plain", b"", "text"),
        ("text/html", b"", "html"),
        ("text/html", b"Hello <b>there</b>\0", "html"),
        ("text/html", b"<svg></svg><p>An icon came first</p>", "html"),
        ("application/xhtml+xml", b" " * 1024, "html"),
        ("", b"<h1>No doctype</h1>", "html"),
        ("application/octet-stream", b"<!-- " + b"licence " * 127, "html"),
        ("image/png", b"", None),
        ("image/svg+xml", b"<!-- " + b"licence " * 127, None),
        ("application/zip", b"abc", None),
        ("application/zip", b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml", "document"),
        ("text/plain", b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/epub+zip", "document"),
        ("application/epub+zip", b"PK\x03\x04" + bytes(26) + b"cover.png", "document"),
        ("application/java-archive", b"PK\x03\x04" + bytes(26) + b"META-INF/MANIFEST.MF", None),
        ("", b"\xd0\xcf\x11\xe0", "document"),
        ("application/msword", rb"{\rtf1 Tides}", "document"),
        ("text/xml", b'<rdf:RDF xmlns="http://www.w3.org/2002/07/owl#">', "text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_the_label_settles_what_the_bytes_leave_open(declared, head, expected):
    assert kind_of(declared, head) == expected
