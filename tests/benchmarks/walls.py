"""Count the walls found and the false alarms, for walls and for credential URLs.

python tests/benchmarks/walls.py CORPUS

Real pages are those of the extraction sets, less the ones labelled with under 500 characters of text.
The walls' labels are model-labelled.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from labelled_pages import labelled_pages

from reliableweb._content.decoding import html_as_utf8
from reliableweb._content.html.tree import parse
from reliableweb._content.html_page import to_document
from reliableweb._content.walls.detection import announces_challenge, find_wall
from reliableweb._fetch.credentials import looks_like_credential


def report_walls(folder):
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    for way in ("as served", "status 200, no headers", "whole page with links", "markdown alone"):
        verdicts = Counter((label["label"], str(judge(folder, label, way))) for label in labels)
        print(f"{way}:", ", ".join(f"{kind} -> {verdict} {n}" for (kind, verdict), n in sorted(verdicts.items())))


def judge(folder, label, way):
    html = html_as_utf8((folder / label["file"]).read_bytes())
    is_whole = way in ("whole page with links", "markdown alone")
    url = label["url"] or "https://example.org/"
    tree = parse(html)
    document = to_document(tree, url, main_content=not is_whole, include_links=is_whole)
    if way == "as served":
        announced = announces_challenge(label["headers"] or {}) and "challenge"
        return announced or find_wall(document, html, label["status"] or 200, tree.content)
    return find_wall(document, None if way == "markdown alone" else html, 200, tree.content)


def report_real_pages(corpus):
    seconds, alarms, urls = [], [], []
    for label, data in labelled_pages(corpus):
        urls += [label["url"]] if label["url"] else []
        if "text" in label and len(label["text"]) < 500:
            continue
        html = html_as_utf8(data)
        tree = parse(html)
        document = to_document(tree, label["url"] or "", main_content=True, include_links=False)
        started = time.process_time()
        verdict = find_wall(document, html, 200, tree.content)
        seconds.append(time.process_time() - started)
        alarms += [f"{verdict} {label['set']} {label['id']} {label['url']}"] if verdict else []
    report_share("real pages taken for walls", alarms, len(seconds))
    print(f"CPU a page: median {sorted(seconds)[len(seconds) // 2] * 1e3:.2f} ms,", end=" ")
    print(f"mean {sum(seconds) / len(seconds) * 1e3:.2f} ms")
    report_share("URLs taken for credentials", list(filter(looks_like_credential, urls)), len(urls))


def report_share(what, found, total):
    print(f"{what}: {len(found)} of {total} ({len(found) / total:.2%})", *found, sep="\n  ")


if __name__ == "__main__":
    report_walls(Path(sys.argv[1]) / "walls")
    report_real_pages(Path(sys.argv[1]))
