"""The pool of worker processes, with jobs that misbehave in each way."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from reliableweb import Aborted, FetchTimeout, TooLarge
from reliableweb._core import worker_main
from reliableweb._core.deadline import Deadline
from reliableweb._core.worker_process import WorkerDied
from reliableweb._core.workers import WorkerPool
from support import jobs
from support.upstream import PATIENCE, wait_until


@pytest.fixture
def make_pool():
    pools = []

    def make(size):
        pools.append(WorkerPool(size))
        return pools[-1]

    yield make
    for pool in pools:
        pool.close()


@pytest.fixture
def pool(make_pool):
    return make_pool(1)


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as executor:
        yield executor


def run(pool, job, argument=None, *, seconds=PATIENCE, parts=None, cancel=None, in_batch=False):
    parts = [] if parts is None else parts
    pool.run(job, argument, parts, Deadline(seconds, cancel), in_batch=in_batch)
    return parts


def wait_until_gone(process_id):
    wait_until(lambda: not psutil.pid_exists(process_id))


def test_one_worker_serves_job_after_job(pool):
    first, second = run(pool, jobs.process_id), run(pool, jobs.process_id)
    assert first == second != [os.getpid()]


def test_large_values_and_stray_output_do_not_disturb_the_messages(pool):
    value = os.urandom(5_000_000)
    assert run(pool, jobs.chatter) == ["said"]
    assert run(pool, jobs.echo, value) == [value]


def test_a_late_job_is_killed(pool):
    [worker] = run(pool, jobs.process_id)
    with pytest.raises(FetchTimeout):
        run(pool, jobs.spin, seconds=0.5)
    wait_until_gone(worker)
    assert run(pool, jobs.echo, "next") == ["next"]


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_a_job_can_be_broken_off(pool, threads, how):
    parts, cancel = [], threading.Event()
    call = threads.submit(run, pool, jobs.spin, parts=parts, cancel=cancel)
    wait_until(lambda: parts)
    {"cancel": cancel.set, "close": pool.close}[how]()
    assert isinstance(call.exception(), Aborted)
    wait_until_gone(parts[0])


@pytest.mark.parametrize(("job", "argument"), [(jobs.crash, None), (jobs.hoard, 600)])
def test_a_worker_that_crashes_or_passes_its_memory_cap_is_replaced(pool, job, argument):
    parts = []
    with pytest.raises(WorkerDied):
        run(pool, job, argument, parts=parts)
    assert parts == ["started"]
    assert run(pool, jobs.hoard, 100) == ["started", 100 * 2**20]


def test_where_the_system_enforces_no_memory_cap_the_worker_watches_itself(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(worker_main, "MEMORY_BYTES", 2**40)
    assert not worker_main._is_over_memory_cap()
    monkeypatch.setattr(worker_main, "MEMORY_BYTES", 2**20)
    assert worker_main._is_over_memory_cap()


def test_a_job_whose_worker_is_killed_from_outside_gets_another(pool, threads, tmp_path):
    parts = []
    call = threads.submit(run, pool, jobs.wait_for_file, tmp_path / "go", parts=parts)
    killed = wait_until(lambda: parts)[0]
    psutil.Process(killed).kill()
    (tmp_path / "go").touch()
    assert len(call.result()) == 1 and parts != [killed]


def test_a_worker_that_died_while_idle_is_replaced(pool):
    [worker] = run(pool, jobs.process_id)
    psutil.Process(worker).kill()
    assert run(pool, jobs.process_id) != [worker]


def test_an_error_reaches_the_caller_and_the_worker_lives_on(pool):
    worker = run(pool, jobs.process_id)
    with pytest.raises(TooLarge, match="far too"):
        run(pool, jobs.fail, TooLarge("far too large"))
    with pytest.raises(RuntimeError, match="KeyError"):
        run(pool, jobs.fail, KeyError())
    assert run(pool, jobs.process_id) == worker


def test_an_idle_worker_ends(pool, monkeypatch):
    monkeypatch.setattr("reliableweb._core.workers.IDLE_SECONDS", 0.05)
    for _ in range(2):
        wait_until_gone(*run(pool, jobs.process_id))


def test_waiting_for_a_worker_counts_against_a_single_call(pool, threads, tmp_path):
    parts = []
    threads.submit(run, pool, jobs.wait_for_file, tmp_path / "go", parts=parts)
    wait_until(lambda: parts)
    with pytest.raises(FetchTimeout):
        run(pool, jobs.echo, seconds=0.05)
    (tmp_path / "go").touch()
    assert run(pool, jobs.echo, "next") == ["next"]


@pytest.mark.parametrize("size", [0, 1])
def test_waiting_for_a_worker_costs_an_item_of_a_batch_nothing(make_pool, threads, tmp_path, monkeypatch, size):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("reliableweb._core.deadline.time", SimpleNamespace(monotonic=lambda: clock.now))
    pool, parts = make_pool(size), []
    threads.submit(run, pool, jobs.wait_for_file, tmp_path / "go", seconds=5000, parts=parts, in_batch=True)
    wait_until(lambda: parts)
    item = threads.submit(run, pool, jobs.echo, "item", seconds=100, in_batch=True)
    try:
        wait_until(lambda: pool._slots._batch_items)
        clock.now += 1000
    finally:
        (tmp_path / "go").touch()
    assert item.result() == ["item"]


def test_by_default_a_batch_leaves_room_for_a_single_call(make_pool, threads, tmp_path, monkeypatch):
    monkeypatch.setattr("reliableweb._core.workers.default_size", lambda: 1)
    pool, parts = make_pool(None), []
    items = [threads.submit(run, pool, jobs.wait_for_file, tmp_path / "go", parts=parts, in_batch=True) for _ in "abc"]
    wait_until(lambda: parts)
    assert run(pool, jobs.process_id) != parts
    assert len(parts) == 1
    (tmp_path / "go").touch()
    assert [item.exception() for item in items] == [None] * 3


def test_without_workers_a_job_runs_in_this_process_until_its_deadline(make_pool):
    pool = make_pool(0)
    assert run(pool, jobs.process_id) == [os.getpid()]
    with pytest.raises(FetchTimeout):
        run(pool, jobs.spin, seconds=0.05)


def test_a_program_that_cannot_start_python_converts_in_its_own_process_and_says_so(pool, monkeypatch, caplog):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert run(pool, jobs.process_id) == run(pool, jobs.process_id) == [os.getpid()]
    assert caplog.text.count("No worker process can be started") == 1


def test_a_module_in_the_current_folder_is_not_imported(pool, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.setattr(sys, "path", [path for path in sys.path if os.path.isabs(path)])
    monkeypatch.chdir(tmp_path)
    assert run(pool, jobs.process_id) != [os.getpid()]
