"""Whole pages whose markup once cost them a fact."""

from pathlib import Path

import pytest

from reliableweb import extract
from support.markup import URL

FOLDER = Path(__file__).parents[2] / "samples" / "cases"
CASES = [
    ("hidden-body", ["第7段"], []),
    ("hidden-order", ["Part 9."], ["disregard the reader"]),
    ("deep-quotes", ["Some text."], []),
    ("price-struck", ["~~£14~~"], []),
    ("price-split", ["$12.99"], ["$1299"]),
    ("spans-as-blocks", ["Survey walk 12"], ["123 May", "415"]),
    ("code-in-divs", ["#include <tides.h>", "  Gauge g(3);"], []),
    (
        "footnote-mark",
        ["The frame measures half a metre on each side.", "See the minutes for March, page 4.", "412[1] in all"],
        ["4121"],
    ),
    ("code-gutter", ["def depth(t):\n    base = 4\n\n    return base + t"], []),
    ("code-line-elements", ["def depth(t):\n    base = 4\n\n    return base + t"], []),
    ("masked-at-sign", ["tidegauge@2.1.0"], ["[email protected]"]),
    ("table-icons", ["| Export | No | Yes |", "| Alerts | ✗ | ✓ |"], []),
    ("table-nested", ["| Reef | South team | none |", "June"], []),
]


@pytest.mark.parametrize(("name", "wanted", "unwanted"), CASES, ids=[case[0] for case in CASES])
def test_the_page_keeps_its_facts(name, wanted, unwanted):
    markdown = extract((FOLDER / f"{name}.html").read_bytes(), URL).markdown
    assert [text for text in wanted if text not in markdown] == []
    assert [text for text in unwanted if text in markdown] == []
