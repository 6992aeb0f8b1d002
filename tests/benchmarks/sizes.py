"""Times each format, chunks, map_site and a worker's start, at a usual size and at ten times that size.

python tests/benchmarks/sizes.py
"""

import io
import statistics
import sys
import time
from functools import partial
from pathlib import Path

import docx
import openpyxl
import pptx

import reliableweb

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.crawled_site import CrawledSite, sitemap
from support.pdfs import make_pdf
from support.servers import Server


def sentences(count):
    return [f"The limpets of pool {number} keep still until the water returns." for number in range(count)]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word(paragraphs):
    document = docx.Document()
    for sentence in sentences(paragraphs):
        document.add_paragraph(sentence)
    return saved(document)


def excel(rows):
    workbook = openpyxl.Workbook()
    for number, sentence in enumerate(sentences(rows)):
        workbook.active.append([number, sentence, number * 1.5, "open", "north"])
    return saved(workbook)


def powerpoint(slides):
    deck = pptx.Presentation()
    for sentence in sentences(slides):
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = sentence
    return saved(deck)


def feed(entries):
    item = "<item><title>Low tide</title><link>/{}</link><description>{}</description></item>"
    items = "".join(item.format(number, sentence) for number, sentence in enumerate(sentences(entries)))
    return f"<rss><channel>{items}</channel></rss>".encode()


def html(paragraphs):
    return ("<article>" + "".join(f"<p>{sentence}</p>" for sentence in sentences(paragraphs))).encode()


FORMATS = [
    ("HTML, paragraphs", html, 500),
    ("PDF, pages", lambda pages: make_pdf(sentences(pages)), 30),
    ("Word, paragraphs", word, 500),
    ("Excel, rows", excel, 1000),
    ("PowerPoint, slides", powerpoint, 30),
    ("RSS, entries", feed, 100),
]


def milliseconds(job, rounds=5):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def report(name, size, make_job):
    usual, large = (milliseconds(make_job(count)) for count in (size, 10 * size))
    print(f"{name:28} {size:7,}: {usual:7.1f} ms  {10 * size:9,}: {large:7.1f} ms")


def mapping(client, site, urls):
    site.add_text("/sitemap.xml", sitemap(*(f"{site.url}/pool/{number}" for number in range(urls))))
    return lambda: list(client.map_site(site.url, max_urls=urls))


def first_pdf():
    with reliableweb.Client() as client:
        client.extract(make_pdf(sentences(1)))


def main():
    print(f"The first PDF, which starts a worker: {milliseconds(first_pdf):.0f} ms")
    with reliableweb.Client(allow_networks="127.0.0.1") as client, Server() as server:
        for name, make, size in FORMATS:
            report(f"extract: {name}", size, lambda count, make=make: partial(client.extract, make(count)))
        report("chunks, paragraphs", 500, lambda count: client.extract(html(count)).chunks)
        site = CrawledSite(server)
        site.add("/")
        report("map_site, URLs", 5000, partial(mapping, client, site))


if __name__ == "__main__":
    main()
