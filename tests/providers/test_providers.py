"""One contract for every provider, on replies composed to the shapes that the services document."""

import json
import logging
import re
from datetime import datetime, timedelta, timezone
from urllib.parse import parse_qsl, urlsplit

import pytest
import responses

from reliableweb import WebError
from support import SAMPLES

ROWS = {row["file"]: row for row in json.loads((SAMPLES / "index.json").read_text())}
ENGINES = ["exa", "parallel", "brave", "tavily", "keenable", "anysearch", "firecrawl", "duckduckgo", "wikipedia"]
KEY = "sekrit-key"
ANY_URL = re.compile(".*")
OUTCOMES = {"failure": "transient", "keyless_refused": "auth", "misconfigured": "auth"}


def is_readers(row):
    return row["expect"] in ("page", "target_error") or row["file"].startswith("jina")


def names(rows):
    return [row["file"] for row in rows if not row["file"].startswith("mcp")]


@pytest.fixture
def wire():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


@pytest.fixture
def answering(wire, make_client, dns):
    """A client with one provider, which answers with a sample, or with what is given."""

    def make(file, *, keyed=None, **reply):
        service = file.partition("/")[0]
        if row := ROWS.get(file):
            reply = {"body": (SAMPLES / file).read_bytes(), "status": row["status"], "headers": row["headers"]}
        for method in ("GET", "POST"):
            wire.add(method, ANY_URL, **reply)
        if keyed is None:
            keyed = service == "brave" or (service in ("exa", "parallel") and "/mcp" not in file)
        dns.add("example.org", ["93.184.215.14"])  # judged, never dialled: only the reader is asked
        return make_client(
            engines=[] if service == "jina" else [service],
            readers=[service] if service in ("jina", "exa", "firecrawl", "keenable") else None,
            api_keys={service: KEY} if keyed else None,
            searxng_url="http://searx.internal:8080/",
        )

    return make


def sent(wire):
    request = wire.calls[-1].request
    fields = dict(parse_qsl(urlsplit(request.url).query))
    if request.body:
        is_json = "json" in request.headers["Content-Type"]
        fields |= json.loads(request.body) if is_json else dict(parse_qsl(request.body.decode()))
    return fields.get("params", {}).get("arguments", fields)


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
@pytest.mark.parametrize("engine", [*ENGINES, "searxng"])
def test_a_reply_that_is_not_understood_is_a_failure(answering, engine, body, keyed):
    with pytest.raises(WebError) as caught:
        answering(engine, keyed=keyed or engine == "brave", body=body).search("tide pools")
    assert [attempt.outcome for attempt in caught.value.attempts] == ["transient"]


@pytest.mark.parametrize(
    ("file", "seconds"),
    [
        ("exa/mcp-429.json", 1),
        ("tavily/429-keyless.json", 1200),
        ("firecrawl/429-keyless.json", 60000),
        ("keenable/429-hourly.json", 1800),
        ("brave/429-rate.json", 1),
        ("parallel/mcp-429.json", 60),
        ("tavily/432.json", 1800),
        ("wikipedia/200-error.json", 15),
    ],
)
def test_a_stated_wait_wins_over_the_usual_cooldown(answering, file, seconds):
    with pytest.raises(WebError) as caught:
        answering(file).search("tide pools")
    assert seconds - 1 < caught.value.retry_after <= seconds


FILTERS = {"time_range": "week", "include_domains": "https://www.x.org/docs", "language": "ja", "region": "jp"}
WEEK_AGO = (datetime.now(timezone.utc) - timedelta(days=7)).date().isoformat()[:4]


@pytest.mark.parametrize(
    ("engine", "keyed", "expected"),
    [
        ("exa", False, ['"includeDomains": ["x.org"]', f'"startPublishedDate": "{WEEK_AGO}', '"userLocation": "JP"']),
        ("exa", True, ['"includeDomains": ["x.org"]', f'"startPublishedDate": "{WEEK_AGO}', '"highlights": true']),
        ("parallel", True, ['"include_domains": ["x.org"]', f'"after_date": "{WEEK_AGO}', '"location": "jp"']),
        ("brave", True, ["tides site:x.org", '"freshness": "pw"', '"search_lang": "jp"', '"country": "JP"']),
        ("tavily", False, ['"include_domains": ["x.org"]', '"time_range": "week"', '"country": "japan"']),
        ("keenable", False, ['"site": "x.org"', f'"published_after": "{WEEK_AGO}', '"max_results": 20']),
        ("firecrawl", False, ['"includeDomains": ["x.org"]', '"tbs": "qdr:w"', '"country": "JP"']),
        ("duckduckgo", False, ["tides site:x.org", '"df": "w"', '"kl": "jp-jp"']),
        ("searxng", False, ["tides site:x.org", '"time_range": "week"', '"language": "ja-JP"']),
    ],
)
def test_filters_go_to_each_engine_in_its_own_terms(answering, wire, engine, keyed, expected):
    with pytest.raises(WebError):
        answering(engine, keyed=keyed, status=400).search("tides", **FILTERS)
    fields = json.dumps(sent(wire))
    assert [part for part in expected if part not in fields] == []
    assert "null" not in fields


