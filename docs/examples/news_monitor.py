"""Print the news that no earlier run has printed. Usage: python news_monitor.py DATABASE TOPIC..."""

import sqlite3
import sys
from contextlib import closing

import reliableweb


def report_news(database, topics):
    """Return whether every topic could be searched."""
    database.execute("CREATE TABLE IF NOT EXISTS seen (topic, url, PRIMARY KEY (topic, url))")
    all_searched = True
    for topic, found in reliableweb.search_many(topics, topic="news", time_range="day", max_results=20, budget=120):
        if isinstance(found, reliableweb.WebError):
            print(f"{topic}: {found}", file=sys.stderr)
            all_searched = False
            continue
        for result in found:
            with database:  # if printing fails, the story is not marked as seen
                added = database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", [topic, result.url])
                if added.rowcount:
                    print(f"{topic}: {result.title} {result.url}", flush=True)
    return all_searched


if __name__ == "__main__":
    with closing(sqlite3.connect(sys.argv[1])) as connection:
        if not report_news(connection, sys.argv[2:]):
            sys.exit(1)
