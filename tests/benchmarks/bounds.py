"""How late a budget and a cancel take effect, what a decompression bomb costs, and how soon a script exits. Linux only.

python tests/benchmarks/bounds.py
"""

import gzip
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import reliableweb

sys.path.append(str(Path(__file__).parent.parent))
from support.drips import DRIPS
from support.pdfs import make_pdf
from support.servers import Server

MOMENTS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
DENSE = {
    "paragraphs": "<p>a",
    "cells": "<tr><td>a<td>b",
    "nesting": "<div>a",
    "links": "<a href=x>a</a>",
    "text": "*a ",
}
BOMBS = {"text": (b"a", "text/plain"), "spaces": (b" ", "text/html"), "markup": (b"<p>a", "text/html")}
# A new program, because the peak of a process that has done other work says nothing. It has no workers, so that
# the peak includes the conversion.
BOMB_PROGRAM = """
import re, sys, reliableweb
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000
web = reliableweb.Client(allow_private_network=True, readers="direct", workers=0)
web.fetch(sys.argv[1])
before = peak()
assert web.fetch(sys.argv[2]).truncated
print(f"{peak() - before:.0f}")
"""
EXIT_PROGRAM = """
import sys, time, reliableweb
try:
    reliableweb.Client(engines="searxng", searxng_url=sys.argv[1]).search("tide pools", budget=0.3)
except reliableweb.WebError:
    print(time.time())
"""


def lateness(call, moment, by_cancel):
    cancel, start = threading.Event(), time.monotonic()
    limit = {"budget": moment}
    if by_cancel:
        limit = {"cancel": cancel}
        threading.Timer(moment, cancel.set).start()
    with suppress(reliableweb.WebError):
        call(**limit)
    return max(0, time.monotonic() - start - moment)


def report_lateness(server):
    server.hang("/search")
    urls = {f"dripped {name}": server.raw(f"/drip{number}", *DRIPS[name]) for number, name in enumerate(DRIPS)}
    urls["no answer"] = server.hang("/hang")
    urls["PDF of 2,000 pages"] = server.page("/pdf", make_pdf(["Water stays in the rock.\n" * 40] * 2000))
    for name, piece in DENSE.items():
        urls[f"4 MB of {name}"] = server.page(f"/{name}", f"<body><table>{piece * (3_999_000 // len(piece))}")
    settings = {"readers": "direct", "engines": "searxng", "searxng_url": server.url, "fetch_cache_ttl": 0}
    web = reliableweb.Client(allow_private_network=True, **settings)
    web.fetch(server.page("/first"))
    calls = {name: partial(web.fetch, url) for name, url in urls.items()} | {"search": partial(web.search, "pools")}
    for name, call in calls.items():
        budget, cancel = (max(lateness(call, moment, by_cancel) for moment in MOMENTS) for by_cancel in (False, True))
        print(f"{name:28} {budget:.3f} s past the budget, {cancel:.3f} s past cancel")


def output_of(program, *arguments):
    return subprocess.check_output([sys.executable, "-c", program, *arguments], text=True).strip()


def report_bombs(server):
    for name, (piece, kind) in BOMBS.items():
        body = gzip.compress(piece * (200_000_000 // len(piece)))
        url = server.page("/bomb", body, headers={"Content-Encoding": "gzip", "Content-Type": kind})
        print(f"a bomb of 200 MB of {name}: {output_of(BOMB_PROGRAM, server.page('/first'), url)} MB")


if __name__ == "__main__":
    with Server() as running:
        report_lateness(running)
        report_bombs(running)
        last_line = float(output_of(EXIT_PROGRAM, running.url))
        print(f"exit while an engine hangs: {time.time() - last_line:.3f} s")
