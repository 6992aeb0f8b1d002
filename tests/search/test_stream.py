"""Results as they come."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from reliableweb import Aborted, ProviderError
from support.clocks import remove_haste
from support.engines import Scripted, answered, eventually


@pytest.fixture(autouse=True)
def no_haste(monkeypatch):
    remove_haste(monkeypatch)


@pytest.fixture
def engines(server):
    gated = [Scripted(server, name, gate=threading.Event()) for name in "bc"]
    yield [Scripted(server, "a"), *gated]
    for engine in gated:
        engine.gate.set()


def test_each_answer_is_yielded_and_the_last_is_cached(engines, make_client):
    client = make_client(engines=engines)
    stream, seen = client.search_stream("q", 20), []
    for engine in engines:
        engine.gate.set()
        seen.append(next(stream))
    assert list(stream) == []
    assert [len(found) for found in seen] == [3, 6, 9]
    assert list(client.search_stream("q", 20)) == [client.search("q", 20)] == [replace(seen[-1], cached=True)]


def test_leaving_ends_the_calls_and_caches_nothing(engines, make_client, monkeypatch):
    ended = []

    def search(query, send):
        try:
            return Scripted.search(engines[1], query, send)
        except Aborted as error:
            ended.append(error)
            raise

    engines[1].search = search
    client = make_client(engines=engines, search_timeout=60)
    for _ in client.search_stream("q", budget=60):
        assert engines[1].arrived.wait(10)
        break
    eventually(lambda: ended)
    for engine in engines:
        engine.gate.set()
    assert answered(client.search("q")) == {"a", "b", "c"}


def test_a_consumer_that_pauses_holds_nobody_up(engines, make_client):
    client = make_client(engines=engines)
    stream = client.search_stream("q")
    next(stream)
    for engine in engines:
        engine.gate.set()
    assert answered(client.search("q")) == answered(list(stream)[-1]) == {"a", "b", "c"}
    assert [engine.calls for engine in engines] == [1, 1, 1]


def test_a_stream_that_follows_another_search_gets_its_answers_as_they_come(engines, make_client):
    client = make_client(engines=engines)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(client.search, "q")
        assert engines[1].arrived.wait(10)
        stream = client.search_stream("q")
        assert answered(next(stream)) == {"a"}
        for engine in engines:
            engine.gate.set()
        assert answered(list(stream)[-1]) == {"a", "b", "c"}
    assert [engine.calls for engine in engines] == [1, 1, 1]


def test_a_cancel_and_a_failure_are_raised_in_the_loop(engines, make_client):
    cancel = threading.Event()
    stream = make_client(engines=engines).search_stream("q", cancel=cancel)
    next(stream)
    cancel.set()
    with pytest.raises(Aborted):
        next(stream)
    engines[0].status = 503
    with pytest.raises(ProviderError, match="a 503"):
        next(make_client(engines=engines[:1]).search_stream("q"))


def test_nothing_found_is_one_empty_result(server, make_client):
    client = make_client(engines=[Scripted(server, name, hits=[]) for name in "ab"])
    assert [len(found) for found in client.search_stream("q")] == [0]
