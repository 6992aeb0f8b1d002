"""Processes that share a store behave as one client."""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from textwrap import dedent

import pytest
import redis

import reliableweb
from reliableweb._core.deadline import Deadline
from reliableweb._net.urls import parse_url
from reliableweb._providers.services.brave import Brave
from support.upstream import PATIENCE, run_python, search_in_worker, wait_until


@pytest.fixture
def search_at_once(processes, state):
    """Starts a process for each query, and returns a function that waits for their results."""

    def start(queries, **settings):
        together, outcomes = processes.Barrier(len(queries) + 1), processes.Queue()
        workers = [
            processes.Process(target=search_in_worker, args=({"state": state, **settings}, query, together, outcomes))
            for query in queries
        ]
        for worker in workers:
            worker.start()
        together.wait(PATIENCE)
        return workers, lambda: [outcomes.get(timeout=PATIENCE) for _ in queries]

    return start


def contents(state):
    if state.startswith("redis"):
        with redis.Redis.from_url(state, decode_responses=True) as client:
            return {key: client.get(key) for key in client.scan_iter(_type="string")}
    with closing(sqlite3.connect(state.removeprefix("sqlite:///"))) as database:
        return dict(database.execute("SELECT key, value FROM reliableweb_v1"))


def test_eight_processes_cause_one_fan_out(search_at_once, upstream):
    upstream.gate.clear()
    _, results = search_at_once(["tide pools"] * 8, engines=[upstream.engine(name) for name in "abc"])
    time.sleep(1.8)  # longer than a lease that is not renewed
    upstream.gate.set()
    assert sorted(found.cached for found in results() if found[0].title == "Tide pools") == [False] + [True] * 7
    assert [len(upstream.server.asked(f"/{name}")) for name in "abc"] == [1, 1, 1]


def test_a_killed_leader_holds_the_others_up_only_briefly(search_at_once, upstream, make_client, state):
    upstream.gate.clear()
    engines = [upstream.engine()]
    [leader], _ = search_at_once(["tide pools"], engines=engines)
    wait_until(lambda: upstream.calls)
    leader.kill()
    upstream.gate.set()
    began = time.monotonic()
    assert make_client(state=state, engines=engines).search("tide pools", budget=120)
    assert time.monotonic() - began < 30  # the wait for a living leader is half the budget


def test_a_rate_limit_met_by_one_process_holds_for_all(search_at_once, upstream, make_client, state):
    engines = [upstream.engine("limited"), upstream.engine("other")]
    upstream.limit("limited", 600)
    web = make_client(state=state, engines=engines[:1])
    with pytest.raises(reliableweb.ProviderError, match="limited 429"):
        web.search("first")
    _, results = search_at_once([f"query {number}" for number in range(4)], engines=engines)
    for found in results():
        assert {attempt.provider: attempt.outcome for attempt in found.attempts} == {
            "limited": "cooling",
            "other": "ok",
        }
    assert len(upstream.server.asked("/limited")) == 1


def test_an_engine_is_asked_again_when_the_shared_cooldown_ends(upstream, make_client, state):
    first, second = (make_client(state=state, engines=[upstream.engine()]) for _ in range(2))
    upstream.limit("one", 0.5)
    began = time.monotonic()
    with pytest.raises(reliableweb.ProviderError):
        first.search("tide pools")
    upstream.engine()
    [(_, found)] = second.search_many(["tide pools"])
    assert found[0].title == "Tide pools"
    assert upstream.calls[0][1] - began >= 0.5


def test_brave_s_spacing_holds_across_processes(search_at_once, upstream):
    engine = upstream.engine("paced", interval=Brave.interval)
    began = time.monotonic()
    _, results = search_at_once(["a", "b", "c"], engines=[engine])
    assert all(results())
    moments = [moment for _, moment in upstream.calls]
    # A busy machine delays single calls, so only the earliest moment of each is certain.
    assert moments[1] - began >= 1.1 and moments[2] - began >= 2.2


def test_results_and_pages_are_shared_whole(upstream, make_client, state):
    first, second = (make_client(state=state, engines=[upstream.engine()], allow_networks="127.0.0.1") for _ in "12")
    found = first.search("tide pools")
    page = first.fetch(found[0].url)
    assert second.search("tide pools") == replace(found, cached=True)
    assert second.fetch(found[0].url) == replace(page, cached=True)
    assert len(upstream.server.seen) == 2


