"""Which URLs the hosted readers may see."""

import ssl

import pytest

from reliableweb import BlockedURL, ProviderError
from reliableweb._net.network import Network
from support import SAMPLES
from support.engines import outcomes
from support.fetches import CHALLENGE, READERS, RENDERED, SHELL, URL, asked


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


def test_no_key_goes_to_any_host_but_its_own(web, make_client):
    web.add_page(URL, "No.", 403)
    client = make_client(api_keys={name: f"key-of-{name}" for name in (*READERS, "brave", "tavily")})
    client.fetch(URL)
    client.search("q")
    for call in web.calls:
        assert "key-of-" not in f"{dict(call.headers)} {call.fields}".replace(f"key-of-{call.provider}", "")


@pytest.mark.parametrize("url", [f"{URL}#opensesame", "https://example.org/short"])
def test_no_reader_sees_a_fragment(web, make_client, url):
    web.add_page(URL, "No.", 403)
    web.add_page("https://example.org/short", "", 302, {"Location": f"{URL}#opensesame"})
    page = make_client().fetch(url)
    assert page.via in READERS
    assert not [call for call in web.calls if "opensesame" in f"{call.subject} {call.fields} {call.headers}"]


@pytest.mark.parametrize("route", ["#/orders/7", "#!orders"])
def test_a_page_that_its_fragment_chooses_goes_to_no_reader(web, make_client, route):
    web.add_page(URL, SHELL)
    page = make_client().fetch(URL + route)
    assert not page.ok
    assert asked(web) == {"direct"}
    assert "fragment" in page.attempts[-1].detail


SHARE_LINK = "https://example.org/d/x7Kq2LmZ9p"


@pytest.fixture
def refused_share_link(fake_web):
    fake_web.add_page(SHARE_LINK, "No.", 403)
    fake_web.add_rendering(SHARE_LINK, RENDERED)


def test_a_share_link_is_withheld_until_the_caller_calls_it_public(web, make_client, refused_share_link):
    client = make_client()
    page = client.fetch(SHARE_LINK)
    assert outcomes(page) == {"direct": "refused"} | dict.fromkeys(READERS, "withheld")
    assert "public=True" in page.attempts[-1].detail
    assert asked(web) == {"direct"}
    assert client.fetch(SHARE_LINK, public=True).ok


def test_a_url_that_a_search_returned_is_public(web, make_client, refused_share_link):
    web.add_results("tides", [SHARE_LINK])
    client = make_client()
    client.search("tides")
    assert client.fetch(f"{SHARE_LINK}#top").ok
    web.add_page(URL, "", 302, {"Location": SHARE_LINK})
    assert client.fetch(URL).url == SHARE_LINK
    assert not make_client().fetch(SHARE_LINK).ok


def test_public_does_not_open_a_private_host(web, make_client):
    web.add_host("example.org", "127.0.0.1")
    web.add_page(URL, "No.", 403)
    assert outcomes(make_client(allow_private_network=True).fetch(URL, public=True))["jina"] == "withheld"


def test_a_token_that_a_public_url_redirects_to_stays_with_us(web, make_client, refused_share_link):
    web.add_page(URL, "", 302, {"Location": SHARE_LINK})
    assert make_client().fetch(URL, public=True).ok
    assert {call.subject for call in web.calls if call.provider != "direct"} == {URL}


LOGIN_FORM = (SAMPLES / "cases/login.html").read_bytes()


@pytest.mark.parametrize(
    "reply",
    [("No.", 401, {"WWW-Authenticate": 'Basic realm="staff"'}), (LOGIN_FORM, 200), (LOGIN_FORM, 403)],
    ids=["401", "form", "403 with a form"],
)
def test_a_page_behind_a_login_goes_to_no_reader(web, make_client, reply):
    web.add_page(URL, *reply)
    page = make_client().fetch(URL, public=True)
    assert not page.ok
    assert "login" in page.attempts[-1].detail
    assert asked(web) == {"direct"}


@pytest.mark.parametrize("reply", [(SHELL, 200), (CHALLENGE, 403)], ids=["shell", "challenge"])
@pytest.mark.parametrize(
    ("target", "is_login"),
    [
        ("https://example.org/login?next=/page", True),
        ("https://example.org/users/sign_in", True),
        ("https://example.org/oauth2/v1/authorize?client=wiki", True),
        ("https://sso.example.org/start", True),
        ("https://example.org/blog/login-forms-explained", False),
    ],
)
def test_a_redirect_to_a_login_address_goes_to_no_reader(web, make_client, reply, target, is_login):
    web.add_page(URL, "", 302, {"Location": target})
    web.add_page(target, *reply)
    make_client().fetch(URL)
    assert (asked(web) == {"direct"}) == is_login


def test_a_page_with_a_bad_certificate_goes_to_no_reader(web, make_client, monkeypatch):
    secure = Network.stand_in.secure

    def refuse_the_page(stream, host):
        if host == "example.org":
            error = ssl.SSLCertVerificationError()
            error.verify_message = "certificate has expired"
            raise error
        secure(stream, host)

    monkeypatch.setattr(Network.stand_in, "secure", refuse_the_page)
    with pytest.raises(ProviderError, match="certificate has expired") as caught:
        make_client().fetch(URL)
    assert (outcomes(caught.value)["jina"], caught.value.retryable) == ("withheld", False)
    assert web.calls == []


def test_a_mistake_in_limits_calls_no_reader(web, make_client):
    web.add_page(URL, "No.", 403)
    page = make_client(limits="jina=ten a day").fetch(URL)
    assert "limits" in page.attempts[-1].detail
    assert asked(web) == {"direct"}
