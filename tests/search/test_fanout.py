"""Whom a fan-out asks and when it stops, on a simulated clock."""

import pytest

from reliableweb import Outcome
from reliableweb._state.cooldowns import Cooldown
from reliableweb._state.limits import Supply
from support.clocks import Simulated, Simulation

NEVER = 1000.0


def engine(name, takes=1.0, outcome="ok", latency=1.0, rests_until=0.0, rests_for=0.0, **traits):
    return Simulated(name, takes, outcome, latency, rests_until, rests_for, traits=traits)


def last_resort(takes=0.5, outcome="ok"):
    return engine("last", takes, outcome, is_last_resort=True)


def run(*engines, **options):
    return Simulation(*engines, **options).run()


def names(search):
    return [name for name, _ in search.started]


def test_three_answers_are_enough_and_one_spare_goes_with_them():
    search = run(engine("a", NEVER), *map(engine, "bcdef"))
    assert search.started == [("a", 0), ("b", 0), ("c", 0), ("d", 0)]
    assert (search.now, search.outcomes) == (1, {"a": "late", "b": "ok", "c": "ok", "d": "ok"})


def test_the_spare_is_a_plentiful_engine_that_need_not_wait():
    others = engine("d", supply=Supply.SCARCE), engine("e", wait=0.3), engine("f")
    assert names(run(*map(engine, "abc"), *others)) == ["a", "b", "c", "f"]


@pytest.mark.parametrize(("takes", "started"), [(1.0, []), (NEVER, [("d", 1.4)])])
def test_a_scarce_engine_waits_until_it_is_needed(takes, started):
    search = run(engine("a"), engine("b"), engine("c", takes), engine("d", supply=Supply.SCARCE))
    assert search.started[3:] == started


@pytest.mark.parametrize("outcome", ["transient", "rate_limit", "empty"])
def test_an_engine_that_fails_or_finds_nothing_is_replaced_at_once(outcome):
    search = run(engine("a", 0.2, outcome), *map(engine, "bcdef"))
    assert search.started[4:] == [("e", 0.2)]


@pytest.mark.parametrize(
    ("latency", "budget", "late_at"), [(1.0, 25, 1.4), (0.1, 25, 0.5), (1.0, 2, 0.8), (9, 25, 1.8)]
)
def test_a_late_engine_is_replaced(latency, budget, late_at):
    search = run(engine("a", NEVER, latency=latency), engine("b", supply=Supply.SCARCE), fanout=1, budget=budget)
    assert search.started == [("a", 0), ("b", late_at)]


@pytest.mark.parametrize(
    ("latency", "times", "settles_at"),
    [
        (1.0, (0.5, 0.5), 1.8),
        (1.0, (0.5, NEVER), 2.7),  # two answers short
        (0.1, (0.1, 0.1), 1.0),  # never sooner
        (3.0, (0.5, 0.5), 2.5),  # an engine known to be slow
        (3.0, (0.5, 2.0), 4.0),  # twice what the others took
        (1.0, (10, 10), 10.5),  # everything is slow
    ],
)
def test_a_search_settles_without_a_straggler(latency, times, settles_at):
    engines = [engine(name, takes, latency=latency) for name, takes in zip("abc", (*times, NEVER), strict=True)]
    search = run(*engines)
    assert (search.now, search.outcomes["c"]) == (pytest.approx(settles_at), "late")


def test_without_an_answer_a_search_waits_to_the_end_of_its_budget():
    search = run(engine("a", NEVER), budget=7)
    assert (search.now, search.outcomes) == (7, {"a": "late"})


def test_when_enough_engines_find_nothing_the_last_is_not_waited_out():
    search = run(*(engine(name, outcome="empty") for name in "abc"), engine("d", NEVER))
    assert search.now == pytest.approx(5.4)


def test_leaving_abandons_the_calls():
    search = Simulation(engine("a"), engine("b", NEVER))
    next(search.events), next(search.events)
    search.events.close()
    assert [call.is_abandoned for call in search.calls] == [True, True]


@pytest.mark.parametrize(
    ("third", "started"),
    [(engine("c"), []), (engine("c", 0.2, "transient"), [("last", 0.2)])],
)
def test_a_last_resort_fills_the_gap_that_a_fault_leaves(third, started):
    assert run(engine("a"), engine("b"), third, last_resort()).started[3:] == started


def test_a_last_resort_stands_in_for_hanging_engines_only_after_a_while():
    assert run(engine("a", NEVER), last_resort(), fanout=1).started == [("a", 0), ("last", 2.7)]
    assert run(engine("a", NEVER), last_resort(), fanout=1, budget=3).started == [("a", 0), ("last", 1.8)]


@pytest.mark.parametrize("short", [{"rests_until": 600}, {"supply": Supply.EXHAUSTED}])
def test_when_allowances_are_short_one_main_engine_is_enough(short):
    assert names(run(engine("a"), engine("b", **short), last_resort())) == ["a"]


def test_an_exhausted_engine_and_then_a_last_resort_are_tried_before_failing():
    engines = engine("a", 0.2, "transient"), engine("b", 0.2, "quota", supply=Supply.EXHAUSTED), last_resort()
    assert run(*engines).started == [("a", 0), ("b", 0.2), ("last", 0.4)]


