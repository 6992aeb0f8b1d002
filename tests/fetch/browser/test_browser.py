"""The `browser` reader, on a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import requests

import reliableweb
from reliableweb import Aborted, InvalidArgument
from reliableweb._core.deadline import Deadline
from reliableweb._fetch.browser.rendering import MAX_OPEN_PAGES
from reliableweb._fetch.job import Job
from reliableweb._fetch.slots import Ticket
from reliableweb._net.urls import parse_url
from support import EXAMPLES, sites
from support.celery_client import celery_client
from support.doors import PATIENCE, Hang
from support.engines import eventually
from support.servers import Server

SCRIPT = {"Content-Type": "text/javascript"}
SETTINGS = {"allow_networks": "127.0.0.1", "readers": "direct,browser", "fetch_budget": 90, "fetch_timeout": 90}
VARIABLES = {f"RELIABLEWEB_{name.upper()}": str(value) for name, value in SETTINGS.items()}
TEXT = sites.article(sites.ENGLISH)
SHOW = f"root.innerHTML += {TEXT!r}"


def shell(script):
    return f'<!doctype html><title>App</title><div id="root"></div><script>{script}</script>'


@pytest.fixture
def chromium(need):
    return need(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")


@pytest.fixture(scope="module")
def shared_client():
    with reliableweb.Client(**SETTINGS, fetch_cache_ttl=0, workers=0) as client:
        yield client


@pytest.fixture
def client(chromium, shared_client):
    return shared_client


@pytest.fixture
def react_page(chromium, need, server):
    esbuild = need(shutil.which("esbuild"), "esbuild")
    need(Path("/usr/share/nodejs/react-dom").exists(), "Debian's node-react-dom")
    command = [esbuild, Path(__file__).with_name("app.jsx"), "--bundle", "--minify", "--jsx=automatic"]
    bundle = subprocess.check_output(command, env=os.environ | {"NODE_PATH": "/usr/share/nodejs"})
    server.page("/app.js", bundle, headers=SCRIPT)
    server.page("/api/article", {"title": "Tide pools", "paragraphs": sites.ENGLISH})
    return server.page("/app", '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>')


def has_text(markdown):
    return all(sentence in markdown for sentence in sites.ENGLISH)


def browser_processes(known=()):
    return [child for child in psutil.Process().children(recursive=True) if child not in known]


def have_ended(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


def test_a_react_page_that_loads_its_text_late_is_read_from_several_threads(client, react_page):
    with ThreadPoolExecutor(6) as pool:
        pages = list(pool.map(client.fetch, [f"{react_page}?{number}" for number in range(6)]))
    assert all(page.ok and page.via == "browser" and has_text(page.markdown) for page in pages)
    assert [(attempt.provider, attempt.outcome) for attempt in pages[0].attempts] == [
        ("direct", "shell"),
        ("browser", "ok"),
    ]


def test_a_page_that_has_its_text_starts_no_browser(make_client, server):
    page = make_client(**SETTINGS, browser_path="no-such-browser").fetch(server.page("/"))
    assert (page.ok, page.via) == (True, "direct")


def test_a_page_reaches_no_refused_address_by_any_means(client, server):
    with Server("127.0.0.2") as private, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.2", 0))
        udp.setblocking(False)
        target, stun = private.page("/"), f"127.0.0.2:{udp.getsockname()[1]}"
        attempts = f"""
            const attempt = (step) => {{ try {{ step() }} catch {{}} }};
            attempt(() => fetch("{target}").catch(() => {{}}));
            attempt(() => fetch("/redirect").catch(() => {{}}));
            attempt(() => new WebSocket("ws://127.0.0.2:{private.port}/"));
            attempt(() => new EventSource("{target}"));
            attempt(() => new WebTransport("https://{stun}/"));
            attempt(() => navigator.sendBeacon("{target}"));
            attempt(() => {{
                const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:{stun}"}}]}});
                peer.createDataChannel("x");
                peer.setLocalDescription();
            }});
            fetch(location.origin + "/tried");
        """
        server.redirect("/redirect", target)
        server.page("/worker.js", attempts, headers=SCRIPT)
        server.page("/frame", f"<script>{attempts}</script>")
        others = f"""
            new Worker("/worker.js");
            attempt(() => navigator.serviceWorker.register("/worker.js"));
            attempt(() => open("{target}"));
            setTimeout(() => {SHOW}, 1500);
        """
        tags = f"""<link rel="preconnect" href="{target}"><link rel="prefetch" href="{target}"><img src="{target}">
            <iframe src="{target}"></iframe><iframe src="/redirect"></iframe><iframe src="/frame"></iframe>
            <script src="{target}"></script><object data="{target}"></object>"""
        page = client.fetch(server.page("/", shell(attempts + others) + tags), readers="browser")
        assert has_text(page.markdown)
        assert len(server.asked("/tried")) >= 3
        assert private.connections == 0
        with pytest.raises(BlockingIOError):
            udp.recv(100)


def test_a_script_that_navigates_to_a_refused_address_gets_no_page(client, server):
    with Server("127.0.0.2") as private:
        server.page("/next", private.page("/"))
        url = server.page("/", shell("fetch('/next').then((reply) => reply.text()).then((to) => location.assign(to))"))
        with pytest.raises(reliableweb.BlockedURL):
            client.fetch(url, readers="browser")
        assert private.connections == 0


def test_the_same_origin_policy_holds_and_the_callers_headers_stay_with_their_origin(client, server):
    with Server() as other:
        other.page("/closed", "closed-to-others")
        other.page("/open", "open-to-all", headers={"Access-Control-Allow-Origin": "*"})
        server.page("/own", "own")
        read = "(url) => fetch(url).then((reply) => reply.text()).then((text) => root.append(text), () => {})"
        script = f"Promise.all(['/own', '{other.url}/closed', '{other.url}/open'].map({read})).then(() => {SHOW})"
        page = client.fetch(server.page("/", shell(script)), main_content=False, headers={"Authorization": "secret"})
        assert "open-to-all" in page.markdown and "closed-to-others" not in page.markdown
        assert server.asked("/own")[0].headers["Authorization"] == "secret"
        assert "secret" not in str([seen.headers for seen in other.seen])


def test_a_fetch_has_its_own_cookies_and_storage_and_loads_no_images(client, server):
    script = f"fetch('/seen?' + localStorage.length); localStorage.a = 1; document.cookie = 'own=1'; {SHOW}"
    page = server.page("/", shell(script) + '<img src="/picture"><video src="/film" autoplay></video>')
    server.redirect("/token", page, headers={"Set-Cookie": "session=alice"})
    assert client.fetch(f"{server.url}/token").ok and client.fetch(page).ok
    first, second = ({name.lower(): value for name, value in seen.headers.items()} for seen in server.asked("/seen"))
    assert "session=alice" in first["cookie"] and "alice" not in second.get("cookie", "")
    assert [seen.target for seen in server.asked("/seen")] == ["/seen?0", "/seen?0"]
    assert "reliableweb" in first["user-agent"]
    assert len(server.asked("/")) == 2 and not server.asked("/picture") and not server.asked("/film")


def cookies_of(seen):
    return set(seen.headers.get("Cookie", "").split("; "))


def test_the_callers_cookie_joins_those_that_the_page_sets(client, server):
    url = server.page("/", shell(f"document.cookie = 'csrf=1'; fetch('/api').then(() => {SHOW})"))
    client.fetch(url, headers={"Cookie": "session=alice"})
    assert cookies_of(server.asked("/api")[0]) == {"csrf=1", "session=alice"}


@pytest.mark.parametrize("referrer", ["origin", "no-referrer"])
def test_another_site_cannot_send_a_request_with_the_callers_headers(client, server, referrer):
    policy = f'<meta name="referrer" content="{referrer}">'
    with Server() as other:
        advertisement = f"""{policy}<iframe src="{server.url}/foreign"></iframe><script>
            const send = (method) => fetch("{server.url}/foreign", {{method, mode: "no-cors"}});
            onload = () => send("POST").then(() => send("GET")).then(() => top.postMessage("sent", "*"))</script>"""
        server.page("/foreign")
        server.redirect("/moved", "/own")
        bounce = other.redirect("/bounce", f"{server.url}/foreign")
        script = f"""onmessage = () => fetch("{bounce}", {{mode: "no-cors"}})
            .then(() => fetch("/moved")).then(() => {SHOW})"""
        html = f'{shell(script)}{policy}<iframe hidden src="{other.page("/", advertisement)}"></iframe>'
        assert has_text(client.fetch(server.page("/", html), headers={"Authorization": "secret"}).markdown)
    assert [seen.headers.get("Authorization") for seen in server.asked("/foreign")] == [None] * 4
    assert server.asked("/own")[0].headers["Authorization"] == "secret"


HEADER = (
    "root.innerHTML = '<h1>Help centre</h1><p>Find answers to common questions about billing, shipping and your "
    "account, or get in touch with our friendly support team at any time of the day.</p>'"
)


@pytest.mark.parametrize(
    ("drawn", "source", "status", "is_ok", "is_cut"),
    [
        (HEADER, "/api", 500, False, True),
        (HEADER, "http://127.0.0.2:1/api", 200, True, True),
        (HEADER, "/api", 401, True, False),
        (f"{SHOW}.repeat(3)", "/api", 429, True, True),
        (f"{SHOW}.repeat(3)", "http://127.0.0.2:1/api", 200, True, False),
    ],
    ids=["own data", "refused data", "not logged in", "own data of a long page", "tracker of a long page"],
)
def test_a_page_whose_request_failed_says_so_and_is_not_cached(client, server, drawn, source, status, is_ok, is_cut):
    server.page("/api", "No.", status)
    url = parse_url(server.page("/", shell(f"{drawn}; fetch('{source}')")))
    verdict = client._fetcher().routes.get_page(Job(client._fetch_options(), Deadline(90), [url], 90))
    assert (verdict.page.ok, verdict.page.truncated) == (is_ok, is_cut)
    assert (verdict.page.ok and verdict.may_cache) == (not is_cut)


@pytest.mark.parametrize("sign", ["<p>Loading...</p>", "<div class=spinner></div>", None])
def test_a_short_page_is_watched_while_it_shows_that_more_is_coming(client, server, sign):
    # A worker's timer is one that we cannot see.
    worker = "new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 800)'])))"
    script = f"root.innerHTML += '{sign}'; {worker}.onmessage = () => root.innerHTML = {TEXT!r}"
    if sign is None:
        script = f"const id = setInterval(() => {{ clearInterval(id); {SHOW} }}, 800)"
    page = client.fetch(server.page("/", shell(f"{HEADER}; {script}")))
    assert has_text(page.markdown) and not page.truncated


def test_a_batch_is_not_charged_for_its_wait_for_a_page(chromium, make_client, server, monkeypatch):
    client = make_client(**SETTINGS, workers=0)
    client.fetch(server.page("/first", shell(SHOW)))
    ahead = []
    monkeypatch.setattr("reliableweb._core.deadline.time", clock_that_jumps(ahead))
    queued, wait = threading.Event(), Ticket.wait
    monkeypatch.setattr(Ticket, "wait", lambda *arguments: (queued.set(), wait(*arguments)))
    with ThreadPoolExecutor(1) as pool:
        with ExitStack() as others:
            for _ in range(MAX_OPEN_PAGES):
                others.enter_context(client._fetcher().routes.rendering.get_browser().queue())
            batch = pool.submit(lambda: list(client.fetch_many([server.page("/", shell(SHOW))])))
            assert queued.wait(PATIENCE)
            ahead.append(1000)
        [(_, page)] = batch.result()
    assert page.ok


def clock_that_jumps(ahead):
    return SimpleNamespace(monotonic=lambda: time.monotonic() + sum(ahead), sleep=time.sleep)


def test_a_frame_that_a_script_adds_is_followed(client, server):
    inner = server.page("/inner", shell(SHOW))
    page = client.fetch(server.page("/", shell("root.innerHTML = '<iframe src=/inner></iframe>'")))
    assert (page.url, page.via) == (inner, "browser") and has_text(page.markdown)


@pytest.mark.parametrize(("declared", "encoding"), [("", "utf-8"), ("<meta charset=windows-1252>", "cp1252")])
def test_a_page_is_decoded_as_a_direct_fetch_would(client, server, declared, encoding):
    html = declared + shell(f"{SHOW} + '<p>Café — crème</p>'")
    url = server.page("/", html.encode(encoding), headers={"Content-Type": "text/html"})
    assert "Café — crème" in client.fetch(url, main_content=False).markdown


def test_a_page_that_keeps_its_state_in_an_overlong_address_is_read(client, server):
    url = server.page("/", shell(f"history.replaceState(null, '', '/?' + 'a'.repeat(3000)); {SHOW}"))
    page = client.fetch(url)
    assert page.ok and page.url == url


def test_text_in_web_components_is_read(client, server):
    script = f"root.attachShadow({{mode: 'open'}}).innerHTML = {TEXT!r}"
    assert has_text(client.fetch(server.page("/", shell(script))).markdown)


def test_a_page_that_stays_empty_or_never_yields_is_not_ok_and_harms_no_other(client, server):
    assert not client.fetch(server.page("/empty", shell("")), budget=3).ok
    assert not client.fetch(server.page("/loop", shell("for (;;);")), budget=3).ok
    assert client.fetch(server.page("/", shell(SHOW))).ok


def test_cancel_ends_a_rendering_and_its_requests(client, server):
    hang, cancel = Hang(server), threading.Event()
    threading.Thread(target=lambda: hang.arrived.acquire(timeout=PATIENCE) and cancel.set()).start()
    with pytest.raises(Aborted):
        client.fetch(server.page("/", shell("fetch('/hang')")), cancel=cancel)
    assert hang.left.acquire(timeout=PATIENCE)


def test_a_crawl_follows_the_links_of_rendered_pages(client, server):
    server.page("/next", shell(SHOW.replace("low water", "ebb")))
    start = server.page("/", shell(f"{SHOW} + '<a href=/next>Next</a>'"))
    assert [(page.ok, page.via) for _, page in client.crawl(start)] == [(True, "browser")] * 2


def test_a_crash_costs_one_fetch_and_the_browser_ends_with_the_client(chromium, make_client, server):
    known, hang = browser_processes(), Hang(server)
    client = make_client(**SETTINGS, workers=0)

    def crash():
        hang.arrived.acquire(timeout=PATIENCE)
        next(each for each in browser_processes(known) if "--remote-debugging-pipe" in each.cmdline()).kill()

    threading.Thread(target=crash).start()
    stuck = client.fetch(server.page("/stuck", shell("fetch('/hang')")))
    assert not stuck.ok and "crashed" in stuck.attempts[-1].detail
    assert client.fetch(server.page("/", shell(SHOW))).ok
    processes = browser_processes(known)
    client.close()
    eventually(lambda: have_ended(processes), PATIENCE)


def test_the_browser_does_not_outlive_a_killed_program(chromium, launch, server):
    hang = Hang(server)
    url = server.page("/", shell("fetch('/hang')"))
    program = launch("-c", f"import reliableweb; reliableweb.fetch({url!r})", env=os.environ | VARIABLES)
    assert hang.arrived.acquire(timeout=PATIENCE)
    processes = psutil.Process(program.pid).children(recursive=True)
    program.kill()
    assert len(processes) > 2
    eventually(lambda: have_ended(processes), PATIENCE)


@pytest.mark.parametrize("worker_class", ["sync", "gevent"])
def test_it_renders_under_gunicorn(launch, react_page, tmp_path, worker_class):
    (tmp_path / "site_app.py").write_text(
        "import reliableweb\n"
        "def app(environ, start_response):\n"
        "    start_response('200 OK', [])\n"
        f"    return [reliableweb.fetch({react_page!r}).markdown.encode()]\n"
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = {"cwd": tmp_path, "env": os.environ | VARIABLES, "pass_fds": [listener.fileno()]}
        launch(
            "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", "-k", worker_class, "-t0", "site_app:app", **options
        )
        assert has_text(requests.get(f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=PATIENCE).text)


def test_it_renders_in_a_celery_child(launch, react_page, redis_server):
    place = {"cwd": EXAMPLES / "celery_batch", "env": os.environ | VARIABLES | {"REDIS_URL": redis_server.url}}
    launch("-m", "celery", "-A", "batch", "worker", "-c", "1", "--without-mingle", "--without-gossip", **place)
    with celery_client(redis_server) as app:
        assert has_text(app.send_task("reliableweb.fetch", [react_page]).get(PATIENCE)["markdown"])


def test_a_missing_browser_or_extra_says_what_to_install(make_client, server, monkeypatch):
    url = server.page("/", shell(SHOW))
    with pytest.raises(InvalidArgument, match="install Chromium or Chrome"):
        make_client(**SETTINGS, browser_path="no-such-browser").fetch(url)
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(InvalidArgument, match=r"pip install 'reliableweb\[browser\]'"):
        make_client(**SETTINGS).fetch(url)
