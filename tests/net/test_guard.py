"""Which URLs and addresses a fetch refuses, on real servers on loopback."""

import pytest

from reliableweb import BlockedURL, InvalidArgument, InvalidURL, TooManyRedirects, WebError
from support.servers import ARTICLE, Server


@pytest.fixture
def inside():
    """A second server, which the policy of `web` refuses."""
    with Server("127.0.0.2") as running:
        running.page("/")
        yield running


@pytest.fixture
def web(make_client):
    return make_client(allow_networks="127.0.0.1", readers="direct")


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "localhost", "LOCALHOST.", "a.localhost", "127.1", "2130706433", "0x7f.1", "0177.0.0.1"),
        *("１２７。０。０。１", "%31%32%37.0.0.1", "[::ffff:127.0.0.1]", "0", "named.example.org"),
    ],
)
def test_loopback_is_refused_by_default_in_every_spelling(make_client, server, dns, host):
    dns.add("named.example.org", ["127.0.0.1"])
    with pytest.raises(BlockedURL) as caught:
        make_client().fetch(f"http://{host}:{server.port}/")
    assert server.connections == 0
    assert [attempt.provider for attempt in caught.value.attempts] == ["direct"]


@pytest.mark.parametrize(
    "url",
    [
        *("", "hello", "file:///etc/passwd", "ftp://x.org/", "javascript:alert(1)", "mailto:a@x.org", "http:x.org"),
        *("http://", "http://a.test\\@b.test/", "http://x.org:0/", "http://x.org:99999/", "http://a b.org/"),
        *("http://x.org/a\r\nX-Evil: 1", "http://1.2.3.4.5/", "http://a..b/", "http://x.org/" + "a" * 2048),
    ],
)
def test_a_malformed_url_is_refused_before_any_look_up(web, dns, url):
    dns.reset()
    with pytest.raises(InvalidURL):
        web.fetch(url)
    assert dns.asked == []


def test_embedded_credentials_are_refused_and_not_repeated(web, server):
    with pytest.raises(BlockedURL) as caught:
        web.fetch(f"http://ann:hunter2@127.0.0.1:{server.port}/")
    assert "hunter2" not in str(caught.value) and server.connections == 0


@pytest.mark.parametrize(
    ("pasted", "host", "target"),
    [
        ("  HTTP://Example.ORG:{}/a \n", "example.org", "/a"),
        ("<http://example.org:{}/x/../a>", "example.org", "/a"),
        ("http://bücher.example.org:{}/a?q=é b#part", "xn--bcher-kva.example.org", "/a?q=%C3%A9%20b"),
        ("http://i❤.example.org:{}/a", "xn--i-7iq.example.org", "/a"),
        ("http://my_site.example.org.:{}/a?p=100%&q=%2F", "my_site.example.org", "/a?p=100%&q=%2F"),
    ],
)
def test_urls_work_as_people_paste_them(web, server, dns, pasted, host, target):
    dns.add(host, ["127.0.0.1"])
    server.page("/a")
    assert web.fetch(pasted.format(server.port)).ok
    assert (server.seen[0].target, server.seen[0].headers["Host"]) == (target, f"{host}:{server.port}")


def test_a_url_without_a_scheme_is_https(fake_web, make_client):
    fake_web.add_page("https://example.org/x", ARTICLE)
    assert make_client().fetch("example.org/x").url == "https://example.org/x"


def test_one_refused_address_refuses_the_name(web, server, dns):
    dns.add("mixed.example.org", ["127.0.0.1", "127.0.0.2"])
    with pytest.raises(BlockedURL):
        web.fetch(f"http://mixed.example.org:{server.port}/")
    assert server.connections == 0


def test_the_address_screened_is_the_address_used_and_each_hop_is_screened_anew(web, server, dns):
    dns.add("turncoat.example.org", ["127.0.0.1"], ["127.0.0.2"])
    server.redirect("/first", "/second")
    with Server("127.0.0.2", port=server.port) as inside, pytest.raises(BlockedURL):
        web.fetch(f"http://turncoat.example.org:{server.port}/first")
    assert ([seen.target for seen in server.seen], inside.connections) == (["/first"], 0)


def test_a_dead_address_costs_only_the_next_try(make_client, server, dns):
    dns.add("two.example.org", ["::1", "127.0.0.3", "127.0.0.1"])
    server.page("/")
    assert make_client(allow_private_network=True).fetch(f"http://two.example.org:{server.port}/").ok


@pytest.mark.parametrize("how", [301, 302, 303, 307, 308, "meta", "header"])
def test_a_redirect_inward_is_refused(web, server, inside, how):
    if how == "meta":
        url = server.page("/", f'<meta http-equiv="Refresh" content="0; URL={inside.url}/">')
    elif how == "header":
        url = server.page("/", headers={"Refresh": f"0; URL={inside.url}/"})
    else:
        url = server.redirect("/", inside.url, how)
    with pytest.raises(BlockedURL):
        web.fetch(url)
    assert inside.connections == 0