@pytest.mark.parametrize(
    ("engine", "field", "limit"),
    [("brave", "q", 400), ("tavily", "query", 400), ("firecrawl", "query", 500), ("duckduckgo", "q", 499)],
)
def test_a_long_query_is_clipped_to_each_limit(answering, wire, engine, field, limit):
    with pytest.raises(WebError):
        answering(engine, status=400).search("intertidal " * 150, exclude_domains=[f"s{n}.org" for n in range(99)])
    assert limit / 2 < len(sent(wire)[field]) <= limit


@pytest.mark.parametrize("engine", ["duckduckgo", "searxng"])
def test_a_word_that_would_be_a_command_is_quoted(answering, wire, engine):
    with pytest.raises(WebError):
        answering(engine, status=400).search("css !important")
    assert sent(wire)["q"] == 'css "!important"'


@pytest.mark.parametrize("engine", ENGINES[:7])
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


@pytest.mark.parametrize("engine", ["exa", "parallel", "tavily", "keenable"])
def test_an_error_beside_no_results_is_a_failure(answering, engine):
    with pytest.raises(WebError, match="out of order"):
        answering(engine, keyed=True, json={"results": [], "error": "out of order"}).search("q")


def test_a_page_that_exa_declines_does_not_cool_its_search(answering):
    refusal = {"isError": True, "content": [{"type": "text", "text": "web_fetch_exa error (403): Blocked content"}]}
    client = answering("exa", keyed=False, json={"jsonrpc": "2.0", "id": 1, "result": refusal})
    with pytest.raises(WebError, match="Blocked content"):
        client.fetch("https://example.org/")
    assert client.status()["exa"].state == "ready"


def test_a_service_that_redirects_is_not_followed(answering, wire):
    client = answering("tavily", keyed=True, status=307, headers={"Location": "https://elsewhere.example.org/"})
    with pytest.raises(WebError):
        client.search("tide pools")
    assert len(wire.calls) == 1


def test_duckduckgo_links_are_unwrapped_once_and_advertisements_dropped(answering):
    def result(link):
        return (
            f'<div class="result web-result"><a class="result__a" href="{link}">A &amp; <b>B</b></a>'
            '<div class="result__extras__url"><span>&nbsp; 2026-03-02T00:00:00.0000000</span></div></div>'
        )

    wrapped = "//duckduckgo.com/l/?uddg={}&amp;rut=1"
    links = ["https%3A%2F%2Fa.org%2Fx%2520y", "https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad", "javascript%3Aalert(1)"]
    (found,) = answering("duckduckgo", body="".join(result(wrapped.format(link)) for link in links)).search("x")
    assert (found.url, found.title, found.published.day) == ("https://a.org/x%20y", "A & B", 2)


@pytest.mark.parametrize("status", [200, 202])
def test_duckduckgo_rests_for_long_after_a_bot_check(answering, status):
    with pytest.raises(WebError) as caught:
        answering("duckduckgo", body='<form id="challenge-form"></form>', status=status).search("x")
    assert caught.value.retry_after > 3000


def test_exa_falls_back_to_its_plain_tool(wire, make_client):
    unknown = {"id": 1, "result": {"isError": True, "content": [{"type": "text", "text": "MCP error -32602: no tool"}]}}
    wire.post(ANY_URL, json=unknown)
    wire.post(ANY_URL, body=(SAMPLES / "exa/mcp-search.sse").read_bytes())
    found = make_client(engines=["exa"]).search("tide pools")
    assert found[0].snippet.endswith("That rule belongs to the page.")
    assert sent(wire)["objective"] == "tide pools"


def test_highlights_are_stripped_and_a_pages_own_brackets_stay(answering):
    row = {"url": "https://x.org/", "title": "<strong>C</strong>: <string.h>", "description": "A &lt;b&gt; or List<T>"}
    (found,) = answering("brave", json={"web": {"results": [row]}}).search("x")
    assert (found.title, found.snippet) == ("C: <string.h>", "A <b> or List<T>")


def test_brave_finds_nothing_when_it_only_repeats_the_query(answering):
    assert len(answering("brave", json={"query": {"original": "x"}, "web": None}).search("x")) == 0


@pytest.mark.parametrize("status", [402, 403, 429])
def test_tavilys_urging_is_not_passed_on_but_its_wait_is_kept(answering, status):
    client = answering("tavily", status=status, json={"error": {"message": "Pay now", "retry_after_seconds": 300}})
    with pytest.raises(WebError) as caught:
        client.search("x")
    assert "Pay" not in str(caught.value) and 200 < client.status()["tavily"].seconds_left <= 300
