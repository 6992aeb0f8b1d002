"""Fixtures for tests that need other processes: Redis, workers, and Django in this one."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from support import EXAMPLES
from support.upstream import RedisServer, Upstream


@pytest.fixture
def upstream(server):
    return Upstream(server)


@pytest.fixture
def environment(upstream):
    """Points another process's default client at the loopback engine."""
    return os.environ | {"RELIABLEWEB_ENGINES": "searxng", "RELIABLEWEB_SEARXNG_URL": upstream.server.url}


@pytest.fixture
def redis_server(need, tmp_path):
    need(shutil.which("redis-server"), "redis-server")
    with RedisServer(tmp_path) as running:
        yield running


@pytest.fixture(params=["sqlite", "redis"])
def state(request, tmp_path):
    """The URL of an empty shared store."""
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return f"sqlite:///{tmp_path}/state.db"


@pytest.fixture
def processes():
    """A multiprocessing context whose processes inherit nothing from this one, and end with the test."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["reliableweb._client.client", "redis"])
    before = set(multiprocessing.active_children())
    yield context
    for child in set(multiprocessing.active_children()) - before:
        child.kill()
        child.join()


@pytest.fixture
def launch(tmp_path):
    """Starts `python ARGUMENTS`, whose output goes to `.log`. It and its children end with the test."""
    started = []

    def start(*arguments, **options):
        log = tmp_path / f"process-{len(started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, *arguments], stdout=output, stderr=output, start_new_session=True, **options
            )
        process.log = log
        started.append(process)
        return process

    yield start
    for process in started:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(process.log.read_text())


@pytest.fixture
def gunicorn(launch, environment):
    """Serves an example, and gives its URL. Requests queue on the socket until a worker is up."""

    def serve(example, *arguments, **variables):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            bind = f"--bind=fd://{listener.fileno()}"
            options = {"cwd": EXAMPLES / example, "env": environment | variables, "pass_fds": [listener.fileno()]}
            launch("-m", "gunicorn", bind, *arguments, **options)
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

    return serve


@pytest.fixture(scope="session")
def django_project(tmp_path_factory):
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connections

    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path_factory.mktemp("django") / "db.sqlite3"}
    settings.configure(
        INSTALLED_APPS=["reliableweb.contrib.django"],
        LOGGING_CONFIG=None,
        DATABASES={"default": database},
        CACHES={
            "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
            "table": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "cache_table"},
        },
    )
    django.setup()
    call_command("createcachetable")
    yield settings
    connections.close_all()
