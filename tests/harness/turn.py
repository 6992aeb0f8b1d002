"""One turn of the real Harness, with a scripted model. Prints what happened as JSON.

Run it in a new network namespace: the Harness calls outside hosts by default.
Usage: turn.py DSH_HOME [PATCH_FILE...]
"""

import json
import socket
import subprocess
import sys

from deepseek_harness import DeepSeekHarness

from support.doors import serve_search
from support.scripted_model import ScriptedModel, tool_results
from support.servers import Server

# The namespace is empty, so the port is free, and patch files can name it beforehand.
PORT = 8080


def error_codes(value):
    if isinstance(value, dict):
        yield from [value["code"]] if str(value.get("code")).startswith("WEB_") else []
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from error_codes(item)


def main(home, *patches):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this is not a sealed network namespace")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with Server(port=PORT) as server:
        page = serve_search(server)
        image = server.page("/photo", b"\x89PNG\r\n\x1a\n", headers={"Content-Type": "image/png"})
        fetches = [("web_fetch", {"url": url}) for url in (page, image)]
        model = ScriptedModel(server, [("web_search", {"queries": ["tide pools"]}), *fetches])
        options = {"base_url": server.url, "api_key": "none", "initialize_timeout_seconds": 120}
        with DeepSeekHarness(dsh_home=home, cwd=home, patches=patches, **options) as harness:
            events = harness.run("What are tide pools?").events
        search, fetch, _ = next(filter(None, map(tool_results, model.requests)))
        agents = [seen.headers["User-Agent"] for seen in server.asked("/article")]
    print(json.dumps({"search": search, "fetch": fetch, "codes": sorted(set(error_codes(events))), "agents": agents}))


if __name__ == "__main__":
    main(*sys.argv[1:])
