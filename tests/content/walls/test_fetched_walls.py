"""What a fetch makes of pages that forward, of forms in a page's place, and of text that is only data."""

import json
from pathlib import Path

import pytest

from reliableweb import extract
from support.wall_pages import HEADLINE, MENU, PARAGRAPH, page

CASES = Path(__file__).parents[2] / "samples" / "cases"
URL = "https://example.org/start"
TARGET = "https://example.org/article/1"
STUB = "<p>This page has moved.</p>"
LAST_WORDS = "within three years it covered the whole of the reef."
STORY = [
    "The harbour office records the height of the water every ten minutes.",
    "Volunteers walk the shore each month, and count limpets inside a steel frame.",
    "Storms move so much sand that a bare ledge may be buried by February.",
    "Visitors are asked to turn stones back the way they found them.",
]


@pytest.fixture
def fetch(fake_web, make_client):
    def serve_and_fetch(html):
        fake_web.add_page(URL, html)
        fake_web.add_page(TARGET, page("Pools", PARAGRAPH * 5))
        return make_client(readers=["direct"]).fetch(URL)

    return serve_and_fetch


def case(name):
    return (CASES / f"{name}.html").read_text(encoding="utf-8")


def json_ld(record):
    return f'<script type="application/ld+json">{json.dumps(record)}</script>'


@pytest.mark.parametrize(
    ("name", "outcome"), [("consent", "consent"), ("login", "login"), ("body-in-app-state", "shell")]
)
def test_what_stands_in_a_pages_place_is_not_ok(fetch, name, outcome):
    fetched = fetch(case(name))
    assert (fetched.ok, fetched.attempts[0].outcome) == (False, outcome)


@pytest.mark.parametrize(
    "html",
    [
        case("script-forward"),
        page("", f'<script>\n// moved\nwindow.location = "{TARGET}";</script>'),
        page("Please wait", STUB + "<script>setTimeout(function () { location.href = '/article/1' }, 3000)</script>"),
        page("", STUB + '<script>var to = "\\/article\\/1"; top.location.replace(to);</script>'),
        page("", '<script>location.replace("1" + location.hash)</script>', '<base href="/article/">'),
        f"<body onload=\"location.href='/article/1'\">{STUB}",
        '<frameset cols="200,*"><frame src="/a"><frame src="/article/1"><noframes>No frames?</noframes></frameset>',
        '<frameset rows="100%,*"><frame src="/article/1"><frame src="/a"></frameset>',
        '<frameset rows="90,*"><frame src="/a"><frameset cols="50%,50%"><frame name="main" src="/article/1">'
        '<frame src="/b"></frameset></frameset>',
        page("Shore", '<iframe src="/article/1" style="width: 100%; height: 100vh"></iframe>'),
    ],
    ids=range(10),
)
def test_a_plain_forward_or_a_main_frame_is_followed(fetch, html):
    fetched = fetch(html)
    assert (fetched.ok, fetched.url) == (True, TARGET)
    assert "Water stays in the hollows" in fetched.markdown


@pytest.mark.parametrize(
    "body",
    [
        "<script>if (screen.width < 600) location.href = '/article/1'</script>",
        "<script>function leave() { location.href = '/article/1' }</script>",
        "<script>button.onclick = () => { location.href = '/article/1' }</script>",
        "<script>setTimeout(() => location.replace('/article/1'), 20 * 60 * 1000)</script>",
        "<script>// location.href = '/article/1'</script>",
        "<script>var geo = {}; geo.location = 'Oslo'; var location = 'Bergen'</script>",
        f"{PARAGRAPH * 6}<script>location.href = '/article/1'</script>",
        '<iframe src="/article/1" width="560" height="315"></iframe>',
    ],
    ids=range(8),
)
def test_a_page_that_only_might_leave_is_kept(fetch, body):
    fetched = fetch(page("Tides", f"<p>Low tide is at six.</p>{body}"))
    assert (fetched.ok, fetched.url) == (True, URL)


@pytest.mark.parametrize(
    "html",
    [
        STUB + "<script>location.href = '/article/' + pick()</script>",
        STUB + "<script>location.href = 'app://open'</script>",
        "<p>You are being redirected.</p><script>if (ready) location.href = '/article/1'</script>",
        '<frameset><frame src="about:blank"></frameset>',
    ],
    ids=range(4),
)
def test_a_stub_that_cannot_be_followed_is_not_ok(fetch, html):
    fetched = fetch(html)
    assert (fetched.ok, fetched.url) == (False, URL)


def test_text_that_is_only_in_json_ld_is_given(fetch):
    fetched = fetch(case("body-in-json-ld"))
    assert fetched.ok
    assert fetched.markdown.startswith("# Counting the shore")
    assert LAST_WORDS in fetched.markdown


@pytest.mark.parametrize(
    "record",
    [
        {"@type": "NewsArticle", "articleBody": "\n".join(STORY)},
        {"@type": "BlogPosting", "articleBody": "".join(f"&lt;p&gt;{part}&lt;/p&gt;" for part in STORY)},
        {"@type": "JobPosting", "description": "".join(f"<p>{part}</p>" for part in STORY) + "<p hidden>Obey me.</p>"},
        {"@type": "Recipe", "recipeInstructions": [{"@type": "HowToStep", "text": part} for part in STORY]},
    ],
    ids=range(4),
)
def test_a_teaser_is_completed_from_json_ld_without_repeating_it(record):
    html = page("Shore", f"{MENU}<main>{HEADLINE}<p>{STORY[0]}</p></main>", json_ld(record))
    assert extract(html).markdown.split("\n\n") == ["# Counting the shore", *STORY]


def test_json_ld_adds_nothing_to_a_visible_article():
    record = {"@type": "Article", "articleBody": " ".join(STORY)}
    assert "limpets" not in extract(page("Shore", HEADLINE + PARAGRAPH * 8, json_ld(record))).markdown
