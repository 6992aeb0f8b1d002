"""Pages a second from URL to markdown, on real pages, with and without workers and beside trafilatura.

    python tests/benchmarks/batch_throughput.py CORPUS [--pages 600] [--peer-python PYTHON_WITH_TRAFILATURA]

The pages are gzipped and served from eight loopback addresses by a process of their own, on the same cores. Each
system runs in a new process, and the time includes starting its workers. The systems take turns; the best round counts.
"""

import argparse
import gzip
import json
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

HOSTS = [f"127.0.0.{number}" for number in range(1, 9)]


def with_reliableweb(urls, workers):
    import reliableweb

    with reliableweb.Client(allow_private_network=True, readers="direct", workers=workers) as web:
        web.fetch(urls[0] + "?warm")
        start = time.monotonic()
        texts = [getattr(page, "markdown", "") for _, page in web.fetch_many(urls)]
        return texts, time.monotonic() - start


def trafilatura_text(url):
    import trafilatura
    import urllib3

    # Its own downloader may refuse loopback addresses. It is built on urllib3 as well.
    html = urllib3.request("GET", url).data
    return trafilatura.extract(html, url, output_format="markdown", with_metadata=True, include_comments=False)


def with_trafilatura(urls, executor):
    trafilatura_text(urls[0])
    start = time.monotonic()
    with executor:
        return list(executor.map(trafilatura_text, urls)), time.monotonic() - start


SYSTEMS = {
    "reliableweb": lambda urls: with_reliableweb(urls, None),
    "reliableweb, workers=0": lambda urls: with_reliableweb(urls, 0),
    "trafilatura on threads": lambda urls: with_trafilatura(urls, ThreadPoolExecutor(8)),
    "trafilatura on processes": lambda urls: with_trafilatura(urls, ProcessPoolExecutor()),
}


def serve(stack, corpus, count):
    sys.path.append(str(Path(__file__).parent.parent))
    from labelled_pages import labelled_pages

    from support.servers import Server

    servers = [stack.enter_context(Server(host)) for host in HOSTS]
    pages = [html for _, html in labelled_pages(corpus)]
    sample = islice(pages[:: max(1, len(pages) // count)], count)
    headers = {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    return [
        servers[number % len(servers)].page(f"/{number}", gzip.compress(html, 6), headers=headers)
        for number, html in enumerate(sample)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--peer-python")
    arguments = parser.parse_args()
    pythons = {name: sys.executable if name.startswith("reliableweb") else arguments.peer_python for name in SYSTEMS}
    rates = {}
    with ExitStack() as stack:
        urls = serve(stack, arguments.corpus, arguments.pages)
        for _ in range(arguments.rounds):
            for name, python in pythons.items():
                if python:
                    output = subprocess.check_output([python, __file__, "--run", name], input=json.dumps(urls).encode())
                    seconds, with_text = json.loads(output)
                    rates[name] = max(rates.get(name, 0), len(urls) / seconds)
                    print(f"{name:26} {len(urls) / seconds:6.1f} pages a second, {with_text} of {len(urls)} with text")
    for name, rate in list(rates.items())[1:]:
        print(f"{rates['reliableweb'] / rate:.2f} times {name}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--run"]:
        texts, seconds = SYSTEMS[sys.argv[2]](json.load(sys.stdin))
        print(json.dumps([seconds, sum(map(bool, texts))]))
    else:
        main()
