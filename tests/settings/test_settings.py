"""Settings and keys as people write them, and what a mistake in them does."""

import codecs
import os
from pathlib import Path

import pytest

import reliableweb
from reliableweb import BlockedURL, InvalidArgument, ProviderError
from support.servers import ARTICLE

URL = "https://example.org/"


@pytest.fixture
def key_sent(fake_web, make_client):
    def search(**settings):
        make_client(engines=["tavily"], **settings).search("q")
        return fake_web.calls[-1].headers.get("Authorization", "").removeprefix("Bearer ") or None

    return search


def write_key(folder, data, mode=0o600):
    path = Path(os.path.expanduser(folder), "tavily.key")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(mode)
    return path


def test_keys_are_looked_for_in_order(key_sent, monkeypatch, tmp_path):
    assert key_sent() is None
    monkeypatch.setenv("DSH_HOME", str(tmp_path))
    for folder in ("~/.config/dsh-reliable-web", "~/.config/reliableweb", "~/.dsh/secrets", f"{tmp_path}/secrets"):
        write_key(folder, folder.encode())
        assert key_sent() == folder
    monkeypatch.setenv("TAVILY_API_KEY", " from-variable\n")
    assert key_sent() == "from-variable"
    assert key_sent(api_keys={"Tavily": "given"}) == "given"
    assert key_sent(api_keys={"tavily": ""}) is None
    assert key_sent(api_keys={"tavily": "given", "exa": 5}) == "given"
    assert key_sent(api_keys={"tavily": b"no text"}) is None


@pytest.mark.parametrize(
    "data",
    [
        b"\n  tvly-1 \r\nsecond line\r\n",
        codecs.BOM_UTF8 + b"tvly-1",
        "tvly-1\r\n".encode("utf-16"),
        b'# mine\nexport TAVILY_API_KEY="tvly-1"\n',
        "tvly-1\u200b\xa0\u3000".encode(),
        b"TAVILY_API_KEY=tvly-1  # mine",
        b"tavily_api_key = 'tvly-1'",
        b'"TAVILY_API_KEY=tvly-1"',
    ],
)
def test_a_key_file_works_as_people_save_it(key_sent, data):
    write_key("~/.config/reliableweb", data)
    assert key_sent() == "tvly-1"


@pytest.mark.parametrize("data", [b"", b"TAVILY_API_KEY=", b'TAVILY_API_KEY=""  # fill in'])
def test_a_key_file_that_was_never_filled_in_gives_way_to_the_next(key_sent, data):
    write_key("~/.dsh/secrets", data)
    write_key("~/.config/reliableweb", b"tvly-1")
    assert key_sent() == "tvly-1"


def test_a_key_file_that_is_open_to_others_or_holds_no_key_gets_a_warning(key_sent, caplog):
    path = write_key("~/.config/reliableweb", b"my key is sekrit", 0o644)
    assert key_sent() is None
    assert [str(path) in record.message for record in caplog.records] == [True, True]
    assert "sekrit" not in caplog.text


def test_brave_needs_a_key_from_either_variable(fake_web, make_client, monkeypatch):
    assert make_client().status()["brave"].state == "no_key"
    monkeypatch.setenv("BRAVE_SEARCH_API_KEY", "second")
    assert len(make_client(engines="brave").search("q")) > 0


def test_require_keys_makes_an_engine_unusable_without_one(fake_web, make_client):
    client = make_client(engines=["tavily"], require_keys=True)
    with pytest.raises(ProviderError, match="TAVILY_API_KEY"):
        client.search("q")
    assert not client.can_search and fake_web.calls == []
    make_client(engines=["exa", "tavily"], require_keys=True, api_keys="tavily=k").search("q")
    assert [call.provider for call in fake_web.calls] == ["tavily"]


@pytest.mark.parametrize(
    "written", ["tavily,exa", " Tavily; EXA ", '["tavily", "exa"]', "'tavily exa'", "tavily,exa # not brave"]
)
def test_the_environment_gives_settings_and_keywords_win(make_client, monkeypatch, caplog, written):
    monkeypatch.setenv("RELIABLEWEB_ENGINES", written)
    monkeypatch.setenv("RELIABLEWEB_READERS", "direct")
    monkeypatch.setenv("RELIABLEWEB_FETCH_MAX_BYTES", "4,000,000")
    assert list(make_client().status()) == ["tavily", "exa"]
    assert list(make_client(engines=["keenable"]).status()) == ["keenable"]
    assert caplog.records == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("search_budget", value) for value in ("soon", -1, 0, float("nan"), True, [])],
        ("search_fanout", 2.5),
        ("include_links", "maybe"),
        ("allow_private_network", "yes please"),
        ("allow_networks", ["10.0.0.0/99"]),
        ("api_keys", "sekrit"),
        ("api_keys", {"sekrit": "tavily"}),
        ("state", "mongodb://ann:sekrit@db"),
        ("user_agent", "a\r\nX-Evil: 1"),
        ("ca_bundle", "/no/such/file"),
        ("searxng_url", "ftp://ann:sekrit@searx"),
        ("on_attempt", "print"),
    ],
)
def test_a_wrong_value_falls_back_with_one_warning_that_names_it(fake_web, make_client, caplog, name, value):
    assert len(make_client(**{name: value}).search("q")) > 0
    (record,) = caplog.records
    assert name in record.message and "sekrit" not in record.message