@pytest.mark.parametrize(
    "location", ["file:///etc/passwd", "http://[broken/", "http://\xff\xfe/", "//ann:pw@x.org", "//a.test\\@b.test/"]
)
def test_a_bad_location_is_our_own_error(web, server, location):
    with pytest.raises((InvalidURL, BlockedURL)):
        web.fetch(server.redirect("/", location))


@pytest.mark.parametrize(
    ("location", "target"),
    [
        ("/there?kind[]=a|b&off=5%", "/there?kind[]=a|b&off=5%"),
        ("/a[1]|%/%7e%2f", "/a[1]|%/%7e%2f"),
        ("there", "/web//there"),
        ("x//y/../there", "/web//x//there"),
        ("\\docs\\there?a\\b", "/docs/there?a\\b"),
        ('/a b/"c"?d e', "/a%20b/%22c%22?d%20e"),
    ],
)
def test_a_redirect_leads_where_it_would_in_a_browser(web, server, location, target):
    web.fetch(server.redirect("/web//start", location))
    assert server.seen[-1].target == target


def test_redirects_are_followed_up_to_the_limit_with_cookies_for_that_fetch_alone(web, server):
    for hop in range(6):
        server.redirect(f"/{hop}", f"{hop + 1}", headers={"Set-Cookie": "visit=1"})
    server.page("/6")
    assert web.fetch(f"{server.url}/1#part").url == f"{server.url}/6#part"
    assert server.seen[-1].headers["Cookie"] == "visit=1"
    with pytest.raises(TooManyRedirects):
        web.fetch(f"{server.url}/0")
    assert "Cookie" not in server.asked("/0")[0].headers
    assert server.connections == 1


def test_cookies_do_not_follow_a_redirect_to_another_host(web, server, dns):
    dns.add("other.example.org", ["127.0.0.1"])
    server.page("/there")
    web.fetch(server.redirect("/", f"http://other.example.org:{server.port}/there", headers={"Set-Cookie": "a=1"}))
    assert "Cookie" not in server.seen[-1].headers


@pytest.mark.parametrize("lists", [{"allowed_domains": "good.org"}, {"blocked_domains": ["https://www.bad.org/"]}])
def test_domain_lists_hold_on_every_hop(fake_web, make_client, lists):
    fake_web.add_page("https://docs.good.org/", ARTICLE)
    fake_web.add_page("https://good.org/out", "", 302, {"Location": "https://sub.BAD.org./"})
    client = make_client(**lists)
    assert client.fetch("https://docs.good.org/").ok
    for url in ("https://bad.org/", "https://good.org/out"):
        with pytest.raises(BlockedURL, match=next(iter(lists))):
            client.fetch(url)
    assert not [call for call in fake_web.calls if "bad.org" in call.subject]
    assert len(client.search("the services are exempt")) > 0


@pytest.mark.parametrize("path", ["/docs/..%2Fadmin", "/docs/..;/admin", "/docs/..%5Cadmin", "/admin/..%2Fdocs/a"])
@pytest.mark.parametrize("lists", [{"allowed_domains": "127.0.0.1/docs"}, {"blocked_domains": "127.0.0.1/admin"}])
def test_a_path_that_servers_read_in_two_ways_must_pass_in_both(make_client, server, lists, path):
    client = make_client(allow_private_network=True, **lists)
    assert client.fetch(server.page("/docs/a;v=1")).ok
    with pytest.raises(BlockedURL):
        client.fetch(server.url + path)


def test_an_allowed_domain_with_a_port_opens_no_other_port(make_client, server):
    client = make_client(allow_private_network=True, allowed_domains=server.url)
    assert client.fetch(server.page("/")).ok
    with Server() as other, pytest.raises(BlockedURL):
        client.fetch(other.page("/"))


def test_a_fetched_url_does_not_inherit_the_exemption_of_the_operators_endpoint(make_client, server):
    server.page("/search", {"results": [{"url": "https://example.org/"}]})
    client = make_client(engines=["searxng"], searxng_url=server.url)
    assert len(client.search("q")) == 1
    with pytest.raises(BlockedURL):
        client.fetch(f"{server.url}/search")


def test_netrc_is_never_read(web, server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ann password hunter2\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    web.fetch(server.page("/"))
    web.safe_session().get(server.page("/"))
    assert not any("Authorization" in seen.headers for seen in server.seen)


def test_an_unknown_name_is_a_provider_error_that_no_retry_will_mend(web):
    with pytest.raises(WebError, match="cannot resolve") as caught:
        web.fetch("https://nowhere.example.org/")
    assert (caught.value.code, caught.value.retryable) == ("WEB_PROVIDER_ERROR", False)


@pytest.mark.parametrize(
    ("name", "value"), [("url", None), ("main_content", "no"), ("readers", "gina"), ("readers", "jina")]
)
def test_a_bad_argument_is_named(web, server, name, value):
    with pytest.raises(InvalidArgument, match=name):
        web.fetch(**{"url": server.url, name: value})
