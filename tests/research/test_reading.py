"""When research begins to read, and when it stops waiting."""

import threading

import pytest

import reliableweb
from reliableweb._research import reading
from support.doors import PATIENCE, Hang

ANSWER = "Tide pools form when the sea retreats and leaves water behind in rocky hollows."


@pytest.fixture
def local_client(make_client, monkeypatch):
    """With no time limits, only settling or cancelling can end a page that hangs."""
    monkeypatch.setattr(reading, "_PAGE_SECONDS", 600)
    monkeypatch.setattr(reading, "_PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(reading, "_LEAST_PATIENCE_SECONDS", 0.01)
    settings = {"allow_private_network": True, "readers": "direct", "fetch_budget": 600, "fetch_timeout": 600}
    return lambda **more: make_client(**settings, **more)


def test_research_goes_on_without_a_page_that_hangs_and_closes_its_connection(local_client, server):
    hang = Hang(server)

    def answer(handler):
        hang.arrived.acquire(timeout=PATIENCE)
        handler.reply(f"<p>{ANSWER}</p>")

    results = [reliableweb.Result(hang.url, snippet="Limpets graze."), server.route("/answer", answer)]
    brief = local_client().research("tide pools", sources=results, budget=600)
    assert [source.passages for source in brief.sources] == [("Limpets graze.",), (ANSWER,)]
    assert [attempt.outcome for attempt in brief.attempts] == ["late", "ok"]
    assert hang.left.acquire(timeout=PATIENCE)


def test_an_engines_text_stands_in_for_a_page_that_lags(local_client, server):
    result = reliableweb.Result(Hang(server).url, text=ANSWER)
    assert local_client().research("tide pools", sources=result, budget=600).sources[0].passages == (ANSWER,)


def test_a_failed_page_is_no_reason_to_give_up_on_a_slow_one(local_client, server):
    def slowly(handler):
        threading.Event().wait(0.3)
        handler.reply(f"<p>{ANSWER}</p>")

    sources = [f"{server.url}/missing", server.route("/slow", slowly)]
    assert local_client().research("tide pools", sources=sources, budget=600).sources[0].passages == (ANSWER,)


def test_reading_begins_with_the_first_results_and_the_last_ones_count(local_client, server, monkeypatch):
    dropped = Hang(server)
    url = server.page("/page", f"<p>{ANSWER}</p>")

    def search_stream(*_):
        yield reliableweb.SearchResults("tide pools", (reliableweb.Result(dropped.url, snippet="Limpets graze."),))
        assert dropped.arrived.acquire(timeout=PATIENCE)
        yield reliableweb.SearchResults("tide pools", (reliableweb.Result(url),), degraded=True)

    client = local_client()
    monkeypatch.setattr(client, "_search_stream", search_stream)
    brief = client.research("tide pools", budget=600)
    assert ([source.url for source in brief.sources], brief.degraded) == ([url], True)
    assert dropped.left.acquire(timeout=PATIENCE)


def test_cancelling_ends_the_research(local_client, server):
    cancel = threading.Event()

    def cancel_and_hang(handler):
        cancel.set()
        handler.rfile.read(1)

    with pytest.raises(reliableweb.Aborted):
        local_client().research("tide", sources=server.route("/page", cancel_and_hang), budget=600, cancel=cancel)
