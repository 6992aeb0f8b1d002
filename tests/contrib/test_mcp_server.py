"""`reliableweb mcp` in a process of its own, with the official client."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import pytest

from reliableweb.tools import Toolset
from support.doors import PATIENCE, Hang, serve_search

PROGRAM = "from reliableweb._cli import main; main()"
# More than the threads that anyio lends, on which the transport depends.
HUNG_CALLS = 45


@pytest.fixture
def talk(server):
    """Runs a coroutine function with a connected client."""
    from mcp import Client, StdioServerParameters, stdio_client

    settings = {"SEARXNG_URL": server.url, "ENGINES": "searxng", "READERS": "direct", "ALLOW_PRIVATE_NETWORK": "1"}
    # Only cancellation can end a hung call within the test's patience.
    settings |= {"FETCH_BUDGET": "600", "FETCH_TIMEOUT": "600"}
    environment = os.environ | {f"RELIABLEWEB_{name}": value for name, value in settings.items()}

    async def connect(scene, arguments, options):
        command = StdioServerParameters(
            command=sys.executable, args=["-c", PROGRAM, "mcp", *arguments], env=environment
        )
        async with Client(stdio_client(command), read_timeout_seconds=PATIENCE, **options) as client:
            return await scene(client)

    return lambda scene, *arguments, **options: asyncio.run(connect(scene, arguments, options))


def test_the_tools_are_listed_and_answer(talk, server):
    url = serve_search(server)

    async def scene(client):
        calls = [("web_search", {"query": "tide"}), ("web_fetch", {"url": url}), ("web_research", {"query": "tide"})]
        results = [await client.call_tool(*call) for call in (*calls, ("web_fetch", {}), ("browse", {}))]
        return client.instructions, (await client.list_tools()).tools, results

    instructions, tools, results = talk(scene, "--research")
    expected = Toolset(research=True)
    assert instructions == expected.prompt
    assert [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools] == expected.definitions("mcp")
    assert [result.is_error for result in results] == [False, False, False, True, True]
    search, fetch, research, wrong, _ = (result.content[0].text for result in results)
    assert f"[1] {url}" in search
    assert "refill twice a day" in fetch
    assert "refill twice a day" in research
    assert wrong == "web fetch failed: url is required"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_hung_calls_block_no_other_and_cancelling_them_closes_their_sockets(talk, server, mode):
    url, hang = serve_search(server), Hang(server)

    async def happens(semaphore):
        return await asyncio.to_thread(semaphore.acquire, timeout=PATIENCE)

    async def scene(client):
        # The calls share one download, but each waits for it on a thread of its own.
        hung = [asyncio.create_task(client.call_tool("web_fetch", {"url": hang.url})) for _ in range(HUNG_CALLS)]
        assert await happens(hang.arrived)
        assert not (await client.call_tool("web_fetch", {"url": url})).is_error
        for task in hung:
            task.cancel()
        assert await happens(hang.left)
        assert [tool.name for tool in (await client.list_tools()).tools] == ["web_search", "web_fetch"]

    talk(scene, mode=mode)


def test_only_the_protocol_is_on_stdout_and_ctrl_c_ends_the_server(monkeypatch):
    monkeypatch.setenv("RELIABLEWEB_SEARCH_BUDGET", "soon")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", PROGRAM, "mcp"], text=True, **pipes) as process:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["id"] == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) != 0
        assert process.stdout.read() == ""
        assert "search_budget" in process.stderr.read()


def test_without_the_extra_the_command_says_what_to_install():
    program = f"import sys; sys.modules['mcp'] = None; {PROGRAM}"
    done = subprocess.run([sys.executable, "-c", program, "mcp"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith("pip install 'reliableweb[mcp]'\n")
    assert done.stderr.count("\n") == 1
