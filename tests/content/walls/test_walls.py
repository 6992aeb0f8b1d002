from itertools import product

import pytest

from reliableweb._content.html.tree import parse
from reliableweb._content.html_page import to_document
from reliableweb._content.walls.detection import find_wall
from reliableweb._models import Document, Outcome
from support.wall_pages import CHALLENGES, HONEST, SCRIPT, SHELLS, page


def verdicts(html, status=200):
    """The verdicts under each way of extracting, which should all be one."""
    found = set()
    for main, links in product((True, False), repeat=2):
        tree = parse(html.encode())
        document = to_document(tree, "https://example.org/", main_content=main, include_links=links)
        found.add(find_wall(document, html.encode(), status, tree.content))
    return found


@pytest.mark.parametrize("status", [200, 403, 503])
@pytest.mark.parametrize("name", CHALLENGES)
def test_challenges_are_found_whatever_the_status(name, status):
    assert verdicts(CHALLENGES[name], status) == {Outcome.CHALLENGE}


@pytest.mark.parametrize("name", SHELLS)
def test_shells_are_found(name):
    assert verdicts(SHELLS[name]) == {Outcome.SHELL}


@pytest.mark.parametrize("status", [200, 404])
@pytest.mark.parametrize("name", HONEST)
def test_short_honest_pages_are_no_walls(name, status):
    assert verdicts(HONEST[name], status) == {None}


def test_an_application_that_answers_404_has_given_its_answer():
    assert verdicts(SHELLS["react"], 404) == {None}


def test_a_plain_refusal_is_no_challenge():
    assert verdicts(page("403 Forbidden", "<h1>403 Forbidden</h1>"), 403) == {None}


def test_a_refusal_that_only_runs_a_script_is_a_challenge():
    assert verdicts(page("", SCRIPT), 429) == {Outcome.CHALLENGE}


def test_an_empty_body_is_no_wall():
    assert verdicts("", 204) == {None}


def test_a_long_page_is_real_whatever_it_says():
    html = page("Just a moment...", "<p>Verify you are human.</p>" + "<p>The tide comes in twice a day.</p>" * 100)
    assert verdicts(html) == {None}


@pytest.mark.parametrize(
    ("title", "markdown", "expected"),
    [
        ("Just a moment...", "", Outcome.CHALLENGE),
        ("Just a moment...", "## shop.example\n\nVerify you are human by completing the action.", Outcome.CHALLENGE),
        (None, "Our systems have detected unusual traffic from your network.\n\nIP address: ::1", Outcome.CHALLENGE),
        ("Tides", "", Outcome.SHELL),
        ("Tides", "Loading…", Outcome.SHELL),
        ("Tides", "![logo](https://example.org/logo.png)", Outcome.SHELL),
        ("Tides", "You need to enable JavaScript to run this app.\n\n[Help](https://example.org/)", Outcome.SHELL),
        ("Tides", "Low tide is at six.", None),
        ("Index", "[a.txt](https://example.org/a.txt)", None),
        ("What is a CAPTCHA?", "A test by which sites verify you are human, such as a picture puzzle.", None),
    ],
)
def test_a_readers_markdown_is_judged_without_markup(title, markdown, expected):
    assert find_wall(Document(title=title, markdown=markdown), None, 200) is expected


@pytest.mark.parametrize(
    "html", ["<div>" * 50_000 + "Deep text.", "\ud800 lone surrogate.", "<p>a\0b.</p>", "</p>Odd."]
)
def test_odd_markup_with_text_is_no_wall(html):
    assert find_wall(Document(markdown="text"), html.encode(errors="surrogatepass"), 200) is None
