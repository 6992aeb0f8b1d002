"""When a fetch turns to the `browser` reader."""

import importlib.util
import shutil

import pytest

from reliableweb import InvalidArgument
from support.engines import outcomes
from support.fetches import CHALLENGE, SHELL, URL, asked
from support.servers import ARTICLE, PARAGRAPH

ROUTES = "direct, browser, jina"
SCRIPT = {"Content-Type": "text/javascript"}


@pytest.fixture
def client(make_client, need):
    need(shutil.which("chromium") and importlib.util.find_spec("playwright"), "Chromium with Playwright")
    return make_client(readers=ROUTES, fetch_budget=90, fetch_timeout=90)


def test_a_shell_is_rendered_here_even_if_it_is_private(web, client):
    link = "https://example.org/d/x7Kq2LmZ9p"
    web.add_page(link, SHELL + '<script src="https://cdn.org/lib.js"></script>')
    web.add_page("https://example.org/app.js", f"root.innerHTML = '{PARAGRAPH * 8}'", headers=SCRIPT)
    page = client.fetch(link, headers={"Authorization": "Bearer abc"})
    assert (page.ok, page.via, outcomes(page)) == (True, "browser", {"direct": "shell", "browser": "ok"})
    assert "pools refill" in page.markdown
    with_token = {call.subject: "Authorization" in call.headers for call in web.calls if "icon" not in call.subject}
    assert with_token == {link: True, "https://example.org/app.js": True, "https://cdn.org/lib.js": False}


def test_a_shell_that_navigates_to_a_secret_url_goes_to_no_hosted_reader(web, client):
    web.add_page(URL, SHELL)
    web.add_page("https://example.org/app.js", "location = '/d/x7Kq2LmZ9p'", headers=SCRIPT)
    web.add_page("https://example.org/d/x7Kq2LmZ9p", "<p>No.", 403)
    assert outcomes(client.fetch(URL)) == {"direct": "shell", "browser": "refused", "jina": "withheld"}


@pytest.mark.parametrize("body", [ARTICLE, CHALLENGE], ids=["article", "challenge"])
def test_the_browser_is_for_shells_alone(web, make_client, body):
    web.add_page(URL, body)
    assert "browser" not in outcomes(make_client(readers=ROUTES).fetch(URL))


def test_a_missing_browser_is_an_error_and_no_stranger_takes_its_place(web, make_client, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    web.add_page(URL, SHELL)
    with pytest.raises(InvalidArgument, match="install"):
        make_client(readers=ROUTES).fetch(URL)
    assert asked(web) == {"direct"}
