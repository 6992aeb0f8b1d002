"""When a fetch turns to hosted readers, what they may see, and what is cached."""

import pytest
import responses

from reliableweb import BlockedURL, FetchTimeout, ProviderError
from reliableweb._net.network import Network
from support.engines import outcomes
from support.pdfs import make_pdf
from support.servers import ARTICLE

URL = "https://example.org/page"
RENDERED = "The page as a reader saw it, with [a link](https://example.org/a_(b)) and `x[1](2)`. ![logo](l.png)"
CHALLENGE = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p><script src=/c.js></script>"
SHELL = '<title>App</title><body><div id="root"></div><script src="/app.js"></script></body>'
READERS = {"jina", "exa", "firecrawl"}


@pytest.fixture
def web(fake_web):
    fake_web.add_rendering(URL, RENDERED)
    return fake_web


def asked(web):
    return {call.provider for call in web.calls}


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


@pytest.mark.parametrize("place", ["first", "middle", "last"])
def test_a_credential_anywhere_in_the_chain_is_withheld(web, make_client, place):
    chain = {name: f"https://example.org/{name}" for name in ("first", "middle", "last")}
    chain[place] += "?token=9f8e7d6c5b4a39281706"
    web.add_page(chain["first"], "", 302, {"Location": chain["middle"]})
    web.add_page(chain["middle"], "", 302, {"Location": chain["last"]})
    web.add_page(chain["last"], "No.", 403)
    assert outcomes(make_client().fetch(chain["first"])) == {"direct": "refused"} | dict.fromkeys(READERS, "withheld")
    assert asked(web) == {"direct"}


def test_a_private_host_is_withheld_even_where_we_may_fetch_it(web, make_client):
    web.add_host("example.org", "127.0.0.1")
    web.add_page(URL, "No.", 403)
    assert outcomes(make_client(allow_private_network=True).fetch(URL))["jina"] == "withheld"
    with pytest.raises(BlockedURL):
        make_client(readers="jina").fetch(URL)
    assert asked(web) == {"direct"}


@pytest.mark.parametrize("readers", [None, "jina"])
def test_a_host_that_does_not_resolve_is_withheld(web, make_client, readers):
    web.add_host("example.org", [])
    with pytest.raises(ProviderError) as caught:
        make_client().fetch(URL, readers=readers)
    assert outcomes(caught.value)["jina"] == "withheld" and web.calls == []


def test_a_reader_that_was_led_to_a_blocked_domain_is_not_believed(make_client, dns):
    dns.add("example.org", ["93.184.215.14"])  # judged, never dialled
    with responses.RequestsMock() as wire, pytest.raises(ProviderError, match="blocked_domains"):
        wire.post("https://r.jina.ai/", json={"data": {"url": "https://bad.org/", "content": RENDERED}})
        make_client(readers="jina", blocked_domains="bad.org").fetch(URL)


def test_a_reader_that_was_led_to_a_disallowed_page_is_not_believed(make_client, dns):
    dns.add("example.org", ["93.184.215.14"])  # judged, never dialled
    with responses.RequestsMock() as wire, pytest.raises(BlockedURL, match="robots"):
        wire.get("https://example.org/robots.txt", "User-agent: *\nDisallow: /private")
        wire.post("https://r.jina.ai/", json={"data": {"url": "https://example.org/private", "content": RENDERED}})
        make_client(readers="jina", respect_robots=True).fetch(URL)


def test_a_call_can_narrow_the_readers_but_not_widen_them(web, make_client):
    web.add_page(URL, "No.", 403)
    assert not make_client().fetch(URL, readers=["direct"]).ok
    assert not make_client(readers=["direct"]).fetch(URL, readers=["direct", "jina"]).ok
    assert asked(web) == {"direct"}


def test_no_key_goes_to_any_host_but_its_own(web, make_client):
    web.add_page(URL, "No.", 403)
    client = make_client(api_keys={name: f"key-of-{name}" for name in (*READERS, "brave", "tavily")})
    client.fetch(URL)
    client.search("q")
    for call in web.calls:
        assert "key-of-" not in f"{dict(call.headers)} {call.fields}".replace(f"key-of-{call.provider}", "")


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


@pytest.mark.parametrize(("cache_control", "cached"), [("max-age=60", True), ("private, No-Store", False)])
def test_pages_are_cached_unless_they_forbid_it(web, make_client, cache_control, cached):
    web.add_page(URL, ARTICLE, headers={"Cache-Control": cache_control})
    client = make_client()
    assert [client.fetch(URL).cached for _ in range(2)] == [False, cached]
    assert not client.fetch(URL, main_content=False).cached


@pytest.mark.parametrize(("body", "cached"), [(CHALLENGE, True), (SHELL, False)], ids=["challenge", "shell"])
def test_no_store_holds_for_a_readers_copy_only_if_the_page_itself_said_it(web, make_client, body, cached):
    web.add_page(URL, body, headers={"Cache-Control": "no-store"})
    client = make_client()
    assert client.fetch(URL).ok and client.fetch(URL).cached == cached


def test_robots_txt_is_read_where_only_a_part_of_the_site_is_allowed(web, make_client):
    web.add_page("https://example.org/robots.txt", b"User-agent: *\nDisallow: /page/secret")
    web.add_page(URL, ARTICLE)
    client = make_client(respect_robots=True, allowed_domains="example.org/page")
    assert client.fetch(URL).ok
    for path, setting in (("page/secret", "respect_robots"), ("robots.txt", "allowed_domains")):
        with pytest.raises(BlockedURL, match=setting):
            client.fetch(f"https://example.org/{path}")


def test_clients_of_different_policy_never_share_a_page(make_client, server, tmp_path):
    url, state = server.page("/"), f"sqlite:///{tmp_path}/state"
    make_client(state=state, allow_private_network=True).fetch(url)
    assert make_client(state=state, allow_private_network=True).fetch(url).cached
    with pytest.raises(BlockedURL):
        make_client(state=state).fetch(url)


@pytest.mark.parametrize("redirected", [False, True])
def test_no_reader_sees_a_fragment(web, make_client, redirected):
    web.add_page(URL, "No.", 403)
    web.add_page("https://example.org/short", "", 302, {"Location": f"{URL}#opensesame"})
    page = make_client().fetch("https://example.org/short" if redirected else f"{URL}#opensesame")
    assert page.via in READERS
    assert not [call for call in web.calls if "opensesame" in f"{call.subject} {call.fields} {call.headers}"]


@pytest.mark.parametrize("route", ["#/orders/7", "#!orders"])
def test_a_page_that_its_fragment_chooses_goes_to_no_reader(web, make_client, route):
    web.add_page(URL, SHELL)
    page = make_client().fetch(URL + route)
    assert not page.ok
    assert asked(web) == {"direct"}
    assert "fragment" in page.attempts[-1].detail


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
