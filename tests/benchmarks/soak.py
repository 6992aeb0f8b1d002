"""Mixed calls from many threads while a tenth of the upstream calls fail or hang. Linux only.

    python tests/benchmarks/soak.py memory|sqlite|redis [--calls 10000] [--threads 64] [--latency 0.5]

It fails on an exception that is no WebError, on an overrun budget, and if threads, descriptors or memory grow.
On a busy machine a thread that merely sleeps also wakes late. One is timed
throughout, and a call has overrun if it ends later than its budget by more than `GRACE` plus that thread's delays.
"""

import argparse
import gc
import multiprocessing
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import reliableweb
from support.pdfs import make_pdf
from support.servers import ARTICLE, Server
from support.upstream import LoopbackEngine, RedisServer

BUDGET = 2.0
GRACE = 0.1
ROUNDS = 5
FAULT_SHARE = 0.1
MAX_GROWTH_MB = 15
ENGINES = "abcde"
# Each engine is counted in the store, and one runs out.
LIMITS = {**dict.fromkeys(ENGINES, "1000000/day"), "a": "2000/day"}
# A client makes six requests at once to a host, so it takes many hosts to keep the threads busy.
HOSTS = 20
PDF_SHARE = 0.1
MIX = {"search": 45, "fetch": 40, "research": 5, "fetch_many": 5, "search_many": 2, "safe_session": 3}


def hang(handler):
    handler.close_connection = True
    handler.rfile.read(1)  # until the client hangs up


def stall_in_the_body(handler):
    handler.reply("<p>", headers={"Content-Length": 1000})
    hang(handler)


FAULTS = [
    hang,
    stall_in_the_body,
    lambda handler: setattr(handler, "close_connection", True),
    lambda handler: handler.reply("Broken", 500),
    lambda handler: handler.reply("Slow down", 429, {"Retry-After": 0.05}),
    lambda handler: handler.reply(b"\x00\xff", headers={"Content-Encoding": "gzip"}),
]


def serve(address, latency):
    def unreliable(body):
        def answer(handler):
            handler.server.seen.clear()
            time.sleep(latency * random.uniform(0.5, 1.5))
            random.choice(FAULTS)(handler) if random.random() < FAULT_SHARE else handler.reply(body())

        return answer

    def results():
        urls = [any_page(sites) for _ in range(10)]
        return {"results": [{"url": url, "title": "Tide pools", "content": "Hollows of the rock."} for url in urls]}

    pdf = make_pdf(["Water stays in hollows of the rock."] * 3)
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(f"127.0.0.{number}")) for number in range(1, HOSTS + 1)]
        sites = [server.url for server in servers]
        servers[0].route("/search", unreliable(results))
        for server in servers:
            server.route("/page", unreliable(lambda: ARTICLE))
            server.route("/pdf", unreliable(lambda: pdf))
        address.put(sites)
        servers[0].over.wait()


def any_page(sites):
    path = "pdf" if random.random() < PDF_SHARE else "page"
    return f"{random.choice(sites)}/{path}?{random.randrange(100)}"


class Sleeper(threading.Thread):
    """Adds up how late it wakes: the delay that the machine and the interpreter put on any thread."""

    daemon = True
    NAP = 0.05

    def __init__(self):
        super().__init__()
        self.delays = []

    def run(self):
        while True:
            due = time.monotonic() + self.NAP
            time.sleep(self.NAP)
            self.delays.append((due, time.monotonic()))

    def delay_between(self, start, end):
        return sum(max(0, min(end, woke) - max(start, due)) for due, woke in self.delays)


def call(web, sites, verb):
    query, pages = f"tide pools {random.randrange(2000)}", [any_page(sites) for _ in range(4)]
    if verb == "safe_session":
        with web.safe_session() as session:
            return session.get(pages[0])
    subjects = {"fetch": pages[0], "fetch_many": pages, "search_many": [query, f"{query} again"]}
    result = getattr(web, verb)(subjects.get(verb, query), budget=BUDGET)
    return list(result) if verb.endswith("_many") else result


def timed_call(web, sites):
    [verb] = random.choices(list(MIX), list(MIX.values()))
    start = time.monotonic()
    try:
        call(web, sites, verb)
        outcome = "ok"
    except reliableweb.WebError as error:
        outcome = error.code
    except Exception as error:
        outcome = f"foreign {error!r}"
    return f"{verb} {outcome}", start + BUDGET, time.monotonic()


def at_rest():
    """Threads, descriptors and resident megabytes, once the idle threads have ended."""
    time.sleep(BUDGET + 4)
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return threading.active_count(), len(os.listdir("/proc/self/fd")), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def soak(web, sites, calls, threads):
    sleeper, outcomes, rests, overruns = Sleeper(), Counter(), [], Counter()
    sleeper.start()
    for number in range(1, ROUNDS + 1):
        began = time.monotonic()
        with ThreadPoolExecutor(threads) as pool:
            done = list(pool.map(lambda _: timed_call(web, sites), range(calls // ROUNDS)))
        rate = len(done) / (time.monotonic() - began)
        rests.append(at_rest())
        outcomes.update(outcome for outcome, _, _ in done)
        late = [(end - due, sleeper.delay_between(due, end)) for _, due, end in done if end > due]
        overran = [(name, due, end) for name, due, end in done if end > due + GRACE]
        overruns.update(name for name, due, end in overran if end - due - sleeper.delay_between(due, end) > GRACE)
        worst, its_delay = max(late, default=(0, 0))
        print(
            f"round {number}: {rate:.0f} calls/s; {len(late)} used their budget, the latest ending {worst:.3f} s past "
            f"it ({its_delay:.3f} s of delay); then {rests[-1][0]} threads, {rests[-1][1]} descriptors, "
            f"{rests[-1][2]:.0f} MB"
        )
    print(*(f"{count:6} {outcome}" for outcome, count in sorted(outcomes.items())), sep="\n")
    # A batch's budget is for each item, and stands still while the item waits for a worker or a host.
    print(f"{overruns.pop('fetch_many ok', 0)} batches took longer than one budget.")
    (_, _, warm_megabytes), (last_threads, last_descriptors, last_megabytes) = rests[1], rests[-1]
    return {
        "foreign exceptions": any("foreign" in outcome for outcome in outcomes),
        f"overrun budgets {dict(overruns)}": bool(overruns),
        "threads grew": last_threads > rests[0][0],
        # Idle connections are kept, and how many depends on how a round ended.
        "descriptors grew": last_descriptors > rests[0][1] + 32,
        "memory grew": last_megabytes > warm_megabytes + MAX_GROWTH_MB,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", choices=["memory", "sqlite", "redis"])
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--threads", type=int, default=64)
    parser.add_argument("--latency", type=float, default=0.5, help="upstream's mean; 0 saturates the interpreter")
    options, address = parser.parse_args(), multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=[address, options.latency], daemon=True).start()
    sites = address.get()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        states = {"memory": "memory://", "sqlite": f"sqlite:///{folder}/state.db"}
        web = reliableweb.Client(
            state=states.get(options.store) or stack.enter_context(RedisServer(folder)).url,
            engines=[LoopbackEngine(name, f"{sites[0]}/search") for name in ENGINES],
            readers=["direct"],
            allow_networks="127.0.0.0/24",
            limits=LIMITS,
            fetch_budget=BUDGET,
        )
        faults = [name for name, happened in soak(web, sites, options.calls, options.threads).items() if happened]
    sys.exit(f"FAILED: {', '.join(faults)}" if faults else print("Passed."))


if __name__ == "__main__":
    main()