def test_an_unknown_name_is_an_error_as_a_keyword_and_a_warning_in_the_environment(make_client, monkeypatch, caplog):
    with pytest.raises(TypeError, match="search_budget"):
        make_client(serch_budget=1)
    monkeypatch.setenv("RELIABLEWEB_SERCH_BUDGET", "1")
    make_client()
    assert "RELIABLEWEB_SEARCH_BUDGET" in caplog.text


@pytest.mark.parametrize(
    ("settings", "verb", "error"),
    [
        ({"engines": ["tavly"]}, "search", ProviderError),
        ({"engines": 7}, "search", ProviderError),
        ({"disabled_engines": ["tavly"]}, "search", InvalidArgument),
        ({"readers": ["drect"]}, "fetch", InvalidArgument),
        ({"allowed_domains": ["not a domain"]}, "fetch", BlockedURL),
        ({"allowed_domains": [""]}, "fetch", BlockedURL),
        *[({"allowed_domains": empty}, "fetch", BlockedURL) for empty in ([], (), set(), "[]")],
        ({"allowed_domains": "python.org # our org"}, "fetch", BlockedURL),
        ({"allowed_domains": "# org"}, "fetch", BlockedURL),
        ({"blocked_domains": ["bad.org", 7]}, "fetch", InvalidArgument),
        ({"blocked_domains": "10.0.0.0/8"}, "fetch", InvalidArgument),
        ({"proxy": 8080}, "search", InvalidArgument),
    ],
)
def test_a_mistake_in_a_restriction_never_widens_what_is_reached(fake_web, make_client, settings, verb, error):
    with pytest.raises(error, match=next(iter(settings))):
        getattr(make_client(**settings), verb)(URL)
    assert fake_web.calls == []


def test_none_and_an_empty_variable_lift_allowed_domains(fake_web, make_client, monkeypatch):
    monkeypatch.setenv("RELIABLEWEB_ALLOWED_DOMAINS", "")
    fake_web.add_page(URL, ARTICLE)
    assert make_client(allowed_domains=None).fetch(URL).ok


def test_a_bad_entry_among_what_is_allowed_is_dropped_and_other_verbs_go_on(fake_web, make_client):
    fake_web.add_page(URL, ARTICLE)
    assert make_client(allowed_domains=["example.org", "a b"], disabled_engines="tavly").fetch(URL).ok
    found = make_client(engines=["tavly", "exa", "parallel"], disabled_engines="exa", blocked_domains=7).search("q")
    assert [attempt.provider for attempt in found.attempts] == ["parallel"]


def test_an_engine_of_ones_own_can_be_disabled_by_name(fake_web, make_client, monkeypatch, caplog):
    monkeypatch.setenv("RELIABLEWEB_DISABLED_ENGINES", "Handbook")
    own = type("Handbook", (reliableweb.Engine,), {"name": "Handbook"})()
    found = make_client(engines=[own, "exa"]).search("q")
    assert [attempt.provider for attempt in found.attempts] == ["exa"] and caplog.records == []


def test_searxng_joins_the_default_engines_when_it_has_a_url(make_client, monkeypatch):
    assert "searxng" not in make_client().status()
    monkeypatch.setenv("SEARXNG_URL", "http://searx.internal")
    assert next(iter(make_client().status())) == "searxng"


def test_contact_goes_into_the_user_agent(fake_web, make_client):
    make_client(engines="wikipedia", contact="ops@example.org").search("q", language="nb")
    assert (
        fake_web.calls[0].headers["User-Agent"].startswith(f"reliableweb/{reliableweb.__version__} (ops@example.org) ")
    )
    assert fake_web.calls[0].headers["Host"] == "no.wikipedia.org"


@pytest.mark.parametrize(("setting", "verb"), [("respect_robots", "fetch"), ("require_keys", "search")])
def test_a_mistyped_flag_restricts(fake_web, make_client, setting, verb):
    fake_web.add_page(
        "https://example.org/robots.txt", "User-agent: *\nDisallow: /", headers={"Content-Type": "text/plain"}
    )
    with pytest.raises(reliableweb.WebError):
        getattr(make_client(**{setting: "ture"}, engines="exa"), verb)(URL)
    assert {call.subject for call in fake_web.calls} <= {"https://example.org/robots.txt"}
