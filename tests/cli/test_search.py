"""`search` and `research` as typed, with their filters."""

import pytest
from click.testing import CliRunner

from reliableweb._cli import cli
from support.servers import ARTICLE

RESULTS = [
    {"url": "https://x.org/new", "title": "New", "published": "2020-12-31T18:00:00Z", "author": "A. Writer"},
    {"url": "https://x.org/old", "title": "Old", "published": "2020-11-30"},
    {"url": "https://y.org/new", "title": "Elsewhere", "published": "2020-12-02"},
]


def output_of(line):
    done = CliRunner().invoke(cli, line, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


@pytest.mark.parametrize("command", ["search", "research"])
def test_the_filters_reach_the_engine_and_hold_for_the_results(fake_web, command):
    fake_web.add_results("tides", [row | {"snippet": "About tides."} for row in RESULTS])
    filters = "--topic news --since 2020-12-01 --until 2020-12-31 --safe"
    output = output_of(f"{command} tides -site:y.org {filters} --engine exa")
    assert "x.org/new" in output and "2020-12-31" in output
    assert "x.org/old" not in output and "y.org" not in output
    asked = fake_web.calls[0].fields["params"]["arguments"]
    assert (asked["category"], asked["moderation"], asked["excludeDomains"]) == ("news", True, ["y.org"])


def test_a_result_shows_its_date_and_author(fake_web):
    fake_web.add_results("tides", RESULTS)
    assert "2020-12-31, by A. Writer, found by exa" in output_of("search tides --engine exa")


@pytest.mark.parametrize("command", ["search", "research"])
def test_a_degraded_search_says_so(fake_web, command):
    assert "degraded" not in output_of(f"{command} tides --engine exa")
    fake_web.fail("exa", "quota")
    assert "degraded" in output_of(f"{command} tides --engine exa --engine duckduckgo")


def test_research_reads_the_given_sources_without_a_search(fake_web):
    fake_web.add_page("https://x.org/pools", ARTICLE)
    assert "https://x.org/pools" in output_of("research tide pools --source https://x.org/pools")
    assert {call.provider for call in fake_web.calls} == {"direct"}
