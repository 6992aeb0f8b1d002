"""When a fetch turns to the hosted readers, and what it makes of their answers."""

import threading
import time
from functools import partial

import pytest
import responses

from reliableweb import Aborted, FetchTimeout, ProviderError
from reliableweb._net.network import Network
from support.engines import eventually, outcomes
from support.fetches import CHALLENGE, READERS, RENDERED, SHELL, URL, asked, side_by_side
from support.pdfs import make_pdf
from support.servers import ARTICLE


@pytest.mark.parametrize("status", [200, 400, 404, 410, 500])
def test_a_page_or_a_definite_status_involves_nobody_else(web, make_client, status):
    web.add_page(URL, "<p>Closed on Mondays.</p>", status)
    page = make_client().fetch(URL)
    assert (page.status, page.ok, page.via, page.markdown) == (status, status == 200, "direct", "Closed on Mondays.")
    assert asked(web) == {"direct"}


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        *[("No.", status, "refused") for status in (401, 403, 406, 429, 451, 503)],
        (CHALLENGE, 200, "challenge"),
        (SHELL, 200, "shell"),
        ("", 200, "shell"),
        (f'<meta http-equiv="refresh" content="3;url=/page">{CHALLENGE}', 200, "challenge"),
        (make_pdf([""]), 200, "empty"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_readers_get_the_page_that_direct_did_not(web, make_client, body, status, reason):
    web.add_page(URL, body, status)
    page = make_client().fetch(URL)
    assert page.ok and page.via in READERS and page.html is None
    assert page.markdown == "The page as a reader saw it, with a link and `x[1](2)`."
    assert outcomes(page)["direct"] == reason and set(outcomes(page)) == {"direct", *READERS}


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("reader", [*sorted(READERS), "keenable"])
def test_each_reader_works_alone_and_keeps_links_on_request(web, make_client, reader, keyed):
    page = make_client(readers=[reader], api_keys={reader: "its-key" * keyed}).fetch(URL, include_links=True)
    assert (page.via, page.markdown, asked(web)) == (reader, RENDERED, {reader})


def test_a_host_that_never_connects_leaves_most_of_the_budget_to_the_readers(web, make_client, monkeypatch):
    web.add_host("example.org", "93.184.215.99")
    real = Network.stand_in.connect

    def connect(addresses, port, deadline):
        while str(addresses[0]).endswith(".99"):
            deadline.sleep(deadline.next_wait())
        return real(addresses, port, deadline)

    monkeypatch.setattr(Network.stand_in, "connect", connect)
    page = make_client().fetch(URL, budget=2)
    assert page.ok and "cannot connect" in page.attempts[0].detail
    web.fail(how="rate_limit")
    with pytest.raises(FetchTimeout, match="cannot connect"):
        make_client().fetch(URL, budget=2)


@pytest.mark.parametrize(
    ("location", "wanted"), [("/check?next=%2Fpage", URL), ("/moved", "https://example.org/moved")]
)
def test_readers_are_asked_for_the_page_and_not_for_the_gate_before_it(web, make_client, location, wanted):
    web.add_page(URL, "", 302, {"Location": location})
    web.add_page(f"https://example.org{location}", CHALLENGE, 403)
    web.add_rendering(wanted, RENDERED)
    page = make_client().fetch(URL)
    assert page.ok and page.url == wanted


def test_a_challenge_that_only_a_header_announces_goes_to_the_readers(web, make_client):
    web.add_page(URL, b"", 202, {"X-Amzn-Waf-Action": "challenge"})
    assert outcomes(make_client().fetch(URL))["direct"] == "challenge"


@pytest.mark.parametrize(
    "rendering",
    [
        "",
        "# Just a moment...\n\nEnable JavaScript and cookies to continue",
        "# 403 Forbidden\n\nnginx",
        "Page not found\n\nTry the search.",
        None,
    ],
)
def test_with_nothing_readable_the_direct_page_comes_back_not_ok_and_nobody_cools(fake_web, make_client, rendering):
    fake_web.add_page(URL, CHALLENGE)
    if rendering is not None:
        fake_web.add_rendering(URL, rendering)
    client = make_client()
    page = client.fetch(URL)
    assert (page.ok, page.via, page.status) == (False, "direct", 200)
    assert all(client.status()[name].state == "ready" for name in READERS)
    assert not client.fetch(URL).cached


def test_with_no_direct_page_the_error_lists_every_attempt(web, make_client):
    web.add_page(URL, ARTICLE, delay=9)
    web.fail(how="rate_limit")
    client = make_client(fetch_timeout=0.5)
    with pytest.raises(FetchTimeout, match="jina 429") as caught:
        client.fetch(URL)
    assert set(outcomes(caught.value)) == {"direct", *READERS}
    web.add_page(URL, "No.", 403)
    assert outcomes(client.fetch(URL)) == {"direct": "refused"} | dict.fromkeys(READERS, "cooling")


def test_the_budget_covers_the_readers(web, make_client):
    web.add_page(URL, "No.", 403)
    web.fail(how="hang")
    assert outcomes(make_client().fetch(URL, budget=0.5)) == {"direct": "refused"} | dict.fromkeys(READERS, "late")
    with pytest.raises(FetchTimeout):
        make_client().fetch(URL, readers="jina", budget=0.2)


def test_a_reader_that_was_led_to_a_blocked_domain_is_not_believed(make_client, dns):
    dns.add("example.org", ["93.184.215.14"])  # judged, never dialled
    with responses.RequestsMock() as wire, pytest.raises(ProviderError, match="blocked_domains"):
        wire.post("https://r.jina.ai/", json={"data": {"url": "https://bad.org/", "content": RENDERED}})
        make_client(readers="jina", blocked_domains="bad.org").fetch(URL)


def test_a_call_can_narrow_the_readers_but_not_widen_them(web, make_client):
    web.add_page(URL, "No.", 403)
    assert not make_client().fetch(URL, readers=["direct"]).ok
    assert not make_client(readers=["direct"]).fetch(URL, readers=["direct", "jina"]).ok
    assert asked(web) == {"direct"}


CALL = "handlers[name](request)"


@pytest.mark.parametrize(
    "code",
    [
        f"    {CALL}",
        f"Dispatch:\n\n\t{CALL}\n\n    [f](x)",
        f"- Dispatch:\n\n      [f](x)\n\n  ```\n  {CALL}\n  ```",
        "> Dispatch:\n>\n>     [f](x)",
        f"Write ``[f](`x`)`` or {CALL}.",
    ],
)
def test_a_readers_code_survives_the_removal_of_links(web, make_client, code):
    web.add_page(URL, "No.", 403)
    web.add_rendering(URL, f"{code}\n\nSee:\n\n- Guides\n\n    - [Routing](/routing), 见[指南](guide)")
    assert make_client().fetch(URL).markdown == f"{code}\n\nSee:\n\n- Guides\n\n    - Routing, 见指南"


def test_readers_start_beside_a_direct_attempt_that_has_stalled(web, make_client):
    web.add_page(URL, ARTICLE, delay=60)
    page = make_client().fetch(URL, budget=6)
    assert page.via in READERS
    assert outcomes(page)["direct"] == "late"


def test_a_slow_host_can_still_win_and_no_reader_is_asked_twice(web, make_client, monkeypatch):
    web.fail(how="hang")
    web.add_page(URL, ARTICLE)
    secure = Network.stand_in.secure

    def shake_hands_once_the_readers_run(stream, host):
        while host == "example.org" and asked(web) != READERS:
            time.sleep(stream.limits.deadline.next_wait())
        secure(stream, host)

    monkeypatch.setattr(Network.stand_in, "secure", shake_hands_once_the_readers_run)
    monkeypatch.setattr("reliableweb._fetch.job.STALL_SHARE", 0.01)
    page = make_client().fetch(URL, budget=30)
    assert outcomes(page) == {"direct": "ok"} | dict.fromkeys(READERS, "late")
    assert len(web.calls) == 4


def test_a_caller_with_little_time_hurries_the_fetch_that_it_shares(web, make_client):
    web.add_page(URL, ARTICLE, delay=90)
    client = make_client(fetch_timeout=60)

    def follow():
        eventually(lambda: web.calls)
        return client.fetch(URL, budget=6)

    assert all(page.ok for page in side_by_side([partial(client.fetch, URL, budget=60), follow]))
    assert [call.provider for call in web.calls].count("direct") == 1


def test_a_batch_gives_a_slow_host_most_of_its_budget(web, make_client, monkeypatch):
    monkeypatch.setattr("reliableweb._fetch.job.STALL_SHARE", 0.001)
    web.add_page(URL, ARTICLE, delay=0.4)
    assert outcomes(dict(make_client().fetch_many([URL]))[URL]) == {"direct": "ok"}


def test_a_readers_page_stands_if_the_host_then_redirects_to_a_secret(web, make_client, monkeypatch):
    secret = "https://files.example.org/d/x7Kq2LmZ9p"
    web.add_page(URL, "", 302, {"Location": secret})
    web.add_page(secret, ARTICLE, delay=60)
    secure = Network.stand_in.secure
    readers_started = threading.Event()

    def take_turns(stream, host):
        while host == "example.org" and not readers_started.is_set():
            time.sleep(stream.limits.deadline.next_wait())
        if not host.endswith("example.org"):
            readers_started.set()
            eventually(lambda: secret in [call.subject for call in web.calls])
        secure(stream, host)

    monkeypatch.setattr(Network.stand_in, "secure", take_turns)
    monkeypatch.setattr("reliableweb._fetch.job.STALL_SHARE", 0.01)
    assert make_client().fetch(URL, budget=30).via in READERS
    assert {call.subject for call in web.calls if call.provider != "direct"} == {URL}


def test_a_stall_sends_no_secret_to_the_readers(web, make_client):
    secret = "https://example.org/d/x7Kq2LmZ9p"
    web.add_page(URL, "", 302, {"Location": secret})
    web.add_page(secret, ARTICLE, delay=2.5)
    assert outcomes(make_client().fetch(URL, budget=6)) == {"direct": "ok"}
    assert asked(web) == {"direct"}


def test_cancel_ends_the_direct_attempt_and_the_readers_beside_it(web, make_client):
    web.fail(how="hang")
    web.add_page(URL, ARTICLE, delay=60)
    cancel = threading.Event()

    def cancel_once_readers_run():
        eventually(lambda: "jina" in asked(web))
        cancel.set()

    _, result = side_by_side([cancel_once_readers_run, partial(make_client().fetch, URL, budget=6, cancel=cancel)])
    assert isinstance(result, Aborted)
