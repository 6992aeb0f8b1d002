"""The client that reaches the keyless tiers, against a real server built on the official `mcp` package."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer

RESULTS = {"results": [{"url": "https://example.org/pools", "title": "潮池\u2028one", "excerpts": ["Water stays."]}]}


@contextmanager
def official_server(answer=lambda objective: RESULTS, **options):
    app, methods = MCPServer("search"), []

    @app.tool(structured_output=False)
    def web_search(objective: str, search_queries: list[str]) -> str:
        return json.dumps(answer(objective), ensure_ascii=False)

    inner = app.streamable_http_app(**options)

    async def recording(scope, receive, send):
        async def receive_and_note():
            message = await receive()
            if message.get("body"):
                methods.append(json.loads(message["body"])["method"])
            return message

        await inner(scope, receive_and_note, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = uvicorn.Server(uvicorn.Config(recording, log_level="critical", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", methods
        running.should_exit = True
        thread.join(10)


@pytest.mark.parametrize("json_response", [False, True])
@pytest.mark.parametrize("stateless", [True, False])
def test_a_handshake_is_made_only_when_demanded_and_only_once(make_client, stateless, json_response):
    with official_server(stateless_http=stateless, json_response=json_response) as (url, methods):
        client = make_client(engines=["parallel"], parallel_mcp_url=url)
        assert [client.search(query)[0].title for query in ("one", "two")] == ["潮池 one"] * 2
    assert methods.count("initialize") == int(not stateless)


def test_calls_that_overlap_in_one_session_each_get_their_own_answer(make_client):
    together = threading.Barrier(3)

    def answer(objective):
        if objective != "first":
            together.wait(30)
        return {"results": [{"url": "https://example.org/", "title": objective}]}

    with official_server(answer) as (url, _), ThreadPoolExecutor(3) as pool:
        client = make_client(engines=["parallel"], parallel_mcp_url=url)
        client.search("first")
        assert [found[0].title for found in pool.map(client.search, "abc")] == ["a", "b", "c"]


def test_the_standalone_revision_is_spoken_when_the_server_asks_for_it(make_client, server):
    with official_server() as (url, methods):

        def relay(handler):
            if "Mcp-Method" not in handler.headers:
                return handler.reply({"error": {"code": -32020, "message": "Headers are missing"}}, 400)
            headers = {name: value for name, value in handler.headers.items() if name != "Host"}
            answer = make_client(allow_private_network=True).safe_session().post(url, handler.body, headers=headers)
            return handler.reply(answer.content, answer.status_code, {"Content-Type": answer.headers["Content-Type"]})

        client = make_client(engines=["parallel"], parallel_mcp_url=server.route("/mcp", relay))
        assert [len(client.search(query)) for query in ("one", "two")] == [1, 1]
    assert methods == ["tools/call"] * 2
    assert len(server.seen) == 3


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_answer_is_taken_from_an_awkward_stream_that_stays_open(make_client, server, line_end):
    result = json.dumps({"structuredContent": RESULTS}, ensure_ascii=False)
    lines = [": hello", "", "data:", "", "event: ping", "data: alive", "", "data: 7", ""]
    lines += ['data: {"method": "notifications/progress"}', "", 'data:{"id": 1,']
    stream = line_end.join([*lines, f'data: "result": {result}}}', "", ""]).encode()
    url = server.raw("/mcp", b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n" + stream, b": ping\n\n")
    assert make_client(engines=["parallel"], parallel_mcp_url=url).search("pools")[0].snippet == "Water stays."
