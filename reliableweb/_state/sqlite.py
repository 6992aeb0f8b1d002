"""The store for the processes of one host."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .._process import ForkBarrier
from .memory import MAX_CACHE_BYTES

_BUSY_SECONDS = 0.5
_SCHEMA = """
CREATE TABLE IF NOT EXISTS reliableweb_v1 (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, expires REAL, evictable_size INTEGER, value TEXT
);
"""
_WRITE = "INSERT OR {} INTO reliableweb_v1 (key, expires, evictable_size, value) VALUES (?, ?, ?, ?)"
_EVICT = """
DELETE FROM reliableweb_v1 WHERE id IN (
    SELECT id FROM (
        SELECT id, count(*) OVER newer AS entries, sum(evictable_size) OVER newer AS bytes
        FROM reliableweb_v1 WHERE evictable_size WINDOW newer AS (ORDER BY id DESC)
    ) WHERE entries > ? OR bytes > ?
)
"""


class SqliteStore(ForkBarrier):
    """One connection under a lock, closed before a fork: SQLite's file locks do not survive one."""

    def __init__(self, path: str, max_entries: int = 256) -> None:
        self._path = Path(os.path.abspath(os.path.expanduser(path)))
        self._max_entries = max_entries
        self._connection: sqlite3.Connection | None = None
        super().__init__()

    def get_many(self, keys: Sequence[str]) -> list[str | None]:
        query = f"SELECT key, value FROM reliableweb_v1 WHERE expires > ? AND key IN ({','.join('?' * len(keys))})"
        with self._database() as database:
            found = dict(database.execute(query, (time.time(), *keys)))
        return [found.get(key) for key in keys]

    def set(self, key: str, value: str, ttl: float, *, evictable: bool = False) -> None:
        with self._writing() as database:
            database.execute(_WRITE.format("REPLACE"), (key, time.time() + ttl, len(value) * evictable, value))
            if evictable:
                database.execute(_EVICT, (self._max_entries, MAX_CACHE_BYTES))

    def add(self, key: str, value: str, ttl: float) -> bool:
        with self._writing() as database:
            return database.execute(_WRITE.format("IGNORE"), (key, time.time() + ttl, 0, value)).rowcount == 1

    def delete(self, key: str) -> None:
        with self._writing() as database:
            database.execute("DELETE FROM reliableweb_v1 WHERE key = ?", (key,))

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    before_fork = __del__ = close

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._database() as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.execute("DELETE FROM reliableweb_v1 WHERE expires <= ?", (time.time(),))
            yield database

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self.lock:
            try:
                yield self._connection or self._connect()
            except sqlite3.Error:
                self.close()  # the file may be mended or replaced by the next call
                raise

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only a new file: closing any descriptor of an open database would drop this process's locks on it.
        with suppress(FileExistsError):
            self._path.touch(mode=0o600, exist_ok=False)
        database = sqlite3.connect(self._path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        self._connection = database
        give_up = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
                return database
            except sqlite3.OperationalError:
                # Processes that switch a new file to WAL together are refused at once, whatever the timeout.
                if time.monotonic() > give_up:
                    raise
                time.sleep(0.005)
