"""Whose keys are spent."""

from pathlib import Path

import pytest

from support.providers import ENGINES, TAKING_KEYS

VARIABLES = {name: f"{name.upper()}_API_KEY" for name in [*TAKING_KEYS, "jina"]} | {"you": "YDC_API_KEY"}
URL = "https://shore.example/pools"


@pytest.fixture
def operator(monkeypatch):
    """A key for every service, in every place where keys are looked for."""
    folder = Path.home() / ".config/reliableweb"
    folder.mkdir(parents=True)
    for name, variable in VARIABLES.items():
        monkeypatch.setenv(variable, "operator-key")
        (folder / f"{name}.key").write_text("operator-key")
        (folder / f"{name}.key").chmod(0o600)
    monkeypatch.setenv("RELIABLEWEB_API_KEYS", "brave=operator-key")
    for variable in ("SEARXNG_URL", "SEARXNG_BASE_URL", "RELIABLEWEB_SEARXNG_URL", "RELIABLEWEB_PARALLEL_MCP_URL"):
        monkeypatch.setenv(variable, "https://me:secret@operator.example/")


def test_a_client_that_discovers_no_keys_spends_none_of_the_operators(operator, fake_web, make_client):
    readers = ["jina", "exa", "firecrawl", "keenable"]
    client = make_client(discover_keys=False, engines=ENGINES, search_fanout=len(ENGINES), readers=readers)
    client.search("tide pools")
    fake_web.add_rendering(URL, "Water stays in hollows of the rock.")
    for reader in readers:
        assert client.fetch(URL, readers=[reader]).via == reader
    assert {call.provider for call in fake_web.calls} >= {"exa", "parallel", "tavily", "you", "jina"}
    for call in fake_web.calls:
        assert "Authorization" not in call.headers and "operator" not in str(dict(call.headers))


def test_its_own_keys_still_count(operator, fake_web, make_client):
    make_client(discover_keys=False, api_keys={"you": "tenant-key"}, engines="you").search("tide pools")
    assert fake_web.calls[0].headers["X-API-Key"] == "tenant-key"


@pytest.mark.parametrize("engine", ["serper", "bocha"])
def test_a_key_alone_does_not_start_an_engine_that_must_be_named(operator, fake_web, make_client, engine):
    assert engine not in make_client().status()
    assert make_client(engines=[engine]).search("tide pools")[0].engines == (engine,)
    assert "operator-key" in str(dict(fake_web.calls[0].headers))
