"""Rests of services and of fetched hosts."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from reliableweb import Outcome
from reliableweb._core.deadline import Deadline
from reliableweb._state.cooldowns import Cooldown, read_cooldown, start_cooldown
from reliableweb._state.hosts import Hosts
from reliableweb._state.shared import LOCK_SECONDS, SharedState
from reliableweb._state.stores.memory import MemoryStore
from support.clocks import SkippingClock

LONG = (Outcome.QUOTA, 1800, False)


def start(state, outcome, seconds, soft):
    start_cooldown(state, "rest", Cooldown.lasting(seconds, outcome, "", soft=soft), Deadline(30))


@pytest.mark.parametrize("store", [None, MemoryStore])
@pytest.mark.parametrize("other", [(Outcome.RATE_LIMIT, 60, False), (Outcome.TRANSIENT, 9999, True)])
@pytest.mark.parametrize("order", [1, -1])
def test_the_strictest_cooldown_stays(store, other, order):
    state = SharedState(store and store())
    for cooldown in [LONG, other][::order]:
        start(state, *cooldown)
    assert read_cooldown(state.get_many(["rest"], Deadline(30))[0]).outcome is Outcome.QUOTA


def test_a_short_cooldown_that_is_slow_to_be_written_does_not_overwrite_a_long_one():
    short_is_writing, long_has_tried = threading.Event(), threading.Event()

    class SlowStore(MemoryStore):
        def set(self, key, value, ttl, *, evictable=False):
            if "rate_limit" in value:
                short_is_writing.set()
                long_has_tried.wait(30)
            super().set(key, value, ttl)
            if "quota" in value:
                long_has_tried.set()

        def add(self, key, value, ttl):
            is_taken = super().add(key, value, ttl)
            if not is_taken:
                long_has_tried.set()
            return is_taken

    store = SlowStore()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(start, SharedState(store), Outcome.RATE_LIMIT, 60, False)
        assert short_is_writing.wait(30)
        start(SharedState(store), *LONG)
    assert read_cooldown(store.get_many(["rest"])[0]).outcome is Outcome.QUOTA


@pytest.fixture
def workers():
    store = MemoryStore()
    return [Hosts(SharedState(store), "") for _ in range(2)]


def turn(hosts, max_wait=0, **options):
    return hosts.take_turn("a.example", Deadline(30), max_wait=max_wait, **options)


def test_a_host_rests_for_all_workers_and_for_at_most_an_hour(workers):
    first, second = workers
    assert first.refused("a.example", "429", 120, Deadline(30)) == 120
    assert second.refused("a.example", "429", 1, Deadline(30)) > 100
    assert 100 < turn(second, max_wait=20).seconds_left <= 120
    assert second.rest("b.example", Deadline(30)) is None
    assert first.refused("a.example", "429", 86400, Deadline(30)) == 3600


def test_a_host_that_keeps_refusing_rests_longer_and_is_forgiven_with_time(workers, monkeypatch):
    clock, rests = SkippingClock(monkeypatch), []
    for pause in (0, 0, 90, 0):
        rests.append(workers[0].refused("a.example", "503", None, Deadline(30)))
        clock.skip(rests[-1] + pause)
    assert rests == pytest.approx([2, 4, 8, 2], rel=0.2)


def test_a_turn_waits_out_a_short_rest_and_then_keeps_its_distance(workers):
    began = time.monotonic()
    workers[0].refused("a.example", "429", 0.1, Deadline(30))
    assert [turn(hosts, max_wait=20) for hosts in workers] == [None, None]
    assert time.monotonic() - began >= 0.3


def test_an_interval_holds_across_workers_and_only_where_it_is_asked_for(workers):
    assert [turn(hosts) for hosts in workers] == [None, None]
    assert turn(workers[0], interval=600) is None
    assert 500 < turn(workers[1], interval=600).seconds_left <= 600


def test_a_writer_whose_lock_is_about_to_lapse_writes_nothing(monkeypatch):
    clock, store = SkippingClock(monkeypatch), MemoryStore()

    def stall(_):
        clock.skip(0.9 * LOCK_SECONDS)
        return "stale"

    assert not SharedState(store).update_store("key", stall, 600, Deadline(600))
    assert store.get_many(["key"]) == [None]
