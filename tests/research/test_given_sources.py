from datetime import date, datetime

import pytest

import reliableweb

URLS = [f"https://site{n}.example/" for n in range(7)]


@pytest.fixture(autouse=True)
def pages(fake_web):
    fake_web.add_results("tide pools", URLS)
    for n, url in enumerate(URLS):
        fake_web.add_page(url, f"<p>Tide pools: beach{n} has crab{n} and kelp{n}.</p>")


def urls_of(sources, **options):
    return [source.url for source in reliableweb.research("tide pools", sources=sources, **options).sources]


def test_the_top_of_an_earlier_search_is_read_without_searching_again(fake_web):
    found = reliableweb.Client(engines="tavily").search("tide pools")
    fake_web.calls.clear()
    assert urls_of(found) == URLS[:5]
    assert {call.provider for call in fake_web.calls} == {"direct"}


@pytest.mark.parametrize(
    ("sources", "options", "read"),
    [
        (URLS, {}, URLS),
        (iter(URLS), {"max_pages": 2}, URLS[:2]),
        ("site3.example", {}, [URLS[3]]),
        ([URLS[1], reliableweb.Result(URLS[0]), f" {URLS[1]}#top"], {"max_pages": 2}, [URLS[1], URLS[0]]),
        (["ftp://site0.example/", URLS[1]], {}, [URLS[1]]),
        (URLS[:2], {"exclude_domains": "site0.example"}, [URLS[1]]),
        ([], {}, []),
    ],
)
def test_each_given_page_is_read_once(fake_web, sources, options, read):
    assert urls_of(sources, **options) == read
    assert sorted(call.subject for call in fake_web.calls) == sorted(read)


def test_a_source_that_the_guard_refuses_is_not_read_and_the_brief_says_so(fake_web):
    fake_web.add_host("site0.example", "127.0.0.1")
    brief = reliableweb.research("tide pools", sources=URLS[0])
    assert (brief.sources, fake_web.calls) == ((), [])
    assert [attempt.outcome for attempt in brief.attempts] == ["blocked"]
    assert "could not be read" in brief.to_prompt()


@pytest.mark.parametrize("sources", [5, b"x", [None], {"url": URLS[0]}, [f"{URLS[0]}{n}" for n in range(21)]])
def test_wrong_sources_are_named(sources):
    with pytest.raises(reliableweb.InvalidArgument, match="sources"):
        urls_of(sources)


@pytest.mark.parametrize("published", [date(2020, 5, 1), datetime(2020, 5, 1, 12), "2020-05-01"])
def test_a_given_date_needs_no_zone(published):
    result = reliableweb.Result(URLS[0], published=published)
    assert urls_of(result, since="2020-05-01") == [URLS[0]]
    assert urls_of(result, time_range="week") == []


def test_a_source_outside_the_domain_filters_is_said_to_be_withheld():
    brief = reliableweb.research("tide pools", sources=URLS[0], include_domains="other.example")
    assert [attempt.outcome for attempt in brief.attempts] == ["withheld"]
    assert "No web results" not in brief.to_prompt()


def test_an_engines_copy_does_not_bring_back_an_excluded_site(fake_web):
    fake_web.add_page("https://short.example/", "", status=302, headers={"Location": URLS[0]})
    result = reliableweb.Result("https://short.example/", text="Tide pools: beach0 has crab0 and kelp0.")
    brief = reliableweb.research("tide pools", sources=result, exclude_domains="site0.example")
    assert (brief.sources, brief.attempts[-1].outcome) == ((), "withheld")
