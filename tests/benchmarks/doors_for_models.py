"""What the Toolset, the MCP server and the Harness worker add to a call, beside the bare client, on loopback.

Usage: python tests/benchmarks/doors_for_models.py [CALLS]
"""

import asyncio
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mcp

import reliableweb
from reliableweb.tools import Toolset

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.servers import ARTICLE, PARAGRAPH, Server

HITS = [{"url": f"https://site{n}.example/", "title": "Tide pools", "content": "rock " * 60} for n in range(8)]


async def report(door, search, fetch, url, calls):
    fresh = (f"{url}?{door.replace(' ', '-')}-{number}" for number in itertools.count())
    jobs = (lambda: search("tide pools"), lambda: fetch(url), lambda: fetch(next(fresh)))
    medians = [statistics.median([await milliseconds(job) for _ in range(calls)]) for job in jobs]
    print(f"{door:16}" + "".join(f"{median:16.2f}" for median in medians))


async def milliseconds(job):
    start = time.perf_counter()
    if asyncio.iscoroutine(outcome := job()):
        outcome = await outcome
    taken = time.perf_counter() - start
    assert "Tide pools" in str(outcome), outcome
    return 1000 * taken


def as_tools(call):
    return lambda query: call("web_search", {"query": query}), lambda url: call("web_fetch", {"url": url})


def as_harness(worker):
    def ask(method, **request):
        print(json.dumps({"id": 1, "method": method, "request": request}), file=worker.stdin, flush=True)
        return json.loads(worker.stdout.readline())["result"]

    print(json.dumps({"config": {}}), file=worker.stdin, flush=True)
    return lambda query: ask("search", query=query), lambda url: ask("fetch", url=url)


async def compare(url, calls):
    print(f"{'median ms':16}{'cached search':>16}{'cached fetch':>16}{'fresh fetch':>16}")
    await report("client", reliableweb.search, reliableweb.fetch, url, calls)
    await report("Toolset", *as_tools(Toolset().call), url, calls)
    web_search, web_fetch = Toolset().functions()
    await report("functions", web_search, web_fetch, url, calls)
    arguments = ["-c", "from reliableweb._cli import main; main()", "mcp"]
    async with mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=arguments, env=os.environ)) as client:
        await report("MCP", *as_tools(client.call_tool), url, calls)
    command = [sys.executable, "-m", "reliableweb", "mcp", "--http", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            async with mcp.Client(server.stderr.readline().split()[-1]) as client:
                await report("MCP over HTTP", *as_tools(client.call_tool), url, calls)
        finally:
            server.terminate()
    command = [sys.executable, "-m", "reliableweb.contrib.dsh.worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
        await report("Harness worker", *as_harness(worker), url, calls)


def main(calls=200):
    with Server() as server, tempfile.TemporaryDirectory() as cache:
        server.page("/search", {"results": HITS})
        settings = {"SEARXNG_URL": server.url, "ENGINES": "searxng", "READERS": "direct", "ALLOW_PRIVATE_NETWORK": "1"}
        os.environ.update({f"RELIABLEWEB_{name}": value for name, value in settings.items()}, XDG_CACHE_HOME=cache)
        asyncio.run(compare(server.page("/article", ARTICLE + PARAGRAPH * 300), int(calls)))


if __name__ == "__main__":
    main(*sys.argv[1:])
