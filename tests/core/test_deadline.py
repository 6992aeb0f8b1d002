import threading
from types import SimpleNamespace

import pytest

from reliableweb import Aborted, FetchTimeout
from reliableweb._core.deadline import Deadline


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("reliableweb._core.deadline.time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def test_an_inner_deadline_never_outlasts_the_outer(clock):
    outer = Deadline(10)
    clock.now = 4
    assert (outer.within(2).left(), outer.within(20).left()) == (2, 6)
    clock.now = 10
    with pytest.raises(FetchTimeout, match="after 10 s"):
        outer.within(20).check()


def test_a_pause_is_given_back_to_a_deadline_and_to_those_inside_it_but_not_to_the_one_around_it(clock):
    outer = Deadline(100)
    item = outer.within(10)
    earlier = item.within(5)
    with item.paused() as patience:
        clock.now = 30
        patience.check()
    assert [deadline.left() for deadline in (outer, item, earlier, item.within(3))] == [70, 10, 5, 3]


def test_a_pause_can_be_cancelled():
    cancel = threading.Event()
    with pytest.raises(Aborted), Deadline(10, cancel).paused() as patience:
        cancel.set()
        patience.check()
