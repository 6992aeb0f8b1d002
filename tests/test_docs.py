"""The manual's examples run, and its tables are complete."""

import re
import textwrap
from collections.abc import Iterator

import pytest

import reliableweb
from reliableweb import testing, tools
from reliableweb._settings.settings import NAMES
from support import ROOT
from support.servers import ARTICLE

# An example that needs a browser or a broker is marked `.. code::` instead, and has a test of its own.
EXAMPLE = re.compile(r"^\.\. code-block:: python\n\n((?:    .*\n|\n)+)", re.M)
URL = "https://example.org/tide-pools"


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


ALL_PAGES = ["README.rst", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.rst"))]
PAGES_WITH_EXAMPLES = [page for page in ALL_PAGES if EXAMPLE.search(read(page))]


def run_examples(page):
    names = {"reliableweb": reliableweb, "key": "made-up-key"}
    for example in EXAMPLE.findall(read(page)):
        exec(textwrap.dedent(example), names)
    return names


@pytest.fixture
def example_sites(fake_web):
    fake_web.add_page(URL, ARTICLE)
    fake_web.add_page("https://handbook.example.org/api/search", {"hits": [{"url": "https://x.org/", "title": "X"}]})
    yield
    reliableweb.default_client().close()


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES)
def test_the_examples_run(example_sites, page):
    run_examples(page)


def test_the_example_tests_pass():
    tests = [value for name, value in run_examples("docs/testing.rst").items() if name.startswith("test_")]
    assert tests
    for test in tests:
        with testing.FakeWeb() as fake_web:
            test(fake_web)


def test_the_calls_that_replace_other_libraries_run(example_sites):
    names = {"reliableweb": reliableweb, "query": "tide pools", "key": "made-up-key", "proxy": None}
    names |= {"url": URL, "feed_url": URL, "urls": [URL], "html": ARTICLE}
    calls = re.findall(r"- ``(reliableweb\..+)``", read("docs/migrating.rst"))
    assert calls
    for call in calls:
        result = eval(call, names)
        if isinstance(result, Iterator):
            list(result)


def test_every_setting_outcome_and_code_is_documented():
    text = read("docs/settings.rst") + read("docs/troubleshooting.rst")
    codes = [error.code for error in reliableweb.WebError.__subclasses__()]
    assert [name for name in (*NAMES, *reliableweb.Outcome, *codes) if f"``{name}``" not in text] == []


def test_every_public_name_is_in_the_api_reference():
    words = set(re.findall(r"\w+", read("docs/api.rst")))
    assert {*reliableweb.__all__, *tools.__all__, *testing.__all__} - words == {"__version__"}
