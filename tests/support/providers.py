"""What the tests of the providers share."""

import json
import re

from support import SAMPLES

ROWS = {row["file"]: row for row in json.loads((SAMPLES / "index.json").read_text())}
NEEDING_KEYS = ["brave", "serper", "bocha"]
TAKING_KEYS = ["exa", "parallel", "tavily", "keenable", "anysearch", "you", "firecrawl", *NEEDING_KEYS]
ENGINES = [*TAKING_KEYS, "duckduckgo", "wikipedia", "searxng"]
KEY = "sekrit-key"
ANY_URL = re.compile(".*")


def tool_reply(text, *, is_error=False):
    """An MCP server's answer to a call."""
    return {"jsonrpc": "2.0", "id": 1, "result": {"isError": is_error, "content": [{"type": "text", "text": text}]}}
