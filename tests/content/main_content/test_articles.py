"""The main content of ordinary pages: what is kept, and what goes."""

import pytest

from reliableweb import extract
from support import sites
from support.sites import CHINESE, CLUTTER, ENGLISH, JAPANESE, THAI, article, site

URL = "https://shore.example/guide/pools"
KINDS = [sites.article, sites.manual, sites.thread, sites.product, sites.listing]
LANGUAGES = pytest.mark.parametrize("texts", [ENGLISH, CHINESE, JAPANESE, THAI], ids=["en", "zh", "ja", "th"])


@LANGUAGES
@pytest.mark.parametrize("kind", KINDS)
def test_content_is_kept_and_clutter_dropped(kind, texts):
    text = extract(site(kind(texts)), URL).markdown
    assert [wanted for wanted in texts if wanted not in text] == []
    assert [clutter for clutter in (*CLUTTER, "Section 3") if clutter in text] == []


@LANGUAGES
def test_cards_that_are_all_link_are_content(texts):
    text = extract(site(sites.linked_cards(texts)), URL).markdown
    assert [wanted for wanted in texts if wanted not in text] == []


@pytest.mark.parametrize("kind", [*KINDS, sites.linked_cards])
def test_a_page_without_clutter_loses_nothing(kind):
    text = extract(f"<h1>Pools</h1>{kind(ENGLISH[:5])}", URL).markdown
    assert [wanted for wanted in ("# Pools", *ENGLISH[:5]) if wanted not in text] == []


@pytest.mark.parametrize(
    "note",
    [
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Stay back.</p></div>',
        '<aside class="box danger"><p class="title">Danger</p><p>Stay back.</p></aside>',
        '<h3>Take</h3><ul class="kit"><li><label><input type="checkbox">Stay back.</label><li><label>Boots</ul>',
        f'<dl class="api"><dt class="sig">Stay <a href="/b">back.</a></dt><dd>{article(ENGLISH[:2])}</dd></dl>',
        f'<div><button role="tab">Stay back.</button></div><div role="tabpanel">{article(ENGLISH[:1])}</div>',
        f'<div class="item"><button class="opener">Stay back.</button><div>{article(ENGLISH[:1])}</div></div>',
    ],
    ids=range(6),
)
def test_short_notes_terms_and_labels_amid_the_content_are_kept(note):
    assert "Stay back." in extract(site(article(ENGLISH[2:5]) + note + article(ENGLISH[5:])), URL).markdown


def test_the_whole_page_can_be_had():
    text = extract(site(article(ENGLISH)), URL, main_content=False).markdown
    assert [wanted for wanted in (*CLUTTER, *ENGLISH) if wanted not in text] == []


@pytest.mark.parametrize("wrapper", ["<nav>", "<aside>", "<footer>", "<form>", '<div style="display:none">'])
def test_an_unclosed_wrapper_does_not_swallow_the_page(wrapper):
    assert ENGLISH[-1] in extract(f"<body>{wrapper}<h1>Pools</h1>{article(ENGLISH * 2)}", URL).markdown


def test_a_page_of_links_is_its_links():
    assert extract(f"<ul>{sites.links('Pool', 30)}</ul>", URL).markdown.count("- Pool") == 30


@pytest.mark.parametrize("length", [2, 8])
def test_readers_comments_under_an_article_go_however_long_they_are(length):
    comments = "".join(
        f'<li class="comment" id="comment-{number}"><div class="comment-author"><a href="/u/r{number}">r{number}</a>'
        f'</div><div class="comment-content"><p>Reader {number} says: {text}</p><p>{text[::-1]}.</p></div></li>'
        for number, text in enumerate(ENGLISH)
    )
    content = (
        f'<div class="entry-content">{article(ENGLISH[:length])}</div><div id="comments"><ol>{comments}</ol></div>'
    )
    text = extract(site(content, head='<meta property="og:type" content="article">'), URL).markdown
    assert ENGLISH[1] in text
    assert "Reader" not in text
