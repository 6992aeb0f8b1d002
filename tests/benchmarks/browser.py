"""Times the `browser` reader on small pages: the first, which starts Chromium, and then with Chromium running.

python tests/benchmarks/browser.py
"""

import statistics
import sys
import time
from pathlib import Path

import reliableweb

sys.path.append(str(Path(__file__).parent.parent))
from support.servers import PARAGRAPH, Server

ROUNDS = 7
SCRIPTS = {
    "short, finished": f"root.innerHTML = {PARAGRAPH * 2!r}",
    "text from a request": "fetch('/text').then((reply) => reply.text()).then((text) => root.innerHTML = text)",
    "long, with a slow clock": f"root.innerHTML = {PARAGRAPH * 10!r}; setInterval(() => {{}}, 1000)",
}


def time_render(client, url):
    start = time.perf_counter()
    page = client.fetch(url)
    assert page.ok and page.via == "browser", page.attempts
    return time.perf_counter() - start


def main():
    settings = {"allow_networks": "127.0.0.1", "readers": "direct,browser", "fetch_cache_ttl": 0}
    with Server() as server, reliableweb.Client(**settings) as client:
        server.page("/text", PARAGRAPH * 10)
        urls = {}
        for number, (name, script) in enumerate(SCRIPTS.items()):
            urls[name] = server.page(f"/{number}", f'<title>App</title><div id="root"></div><script>{script}</script>')
        print(f"cold: {time_render(client, urls['short, finished']):.2f} s")
        for name, url in urls.items():
            times = [time_render(client, url) for _ in range(ROUNDS)]
            print(f"warm, {name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()
