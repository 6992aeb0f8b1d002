"""robots.txt: its rules, its errors and its Crawl-delay."""

import pickle
import time
from functools import partial

import pytest
import responses

from reliableweb import BlockedURL, FetchTimeout, ProviderError
from support.fetches import RENDERED, URL, asked
from support.servers import ARTICLE


def test_a_reader_that_was_led_to_a_disallowed_page_is_not_believed(make_client, dns):
    dns.add("example.org", ["93.184.215.14"])  # judged, never dialled
    with responses.RequestsMock() as wire, pytest.raises(BlockedURL, match="robots"):
        wire.get("https://example.org/robots.txt", "User-agent: *\nDisallow: /private")
        wire.post("https://r.jina.ai/", json={"data": {"url": "https://example.org/private", "content": RENDERED}})
        make_client(readers="jina", respect_robots=True).fetch(URL)


def test_robots_txt_is_obeyed_on_request_on_every_hop_and_not_escalated(web, make_client):
    web.add_page("https://example.org/robots.txt", b"User-agent: *\nDisallow: /p*e$\nDisallow: /no/\nAllow: /no/yes")
    web.add_page("https://other.org/", "", 302, {"Location": URL})
    for url in (URL, "https://example.org/no/yes"):
        web.add_page(url, ARTICLE)
    polite = make_client(respect_robots=True)
    assert polite.fetch("https://example.org/no/yes").ok
    for url, readers in ((URL, None), ("https://other.org/", None), (URL, "jina")):
        with pytest.raises(BlockedURL, match=r"robots\.txt"):
            polite.fetch(url, readers=readers)
    assert [call.subject for call in web.calls].count("https://example.org/robots.txt") == 1
    assert URL not in [call.subject for call in web.calls]
    assert make_client().fetch(URL).ok


def test_robots_txt_is_read_where_only_a_part_of_the_site_is_allowed(web, make_client):
    web.add_page("https://example.org/robots.txt", b"User-agent: *\nDisallow: /page/secret")
    web.add_page(URL, ARTICLE)
    client = make_client(respect_robots=True, allowed_domains="example.org/page")
    assert client.fetch(URL).ok
    for path, setting in (("page/secret", "respect_robots"), ("robots.txt", "allowed_domains")):
        with pytest.raises(BlockedURL, match=setting):
            client.fetch(f"https://example.org/{path}")


@pytest.fixture
def polite(make_client):
    return partial(make_client, allow_private_network=True, respect_robots=True)


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_robots_txt_that_fails_disallows_everything_for_now(web, make_client, status):
    web.add_page("https://example.org/robots.txt", "Back soon.", status)
    web.add_page(URL, ARTICLE)
    client = make_client(respect_robots=True)
    with pytest.raises(BlockedURL, match=str(status)) as caught:
        client.fetch(URL)
    assert caught.value.retryable and caught.value.retry_after
    assert [call.subject for call in web.calls] == ["https://example.org/robots.txt"]
    web.add_page("https://example.org/robots.txt", b"")
    assert client.fetch(URL).ok


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_robots_txt_that_is_not_there_allows_everything(polite, server, status):
    server.page("/robots.txt", "User-agent: *\nDisallow: /", status)
    assert polite().fetch(server.page("/")).ok


def test_a_robots_txt_that_cannot_be_reached_keeps_the_page_from_the_readers(web, make_client):
    web.add_page("https://example.org/robots.txt", b"", delay=60)
    with pytest.raises(FetchTimeout):
        make_client(respect_robots=True, fetch_timeout=1).fetch(URL, budget=2)
    assert asked(web) <= {"direct"}


@pytest.mark.parametrize("status", [200, 503])
def test_a_batch_asks_for_robots_txt_once(polite, server, status):
    server.page("/robots.txt", "", status, {"Retry-After": 600})
    results = dict(polite().fetch_many(server.page(f"/{number}") for number in range(20)))
    assert len(results) == 20
    assert len(server.asked("/robots.txt")) == 1


def test_workers_share_a_robots_txt(polite, server, state):
    server.page("/robots.txt", "User-agent: *\nDisallow: /no")
    first, second = (polite(state=state) for _ in range(2))
    assert first.fetch(server.page("/")).ok
    with pytest.raises(BlockedURL) as caught:
        second.fetch(server.page("/no"))
    assert len(server.asked("/robots.txt")) == 1
    assert type(pickle.loads(pickle.dumps(caught.value))) is BlockedURL


def test_a_batch_keeps_crawl_delay_and_loses_no_page_to_it(polite, server):
    server.page("/robots.txt", "User-agent: *\nCrawl-delay: 0.2")
    start = time.monotonic()
    results = dict(polite().fetch_many(server.page(f"/{number}") for number in range(7)))
    assert time.monotonic() - start >= 6 * 0.2
    assert all(page.ok for page in results.values())


def test_no_reader_is_sent_round_a_crawl_delay(web, make_client):
    web.add_page("https://example.org/robots.txt", b"User-agent: *\nCrawl-delay: 600")
    client = make_client(respect_robots=True)
    client.fetch("https://example.org/first")
    with pytest.raises(ProviderError) as caught:
        client.fetch(URL)
    assert 500 < caught.value.retry_after <= 600
    assert [call.provider for call in web.calls] == ["direct", "direct"]
