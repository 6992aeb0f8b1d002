"""Keep a site in SQLite's full-text index. Run it every night: it downloads only the pages that have changed.

Usage: python nightly_index.py DATABASE URL
"""

import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import reliableweb

SCHEMA = """
    CREATE TABLE IF NOT EXISTS pages (url TEXT PRIMARY KEY, page TEXT);
    CREATE VIRTUAL TABLE IF NOT EXISTS chunks USING fts5(url UNINDEXED, headings, text);
"""


def remove(database, url):
    database.execute("DELETE FROM pages WHERE url = ?", [url])
    database.execute("DELETE FROM chunks WHERE url = ?", [url])


def remember(database, url, page):
    """Keep what the next crawl needs: the page's links and headers, and its text."""
    database.execute("REPLACE INTO pages VALUES (?, ?)", [url, json.dumps(replace(page, html=None).to_dict())])


def index(database, url, page):
    rows = [(url, " > ".join(chunk.headings), chunk.text) for chunk in page.chunks(max_chars=1500)]
    database.executemany("INSERT INTO chunks VALUES (?, ?, ?)", rows)


def update(database, start_url):
    rows = database.execute("SELECT url, page FROM pages")
    previous = {url: reliableweb.Page.from_dict(json.loads(page)) for url, page in rows}
    crawl = reliableweb.crawl(start_url, max_pages=10_000, previous=previous)
    for url, page in crawl:
        if isinstance(page, reliableweb.WebError) or not page.ok:
            print("Not read:", url)  # what the index has of it stays, unless the page has gone
            continue
        with database:
            if not page.unchanged:
                if url in previous:
                    remove(database, url)
                index(database, url, page)
            remember(database, url, page)
    with database:
        for url in crawl.gone:
            remove(database, url)
    print("Ended:", crawl.ended)


if __name__ == "__main__":
    with closing(sqlite3.connect(sys.argv[1])) as connection:
        connection.executescript(SCHEMA)
        update(connection, sys.argv[2])
