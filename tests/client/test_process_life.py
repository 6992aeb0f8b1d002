"""Threads, forks, gevent, signals and exit."""

import logging
import signal
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import pytest
import trustme

import reliableweb
from support.servers import Server
from support.upstream import PATIENCE, run_python, wait_until


@pytest.fixture
def environment(environment, upstream):
    return environment | {"RELIABLEWEB_ALLOW_NETWORKS": "127.0.0.1", "PAGE": upstream.results[0]["url"]}


def test_the_default_client_is_safe_from_many_threads(fake_web):
    together = threading.Barrier(24)

    def work(number):
        together.wait(PATIENCE)
        query = f"topic{number % 6}"
        assert query in reliableweb.fetch(reliableweb.search(query)[0].url).markdown
        return reliableweb.default_client()

    with ThreadPoolExecutor(24) as pool:
        assert len(set(pool.map(work, range(24)))) == 1
    asked = [(call.provider, call.subject) for call in fake_web.calls if call.provider != "direct"]
    assert len(asked) == len(set(asked))


def test_importing_and_configuring_start_no_thread_and_open_nothing(tmp_path):
    script = f"""
        import os, sys, threading
        events = []
        def note(event, args):
            is_code = event == "open" and str(args[0]).partition(".py")[1]
            if event.startswith(("open", "socket.", "sqlite3.", "_thread.start")) and not is_code:
                events.append((event, args))
        sys.addaudithook(note)
        import reliableweb
        assert not events, events
        before = os.listdir("/dev/fd")
        reliableweb.configure(state="sqlite:///{tmp_path}/state.db")
        print(threading.active_count(), os.listdir("/dev/fd") == before)
    """
    assert run_python("-c", dedent(script)).split() == ["1", "True"]
    assert not (tmp_path / "state.db").exists()


def test_a_child_forked_in_mid_use_works_and_so_does_its_parent(environment, state):
    script = """
        import itertools, os, signal, threading, time, traceback
        import reliableweb
        numbers, done, stop = itertools.count(), [], threading.Event()
        def use(name):
            number = next(numbers)
            assert reliableweb.search(f"{name} {number}") and reliableweb.fetch(f"{os.environ['PAGE']}?{number}").ok
        def keep_using():
            while not stop.is_set():
                done.append(use("parent"))
        threads = [threading.Thread(target=keep_using) for _ in range(3)]
        for thread in threads:
            thread.start()
        statuses = []
        for _ in range(8):  # the first forks come while the library is still being imported
            time.sleep(0.02)
            if not (child := os.fork()):
                signal.alarm(40)
                try:
                    use("child")
                    os._exit(0)
                finally:
                    traceback.print_exc()
                    os._exit(1)
            statuses.append(os.waitpid(child, 0)[1])
        alive = [thread.is_alive() for thread in threads]
        stop.set()
        print(set(statuses), all(alive), bool(done))
    """
    assert run_python("-c", dedent(script), env=environment | {"RELIABLEWEB_STATE": state}) == "{0} True True\n"


def test_a_child_does_not_wait_for_a_search_that_its_parent_leads(environment, upstream, launch):
    script = """
        import os, sys, threading
        import reliableweb
        threading.Thread(target=reliableweb.search, args=["tide pools"], daemon=True).start()
        sys.stdin.read()
        if not (child := os.fork()):
            os._exit(len(reliableweb.search("tide pools")))
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) + 40)
    """
    upstream.gate.clear()
    process = launch("-c", dedent(script), env=environment, stdin=subprocess.PIPE)
    wait_until(lambda: upstream.calls)
    process.stdin.close()
    wait_until(lambda: len(upstream.calls) == 2)
    upstream.gate.set()
    assert process.wait(PATIENCE) == 41


@pytest.mark.parametrize("before_patching", ["", "import reliableweb; reliableweb.configure()"], ids=["late", "early"])
def test_greenlets_search_side_by_side_and_fetch_over_tls(environment, upstream, state, tmp_path, before_patching):
    script = f"""
        {before_patching}
        from gevent import monkey; monkey.patch_all()
        import gevent, os, reliableweb
        jobs = [gevent.spawn(reliableweb.search, f"query {{number}}") for number in range(10)]
        print(sum(len(job.get()) for job in jobs), reliableweb.fetch(os.environ["PAGE"]).title)
    """
    all_ten = threading.Barrier(10)
    upstream.server.route("/search", lambda handler: (all_ten.wait(PATIENCE), upstream.answer(handler)))
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Server(tls=tls) as secure:
        environment |= {"PAGE": secure.page("/"), "SSL_CERT_FILE": str(tmp_path / "ca.pem"), "RELIABLEWEB_STATE": state}
        assert run_python("-c", dedent(script), env=environment) == "10 Tide pools\n"


def test_a_script_exits_while_engines_and_look_ups_hang(environment, state):
    script = """
        import socket, threading, time
        import reliableweb
        socket.getaddrinfo = lambda *_, **__: time.sleep(600)
        for call, subject in ((reliableweb.search, "hang"), (reliableweb.fetch, "http://slow.test/")):
            try:
                call(subject, budget=0.2)
            except reliableweb.WebError:
                pass
        print({thread.daemon for thread in threading.enumerate() if thread is not threading.main_thread()})
    """
    assert run_python("-c", dedent(script), env=environment | {"RELIABLEWEB_STATE": state}) == "{True}\n"