def test_other_keys_and_engines_have_their_own_cooldowns_and_results(upstream, make_client, state):
    def client(*engines):
        return make_client(state=state, engines=engines)

    client(upstream.engine(key="first-key")).search("tide pools")
    assert not client(upstream.engine(key="second-key")).search("tide pools").cached
    assert not client(upstream.engine(key="first-key"), upstream.engine("two")).search("tide pools").cached
    first, second = upstream.engine(key="first-key"), upstream.engine(key="second-key")
    upstream.limit("one", 600)
    with pytest.raises(reliableweb.ProviderError):
        client(first).search("sea stars")
    assert [client(engine).status()["one"].state for engine in (first, second)] == ["cooling", "ready"]


def test_a_stricter_client_does_not_get_a_laxer_one_s_page(server, make_client, state):
    url = server.page("/pools")
    assert make_client(state=state, allow_private_network=True).fetch(url).ok
    with pytest.raises(reliableweb.BlockedURL):
        make_client(state=state).fetch(url)


def test_the_store_holds_versioned_json_and_no_secret(upstream, make_client, state):
    engines = [upstream.engine(name, key="secret-word") for name in ("good", "bad")]
    upstream.server.page("/bad", {"error": "secret-word is not a key"}, 401)
    web = make_client(state=state, engines=engines, allow_private_network=True)
    web.search("tide pools")
    web.fetch(upstream.server.url + "/pools?access_token=secret-word-0123456789abcdef")
    kinds = {f"reliableweb:1:{kind}" for kind in ("cache", "cooldown", "latency")}
    wait_until(lambda: {key.rpartition(":")[0] for key in contents(state)} == kinds)
    stored = contents(state)
    assert all(isinstance(json.loads(value), dict | float) for value in stored.values())
    assert "secret-word" not in str(stored)


def test_cache_size_bounds_the_store_and_zero_leaves_it_alone(upstream, make_client, state):
    for size in (3, 0):
        web = make_client(state=state, engines=[upstream.engine()], cache_size=size)
        for number in range(10):
            web.search(f"query {number}")
        assert sorted(key.split(":")[2] for key in contents(state)) == ["cache", "cache", "cache", "latency"]


@pytest.mark.parametrize("is_shared", [False, True])
def test_pages_do_not_evict_searches(upstream, make_client, state, is_shared):
    if not is_shared:
        state = "memory://"
    web = make_client(state=state, engines=[upstream.engine()], allow_private_network=True, cache_size=2)
    web.search("tide pools")
    for number in range(5):
        web.fetch(upstream.server.page(f"/page{number}"))
    if is_shared:
        web.close()  # which empties its memory
    assert web.search("tide pools").cached


def test_a_small_cache_does_not_evict_another_clients_entries(upstream, make_client, state):
    large, small = (make_client(state=state, engines=[upstream.engine()], cache_size=size) for size in (50, 1))
    large.search("tide pools")
    large.close()
    for number in range(3):
        small.search(f"query {number}")
    assert large.search("tide pools").cached


def test_a_url_that_a_search_returned_is_known_to_be_public_by_all(upstream, make_client, state):
    url = upstream.results[0]["url"] = "https://shore.example/watch?v=x7Kq9ZpW2mB4"
    first, second = (make_client(state=state, engines=[upstream.engine()]) for _ in "12")
    first.search("tide pools")
    for client in (first, second):
        known = [client._runtime.public_urls.knows(parse_url(url + end), Deadline(30)) for end in ("", "#top", "x")]
        assert known == [True, True, False]


def test_programs_that_start_apart_share_entries(upstream, environment, state):
    """Forked workers have one hash seed and the same addresses, which would hide a key that depends on either."""
    script = """
        import reliableweb
        web = reliableweb.Client(blocked_domains="a.test b.test c.test", allow_networks="127.0.0.1 127.0.0.2")
        found = web.search("tide pools", exclude_domains=["a.test", "b.test", "c.test"])
        print(found.cached, web.fetch(found[0].url, readers=["direct", "jina"]).cached)
    """
    environment |= {"RELIABLEWEB_STATE": state}
    outputs = [run_python("-c", dedent(script), env=environment | {"PYTHONHASHSEED": seed}) for seed in "12"]
    assert outputs == ["False False\n", "True True\n"]
