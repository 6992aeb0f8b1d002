"""One contract for every store, and what is particular to SQLite."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import redis
from django.core.cache import caches
from django.test import override_settings

from reliableweb._state.shared import store_key
from reliableweb._state.stores.memory import MemoryStore
from reliableweb._state.stores.opening import build_store
from reliableweb.contrib.django import CacheStore
from support.upstream import PATIENCE, wait_until

ROOM = 5


@pytest.fixture(params=["memory", "sqlite", "redis", "django-default", "django-table", "django-redis"])
def store(request, tmp_path):
    kind, _, alias = request.param.partition("-")
    url = f"sqlite:///{tmp_path}/state.db"
    if "redis" in request.param:
        url = request.getfixturevalue("redis_server").url
    if kind == "memory":
        yield MemoryStore(ROOM)
    elif kind == "django":
        on_redis = {"redis": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": url}}
        with override_settings(CACHES=request.getfixturevalue("django_project").CACHES | on_redis):
            caches[alias].clear()
            yield CacheStore(alias, ROOM)
    else:
        with closing(build_store(url, ROOM)) as opened:
            yield opened


@pytest.mark.parametrize("evictable", [False, True])
def test_values_come_back_in_the_order_asked(store, evictable):
    store.set("a", "old", 60, evictable=evictable)
    store.set("a", '{"text": "潮だまり"}', 60, evictable=evictable)
    store.set("b", "x" * 500_000, 31 * 86400, evictable=evictable)
    assert store.get_many(["b", "missing", "a"]) == ["x" * 500_000, None, '{"text": "潮だまり"}']


def test_a_value_ends_on_time_even_within_a_second(store):
    store.set("kept", "1", 0.05)
    store.set("cached", "1", 0.05, evictable=True)
    assert store.add("taken", "1", 0.05)
    time.sleep(0.06)
    assert store.get_many(["kept", "cached", "taken"]) == [None] * 3
    assert store.add("taken", "2", 60)


def test_a_taken_key_stays_taken_until_it_is_deleted(store):
    store.delete("key")
    assert store.add("key", "first", 60)
    assert not store.add("key", "second", 60)
    assert store.get_many(["key"]) == ["first"]
    store.delete("key")
    assert store.add("key", "third", 60)


@pytest.mark.parametrize("was_held", [False, True])
def test_one_of_many_takes_a_free_key(store, was_held):
    together = threading.Barrier(6)

    def take(key):
        together.wait(PATIENCE)
        return store.add(key, "1", 600)

    with ThreadPoolExecutor(6) as pool:
        for key in "abc":
            if was_held:
                store.set(key, "1", 0.001)
                wait_until(lambda key=key: store.get_many([key]) == [None])
            assert sum(pool.map(take, [key] * 6)) == 1


def test_the_oldest_cache_entries_go_and_cooldowns_stay(store):
    store.set("cooldown", "1", 600)
    keys = [f"page{number}" for number in range(4 * ROOM)]
    for key in keys:
        store.set(key, key, 600, evictable=True)
    assert [value for value in store.get_many(["cooldown", *keys]) if value] == ["1", *keys[-ROOM:]]


@pytest.mark.parametrize("store", ["sqlite", "redis", "django-default", "django-table"], indirect=True)
def test_one_shelf_does_not_evict_another(store):
    store.shelve("searches", "search", "1", 600)
    for number in range(4 * ROOM):
        store.shelve("pages", f"page{number}", "1", 600)
    assert store.get_many(["search", "page0"]) == ["1", None]


def test_redis_is_sent_no_command_with_several_keys(redis_server):
    with closing(build_store(redis_server.url, 1)) as store, redis.Redis.from_url(redis_server.url) as admin:
        for key in "abc":
            store.set(key, "1", 600, evictable=True)
        assert store.get_many(["a", "b", "c"]) == [None, None, "1"]
        commands = admin.info("commandstats")
    assert not {"cmdstat_mget", "cmdstat_multi"} & commands.keys()
    assert commands["cmdstat_del"]["calls"] == 2


def test_a_django_cache_on_a_cluster_is_read_key_by_key(django_project, monkeypatch):
    def refuse(*_):
        raise redis.ResponseError("CROSSSLOT Keys in request don't hash to the same slot")

    monkeypatch.setattr(type(caches["default"]), "get_many", refuse)
    store = CacheStore()
    store.set("a", "1", 60)
    assert store.get_many(["a", "missing"]) == ["1", None]


def test_a_larger_cache_has_room_for_more_bytes():
    assert [CacheStore(max_entries=entries).max_bytes for entries in (1, 256, 4000)] == [64e6, 64e6, 1e9]


def test_redis_is_bounded_in_bytes(redis_server, monkeypatch):
    monkeypatch.setattr("reliableweb._state.stores.protocol.cache_bytes", lambda _: 1_000_000)
    keys = [str(number) for number in range(20)]
    with closing(build_store(redis_server.url, 256)) as store:
        for key in keys:
            store.set(key, "x" * 200_000, 600, evictable=True)
        assert [key for key, value in zip(keys, store.get_many(keys), strict=True) if value] == keys[-5:]


@pytest.mark.parametrize("alias", ["default", "table"])
def test_a_django_cache_is_never_filled_until_it_drops_other_keys(django_project, alias):
    small = {alias: django_project.CACHES[alias] | {"OPTIONS": {"MAX_ENTRIES": 30}}}
    with override_settings(CACHES=django_project.CACHES | small):
        store, cooldown = CacheStore(alias), store_key("cooldown")
        caches[alias].clear()
        caches[alias].set("session", "the project's")
        store.set(cooldown, "1", 600)
        for number in range(60):
            store.set(store_key("cache", number), "x", 600, evictable=True)
        assert (store.get_many([cooldown]), caches[alias].get("session")) == (["1"], "the project's")


def test_an_sqlite_file_is_private_and_bounded_in_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("reliableweb._state.stores.protocol.cache_bytes", lambda _: 1_000_000)
    path = tmp_path / "new" / "state.db"
    with closing(build_store(f"sqlite:///{path}", 256)) as store:
        for number in range(50):
            store.set(str(number), "x" * 200_000, 600, evictable=True)
        assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}
    assert path.stat().st_size < 1_500_000


@pytest.mark.parametrize("files", ["state.db*", "state.db"])
def test_a_deleted_sqlite_file_is_shared_again(tmp_path, files):
    url = f"sqlite:///{tmp_path}/state.db"
    with closing(build_store(url, ROOM)) as old, closing(build_store(url, ROOM)) as new:
        old.set("before", "1", 60)
        for file in tmp_path.glob(files):
            file.unlink()
        new.set("theirs", "2", 60)
        old.set("ours", "3", 60)
        assert old.get_many(["before", "theirs"]) + new.get_many(["ours"]) == [None, "2", "3"]


def test_sqlite_waits_for_a_short_lock(tmp_path, monkeypatch):
    monkeypatch.setattr("reliableweb._state.stores.sqlite._BUSY_SECONDS", PATIENCE)
    with closing(build_store(f"sqlite:///{tmp_path}/state.db", ROOM)) as store:
        store.set("a", "1", 60)
        other = sqlite3.connect(tmp_path / "state.db", check_same_thread=False)
        other.execute("BEGIN IMMEDIATE")
        threading.Timer(0.02, other.close).start()
        assert store.add("b", "1", 60)
