"""What research makes of pages that fail, repeat each other or do not match."""

import pytest

import reliableweb

ANSWER = "Tide pools form when the sea retreats and leaves water behind in rocky hollows."
URLS = [f"https://site{n}.example/" for n in range(4)]


def passages_by_url(brief):
    return {source.url: source.passages for source in brief.sources}


def test_a_snippet_that_only_repeats_a_passage_or_another_snippet_is_left_out(fake_web):
    snippets = ["", ANSWER.upper(), "Limpets graze at night.", "Limpets graze at night …"]
    fake_web.add_results("tide pools", [{"url": url, "snippet": s} for url, s in zip(URLS, snippets, strict=True)])
    fake_web.add_page(URLS[0], f"<p>{ANSWER}</p>")
    assert passages_by_url(reliableweb.research("tide pools")) == {URLS[0]: (ANSWER,), URLS[2]: (snippets[2],)}


@pytest.mark.parametrize("query", ["tide pools", "matches nothing"])
def test_a_result_without_a_title_takes_its_pages(fake_web, query):
    fake_web.add_results(query, [reliableweb.Hit(URLS[0], snippet="Limpets graze at night.")])
    fake_web.add_page(URLS[0], f"<title>On the shore</title><p>{ANSWER}</p>")
    assert reliableweb.research(query).sources[0].title == "On the shore"


@pytest.mark.parametrize("max_chars", [40, 8000])
def test_if_no_page_matches_the_snippets_are_given_within_the_bound(fake_web, max_chars):
    fake_web.add_results("潮池", [{"url": url, "snippet": f"{n} {ANSWER[n * 9 :]}"} for n, url in enumerate(URLS[:2])])
    fake_web.add_page(URLS[0], f"<p>{ANSWER}</p>")
    found = passages_by_url(reliableweb.research("潮池", max_chars=max_chars))
    assert found[URLS[0]][0].startswith("0 Tide pools")
    assert sum(len(passage) for passages in found.values() for passage in passages) <= max_chars


def test_a_page_is_cited_where_it_was_found_and_only_within_the_filters(fake_web):
    fake_web.add_results("tide pools", [{"url": URLS[0], "snippet": "Limpets graze at night."}])
    fake_web.add_page(URLS[0], "", 302, {"Location": URLS[1]})
    fake_web.add_page(URLS[1], f"<p>{ANSWER}</p>")
    assert passages_by_url(reliableweb.research("tide pools")) == {URLS[1]: (ANSWER,)}
    brief = reliableweb.research("tide pools", exclude_domains=URLS[1])
    assert passages_by_url(brief) == {URLS[0]: ("Limpets graze at night.",)}
    assert brief.sources[0].from_snippet and "snippet, not the page" in brief.to_prompt()