@pytest.mark.parametrize("call", ["search('hang')", "research('hang')", "search_many(['hang']).__next__()"])
def test_ctrl_c_passes_through(environment, upstream, launch, call):
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = launch("-c", f"{listen}; import reliableweb; reliableweb.{call}", env=environment)
    wait_until(lambda: upstream.calls)
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT
    assert process.log.read_text().endswith("KeyboardInterrupt\n")


def test_an_interrupt_at_any_moment_leaves_the_cache_usable(environment):
    script = """
        import random, signal, threading
        import reliableweb
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        reliableweb.search("tide pools")
        for _ in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(0.00001, 0.0003))
                while True:
                    reliableweb.search("tide pools")
            except KeyboardInterrupt:
                pass
        threading.Thread(target=lambda: print(reliableweb.search("tide pools").cached)).start()
    """
    assert run_python("-c", dedent(script), env=environment) == "True\n"


def test_a_client_can_be_closed_at_exit(environment, state):
    script = """
        import atexit, sys
        import reliableweb._core.pool
        sys.stderr = sys.stdout
        reliableweb._core.pool.IDLE_SECONDS = 0  # as after a pause: no thread is left to do the closing
        atexit.register((web := reliableweb.Client()).close)
        print(len(web.search("tide pools")))
    """
    assert run_python("-c", dedent(script), env=environment | {"RELIABLEWEB_STATE": state}) == "1\n"


def test_hung_searches_do_not_starve_another(upstream, make_client):
    web, cancel = make_client(engines=[upstream.engine(name) for name in "abc"], search_timeout=60), threading.Event()
    with ThreadPoolExecutor(40) as pool:
        hung = [pool.submit(web.search, f"hang {number}", budget=60, cancel=cancel) for number in range(40)]
        try:
            wait_until(lambda: len(upstream.calls) == 120)
            assert web.search("tide pools", budget=20)
            assert not any(call.done() for call in hung)
        finally:
            cancel.set()
    assert {type(call.exception()) for call in hung} == {reliableweb.Aborted}


def test_nested_work_does_not_deadlock(fake_web):
    def research_while_fetching(number):
        urls = (source.url for source in reliableweb.research(f"topic {number}", max_pages=3, budget=60).sources)
        return [page.ok for _, page in reliableweb.fetch_many(urls)]

    with ThreadPoolExecutor(24) as pool:
        outcomes = list(pool.map(research_while_fetching, range(24)))
    assert all(pages and all(pages) for pages in outcomes)


def test_on_attempt_gets_each_attempt_once_and_cannot_fail_a_call(fake_web, make_client, caplog):
    seen = []
    fake_web.fail("exa", "quota")
    web = make_client(on_attempt=lambda attempt: seen.append(attempt) or 1 / 0)
    found = web.search("tide pools")
    page = web.fetch(found[0].url)
    assert web.search("tide pools").cached
    assert seen == [*found.attempts, *page.attempts]
    assert caplog.text.count("on_attempt raised ZeroDivisionError") == 1


def test_no_query_or_url_is_logged_above_debug(fake_web, make_client, caplog):
    caplog.set_level(logging.INFO, "reliableweb.health")  # the command line, run in this process, mutes it
    caplog.set_level(logging.INFO)
    engines = ["exa", "tavily", "parallel", "keenable"]  # so few that each search asks them all
    web = make_client(engines=engines, on_attempt=lambda attempt: {}[attempt.detail], respect_robots=True)
    fake_web.add_page("https://private.example/refused", "No", 403)
    fake_web.add_page("https://private.example/slow", "Late", delay=60)
    fake_web.add_page("https://private.example/pdf", b"%PDF-1.7 private")
    fake_web.add_page("https://private.example/header", "Text", headers={"X-Bad": "a\r\nprivate line"})
    fake_web.add_host("gone.private.example", [])
    web.research("private question")
    for name, how in {"exa": "auth", "tavily": "quota", "jina": "rate_limit", "parallel": "garbled"}.items():
        fake_web.fail(name, how)
    urls = [f"https://private.example/{path}" for path in ("refused", "slow", "pdf", "header", "missing")]
    assert len(list(web.fetch_many([*urls, "https://gone.private.example/"], budget=1))) == 6
    web.search("another private question")
    wait_until(lambda: "exa rests" in caplog.text and "tavily rests" in caplog.text)
    assert "private" not in caplog.text


def test_closing_a_client_frees_its_threads(upstream, state, monkeypatch):
    monkeypatch.setattr("reliableweb._core.pool.IDLE_SECONDS", 10 * PATIENCE)
    before = set(threading.enumerate())
    with reliableweb.Client(state=state, engines=[upstream.engine()], search_timeout=60) as web:
        assert web.search("tide pools")
        with pytest.raises(reliableweb.ProviderError):
            web.search("hang", budget=0.1)
    wait_until(lambda: not [t for t in set(threading.enumerate()) - before if t.name.startswith("reliableweb")])
