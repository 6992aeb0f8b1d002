"""How the engines' lists become one, and which arguments a search refuses."""

from datetime import datetime, timedelta, timezone

import pytest

from reliableweb import Hit, InvalidArgument
from support.engines import Scripted

NOW = datetime.now(timezone.utc)


@pytest.fixture
def fused(server, make_client):
    def search(*lists, can_filter=(), **arguments):
        engines = [
            Scripted(server, name, hits, filters_time=name in can_filter)
            for name, hits in zip("abc", lists, strict=False)
        ]
        return make_client(engines=engines).search("q", **arguments)

    return search


def urls(found):
    return [result.url for result in found]


def test_agreement_beats_one_first_place(fused):
    found = fused(["https://x.org/1", "https://x.org/2"], ["https://x.org/3", "https://x.org/2"])
    assert urls(found) == ["https://x.org/2", "https://x.org/1", "https://x.org/3"]
    assert found[0].engines == ("a", "b")
    assert found[1].score == pytest.approx(1 / 11)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://x.org/a", "http://WWW.x.org/a/"),
        ("https://x.org/a?id=1", "https://x.org:443/a?utm_source=z&id=1&fbclid=2#top"),
        ("https://x.org/a?p=1&q=2", "https://x.org/a?q=2&p=1"),
        ("https://x.org/caf%C3%A9_(1)", "https://x.org/café_%281%29"),
        ("https://github.com/o/r/blob/main/a.py", "https://github.com/o/r/blob/3f2a9c1/a.py#L3"),
    ],
)
def test_spellings_of_one_page_merge(fused, one, other):
    assert urls(fused([one], [other])) == [one]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://x.org/a", "https://x.org/A"),
        ("https://x.org/a?id=1", "https://x.org/a?id=2"),
        ("https://x.org/a?ref=v1", "https://x.org/a?ref=v2"),
        ("https://x.org/a", "https://x.org:8443/a"),
        ("https://x.org/a/b", "https://x.org/a%2Fb"),
        ("https://github.com/o/r/blob/main/a.py", "https://github.com/o/r/blob/main/b.py"),
    ],
)
def test_different_pages_stay_apart(fused, one, other):
    assert len(fused([one], [other])) == 2


def test_the_url_shown_keeps_its_fragment_and_only_web_urls_come_out(fused):
    junk = ["javascript:alert(1)", "ftp://x.org/", "x.org/bare", "https://user:pw@x.org/", "", "https://"]
    assert urls(fused([*junk, "https://x.org/a?utm_medium=m&id=7#part"])) == ["https://x.org/a?id=7#part"]


def test_text_comes_from_the_most_authoritative_engine_and_gaps_from_the_others(fused):
    (result,) = fused(
        [Hit("https://x.org/", "First")], [Hit("https://x.org/", "Second", " Some\n text\U000e0041", NOW)]
    )
    assert (result.title, result.snippet, result.published) == ("First", "Some text", NOW)


def test_what_is_no_text_counts_as_a_gap(fused):
    (result,) = fused([Hit("https://x.org/", 1984, ["a"])], [Hit("https://x.org/", "Title\ud800", None)])
    assert (result.title, result.snippet) == ("Title", "")


def test_truncated_means_that_a_source_was_dropped(fused):
    pages = ["https://x.org/1", "https://x.org/2"]
    assert not fused(pages, pages, max_results=2).truncated
    assert fused(pages, pages, max_results=1).truncated


PAGES = ["https://x.org/", "https://docs.x.org/a", "https://notx.org/", "https://mit.edu/"]
REPOSITORIES = ["https://github.com/Org/repo", "https://github.com/org/repo/issues", "https://github.com/org/repo2"]


@pytest.mark.parametrize(
    ("entry", "covered"),
    [
        ("x.org", PAGES[:2]),
        (["https://www.x.org/"], PAGES[:2]),
        (("*.X.org",), PAGES[:2]),
        ("edu", PAGES[3:]),
        ("notx.org, .edu", PAGES[2:]),
        ("github.com/org/repo", REPOSITORIES[:2]),
    ],
)
def test_domain_filters_are_enforced_on_the_results(fused, entry, covered):
    everything = PAGES + REPOSITORIES
    assert urls(fused(everything, include_domains=entry)) == covered
    assert urls(fused(everything, exclude_domains=entry)) == [url for url in everything if url not in covered]


def test_under_a_time_range_only_what_is_known_to_be_recent_comes_back(fused):
    old, new = NOW - timedelta(days=9), NOW - timedelta(days=2)
    filtering = [Hit("https://x.org/undated"), Hit("https://x.org/old", published=old), Hit("https://x.org/disputed")]
    other = [
        Hit("https://y.org/undated"),
        Hit("https://y.org/new", published=new),
        Hit("https://x.org/disputed", published=old),
    ]
    found = fused(filtering, other, can_filter="a", time_range="week")
    assert urls(found) == ["https://x.org/undated", "https://y.org/new"]


def test_under_a_time_range_engines_that_can_filter_go_first(server, make_client):
    engines = [Scripted(server, name, filters_time=name in "cd") for name in "abcd"]
    found = make_client(engines=engines, search_fanout=1).search("q", time_range="day")
    assert {attempt.provider for attempt in found.attempts} == {"c", "d"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("query", value) for value in ("", " \n", "x" * 2001, None, b"q", ["q"])],
        *[("max_results", value) for value in (0, -1, 101, "5", 2.5, True, None)],
        *[("time_range", value) for value in ("decade", 7, ["day"])],
        *[("include_domains", value) for value in (5, [None], ["a b"], [""], "a*b.org")],
        *[("budget", value) for value in (0, -1, "5", float("nan"), float("inf"))],
        ("exclude_domains", [b"x.org"]),
        ("language", "en.evil.org/"),
        ("region", "Germany"),
        ("cancel", True),
    ],
)
def test_a_bad_argument_is_named_before_any_request(server, make_client, name, value):
    with pytest.raises(InvalidArgument, match=name) as caught:
        make_client(engines=[Scripted(server, "a")]).search(**{"query": "q", name: value})
    assert isinstance(caught.value, ValueError) and caught.value.code == "WEB_INVALID_ARGUMENT"
    assert server.seen == []
