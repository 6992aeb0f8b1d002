"""What a fetch costs a site and its caller when things go wrong: a stampede, a rate limit, a host that hangs.

    python tests/benchmarks/fetch_under_strain.py

Everything runs on loopback, against the fake web.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import reliableweb
from reliableweb.testing import FakeWeb

URL = "https://example.org/page"
RENDERED = "Water stays in hollows of the rock when the tide goes out."


class SlowReaders(FakeWeb):
    """Each reader takes a second."""

    def _answer(self, request):
        reply = super()._answer(request)
        if request.url.startswith(URL):
            return reply
        return replace(reply, delay=1)


def stampede(web, client):
    web.add_page(URL, "No.", 403)
    with ThreadPoolExecutor(50) as pool:
        pages = list(pool.map(client.fetch, [URL] * 50))
    return f"50 threads on one refused URL: {sum(page.ok for page in pages)} pages"


def rate_limit(web, client):
    web.add_page(URL, "Slow down.", 429, {"Retry-After": "120"})
    results = [result for _, result in client.fetch_many(f"{URL}?n={number}" for number in range(300))]
    return f"300 URLs of a host that answers 429: {sum(bool(each.retry_after) for each in results)} with retry_after"


def hanging_host(web, client):
    web.add_page(URL, "Too late.", delay=60)
    return f"a host that hangs, with a budget of 8 s: via {client.fetch(URL, budget=8).via}"


if __name__ == "__main__":
    for scenario in (stampede, rate_limit, hanging_host):
        with SlowReaders() as web, reliableweb.Client() as client:
            web.add_rendering(URL, RENDERED)
            start = time.monotonic()
            summary = scenario(web, client)
            seconds = time.monotonic() - start
            direct = sum(call.provider == "direct" for call in web.calls)
            print(f"{summary}, {direct} requests, {len(web.calls) - direct} reader calls, {seconds:.2f} s")
