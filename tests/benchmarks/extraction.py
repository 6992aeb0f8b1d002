"""Extraction on labelled pages: an adapter for the corpus's scorer, and CPU time beside trafilatura.

    cd tests/benchmarks
    python CORPUS/score.py --extractor extraction:markdown --structure
    python extraction.py CORPUS

The two take turns page by page in one process, so that a busy machine slows both alike.
"""

import argparse
import importlib
import sys
import time
from itertools import islice
from pathlib import Path

import reliableweb


def markdown(html, url):
    return reliableweb.extract(html, url, include_links=True).markdown


def mean_milliseconds(extractors, pages):
    seconds, count = [0.0] * len(extractors), 0
    for label, html in pages:
        count += 1
        for number, extract in enumerate(extractors):
            started = time.process_time()
            extract(html, label["url"])
            seconds[number] += time.process_time() - started
    return [1000 * total / count for total in seconds]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--limit", type=int, metavar="N", help="the first N pages of each set")
    arguments = parser.parse_args()
    sys.path.append(str(arguments.corpus))
    score, peers = importlib.import_module("score"), importlib.import_module("peers")
    extractors = (markdown, peers.trafilatura)
    for extract in extractors:
        extract(b"<h1>Loading</h1><p>is not timed.</p>", "https://example.com/")
    for name in score.METRICS:
        pages = islice(score.read_pages(arguments.corpus / name / "pages.tar.xz"), arguments.limit)
        ours, theirs = mean_milliseconds(extractors, pages)
        print(f"{name:14} reliableweb {ours:5.1f} ms   trafilatura {theirs:5.1f} ms   ratio {ours / theirs:.3f}")


if __name__ == "__main__":
    main()
