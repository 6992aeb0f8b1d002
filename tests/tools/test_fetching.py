"""What a model can ask of web_fetch beside a page's main text."""

import re

import pytest

from reliableweb.tools import Toolset
from support.pdfs import make_pdf
from support.prompts import take_apart

URL = "https://docs.example/shore"
PROSE = "The sea leaves water behind in hollows of the rock, where many small animals wait for the next tide."
PAGE = f"""<title>Shore</title>
<nav><a href="/next">Next chapter</a> <a href="/index">Index</a></nav>
<main><h1>Shore</h1><p>{PROSE} See <a href="/kelp">the kelp guide</a>.</p>
<ul><li><a href="#crabs">Crabs</a></li><li><a href="#notes">Notes</a></li></ul>
<h2 id="notes">Notes</h2><p>First. {PROSE}</p>
<section id="crabs"><h2>Crabs</h2><p>They hide. {PROSE}</p></section>
<h2 id="notes-1">Notes</h2><p>Second. {PROSE}</p>
<dl><dt id="pool.drain">pool.drain(<em>rate</em>)</dt><dd><p>Empties it. {PROSE}</p></dd></dl>
<a name="潮池"></a><h2>Rock pools</h2><p>{PROSE}</p></main>
<footer>Call us on 555 0100.</footer>"""


def fetch(url=URL, max_chars=20_000, **arguments):
    """The lines outside the envelope, and the text in it below the title."""
    output = Toolset(max_chars=max_chars).call("web_fetch", {"url": url, **arguments})
    assert len(output) <= max_chars
    outside, [inside] = take_apart(output)
    return " ".join(outside), re.sub(r"\ATitle: .*\n\n", "", inside)


@pytest.fixture(autouse=True)
def shore(fake_web):
    fake_web.add_page(URL, PAGE)


@pytest.mark.parametrize(
    ("flag", "is_given"), [(True, True), ("True", True), (1, True), ("false", False), (None, False)]
)
def test_the_whole_page_has_what_extraction_drops(flag, is_given):
    assert ("555 0100" in fetch(whole_page=flag)[1]) is is_given


def test_links_come_from_the_text_and_from_the_menus_once_each():
    assert "docs.example" not in fetch()[1]
    _, text = fetch(include_links=True)
    assert "[the kelp guide](https://docs.example/kelp)" in text
    assert "- Next chapter: https://docs.example/next" in text
    assert text.count("/kelp") == 1


def test_a_part_says_which_options_to_send_again():
    note, _ = fetch(max_chars=1000, whole_page=True, include_links=True)
    assert "the same url, whole_page=true, include_links=true and start=" in note


@pytest.mark.parametrize(
    ("fragment", "beginning"),
    [
        ("crabs", "## Crabs\n\nThey hide."),
        ("notes", "## Notes\n\nFirst."),
        ("notes-1", "## Notes\n\nSecond."),
        ("pool.drain", "pool.drain(*rate*)"),
        ("潮池", "## Rock pools"),
        ("%E6%BD%AE%E6%B1%A0", "## Rock pools"),
        ("crabs:~:text=hide", "## Crabs"),
    ],
)
@pytest.mark.parametrize("include_links", [False, True])
def test_a_fragment_starts_the_text_at_its_section(fragment, beginning, include_links):
    note, text = fetch(f"{URL}#{fragment}", include_links=include_links)
    assert text.startswith(beginning)
    assert "begins at the URL's #fragment" in note


def test_a_fragment_finds_a_heading_in_markdown(fake_web):
    fake_web.add_page(URL, "Rock pools\n\n## Rock pools!\n\nWet.", headers={"Content-Type": "text/markdown"})
    assert fetch(f"{URL}#rock-pools")[1] == "## Rock pools!\n\nWet."


def test_a_fragment_that_leads_nowhere_says_so():
    note, text = fetch(f"{URL}#volcanoes")
    assert "was not found" in note
    assert text == fetch()[1]


def test_a_pdf_shows_its_page_numbers(fake_web):
    pages = ["Limpets graze at night.", "Crabs hide by day. " * 60, "Kelp grows fast."]
    fake_web.add_page(URL, make_pdf(pages), headers={"Content-Type": "application/pdf"})
    assert re.findall(r"\[Page (\d)\]\n\n(\w+)", fetch()[1]) == [("1", "Limpets"), ("2", "Crabs"), ("3", "Kelp")]
    assert fetch(f"{URL}#page=3")[1] == "[Page 3]\n\nKelp grows fast."
    assert "was not found" in fetch(f"{URL}#page=4")[0]
    assert "begins on page 2" in fetch(start=200)[0]
    assert "[Page 3]\n\nKelp grows fast." in fetch(query="kelp")[1]


def test_a_query_finds_the_links_of_the_menus_too():
    assert "- Next chapter: https://docs.example/next" in fetch(query="next chapter", include_links=True)[1]


def test_a_section_that_was_cut_off_is_not_said_to_be_absent(make_client):
    tools = Toolset(make_client(max_content_chars=200))
    assert "past the point at which the document was truncated" in tools.call("web_fetch", {"url": f"{URL}#pool.drain"})
