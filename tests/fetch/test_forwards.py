"""Refreshes, and GitHub's raw files."""

import pytest

from reliableweb import BlockedURL
from support.fetches import URL
from support.servers import ARTICLE


@pytest.mark.parametrize(
    ("refresh", "body", "ends_at"),
    [
        ("5;url=/moved", "<p>This page has moved.", "moved"),
        ("0;url=/moved", ARTICLE, "moved"),
        ("5;url=/moved", ARTICLE, "page"),
        ("0;url=/page", ARTICLE, "page"),
        ("0;url=app://open", ARTICLE, "page"),
    ],
    ids=range(5),
)
def test_a_meta_refresh_never_costs_a_readable_page(web, make_client, refresh, body, ends_at):
    web.add_page(URL, f'<meta http-equiv="refresh" content="{refresh}">{body}')
    web.add_page("https://example.org/moved", ARTICLE)
    page = make_client().fetch(URL)
    assert (page.ok, page.via, page.url) == (True, "direct", f"https://example.org/{ends_at}")


@pytest.mark.parametrize(
    ("refresh", "body", "ends_at"),
    [
        ("0; URL='/moved'", ARTICLE, "/moved"),
        ("3;url=moved", "<p>This page has moved.", "/moved"),
        ("0,/moved", "", "/moved"),
        ("3;url=/moved", ARTICLE, "/page"),
        ("600;url=/moved", "<p>Closed on Mondays.", "/page"),
        ("0;url=/page", ARTICLE, "/page"),
        ("0", ARTICLE, "/page"),
        ("0;url=app://open", ARTICLE, "/page"),
    ],
    ids=range(8),
)
def test_a_refresh_header_is_followed_like_a_meta_refresh(local, server, refresh, body, ends_at):
    server.page("/moved")
    page = local.fetch(server.page("/page", body, headers={"Refresh": refresh}))
    assert (page.ok, page.url) == (True, server.url + ends_at)


FILE_PAGE = "https://github.com/ada/tides/blob/main/src/tides.py"
RAW_FILE = "https://raw.githubusercontent.com/ada/tides/main/src/tides.py"
PLAIN = {"Content-Type": "text/plain; charset=utf-8"}


def test_a_github_file_is_read_from_its_raw_address(fake_web, make_client):
    fake_web.add_page(RAW_FILE, b"print('high water')", headers=PLAIN | {"ETag": '"1"'})
    client = make_client()
    page = client.fetch(f"{FILE_PAGE}#L1")
    assert (page.url, page.markdown) == (f"{FILE_PAGE}#L1", "print('high water')")
    fake_web.add_page(RAW_FILE, b"", 304)
    assert client.fetch(FILE_PAGE, previous=page).unchanged
    assert [call.subject for call in fake_web.calls] == [RAW_FILE] * 2
    assert fake_web.calls[-1].headers["If-None-Match"] == '"1"'


@pytest.mark.parametrize(
    "reply", [(b"", 404), (b"version https://git-lfs.github.com/spec/v1\n", 200), (b"\x89PNG\r\n\x1a\n", 200)]
)
def test_githubs_page_is_read_if_the_raw_address_does_not_give_the_file(fake_web, make_client, reply):
    fake_web.add_page(RAW_FILE, *reply, PLAIN)
    fake_web.add_page(FILE_PAGE, ARTICLE)
    assert make_client().fetch(FILE_PAGE).title == "Tide pools"


def test_the_raw_address_passes_the_guard_like_any_hop(fake_web, make_client):
    fake_web.add_page(FILE_PAGE, ARTICLE)
    assert make_client(allowed_domains="github.com").fetch(FILE_PAGE).ok
    assert make_client().fetch(FILE_PAGE, headers={"Cookie": "a=1"}).ok
    fake_web.add_host("raw.githubusercontent.com", "127.0.0.1")
    assert make_client().fetch(FILE_PAGE).ok
    with pytest.raises(BlockedURL):
        make_client(blocked_domains="github.com").fetch(FILE_PAGE)
    assert {call.subject for call in fake_web.calls} == {FILE_PAGE}
