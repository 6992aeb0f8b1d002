import itertools
import logging
import random
import tracemalloc
from datetime import datetime, timezone
from io import BytesIO

import pypdf
import pytest

from reliableweb._content.documents.pdf import read_pdf
from reliableweb._errors import UnsupportedContentType
from support.pdfs import make_pdf, packed, pdf_of_objects, pdf_of_streams, text_stream

MANY_LINES = "\n".join(f"Line {number}" for number in range(1000))


def read(data, max_chars=100_000, should_stop=lambda: False):
    return read_pdf(data, max_chars=max_chars, should_stop=should_stop)


def stop_after(polls):
    counter = itertools.count()
    return lambda: next(counter) >= polls


def encrypted(password):
    writer = pypdf.PdfWriter(clone_from=BytesIO(make_pdf(["Tide tables"])))
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(output := BytesIO())
    return output.getvalue()


def read_with_peak_memory(data):
    tracemalloc.start()
    try:
        return read(data), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_pages_become_paragraphs():
    document = read(make_pdf(["Tide pools\n(and café)", "", "Second page"]))
    assert (document.markdown, document.truncated) == ("Tide pools\n(and café)\n\nSecond page", False)


def test_words_broken_at_a_lines_end_are_mended():
    assert read(make_pdf(["an anem-\none in 2023-\n2024"])).markdown == "an anemone in 2023-\n2024"


def test_metadata_is_read():
    info = b"/Title (Tide  tables) /Subject (For May) /CreationDate (D:20240517120000+02'00')"
    document = read(make_pdf(["Text"], info=info, catalog=b"/Lang (en-GB)"))
    assert (document.title, document.description, document.language) == ("Tide tables", "For May", "en-GB")
    assert document.published == datetime(2024, 5, 17, 10, tzinfo=timezone.utc)


def test_bad_metadata_is_left_out():
    document = read(make_pdf(["Text"], info=b"/Title 7 /CreationDate (D:20241399)", catalog=b"/Lang (x y)"))
    assert (document.markdown, document.title, document.published, document.language) == ("Text", None, None, None)


def test_a_scan_is_empty_and_whole():
    document = read(make_pdf(["", ""]))
    assert (document.markdown, document.truncated) == ("", False)


@pytest.mark.parametrize(("max_chars", "truncated"), [(0, True), (3, True), (5, True), (11, True), (12, False)])
def test_text_is_cut_at_max_chars(max_chars, truncated):
    document = read(make_pdf(["First", "Other"]), max_chars)
    assert (document.markdown, document.truncated) == ("First\n\nOther"[:max_chars], truncated)


def test_a_stop_before_the_first_page_is_no_error():
    document = read(make_pdf(["Text"]), should_stop=lambda: True)
    assert (document.markdown, document.truncated) == ("", True)


@pytest.mark.parametrize("page", [text_stream(MANY_LINES), b"/X1 Do"], ids=["page", "form"])
def test_a_stop_inside_a_page_keeps_what_was_read(page):
    document = read(pdf_of_streams([page], form=text_stream(MANY_LINES)), should_stop=stop_after(1500))
    assert document.truncated
    assert document.markdown.startswith("Line 0\nLine 1\n")
    assert "Line 999" not in document.markdown


@pytest.mark.parametrize("page", [b"BT (never closed", b"/X1 Do"], ids=["page", "form"])
def test_a_part_that_fails_is_skipped_and_marked(page):
    document = read(pdf_of_streams([page, text_stream("Sound")], form=b"BT (never closed"))
    assert (document.markdown, document.truncated) == ("Sound", True)


def test_a_page_keeps_its_text_beside_a_huge_drawing():
    drawing = b"10.5 20 m\n30 40.25 l\n1 2 3 4 5 6 c\nS\n" * 20_000
    assert read(pdf_of_streams([drawing + text_stream("Map of the bay")])).markdown == "Map of the bay"


def test_an_empty_password_opens_the_file():
    assert read(encrypted("")).markdown == "Tide tables"


def test_a_password_is_named_as_the_cause():
    with pytest.raises(UnsupportedContentType, match="password-protected"):
        read(encrypted("secret"))


@pytest.mark.parametrize("data", [b"", b"%PDF-1.4\nnothing", make_pdf(["Text"])[:200], pdf_of_streams([b"(open"])])
def test_a_broken_file_is_named_as_the_cause(data):
    with pytest.raises(UnsupportedContentType, match="broken"):
        read(data)


def test_damage_gives_text_or_our_error():
    rng = random.Random(0)
    outcomes = set()
    for _ in range(200):
        data = bytearray(make_pdf(["One", "Two"], info=b"/Title (Tides)"))
        for _ in range(5):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            outcomes.add(type(read(bytes(data)).markdown))
        except UnsupportedContentType as error:
            outcomes.add(type(error))
    assert outcomes == {str, UnsupportedContentType}


def test_a_decompression_bomb_stays_small():
    document, peak = read_with_peak_memory(pdf_of_streams([b" " * 60_000_000, text_stream("Sound")]))
    assert (document.markdown, document.truncated) == ("Sound", True)
    assert peak < 50_000_000


def test_many_small_bombs_do_not_add_up():
    count = 25
    fonts = b" ".join(b"/F%d << /Subtype /Type1 /ToUnicode %d 0 R >>" % (n, 6 + n) for n in range(count))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Resources << /Font << %s >> >> /Contents 5 0 R >>" % fonts,
        b"<< >>",
        packed(text_stream("Sound")),
    ]
    document, peak = read_with_peak_memory(pdf_of_objects(objects + [packed(b" " * 3_000_000)] * count))
    assert document.markdown == "Sound"
    assert peak < 50_000_000


def test_pypdf_is_muted_and_limited_for_us_alone(caplog):
    sloppy = make_pdf(["Text"]).replace(b"startxref\n", b"startxref\n1")
    limits = pypdf.get_configuration()
    with caplog.at_level(logging.WARNING):
        assert read(sloppy).markdown == "Text"
        assert not caplog.records
        pypdf.PdfReader(BytesIO(sloppy))
        assert caplog.records
    assert pypdf.get_configuration() == limits
