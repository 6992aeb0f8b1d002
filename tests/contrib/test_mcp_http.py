"""`reliableweb mcp --http` in a process of its own."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests
from click.testing import CliRunner

from reliableweb._cli.mcp import mcp_command
from support.doors import PATIENCE, serve_search

TOKEN = "a-long-and-random-token"
HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


@contextmanager
def serving(**variables):
    command = [sys.executable, "-m", "reliableweb", "mcp", "--http", "--port", "0"]
    environment = os.environ | {f"RELIABLEWEB_{name}": value for name, value in variables.items()}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            announcement = process.stderr.readline()
            assert announcement.startswith("reliableweb: serving MCP at http://127.0.0.1:")
            yield announcement.split()[-1]
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()


def status_of(url, **headers):
    headers["Accept"] = "application/json, text/event-stream"
    return requests.post(url, json=HELLO, headers=headers, timeout=PATIENCE).status_code


def test_the_official_client_is_served_and_web_pages_are_not(server):
    from mcp import Client

    article = serve_search(server)

    async def fetch(url, mode):
        async with Client(url, read_timeout_seconds=PATIENCE, mode=mode) as client:
            result = await client.call_tool("web_fetch", {"url": article})
            return result.content[0].text

    with serving(ALLOW_PRIVATE_NETWORK="1", READERS="direct") as url:
        for mode in ("auto", "legacy"):
            assert "refill twice a day" in asyncio.run(fetch(url, mode))
        assert status_of(url, Host="LOCALHOST:8765", Origin="http://localhost:6274") == 200
        for host in ("rebound.example", "localhost.rebound.example:8765", "localhost:1@rebound.example"):
            assert status_of(url, Host=host) == 421
            assert status_of(url, Origin=f"http://{host}") == 403
        assert status_of(url, Origin="null") == 403


def test_with_a_token_no_request_passes_without_it():
    with serving(MCP_TOKEN=TOKEN) as url:
        assert status_of(url, Authorization=f"Bearer {TOKEN}") == 200
        assert status_of(url) == 401
        for wrong in (TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer", "Bearer é"):
            assert status_of(url, Authorization=wrong) == 401


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["--http", "--host", "0.0.0.0"], "a token is needed"),
        (["--http", "--token", "short"], "at least 16"),
        (["--port", "9"], "--port needs --http"),
    ],
)
def test_an_unsafe_or_confused_start_is_refused(arguments, hint, monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("a port was opened"))
    result = CliRunner().invoke(mcp_command, arguments)
    assert result.exit_code == 2
    assert hint in result.output


def test_a_port_that_is_taken_is_named(server):
    port = server.url.rpartition(":")[2]
    result = CliRunner().invoke(mcp_command, ["--http", "--port", port])
    assert result.exit_code == 1
    assert f"Cannot listen on 127.0.0.1, port {port}" in result.output
