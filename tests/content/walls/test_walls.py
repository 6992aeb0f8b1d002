from itertools import product

import pytest

from reliableweb import Document, Outcome
from reliableweb._content.html_page import read_html
from reliableweb._content.walls.detection import judge_rendering
from support.wall_pages import BANNER, CHALLENGES, CONSENT_FORMS, HONEST, LOGIN_FORMS, SCRIPT, SHELLS, page


def verdicts(html, status=200, url="https://example.org/"):
    """The verdicts under each way of extracting, which should all be one."""
    found = set()
    for main, links in product((True, False), repeat=2):
        reading = read_html(html.encode(errors="surrogatepass"), url, status, main_content=main, include_links=links)
        found.add(reading.wall or reading.forward)
    return found


@pytest.mark.parametrize("status", [200, 403, 503])
@pytest.mark.parametrize("name", CHALLENGES)
def test_challenges_are_found_whatever_the_status(name, status):
    assert verdicts(CHALLENGES[name], status) == {Outcome.CHALLENGE}


@pytest.mark.parametrize("name", SHELLS)
def test_shells_are_found(name):
    assert verdicts(SHELLS[name]) == {Outcome.SHELL}


@pytest.mark.parametrize("name", CONSENT_FORMS)
def test_consent_forms_are_found(name):
    assert verdicts(CONSENT_FORMS[name]) == {Outcome.CONSENT}


@pytest.mark.parametrize("status", [200, 401, 403])
@pytest.mark.parametrize("name", LOGIN_FORMS)
def test_login_forms_are_found(name, status):
    assert verdicts(LOGIN_FORMS[name], status) == {Outcome.LOGIN}


@pytest.mark.parametrize("status", [200, 404])
@pytest.mark.parametrize("name", HONEST)
def test_short_honest_pages_are_no_walls(name, status):
    assert verdicts(HONEST[name], status) == {None}


def test_a_sites_own_page_about_its_cookies_is_no_wall():
    html = page("Cookies", f"<h1>Cookies</h1>{BANNER}")
    assert verdicts(html, url="https://example.org/cookie-policy") == {None}
    assert verdicts(html, url="https://example.org/cookies?next=/story") == {Outcome.CONSENT}


def test_an_application_that_answers_404_has_given_its_answer():
    assert verdicts(SHELLS["react"], 404) == {None}


def test_a_plain_refusal_is_no_challenge():
    assert verdicts(page("403 Forbidden", "<h1>403 Forbidden</h1>"), 403) == {None}


@pytest.mark.parametrize("status", [412, 429])
def test_a_refusal_that_only_runs_a_script_is_a_challenge(status):
    assert verdicts(page("", SCRIPT), status) == {Outcome.CHALLENGE}


def test_a_page_is_empty_only_if_its_status_says_so():
    assert verdicts("", 204) == {None}
    assert verdicts("", 200) == {Outcome.SHELL}


def test_a_page_that_gives_no_text_is_not_the_page():
    assert verdicts(page("Tides", f"<canvas></canvas>{SCRIPT}")) == {Outcome.EMPTY}


def test_a_long_page_is_real_whatever_it_says():
    html = page("Just a moment...", "<p>Verify you are human.</p>" + "<p>The tide comes in twice a day.</p>" * 100)
    assert verdicts(html) == {None}


@pytest.mark.parametrize(
    "html", ["<div>" * 50_000 + "Deep text.", "\ud800 lone surrogate.", "<p>a\0b.</p>", "</p>Odd."], ids=range(4)
)
def test_odd_markup_with_text_is_no_wall(html):
    assert verdicts(html) == {None}


@pytest.mark.parametrize(
    ("title", "markdown", "expected"),
    [
        ("Just a moment...", "", "challenge"),
        ("Just a moment...", "## shop.example\n\nVerify you are human by completing the action.", "challenge"),
        (None, "Our systems have detected unusual traffic from your network.\n\nIP address: ::1", "challenge"),
        ("Tides", "", "shell"),
        ("Tides", "Loading…", "shell"),
        ("Tides", "![logo](https://example.org/logo.png)", "shell"),
        ("Tides", "You need to enable JavaScript to run this app.\n\n[Help](https://example.org/)", "shell"),
        ("Counting the shore", "# Counting the shore", "shell"),
        ("Counting the shore", "# Counting the shore\n\nBy Ada Marsh\n\n3 May 2026", "shell"),
        ("Moved", "You are being taken to the new page. If nothing happens, click here.", "shell"),
        ("Tides", "This page uses frames, but your browser doesn't support them.", "shell"),
        ("Before you continue", "We and our partners use cookies to run this site.", "consent"),
        ("Ufer", "Wir verwenden Cookies und Daten.\n\nAlle akzeptieren\n\nAlle ablehnen", "consent"),
        ("Shore", 'We use cookies. If you choose "Accept all", we also use cookies for adverts.', "consent"),
        ("Sign in", "# Sign in\n\nSign in to read this story.\n\nE-mail Password", "login"),
        ("Берег", "Почта\n\nПароль\n\nВойти", "login"),
        ("404 Not Found", "# Not Found\n\nnginx", "target_error"),
        ("Tides", "Low tide is at six.", "ok"),
        ("Index", "[a.txt](https://example.org/a.txt)", "ok"),
        ("What is a CAPTCHA?", "A test by which sites verify you are human, such as a picture puzzle.", "ok"),
        ("Oat cookies", "# Oat cookies\n\nBake the cookies for ten minutes. Allow the cookies to cool.", "ok"),
        ("Passwords", "# Passwords\n\nChoose a long password.", "ok"),
        ("Tides", "Low tide is at six, and the rocks are slippery.\n\nWe use cookies.\n\nAccept", "ok"),
    ],
)
def test_a_readers_markdown_is_judged_without_markup(title, markdown, expected):
    assert judge_rendering(Document(title=title, markdown=markdown)) == expected


TEASERS = "<p>Our volunteers counted the limpets on the north shore again, and found more than last year.</p>" * 4


@pytest.mark.parametrize(
    ("body", "beside", "verdict"),
    [
        ("<p>By Ada Marsh</p>", f'<div class="sidebar">{TEASERS}</div>', Outcome.SHELL),
        ("<p>By Ada Marsh</p>", f"<aside>{TEASERS}</aside>", Outcome.SHELL),
        ('<div class="post-body"></div>', f"<div>{TEASERS}</div>", Outcome.SHELL),
        # This text may be the body, which a stray end tag has left outside.
        ("<p>By Ada Marsh</p>", f"<div>{TEASERS}</div>", None),
    ],
)
def test_the_text_in_a_sites_frame_does_not_stand_for_a_missing_body(body, beside, verdict):
    html = page("Counts", f"<main><article><h1>Counting the shore</h1>{body}</article></main>{beside}")
    assert verdicts(html) == {verdict}
