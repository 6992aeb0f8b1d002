"""The cache, and identical fetches that overlap."""

import threading
from functools import partial

import pytest

from reliableweb import BlockedURL
from support.engines import eventually
from support.fetches import CHALLENGE, SHELL, URL, side_by_side
from support.servers import ARTICLE


@pytest.mark.parametrize(("cache_control", "cached"), [("max-age=60", True), ("private, No-Store", False)])
def test_pages_are_cached_unless_they_forbid_it(web, make_client, cache_control, cached):
    web.add_page(URL, ARTICLE, headers={"Cache-Control": cache_control})
    client = make_client()
    assert [client.fetch(URL).cached for _ in range(2)] == [False, cached]
    assert not client.fetch(URL, main_content=False).cached


@pytest.mark.parametrize(("body", "cached"), [(CHALLENGE, True), (SHELL, False)], ids=["challenge", "shell"])
def test_no_store_holds_for_a_readers_copy_only_if_the_page_itself_said_it(web, make_client, body, cached):
    web.add_page(URL, body, headers={"Cache-Control": "no-store"})
    client = make_client()
    assert client.fetch(URL).ok and client.fetch(URL).cached == cached


def test_clients_of_different_policy_never_share_a_page(make_client, server, state):
    url = server.page("/")
    make_client(state=state, allow_private_network=True).fetch(url)
    assert make_client(state=state, allow_private_network=True).fetch(url).cached
    with pytest.raises(BlockedURL):
        make_client(state=state).fetch(url)


def held_back(server, path, *reply):
    """A page that answers once the returned event is set."""
    gate = threading.Event()
    return server.route(path, lambda handler: (gate.wait(30), handler.reply(*reply))), gate


class Waiting:
    """A cancel event that is never set. A fetch that has looked at it many times is waiting for something."""

    looks = 0

    def is_set(self):
        self.looks += 1
        return False


def overlapping(fetches, gate):
    """Run the fetches, and open the gate once they are all waiting."""
    cancels = [Waiting() for _ in fetches]

    def open_gate():
        eventually(lambda: all(cancel.looks > 30 for cancel in cancels), 20)
        gate.set()

    calls = [partial(fetch, cancel=cancel, budget=60) for fetch, cancel in zip(fetches, cancels, strict=True)]
    return side_by_side([open_gate, *calls])[1:]


@pytest.mark.parametrize("status", [200, 403])
def test_threads_share_one_fetch(local, server, status):
    url, gate = held_back(server, "/", ARTICLE, status, {"Cache-Control": "no-store"})
    pages = overlapping([partial(local.fetch, url)] * 20, gate)
    assert [page.status for page in pages] == [status] * 20
    assert len(server.seen) == 1


def test_fetches_with_other_credentials_share_nothing(local, server):
    gate = threading.Event()
    url = server.route("/", lambda handler: (gate.wait(30), handler.reply(f"<p>{handler.headers['Cookie']}")))
    fetches = [partial(local.fetch, url, headers=given) for given in ({"Cookie": "ann"}, {"Cookie": "bob"}, None)]
    assert [page.markdown for page in overlapping(fetches, gate)] == ["ann", "bob", "None"]


@pytest.fixture
def workers(make_client, state):
    clients = [make_client(allow_private_network=True, state=state) for _ in range(3)]
    for client in clients:
        client.status()  # opens the store
    return clients


@pytest.mark.parametrize(
    ("reply", "ending"),
    [((ARTICLE, 200), 200), (("No.", 403), 403), (("", 302, {"Location": "ftp://x.org/"}), "WEB_INVALID_URL")],
    ids=["page", "refusal", "error"],
)
def test_workers_share_one_fetch(workers, server, reply, ending):
    url, gate = held_back(server, "/", *reply)
    results = overlapping([partial(worker.fetch, url) for worker in workers], gate)
    assert [getattr(result, "status", None) or result.code for result in results] == [ending] * 3
    assert len(server.seen) == 1


def test_a_refusal_that_was_handed_over_is_no_cache(workers, server):
    assert workers[0].fetch(server.page("/", "No.", 403)).status == 403
    assert workers[1].fetch(server.page("/")).ok


@pytest.mark.parametrize(
    ("path", "reply_headers", "headers"),
    [("/d/x7Kq2LmZ9p", None, None), ("/", {"Cache-Control": "no-store"}, None), ("/", None, {"Cookie": "a=1"})],
    ids=["secret URL", "no-store", "credentials"],
)
def test_a_private_page_is_never_written_to_the_store(workers, server, tmp_path, path, reply_headers, headers):
    server.page(path, "<p>The code is opensesame.", headers=reply_headers)
    assert workers[0].fetch(server.redirect("/go", path), headers=headers).ok
    assert not [file for file in tmp_path.glob("state*") if b"opensesame" in file.read_bytes()]
