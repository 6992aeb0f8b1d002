import random
import re

import pytest

import reliableweb
from reliableweb.tools import Toolset
from support.prompts import take_apart

URL = "https://docs.example/long"
PLAIN = {"Content-Type": "text/plain; charset=utf-8"}


def prose(length, gaps=(" ", " ", " ", "\n", "\n\n")):
    chance = random.Random(length)
    return "".join(chance.choice(["rock", "潮池", "<b>", "kelp"]) + chance.choice(gaps) for _ in range(length))[:length]


def read_through(tools, url):
    outputs = [tools.call("web_fetch", {"url": url})]
    while True:
        onward = re.search(r"start=(\d+)\.\Z", outputs[-1])
        if not onward:
            return outputs
        outputs.append(tools.call("web_fetch", {"url": url, "start": onward[1]}))


def text_of(outputs):
    return "".join(take_apart(output)[1][0] for output in outputs)


@pytest.mark.parametrize(
    ("text", "url", "options"),
    [
        (prose(70_000), URL, {}),
        (prose(9000, [""]), URL, {"max_chars": 1000}),
        (prose(9000), f"{URL}?{'a' * 1900}", {"max_chars": 1000}),
    ],
    ids=["default", "no gaps", "long url"],
)
def test_parts_fit_and_join_up_after_one_request(make_client, fake_web, text, url, options):
    fake_web.add_page(URL, text, headers=PLAIN | {"Cache-Control": "no-store"})
    outputs = read_through(Toolset(make_client(fetch_cache_ttl=0), **options), url)
    assert len(outputs) > 3
    assert max(map(len, outputs)) <= options.get("max_chars", 20_000)
    assert text_of(outputs) == text
    assert "last part" in outputs[-1]
    assert len(fake_web.calls) == 1


def test_every_length_around_the_bound_is_read_whole(make_client, fake_web):
    tools = Toolset(make_client(fetch_cache_ttl=0), max_chars=1000)
    for length in (*range(820, 840), *range(1480, 1540, 3)):
        fake_web.add_page(URL, "x" * length, headers=PLAIN)
        outputs = read_through(tools, URL)
        assert max(map(len, outputs)) <= 1000
        assert text_of(outputs) == "x" * length


def test_going_on_reads_the_same_copy_and_starting_over_a_fresh_one(make_client, fake_web):
    fake_web.add_page("https://docs.example/old", "", 301, {"Location": URL})
    fake_web.add_page(URL, "a" * 30_000, headers=PLAIN)
    tools = Toolset(make_client(fetch_cache_ttl=0))
    tools.call("web_fetch", {"url": "docs.example/old"})
    fake_web.add_page(URL, "b" * 30_000, headers=PLAIN)
    assert text_of([tools.call("web_fetch", {"url": "docs.example/old", "start": 29_990})]) == "a" * 10
    assert set(text_of([tools.call("web_fetch", {"url": URL})])) == {"b"}


def test_a_page_opened_by_a_token_link_is_not_given_to_a_caller_without_the_token(make_client, server):
    def account(handler):
        if handler.headers.get("Cookie") == "session=alice":
            handler.reply("Alice's orders. " * 3000, headers=PLAIN | {"Cache-Control": "no-store"})
        else:
            handler.reply("Who are you?", 403, PLAIN)

    account_url = server.route("/account", account)
    welcome = {"Location": account_url, "Set-Cookie": "session=alice"}
    token_url = server.route("/login", lambda handler: handler.reply("", 302, welcome)) + "?token=abc"
    tools = Toolset(make_client(allow_private_network=True))
    assert "Alice" in tools.call("web_fetch", {"url": token_url})
    stranger = tools.call("web_fetch", {"url": account_url, "start": 1})
    assert "Alice" not in stranger
    assert "HTTP 403" in stranger


@pytest.mark.parametrize("other", [{"url": f"{URL}#other"}, {"whole_page": True}, {"include_links": True}])
def test_a_kept_copy_answers_only_what_was_asked_for(make_client, fake_web, other):
    fake_web.add_page(URL, "a" * 30_000, headers=PLAIN)
    tools = Toolset(make_client(fetch_cache_ttl=0))
    tools.call("web_fetch", {"url": f"{URL}#key"})
    fake_web.add_page(URL, "b" * 30_000, headers=PLAIN)
    assert text_of([tools.call("web_fetch", {"url": f"{URL}#key", "start": 29_990} | other)]) == "b" * 10


def test_a_remembered_page_does_not_get_round_new_settings(fake_web):
    fake_web.add_page(URL, prose(30_000), headers=PLAIN)
    tools = Toolset()
    assert not tools.run("web_fetch", {"url": URL}).is_error
    reliableweb.configure(blocked_domains=["docs.example"])
    assert "blocked" in tools.call("web_fetch", {"url": URL, "start": 100})


def test_the_end_of_a_cut_document_and_a_start_beyond_it_are_explained(make_client, fake_web):
    fake_web.add_page(URL, prose(50_000), headers=PLAIN)
    tools = Toolset(make_client(max_content_chars=30_000))
    assert ["truncated" in output for output in read_through(tools, URL)] == [False, True]
    assert "the page has 30000 characters" in tools.call("web_fetch", {"url": URL, "start": 30_000})


@pytest.mark.parametrize("max_chars", [1000, 20_000])
def test_a_query_gets_only_the_passages_about_it(make_client, fake_web, max_chars):
    wanted = "Limpets return to the same scar on the stone before each low tide."
    fake_web.add_page(URL, f"{prose(60_000)}\n\n## Snails\n\n{wanted}\n\n## More\n\n{prose(5000)}", headers=PLAIN)
    tools = Toolset(make_client(), max_chars=max_chars)
    found, common, missing = (tools.call("web_fetch", {"url": URL, "query": q}) for q in ("limpets", "kelp", "zebra"))
    assert wanted in text_of([found])
    assert "kelp" not in found
    assert "kelp" in common
    assert len(common) <= max_chars
    assert "No passage" in missing
    assert "without query" in missing
