"""Engines of a user's own, on a loopback server that a test scripts."""

import math
import threading
import time

import reliableweb
from reliableweb import Hit, Request


class Scripted(reliableweb.Engine):
    """Answers with `hits`, or with `status` if that is not 200, once `gate` is open and `delay` has passed."""

    def __init__(self, server, name, hits=None, **script):
        super().__init__()
        self.name, self.server = name, server
        self.hits = [f"https://{name}.example.org/{n}" for n in range(3)] if hits is None else hits
        self.status, self.headers, self.delay, self.hangs = 200, {}, 0, False
        self.gate, self.arrived, self.times = threading.Event(), threading.Event(), []
        self.gate.set()
        vars(self).update(script)
        self.url = server.route(f"/{name}", self._answer)

    @property
    def calls(self):
        return len(self.times)

    def request(self, query):
        return Request("GET", self.url, params={"q": query.text})

    def parse(self, reply):
        return [hit if isinstance(hit, Hit) else Hit(hit, f"{self.name} title") for hit in self.hits]

    def _answer(self, handler):
        self.times.append(time.monotonic())
        self.arrived.set()
        self.gate.wait(30)
        self.server.over.wait(None if self.hangs else self.delay)
        handler.reply({"error": "It went wrong."}, self.status, self.headers)


def outcomes(result):
    return {attempt.provider: attempt.outcome for attempt in result.attempts}


def eventually(condition, seconds=10):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)


class Metered(reliableweb.Engine):
    """Answers without a network, and refuses past `allows` calls in any `window` of seconds."""

    def __init__(self, name, allows=math.inf, window=86400, refusal="rate_limit", states_wait=False, **traits):
        super().__init__()
        self.name, self.allows, self.window = name, allows, window
        self.refusal, self.states_wait = refusal, states_wait
        self.served, self.refused = [], 0
        vars(self).update(traits)

    def search(self, query, send):
        now = time.time()
        counted = [moment for moment in self.served if moment > now - self.window]
        if len(counted) >= self.allows:
            self.refused += 1
            wait = math.ceil(counted[0] + self.window - now) if self.states_wait else None
            raise reliableweb.Failure(reliableweb.Outcome(self.refusal), "No more.", wait)
        self.served.append(now)
        return [Hit(f"https://{self.name}.example.org/", query.text)]


def answered(result):
    return {attempt.provider for attempt in result.attempts if attempt.outcome == "ok"}
