"""The budget and `cancel`, at each step of a request, on real sockets."""

import socket
import threading
import time

import pytest

from reliableweb import Aborted, FetchTimeout
from support.drips import DRIPS, ends_with


@pytest.mark.parametrize("drip", DRIPS)
def test_no_drip_outlasts_the_budget(get, server, drip):
    with ends_with(FetchTimeout):
        get(server.raw("/", *DRIPS[drip]), fetch_budget=0.2)


def test_the_budget_covers_all_hops_together(get, server):
    url = server.route("/", lambda handler: (time.sleep(0.1), handler.reply("", 302, {"Location": "/"})))
    with ends_with(FetchTimeout):
        get(url, fetch_budget=0.3, fetch_max_redirects=100)


@pytest.fixture(params=["look-up", "connect", "handshake", "answer"])
def stalled(request, server, dns):
    """A URL whose fetch gets no further than one step."""
    dns.add("slow.example.org", lambda: server.over.wait(10) and [])
    with socket.create_server(("127.0.0.1", 0), backlog=0) as deaf, socket.socket() as filler:
        if request.param == "connect":
            filler.connect(deaf.getsockname())  # with its queue full, the kernel ignores further attempts
        yield {"look-up": "http://slow.example.org/", "answer": server.hang("/")}.get(
            request.param, f"https://127.0.0.1:{deaf.getsockname()[1]}/"
        )


def test_the_budget_covers_every_step(get, stalled):
    with ends_with(FetchTimeout):
        get(stalled, fetch_budget=0.2)


def test_a_host_that_no_reader_may_see_gets_the_whole_budget_to_connect(make_client, stalled):
    with pytest.raises(FetchTimeout, match=r"after 0\.3 s"):
        make_client(allow_private_network=True).fetch(stalled, budget=0.3)


def test_cancel_aborts_every_step(local, stalled):
    cancel = threading.Event()
    threading.Timer(0.1, cancel.set).start()
    with ends_with(Aborted):
        local().fetch(stalled, cancel=cancel)


def test_a_wait_looks_at_cancel_many_times_a_second(local, stalled):
    class Cancel:
        """Set once it has been asked 30 times, which at one look a second is long after the budget has ended."""

        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks > 30

    with pytest.raises(Aborted):
        local().fetch(stalled, cancel=Cancel(), budget=8)


def test_the_budget_covers_sending(local):
    with socket.create_server(("127.0.0.1", 0)) as deaf, ends_with(FetchTimeout):
        local(fetch_budget=0.3).safe_session().post(f"http://127.0.0.1:{deaf.getsockname()[1]}/", b"x" * 30_000_000)


def test_a_kept_connection_gets_each_calls_own_deadline(local, server):
    client = local()
    client.fetch(server.page("/first"), budget=0.5)
    time.sleep(0.5)
    client.fetch(server.page("/second"))
    with ends_with(FetchTimeout):
        client.fetch(server.raw("/third", *DRIPS["body"]), budget=0.2)
    assert server.connections == 1


def test_hanging_look_ups_do_not_hold_up_a_healthy_name(local, server, dns):
    client = local()
    dns.add("healthy.example.org", ["127.0.0.1"])
    hanging = [f"hanging{number}.example.org" for number in range(100)]
    for name in hanging:
        dns.add(name, lambda: server.over.wait(60) and [])
    assert all(isinstance(error, FetchTimeout) for _, error in client.fetch_many(hanging, concurrency=100, budget=0.5))
    server.page("/")
    assert client.fetch(f"http://healthy.example.org:{server.port}/", budget=10).ok
