"""A crawl as people deploy it: the nightly example, and Celery workers that share a host's pace."""

import os
import sqlite3
import time
from contextlib import closing

from support import EXAMPLES
from support.celery_client import celery_client
from support.crawled_site import article, sitemap
from support.upstream import PATIENCE, run_python

ALLOWED = {"RELIABLEWEB_ALLOW_NETWORKS": "127.0.0.1"}
DELAY = 0.5
APP = """
import os
from celery import Celery
import reliableweb.contrib.celery

app = Celery(broker=os.environ["RELIABLEWEB_STATE"], backend=os.environ["RELIABLEWEB_STATE"])
app.conf.update(worker_prefetch_multiplier=1, task_acks_late=True, result_extended=True)

@app.task(name="note_title")
def note_title(page):
    app.backend.client.rpush("titles", page["title"])
"""


def test_the_nightly_example_keeps_an_index_up_to_date(site, tmp_path):
    def update_and_search(word):
        output = run_python(EXAMPLES / "nightly_index.py", tmp_path / "index.db", start, env=os.environ | ALLOWED)
        assert "Ended: done" in output
        with closing(sqlite3.connect(tmp_path / "index.db")) as database:
            return sorted(site.paths(url for (url,) in database.execute("SELECT url FROM chunks(?)", [word])))

    start = site.add("/", "/a", "/b", "/c")
    for path in ("/a", "/b"):
        site.add(path, text="Limpets return to the same scar on the stone before each low tide.")
    site.add("/c")
    assert update_and_search("limpets") == ["/a", "/b"]
    site.remove("/a")
    site.add("/c", text="Limpets have now settled in this pool too, and graze on its algae.")
    site.downloads.clear()
    assert update_and_search("limpets") == ["/b", "/c"]
    assert site.downloads == ["/c"]


def test_two_celery_workers_share_a_site_and_its_pace(site, launch, redis_server, tmp_path):
    arrivals = []

    def answer(handler):
        arrivals.append(time.monotonic())
        handler.reply(article(handler.path))

    paths = [f"/{number}" for number in range(8)]
    site.add_text("/robots.txt", f"User-agent: *\nCrawl-delay: {DELAY}\nDisallow: /private")
    site.add_text("/sitemap.xml", sitemap(*(site.server.route(path, answer) for path in paths), site.add("/private")))
    (tmp_path / "jobs.py").write_text(APP)
    place = {"cwd": tmp_path, "env": os.environ | ALLOWED | {"RELIABLEWEB_STATE": redis_server.url}}
    quietly = ("--without-mingle", "--without-gossip")
    for name in ("one", "two"):
        launch("-m", "celery", "-A", "jobs", "worker", "-c", "2", "-n", name, *quietly, **place)

    with celery_client(redis_server) as app:
        while len(app.control.ping(timeout=0.3, limit=2)) < 2:
            pass
        arguments = {"url": site.add("/"), "each": app.signature("note_title"), "include": ["/?*"]}
        started = app.send_task("reliableweb.crawl_site", kwargs=arguments).get(PATIENCE)
        results = {url: app.AsyncResult(task) for url, task in started["tasks"].items()}
        outcomes = {url: result.get(PATIENCE, propagate=False) for url, result in results.items()}
        workers = {result.worker for result in results.values()}
        titles = [app.backend.client.blpop("titles", PATIENCE)[1].decode() for _ in paths]
    assert outcomes.pop(f"{site.url}/private").code == "WEB_BLOCKED_URL"
    assert all(page["ok"] for page in outcomes.values())
    assert (sorted(titles), len(workers), started["ended"]) == (paths, 2, "done")
    # On a busy machine one request may arrive late, and so nearer to the next. Three in a row cannot.
    assert all(third - first > DELAY for first, third in zip(arrivals, arrivals[2:], strict=False))
    assert arrivals[-1] - arrivals[0] > (len(paths) - 2) * DELAY
