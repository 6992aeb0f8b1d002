"""A store that is down, slow, locked, read-only or corrupt fails no call."""

import logging
import signal
import sqlite3
import threading
import time
from concurrent import futures
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count

import pytest
import redis

import reliableweb
from reliableweb._core.deadline import Deadline
from reliableweb._state.shared import SharedState
from support.clocks import SkippingClock
from support.upstream import PATIENCE, wait_until


@contextmanager
def killed(server):
    server.kill()
    yield
    wait_until(server.start)


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    yield
    server.process.send_signal(signal.SIGCONT)


@contextmanager
def refusing_writes(server):
    with redis.Redis.from_url(server.url) as admin:
        admin.config_set("min-replicas-to-write", 1)
        yield
        admin.config_set("min-replicas-to-write", 0)


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def corrupt(path):
    path.write_bytes(b"This is no database. " * 500)
    yield
    path.unlink()


@contextmanager
def read_only(path):
    # File modes do not stop root. A write version that SQLite does not know stops everyone.
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE other (x)")
    header = path.read_bytes()
    path.write_bytes(header[:18] + b"\x09" + header[19:])
    yield
    path.unlink()


@contextmanager
def folder_in_the_way(path):
    path.mkdir()
    yield
    path.rmdir()


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("fault", [killed, frozen, refusing_writes, locked, corrupt, read_only, folder_in_the_way])
def test_calls_go_on_in_memory_and_return_to_the_store(fault, request, tmp_path, upstream, make_client, caplog):
    if fault in (killed, frozen, refusing_writes):
        place = request.getfixturevalue("redis_server")
        state = place.url
    else:
        place = tmp_path / "state.db"
        state = f"sqlite:///{place}"
    settings = {"state": state, "allow_private_network": True}
    settings["engines"] = [upstream.engine(interval=0.01), upstream.engine("limited")]
    upstream.limit("limited", 600)
    web = make_client(**settings)
    with fault(place):
        assert web.fetch(web.search("tide pools", budget=6)[0].url, budget=6).ok
        assert web.search("tide pools").cached
        wait_until(lambda: web.status()["limited"].state == "cooling")
        assert web.search("sea stars", budget=6)
    [warning] = warnings_in(caplog)
    assert "Going on in memory" in warning
    other, queries = make_client(**settings), map(str, count())

    def is_shared_again():
        query = next(queries)
        return web.search(query) and other.search(query).cached

    assert wait_until(is_shared_again)


def test_no_search_fails_when_redis_is_killed_under_load(redis_server, upstream, make_client, caplog):
    web = make_client(state=redis_server.url, engines=[upstream.engine(name) for name in "ab"], cache_size=4)
    done, stop = [], threading.Event()

    def keep_searching():
        while not stop.is_set():
            done.append(web.search(f"query {len(done) % 50}"))

    with ThreadPoolExecutor(12) as pool:
        callers = [pool.submit(keep_searching) for _ in range(12)]
        try:
            wait_until(lambda: len(done) > 60)
            redis_server.kill()
            before = len(done)
            wait_until(lambda: len(done) > before + 100)
        finally:
            stop.set()
    assert [caller.exception() for caller in callers] == [None] * 12
    assert all(done)
    assert len(warnings_in(caplog)) == 1


class Answering:
    """A store whose every method does the same."""

    def __init__(self, answer):
        self.get_many = lambda keys: [answer()] * len(keys)
        self.set = self.add = self.delete = lambda *_, **__: answer()


def test_a_store_that_hangs_breaks_no_budget(upstream, make_client):
    web = make_client(state=Answering(lambda: upstream.server.over.wait(PATIENCE)), engines=[upstream.engine()])
    began = time.monotonic()
    with pytest.raises(reliableweb.ProviderError):
        web.search("hang", budget=0.25)
    assert web.search("tide pools")
    assert time.monotonic() - began < PATIENCE / 2


def test_callers_with_little_time_also_give_up_on_a_store_that_hangs(upstream, make_client, caplog):
    web = make_client(state=Answering(lambda: upstream.server.over.wait(PATIENCE)), engines=[upstream.engine()])
    wait_until(lambda: list(web.search_many(["hang"], budget=0.1)) and warnings_in(caplog))
    assert "it is slow" in caplog.text


def test_a_store_that_answers_others_is_not_slow_for_a_caller_who_stands_in_line(caplog):
    one_at_a_time = threading.Lock()

    def answer():
        with one_at_a_time:
            time.sleep(0.05)
        return "1"

    state = SharedState(Answering(answer))
    with ThreadPoolExecutor(24) as pool:
        values = list(pool.map(lambda key: state.get_many([key], Deadline(PATIENCE)), map(str, range(24))))
    assert (values, warnings_in(caplog)) == ([["1"]] * 24, [])


def test_time_that_a_busy_process_loses_is_not_held_against_the_store(monkeypatch, caplog):
    clock, waits, real_wait = SkippingClock(monkeypatch), count(), futures.wait
    has_waited = threading.Event()

    def wake_late(*arguments):
        clock.skip(0.5)
        if next(waits) == 3:
            has_waited.set()
            return real_wait(arguments[0])
        return real_wait(*arguments)

    monkeypatch.setattr(futures, "wait", wake_late)
    state = SharedState(Answering(lambda: has_waited.wait(PATIENCE) and "1"))
    assert (state.get_many(["key"], Deadline(PATIENCE)), warnings_in(caplog)) == (["1"], [])


@pytest.mark.parametrize(
    "rubbish",
    [
        "not json",
        "[" * 100_000,
        b"bytes",
        7,
        "[1]",
        '{"calls": {"times": [NaN], "counts": [1]}, "learnt": [], "report": null, "refused_at": 0, "streak": 0}',
        '{"outcome": "quota", "detail": "", "until": 1e999, "soft": false}',
        '{"stored": 1e11, "expires": 1e11, "value": {"query": "tide pools", "results": [7]}}',
    ],
    ids=lambda rubbish: str(rubbish)[:12],
)
def test_an_unreadable_value_is_a_miss(upstream, make_client, rubbish):
    web = make_client(state=Answering(lambda: rubbish), engines=[upstream.engine()], allow_private_network=True)
    found = web.search("tide pools")
    assert not found.cached and not web.fetch(found[0].url).cached
