"""The manual's examples run, and its tables are complete."""

import re
import textwrap
from pathlib import Path

import pytest

import reliableweb
from reliableweb._settings.settings import NAMES
from support.servers import ARTICLE

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^\.\. code-block:: python\n\n((?:    .*\n|\n)+)", re.M)
NAMES_OF_PAGES = (
    "search",
    "fetch",
    "crawl",
    "allowances",
    "research",
    "extraction",
    "settings",
    "engines",
    "troubleshooting",
)
PAGES = ["README.rst", *(f"docs/{name}.rst" for name in NAMES_OF_PAGES)]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(fake_web, page):
    fake_web.add_page("https://example.org/tide-pools", ARTICLE)
    fake_web.add_page("https://handbook.example.org/api/search", {"hits": [{"url": "https://x.org/", "title": "X"}]})
    examples = EXAMPLE.findall((ROOT / page).read_text(encoding="utf-8"))
    exec("\n".join(map(textwrap.dedent, examples)), {})
    assert examples


def test_every_setting_outcome_and_code_is_documented():
    text = "".join((ROOT / f"docs/{name}.rst").read_text(encoding="utf-8") for name in ("settings", "troubleshooting"))
    codes = [error.code for error in reliableweb.WebError.__subclasses__()]
    assert [name for name in (*NAMES, *reliableweb.Outcome, *codes) if f"``{name}``" not in text] == []
