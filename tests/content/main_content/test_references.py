"""A manual keeps its signatures, terms and notes."""

import pytest

from reliableweb import extract
from support.sites import CLUTTER, ENGLISH, article, read_case, site

URL = "https://example.org/shore/gauge"


def missing(wanted, html):
    text = extract(html, URL).markdown
    return [part for part in wanted if part not in text]


def test_an_api_page_keeps_its_methods():
    assert missing(["double getHeight()", "void setDatum(double metres)"], read_case("member-signatures.html")) == []


def test_footnotes_are_kept():
    assert missing(["The frame measures half a metre", "used a wooden frame"], read_case("footnotes.html")) == []


def test_a_main_element_that_is_mostly_text_is_kept_whole_but_for_its_named_clutter():
    members = "".join(
        f'<div class="m"><div class="s"><a href="/t">Height</a> <a href="#r{n}">read{n}</a>()</div>'
        f'<div class="v">Added in {n}.2</div><div class="d"><p>{text}</p></div></div>'
        for n, text in enumerate(ENGLISH)
    )
    html = site(f'<main>{members}<div class="e">See also: tides</div><div class="share">Share this</div></main>')
    assert missing(["read0()", "read7()", "Added in 0.2", "Added in 7.2", "See also: tides"], html) == []
    assert missing(["Share this", *CLUTTER], html) == ["Share this", *CLUTTER]


@pytest.mark.parametrize(
    "notes",
    [
        '<div class="small"><ol><li id="n1"><a href="/survey">Survey of 1998</a></li></ol></div>',
        '<footer class="footnotes"><p>Survey of 1998</p></footer>',
        '<aside class="endnotes"><p><a href="/survey">Survey of 1998</a></p></aside>',
    ],
)
def test_an_articles_notes_are_kept(notes):
    content = (
        f'<div class="body">{article(ENGLISH)}<p>They were counted.<sup><a href="#n1">1</a></sup></p></div>{notes}'
    )
    assert missing(["Survey of 1998"], site(content, head='<meta property="og:type" content="article">')) == []


@pytest.mark.parametrize(
    "caption", ["Figure 2: Limpets by zone", "The pools of the upper shore dry out in most summers."]
)
def test_a_caption_that_says_something_is_kept(caption):
    figure = f'<figure class="image"><img src="a.png"><figcaption class="caption">{caption}</figcaption></figure>'
    assert missing([caption], site(article(ENGLISH[:4]) + figure + article(ENGLISH[4:]))) == []


@pytest.mark.parametrize(
    "heading",
    [
        '<h2>Zones<span>[<a href="/w?action=edit&section=1">edit</a>]</span></h2>',
        '<div><h2>Zones</h2><span><b>[</b><a href="/w?action=edit">Bearbeiten</a><b>]</b></span></div>',
        '<h2><span class="editsection">[<a href="/w/1">編集</a>]</span> <span>Zones</span></h2>',
        '<h2>Zones <a href="/pools/1">[edit]</a></h2>',
    ],
)
def test_edit_links_go(heading):
    text = extract(site(article(ENGLISH[:4]) + heading + article(ENGLISH[4:])), URL).markdown
    assert f"## Zones\n\n{ENGLISH[4]}" in text


def test_a_heading_about_editing_stays():
    heading = '<h2><a href="/commands/edit">edit</a></h2>'
    assert missing(["## edit"], site(article(ENGLISH[:4]) + heading + article(ENGLISH[4:]))) == []
