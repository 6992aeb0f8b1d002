"""How long a research takes, on engines with realistic delays and pages of which one in ten hangs.

    LAB python tests/benchmarks/research_latency.py BENCH [--system ddgs]

LAB is the command that runs a program in the sealed imitation of the web, and BENCH the folder with its
search_latency.py, whose engines and delays are used. A page's delay is log-normal, with a median of 0.5 s and a 95th
percentile of 1.5 s. Each engine finds ten of a query's twelve pages, in an order of its own. The same seed gives each
system the same delays. `ddgs` is that package's scheduler, followed by trafilatura on a thread for each of the top five
pages; it needs both packages. To measure another release, put it first on PYTHONPATH.
"""

import argparse
import json
import math
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import control

PAGES_READ = 5
HANGING_SHARE = 0.1
WORDS = "rock kelp crab limpet wave sand gull shell reef foam snail cliff algae brine pebble dune"


def log_normal(chance, median, tail):
    return chance.lognormvariate(math.log(median), math.log(tail / median) / 1.645)


def article(chance, query):
    paragraphs = [f"<p>On {query}: {' '.join(chance.choices(WORDS.split(), k=40))}.</p>" for _ in range(4)]
    return f"<html><title>{query}</title><body><article>{''.join(paragraphs)}</article></body></html>"


def script_web(engine_delays, queries, seed):
    control.reset()
    chance = random.Random(seed)
    scripts = {engine: {} for engine in engine_delays}
    for number, query in enumerate(queries):
        urls = [f"https://q{number}site{site}.example.org/{number}" for site in range(12)]
        for url in urls:
            delay = log_normal(chance, 0.5, 1.5)
            if chance.random() < HANGING_SHARE:
                delay = 60
            control.page(url, article(chance, query), delay=delay)
        for engine, (median, tail) in engine_delays.items():
            ranking = sorted(urls, key=lambda url: urls.index(url) + chance.gauss(0, 3))
            hits = [{"url": url, "title": query, "snippet": f"About {query} at {url}"} for url in ranking[:10]]
            scripts[engine][query] = {"delay": log_normal(chance, median, tail), "hits": hits}
    for engine, per_query in scripts.items():
        control.service(engine, per_query=per_query)
    # The hosted readers would have to wait for the same page.
    for reader in control.READERS:
        control.service(reader, delay=60)


def ours(search_latency):
    client = search_latency.unlimited_client()
    return lambda query: sum(not source.from_snippet for source in client.research(query).sources)


def ddgs_and_trafilatura(search_latency):
    import trafilatura

    search = search_latency.ddgs()

    def read(url):
        return trafilatura.extract(trafilatura.fetch_url(url) or "")

    def research(query):
        with ThreadPoolExecutor(PAGES_READ) as pool:
            return sum(bool(text) for text in pool.map(read, search(query)[:PAGES_READ]))

    return research


def measure(research, queries, callers):
    def one(number):
        if number < callers:
            time.sleep(number / 5)  # callers arrive one by one
        started = time.perf_counter()
        pages = research(queries[number])
        return time.perf_counter() - started, pages

    with ThreadPoolExecutor(callers) as pool:
        seconds, pages = zip(*pool.map(one, range(len(queries))), strict=True)
    return {
        "p50": statistics.median(seconds),
        "p95": statistics.quantiles(seconds, n=20)[-1],
        "pages_read": statistics.mean(pages),
        "pages_requested": len(control.log("page")) / len(queries),
    }


def main():
    systems = {"reliableweb": ours, "ddgs": ddgs_and_trafilatura}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bench")
    parser.add_argument("--system", choices=systems, default="reliableweb")
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--callers", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sys.path.append(options.bench)
    import search_latency

    queries = [f"tide pools {number}" for number in range(options.queries)]
    script_web(search_latency.LATENCY, queries, options.seed)
    figures = measure(systems[options.system](search_latency), queries, options.callers)
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
