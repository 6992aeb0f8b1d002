"""Identical jobs that overlap are done once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from reliableweb import FetchTimeout, ProviderError
from reliableweb._core.deadline import Deadline
from reliableweb._core.pool import Pool
from reliableweb._state.leases import Leases
from reliableweb._state.shared import SharedState
from reliableweb._state.single_flight import SingleFlight
from reliableweb._state.stores.memory import MemoryStore


def follow(lead, leader_deadline, follower_deadline):
    """What a follower gets, whose own work would give "own", from a leader that runs `lead` once it has joined."""
    flights, leading, following = SingleFlight(), threading.Event(), threading.Event()

    def work():
        leading.set()
        assert following.wait(30)
        return lead()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(flights.share, "key", leader_deadline, work)
        assert leading.wait(30)
        return flights.share("key", follower_deadline, lambda: "own", on_follow=lambda _: following.set())


def raising(error):
    def lead():
        raise error

    return lead


@pytest.mark.parametrize("value", ["theirs", None])
def test_a_follower_gets_the_leaders_value(value):
    assert follow(lambda: value, Deadline(30), Deadline(30)) == value


@pytest.mark.parametrize("retry_after", [None, 600])
def test_a_follower_gets_a_copy_of_the_leaders_error(retry_after):
    error = ProviderError("It failed.", retry_after=retry_after)
    with pytest.raises(ProviderError, match="It failed") as caught:
        follow(raising(error), Deadline(30), Deadline(60))
    assert caught.value is not error


@pytest.mark.parametrize("error", [KeyboardInterrupt(), ProviderError("Later.", retry_after=45)])
def test_a_follower_leads_anew_after_what_was_the_leaders_own_trouble(error):
    assert follow(raising(error), Deadline(30), Deadline(60)) == "own"


def test_a_follower_does_not_take_what_a_cancel_cut_short():
    cancel = threading.Event()
    assert follow(cancel.set, Deadline(30, cancel), Deadline(30)) == "own"


def test_a_follower_keeps_its_own_deadline():
    with pytest.raises(FetchTimeout):
        follow(lambda: threading.Event().wait(0.3), Deadline(30), Deadline(0))


def test_a_worker_does_not_wait_in_line_behind_holders_that_leave_no_result():
    store, holders = MemoryStore(), []

    def stored():
        holders.append(f"holder {len(holders)}")
        store.set("lease", holders[-1], 600)

    assert Leases(SharedState(store), Pool("test")).run_once("lease", Deadline(20), lambda: "own", stored) == "own"
    assert len(holders) <= 4
