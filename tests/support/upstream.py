"""Search engines on a loopback server, a Redis to share state in, and the jobs that other processes run."""

import socket
import subprocess
import sys
import threading
import time
from urllib.parse import parse_qs, urlsplit

import reliableweb

# How long a test waits for what should happen at once.
PATIENCE = 60


def wait_until(condition):
    give_up = time.monotonic() + PATIENCE
    while True:
        value = condition()
        if value:
            return value
        assert time.monotonic() < give_up, "it did not happen in time"
        time.sleep(0.02)


def run_python(*arguments, **options):
    """The output of a Python process that must succeed."""
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class LoopbackEngine(reliableweb.Engine):
    def __init__(self, name, url, key=None, interval=0.0):
        super().__init__(key)
        self.name, self.url, self.interval = name, url, interval

    def request(self, query):
        return reliableweb.Request("GET", self.url, {"q": query.text}, headers={"Authorization": self.bearer})

    def parse(self, reply):
        return [reliableweb.Hit(row["url"], row["title"], row["content"]) for row in reply.json()["results"]]


class Upstream:
    """Answers as SearXNG does, once `gate` is open. A query that starts with `hang` gets no answer."""

    def __init__(self, server):
        self.server, self.gate, self.calls = server, threading.Event(), []
        self.results = [{"url": server.page("/pools"), "title": "Tide pools", "content": "Hollows of the rock."}]
        self.gate.set()
        server.route("/search", self.answer)

    def engine(self, name="one", **options):
        return LoopbackEngine(name, self.server.route(f"/{name}", self.answer), **options)

    def limit(self, name, seconds):
        self.server.page(f"/{name}", "", 429, {"Retry-After": seconds})

    def answer(self, handler):
        query = parse_qs(urlsplit(handler.path).query)["q"][0]
        self.calls.append((query, time.monotonic()))
        if query.startswith("hang"):
            self.server.over.wait(PATIENCE)
        else:
            self.gate.wait(PATIENCE)
        handler.reply({"results": self.results})


class RedisServer:
    def __init__(self, folder, *options):
        self._folder, self._options = folder, options

    def __enter__(self):
        self.port = None
        wait_until(self.start)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """False if another process took the port first. A restart keeps the port."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = self.port or free.getsockname()[1]
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        command += [option.format(port=port) for option in self._options]
        self.process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.PIPE, text=True)
        if any("Ready to accept" in line for line in self.process.stdout):
            self.port = port
            return True
        self.kill()
        return False

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


def search_in_worker(settings, query, start, outcomes):
    with reliableweb.Client(**settings) as web:
        web.status()
        start.wait(PATIENCE)
        outcomes.put(web.search(query))
