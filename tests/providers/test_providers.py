"""One contract for every provider, on replies composed to the shapes that the services document."""

import logging

import pytest

from reliableweb import WebError
from support.providers import ENGINES, KEY, ROWS, TAKING_KEYS

OUTCOMES = {"failure": "transient", "keyless_refused": "auth", "misconfigured": "auth"}


def is_readers(row):
    return row["expect"] in ("page", "target_error") or row["file"].startswith("jina")


def names(rows):
    return [row["file"] for row in rows if not row["file"].startswith("mcp")]


@pytest.mark.parametrize("file", names(row for row in ROWS.values() if row["expect"].startswith("results")))
def test_results_come_out_as_plain_text(answering, file):
    first, second = answering(file).search("how tide pools form")
    if file.startswith("wikipedia"):
        assert first.snippet == 'A tide pool is a "hollow" in rock'
        assert second.url == "https://en.wikipedia.org/wiki/Why_100%25_tides%3F_(example)"
        return
    assert (first.url, first.title) == ("https://example.org/tide-pools", "Tide pools & how they form")
    assert first.snippet.startswith(("Water stays in hollows", "The tide goes out & the water"))
    assert second.url == "https://docs.example.org/zh/shore?id=7"
    assert second.title in ("", "潮池入门")
    assert (first.published is None) == file.startswith(("anysearch", "firecrawl"))
    assert first.published is None or first.published.tzinfo


@pytest.mark.parametrize("file", names(row for row in ROWS.values() if row["expect"] == "empty"))
def test_no_results_is_a_success(answering, file):
    found = answering(file).search("how tide pools form")
    assert list(found) == []
    assert [attempt.outcome for attempt in found.attempts] == ["empty"]


@pytest.mark.parametrize(
    "file",
    names(r for r in ROWS.values() if not is_readers(r) and not r["expect"].startswith(("results", "empty"))),
)
def test_errors_are_classified_whatever_their_status(answering, file, caplog):
    caplog.set_level(logging.DEBUG)
    client, expected = answering(file), ROWS[file]["expect"]
    with pytest.raises(WebError) as caught:
        client.search("how tide pools form")
    (attempt,) = caught.value.attempts
    assert attempt.outcome == OUTCOMES.get(expected, expected)
    is_ready = client.status()[attempt.provider].state == "ready"
    assert is_ready == (expected == "bad_request" or file == "searxng/upstream-failed.json")
    assert "FAKE-" not in f"{caught.value} {attempt} {client.status()} {caplog.text}"


@pytest.mark.parametrize("file", names(filter(is_readers, ROWS.values())))
def test_readers_give_the_page_or_say_whose_fault_it_is(answering, file):
    client, expected, name = answering(file), ROWS[file]["expect"], file.partition("/")[0]
    if expected == "page":
        page = client.fetch("https://example.org/tide-pools")
        assert (page.via, page.title) == (name, "Tide pools & how they form")
        assert page.markdown.startswith("## Formation\n\nWater stays")
        return
    with pytest.raises(WebError) as caught:
        client.fetch("https://example.org/missing")
    assert [attempt.outcome for attempt in caught.value.attempts] == [OUTCOMES.get(expected, expected)]
    is_cooling = any(state.state == "cooling" for state in client.status().values())
    assert is_cooling == (expected != "target_error")


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize(
    "body", ["", "<html>Back soon</html>", "{}", "[]", '{"results": {"a": 1}}', '{"results": [1]}']
)
@pytest.mark.parametrize("engine", ENGINES)
def test_a_reply_that_is_not_understood_is_a_failure(answering, engine, body, keyed):
    with pytest.raises(WebError) as caught:
        answering(engine, keyed=keyed, body=body).search("tide pools")
    assert [attempt.outcome for attempt in caught.value.attempts] == ["transient"]


@pytest.mark.parametrize(
    ("file", "seconds"),
    [
        ("exa/mcp-429.json", 100),
        ("anysearch/429-wait.json", 100),
        ("firecrawl/429-minute.json", 37),
        ("tavily/429-keyless.json", 1200),
        ("firecrawl/429-keyless.json", 60000),
        ("keenable/429-hourly.json", 1800),
        ("brave/429-rate.json", 100),
        ("parallel/mcp-429.json", 60),
        ("tavily/432.json", 1800),
        ("wikipedia/200-error.json", 15),
    ],
)
def test_a_stated_wait_wins_over_the_usual_cooldown(answering, file, seconds):
    """The samples state waits longer than the budget, since a search would sit out a shorter one."""
    with pytest.raises(WebError) as caught:
        answering(file).search("tide pools")
    assert seconds - 10 < caught.value.retry_after <= seconds


@pytest.mark.parametrize("engine", TAKING_KEYS)
def test_a_key_goes_only_in_a_header_and_never_comes_back(answering, wire, engine, caplog):
    caplog.set_level(logging.DEBUG)
    body = {"error": f"The key {KEY} is wrong; password=hunter2 {'and so on ' * 50}"}
    client = answering(engine, keyed=True, json=body, status=401)
    with pytest.raises(WebError) as caught:
        client.search("tide pools")
    request = wire.calls[0].request
    assert any(KEY in value for value in request.headers.values())
    assert KEY not in f"{request.url} {request.body}"
    shown = f"{caught.value} {caught.value.to_dict()} {client.status()} {client!r} {vars(client)} {caplog.text}"
    assert KEY not in shown and "hunter2" not in shown
    assert str(caught.value).startswith(f"{engine} 401: ")
    assert len(caught.value.attempts[0].detail) <= 200


@pytest.mark.parametrize("engine", ["exa", "parallel", "tavily", "keenable", "you", "serper"])
def test_an_error_beside_no_results_is_a_failure(answering, engine):
    with pytest.raises(WebError, match="out of order"):
        answering(engine, keyed=True, json={"results": [], "error": "out of order"}).search("q")


def test_a_service_that_redirects_is_not_followed(answering, wire):
    client = answering("tavily", keyed=True, status=307, headers={"Location": "https://elsewhere.example.org/"})
    with pytest.raises(WebError):
        client.search("tide pools")
    assert len(wire.calls) == 1
