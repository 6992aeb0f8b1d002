"""What PDFs cost, how soon heavy ones are stopped, and what their conversion does to other calls.

    python tests/benchmarks/documents.py cpu PDF...      CPU time a page, workers included
    python tests/benchmarks/documents.py heavy           lateness, and the CPU used afterwards
    python tests/benchmarks/documents.py batch PDF       40 copies at once, and small calls meanwhile
    python -m gevent.monkey tests/benchmarks/documents.py batch PDF

To measure another release, put it on PYTHONPATH. The pages are served by a process of their own.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pypdfium2

import reliableweb

TESTS = Path(__file__).parent.parent
SETTINGS = {"allow_private_network": True, "readers": "direct", "fetch_cache_ttl": 0, "search_cache_ttl": 0}
SERVER = """
import pathlib, sys
from support.servers import Server
with Server() as server:
    server.page("/small")
    server.page("/search", {"results": [{"url": "https://example.org/", "title": "Tide pools", "content": "Tides"}]})
    for path in pathlib.Path(sys.argv[1]).iterdir():
        server.page("/" + path.name, path.read_bytes())
    print(server.url, flush=True)
    sys.stdin.read()
"""


@contextmanager
def serving(files):
    """Yields the server's URL and its process."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        command = [sys.executable, "-c", SERVER, folder]
        with subprocess.Popen(command, cwd=TESTS, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            yield server.stdout.readline().strip(), server


def cpu_seconds(server):
    """Of this process and its workers, living or ended."""
    workers = [child for child in psutil.Process().children() if child.pid != server.pid]
    return sum(os.times()[:4]) + sum(sum(worker.cpu_times()[:2]) for worker in workers)


def report_cpu(*paths):
    files = {str(number): Path(path).read_bytes() for number, path in enumerate(paths)}
    with serving(files) as (url, server), reliableweb.Client(**SETTINGS, max_content_chars=10**8) as web:
        web.fetch(f"{url}/0", budget=600)
        start = cpu_seconds(server)
        for name in files:
            web.fetch(f"{url}/{name}", budget=600)
        seconds = cpu_seconds(server) - start
    pages = sum(len(pypdfium2.PdfDocument(data)) for data in files.values())
    print(f"{len(files)} files, {pages} pages: {1000 * seconds / pages:.1f} ms of CPU a page")


def report_heavy():
    sys.path.append(str(TESTS))
    from support.pdfs import CASES, slow_pdf

    files = {path.name: path.read_bytes() for path in (CASES / "heavy").iterdir()}
    files["slow-pages.pdf"] = slow_pdf("Tide tables")
    files["scripts.html"] = b"<body>" + b"text<script></script>" * 185_000
    files["paragraphs.html"] = b"<body>" + b"<p>a" * 399_000
    with serving(files) as (url, server), reliableweb.Client(**SETTINGS) as web:
        web.fetch(f"{url}/small")
        for name in files:
            for budget in (0.3, 1, 4):
                start = time.monotonic()
                try:
                    outcome = f"truncated={web.fetch(f'{url}/{name}', budget=budget).truncated}"
                except reliableweb.WebError as error:
                    outcome = error.code
                late = time.monotonic() - start - budget
                time.sleep(1)
                before = cpu_seconds(server)
                time.sleep(0.5)
                after = cpu_seconds(server) - before
                print(f"{name:20} budget {budget:3}: {late:+.3f} s, then {after:.2f} s of CPU; {outcome}")


def time_small_calls(web, url, keep_going):
    seconds = {"fetch": [], "search": []}
    while keep_going(len(seconds["fetch"])):
        for name, call, subject in (("fetch", web.fetch, f"{url}/small"), ("search", web.search, "tide pools")):
            start = time.monotonic()
            call(subject)
            seconds[name].append(time.monotonic() - start)
            time.sleep(0.02)
    return seconds


def report_batch(path):
    with serving({"manual": Path(path).read_bytes()}) as (url, _):
        web = reliableweb.Client(**SETTINGS, engines="searxng", searxng_url=url)
        alone = web.fetch(f"{url}/manual")
        web.close()
        quiet = time_small_calls(web, url, lambda count: count < 30)
        pages = {}
        batch = threading.Thread(target=pages.update, args=[web.fetch_many(f"{url}/manual?{n}" for n in range(40))])
        start = time.monotonic()
        batch.start()
        busy = time_small_calls(web, url, lambda _: batch.is_alive())
        same = sum(getattr(page, "markdown", None) == alone.markdown for page in pages.values())
        print(f"{same} of 40 are as they are alone, after {time.monotonic() - start:.1f} s")
        for name, times in busy.items():
            usual = statistics.median(quiet[name])
            delays = sorted(1000 * (seconds - usual) for seconds in times)
            median, high = statistics.median(delays), delays[len(delays) * 95 // 100]
            print(f"{name} is slower by: median {median:.0f} ms, 95th percentile {high:.0f}, worst {delays[-1]:.0f}")


if __name__ == "__main__":
    {"cpu": report_cpu, "heavy": report_heavy, "batch": report_batch}[sys.argv[1]](*sys.argv[2:])
