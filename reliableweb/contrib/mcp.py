"""The web tools as an MCP server on standard input and output. Needs the `mcp` extra."""

from __future__ import annotations

import asyncio
import threading
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from reliableweb._client.client import Client
from reliableweb._core.pool import Pool
from reliableweb._version import VERSION
from reliableweb.tools import Toolset

__all__ = ["serve"]


def serve(client: Client, *, research: bool = False) -> None:
    """Answer one MCP client until it closes standard input."""
    asyncio.run(_run(_build_server(Toolset(client, research=research))))


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _build_server(tools: Toolset) -> Server[Any]:
    # Not anyio's threads: they are few, and the transport reads and writes on them, so hung calls would stop it.
    pool = Pool("mcp")

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tools.definitions("mcp")])

    async def call_tool(
        _context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        cancel = threading.Event()
        try:
            result = await asyncio.wrap_future(pool.submit(tools.run, params.name, params.arguments, cancel=cancel))
        except asyncio.CancelledError:
            cancel.set()
            raise
        return types.CallToolResult(content=[types.TextContent(text=result.text)], is_error=result.is_error)

    return Server(
        "reliableweb", version=VERSION, instructions=tools.prompt, on_list_tools=list_tools, on_call_tool=call_tool
    )