def test_an_engine_that_rests_after_a_fault_only_fills_a_gap():
    guess = Cooldown.lasting(15, Outcome.TRANSIENT, "", soft=True)
    assert run(engine("a"), engine("b", soft_cooldown=guess), fanout=1).outcomes == {"a": "ok", "b": "cooling"}
    assert run(engine("a"), engine("b", soft_cooldown=guess)).outcomes == {"a": "ok", "b": "ok"}


def test_a_rest_that_ends_within_the_budget_is_waited_out():
    assert run(engine("a", rests_until=9), budget=10).started == [("a", 9.01)]
    too_long = run(engine("a", rests_until=11), budget=10)
    assert (too_long.now, too_long.outcomes) == (0, {"a": "cooling"})


def test_an_engine_that_keeps_refusing_is_asked_three_times():
    search = run(engine("a", 0.1, "rate_limit", rests_for=1))
    assert (search.started, search.now) == ([("a", 0), ("a", 1.11), ("a", 2.22)], pytest.approx(2.32))


@pytest.mark.parametrize("outcome", ["ok", "empty"])
def test_no_rest_is_waited_for_once_a_main_engine_has_answered(outcome):
    assert run(engine("a", outcome=outcome), engine("b", rests_until=3)).now == 1


@pytest.mark.parametrize(
    ("rest", "in_batch", "asked"), [(1, False, "a"), (5, False, "last"), (18, True, "a"), (19, True, "last")]
)
def test_a_short_rest_is_preferred_to_a_last_resort(rest, in_batch, asked):
    assert names(run(engine("a", rests_until=rest), last_resort(), in_batch=in_batch)) == [asked]


def test_a_longer_rest_is_waited_out_when_the_last_resorts_give_nothing():
    assert names(run(engine("a", rests_until=5), last_resort(outcome="empty"))) == ["last", "a"]


def test_a_batch_spares_the_last_resorts():
    assert names(run(engine("a"), last_resort(), in_batch=True)) == ["a"]
    assert run(engine("a", NEVER), last_resort(), in_batch=True, budget=20).started == [("a", 0), ("last", 15)]


def test_a_crowded_search_wants_two_answers_and_waits_in_line_for_them():
    search = run(engine("a"), engine("b", 8, wait=6), engine("c", 8, wait=7), engine("d", wait=7), last_resort())
    assert (search.now, search.outcomes) == (8, {"a": "ok", "b": "ok"})


def test_a_crowded_search_settles_for_one_answer_before_its_budget_ends():
    assert run(engine("a"), engine("b", NEVER, wait=6)).now == 20


def test_a_line_that_would_take_half_the_budget_is_not_joined_for_a_second_answer():
    assert names(run(engine("a"), engine("b", wait=13), engine("c", wait=13))) == ["a"]


def test_a_search_that_finds_a_line_later_spends_no_more_calls_and_waits_for_its_second_answer():
    engines = [engine("a"), engine("b", 2.75), engine("c", NEVER), engine("d", supply=Supply.SCARCE)]
    search = Simulation(*engines)
    for each in engines:
        each.traits["wait"] = 5
    assert (names(search.run()), search.now) == (["a", "b", "c"], 2.75)


def test_a_call_that_stood_in_line_is_late_only_by_its_time_in_flight():
    queued = engine("a", NEVER)
    queued.waited = 3
    assert run(queued, engine("b", supply=Supply.SCARCE), fanout=1).started == [("a", 0), ("b", 4.4)]


def test_a_crowded_search_waits_out_a_rest_for_its_second_answer():
    search = run(engine("a", rests_for=1), engine("b", 2, "quota", rests_for=600, wait=2), engine("c", rests_until=5))
    assert (names(search), search.outcomes["c"]) == (["a", "b", "c"], "ok")


def test_the_last_resorts_get_a_chance_while_calls_still_stand_in_line():
    search = run(*(engine(name, NEVER, wait=9) for name in "abcd"), last_resort())
    assert (search.started[-1], search.outcomes["last"]) == (("last", 20), "ok")


def test_the_end_of_a_rest_that_is_not_needed_does_not_keep_a_search_busy():
    assert run(engine("a"), engine("b", rests_until=0.5, supply=Supply.SCARCE), fanout=1).now == 1


def test_the_quickest_of_the_chosen_engines_is_started_first():
    assert names(run(engine("a"), engine("b", latency=0.2), engine("c", latency=0.1), fanout=1)) == ["b", "a"]


def test_a_crowded_search_sends_no_spare_and_spares_the_last_resorts():
    assert names(run(engine("a"), engine("b"), engine("c", wait=6), engine("d", wait=6))) == ["a", "b"]
    assert names(run(engine("a"), engine("b", wait=6), engine("c"), engine("d", wait=6))) == ["a", "b"]
    assert names(run(engine("a"), engine("b", 0.2, "quota", wait=6), last_resort())) == ["a", "b"]


def test_a_crowded_search_does_not_take_two_answers_from_one_engine():
    assert names(run(engine("a", rests_for=1), engine("b", 1.5, "quota", wait=2))) == ["a", "b"]


def test_only_a_batch_waits_out_a_fault():
    def after_a_fault(in_batch):
        faulty = engine("a", 0.2, "transient")
        search = Simulation(faulty, last_resort(), in_batch=in_batch, fanout=1)
        faulty.traits["soft_cooldown"] = Cooldown.lasting(15, Outcome.TRANSIENT, "", soft=True)
        return search.run().started[1]

    assert after_a_fault(in_batch=False) == ("last", 0.2)
    assert after_a_fault(in_batch=True)[1] > 15
