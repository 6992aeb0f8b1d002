"""Crawl two real documentation sites from nginx, beside wget and Scrapy; or a generated site, for memory.

    python tests/benchmarks/crawl.py coverage            # every page that wget reaches, once; then a second run
    python tests/benchmarks/crawl.py speed [PYTHON]      # PYTHON has scrapy and trafilatura; default: this one
    python tests/benchmarks/crawl.py memory [PAGES]

Needs Debian's nginx-light, libnginx-mod-http-echo, python3-doc, python-django-doc and wget, and psutil.
"""

import contextlib
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

import reliableweb

SITES = {"python": "/usr/share/doc/python3/html", "django": "/usr/share/doc/python-django-doc/html"}
CONNECTIONS = 6
NGINX = """
load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off; user root; pid nginx.pid; error_log error.log;
events {{}}
http {{
    include /etc/nginx/mime.types;
    log_format short '$status $request_uri'; access_log access.log short;
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""
SPIDER = """
import sys, time, scrapy, trafilatura
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

class Spider(scrapy.Spider):
    name, start_urls, links, pages = "site", [sys.argv[1]], LinkExtractor(allow="^" + sys.argv[1]), 0

    def parse(self, response):
        if isinstance(response, scrapy.http.HtmlResponse):
            trafilatura.extract(response.text, url=response.url, output_format="markdown", with_metadata=True)
            Spider.pages += 1
            yield from response.follow_all(self.links.extract_links(response))

settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": int(sys.argv[2]), "DOWNLOAD_DELAY": 0, "ROBOTSTXT_OBEY": True}
process = CrawlerProcess(settings | {"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False})
process.crawl(Spider)
start = time.perf_counter()
process.start()
print(Spider.pages, time.perf_counter() - start)
"""


@contextlib.contextmanager
def nginx(locations):
    """Gives the site's URL and the path of its access log."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(NGINX.format(port=port, locations=locations))
        with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf"]) as server:
            time.sleep(0.5)
            try:
                yield f"http://127.0.0.1:{port}/", Path(folder, "access.log")
            finally:
                server.terminate()


def files(root, delay=0.0):
    if not delay:
        return f"root {root};"
    delayed = f"location / {{ echo_sleep {delay}; echo_exec /files$uri; }}"
    return f"{delayed} location /files/ {{ internal; alias {root}/; }}"


def new_client():
    return reliableweb.Client(allow_networks=["127.0.0.1"], state="memory://")


def requests_in(log):
    time.sleep(0.2)
    lines = [line.split() for line in log.read_text().splitlines()]
    log.write_text("")
    return [(int(status.lstrip("\0")), path) for status, path in lines]


def as_page(path):
    return path.removesuffix("index.html")


def coverage():
    for name, root in SITES.items():
        with nginx(files(root)) as (url, log), new_client() as client, tempfile.TemporaryDirectory() as folder:
            subprocess.run(["wget", "-q", "--recursive", "--level=inf", "--no-parent", "-P", folder, url], check=False)
            reached = {as_page(path) for status, path in requests_in(log) if status == 200 and path.endswith(".html")}
            pairs = list(client.crawl(url, max_pages=10_000))
            given = Counter(as_page("/" + each.removeprefix(url)) for each, page in pairs if getattr(page, "ok", False))
            downloads = Counter(path for status, path in requests_in(log) if status == 200)
            print(f"{name}: wget {len(reached)} pages; we miss {sorted(reached - given.keys())}")
            print(f"  given twice: {given.total() - len(given)}")
            print(f"  downloaded twice: {downloads.total() - len(downloads)}")
            print(f"  others: {sorted(given.keys() - reached)}")
            print(f"  truncated: {[each for each, page in pairs if getattr(page, 'truncated', False)]}")
            again = list(client.crawl(url, max_pages=10_000, previous=dict(pairs)))
            print(f"  second run: {len(again)} of {len(pairs)}, statuses {Counter(s for s, _ in requests_in(log))}")


def speed(peer_python=sys.executable):
    for name, root in SITES.items():
        for delay in (0.0, 0.05):
            with nginx(files(root, delay)) as (url, _), new_client() as client:
                start = time.perf_counter()
                pages = sum(getattr(page, "ok", False) for _, page in client.crawl(url, max_pages=10_000))
                ours = pages / (time.perf_counter() - start)
                count, seconds = subprocess.check_output([peer_python, "-c", SPIDER, url, str(CONNECTIONS)]).split()
            theirs = int(count) / float(seconds)
            limit = f"; the delay allows {CONNECTIONS / delay:.0f}" if delay else ""
            rates = f"{ours:.1f} pages/s to Scrapy's {theirs:.1f} ({ours / theirs:.1f}x)"
            print(f"{name}, {delay * 1000:.0f} ms: {rates}{limit}")


def memory(pages="100000"):
    """A tree with ten links a page, whose text nginx makes up from each request's id."""
    digits = len(pages) - 1
    text = "<p>Pool $request_id holds water when the tide goes out, and it refills twice a day.</p>" * 10
    links = "".join(f"<a href=/p/${{number}}{digit}>Pool {digit}</a>" for digit in range(10))
    page = "default_type text/html; return 200 '<title>Pool $uri</title><article>{}</article><nav>{}</nav>';"
    locations = f'location ~ "^/p/(?<number>\\d{{0,{digits - 1}}})$" {{ {page.format(text, links)} }}'
    locations += f'location ~ "^/p/(\\d+)$" {{ {page.format(text, "<a href=/p/>Home</a>")} }}'
    locations += "location / { return 404; }"
    with nginx(locations) as (url, _), new_client() as client:
        own, peak, own_peak, start = psutil.Process(), 0, 0, time.perf_counter()
        for count, _ in enumerate(client.crawl(f"{url}p/", max_pages=int(pages)), 1):
            if count % 1000 == 0:
                workers = [child for child in own.children() if child.name() != "nginx"]
                own_peak = max(own_peak, own.memory_info().rss)
                peak = max(peak, sum(process.memory_info().rss for process in (own, *workers)))
    seconds = time.perf_counter() - start
    print(f"{count} pages in {seconds:.0f} s: {peak / 1e6:.0f} MB with the workers, {own_peak / 1e6:.0f} MB without")


if __name__ == "__main__":
    {"coverage": coverage, "speed": speed, "memory": memory}[sys.argv[1]](*sys.argv[2:])
