import copy
import json
import pickle
from itertools import product
from urllib.parse import urljoin

import pytest

from reliableweb import Document, extract

URL = "https://shore.example/guides/pools"


def links_of(html):
    return [(link.url, link.text) for link in extract(html, URL).links]


def json_ld(source):
    return f'<script type="application/ld+json">{source}</script><p>Text.</p>'


def test_links_come_from_the_whole_page_once_each():
    html = """<nav><a href="/"><img alt="Home" src="logo.png"></a> <a href="crabs"></a></nav>
    <main><p>See <a href="crabs">the\n <b>crabs</b></a>, <a href="#top">the top</a>, <a href="mailto:a@b.example">me</a>
    and <a href="javascript:go()">this</a>.</p><div hidden><a href="//sea.example/?a=1&amp;b=2">Sea</a></div></main>
    <footer><map><area href="../map#north" alt="North"></map></footer>"""
    assert links_of(html) == [
        ("https://shore.example/", "Home"),
        ("https://shore.example/guides/crabs", "the crabs"),
        ("https://sea.example/?a=1&b=2", "Sea"),
        ("https://shore.example/map#north", "North"),
    ]


def test_links_follow_the_base_element_and_leave_styles_out_of_their_text():
    html = '<base href="/v2/"><a href="a/../b"><style>a {color: red}</style>Next</a>'
    assert links_of(html) == [("https://shore.example/v2/b", "Next")]


def test_frames_and_link_elements_that_name_a_page_are_links():
    html = """<link rel="next" href="/2" title="Crabs"><link rel="stylesheet" href="/a.css">
    <link rel="search" type="application/opensearchdescription+xml" href="/s.xml">
    <iframe src="/map" title="Map"><p>No frames?</p></iframe>"""
    assert links_of(html) == [("https://shore.example/2", "Crabs"), ("https://shore.example/map", "Map")]


def test_a_link_is_nofollow_only_if_every_link_to_its_address_is():
    html = '<a rel="ugc NoFollow" href="/a">a</a><a rel="nofollow" href="/b">b</a><a href="/b">b</a>'
    assert [link.nofollow for link in extract(html, URL).links] == [True, False]


@pytest.mark.parametrize(("rule", "expected"), [("noindex,NOFOLLOW", True), ("none", True), ("noindex", False)])
def test_a_robots_tag_speaks_for_all_links(rule, expected):
    html = f'<meta name="robots" content="noarchive"><meta name="Robots" content="{rule}"><a href="/a">a</a>'
    assert extract(html, URL).links[0].nofollow is expected


def test_data_holds_the_members_of_lists_and_graphs():
    html = json_ld('[{"@type": "Product"}, 7]') + json_ld("{broken")
    html += json_ld('//<![CDATA[\n{"@context": "https://schema.org", "@graph": [{"name": "two\nlines"}]};\n//]]>')
    assert extract(html).data == ({"@type": "Product"}, {"name": "two\nlines"})


@pytest.mark.parametrize("depth", [1, 400, 900, 50_000])
def test_data_can_be_pickled_and_serialised_at_any_depth(depth):
    nested = '{"a": ' * depth + "1" + "}" * depth
    document = extract(json_ld('{"half": "\\ud800", "price": NaN, "huge": 1e999}') + json_ld(nested))
    written = json.dumps(document.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    assert Document.from_dict(json.loads(written)) == document
    assert pickle.loads(pickle.dumps(document)) == copy.deepcopy(document)
    assert document.data[0] == {"half": "?", "price": None, "huge": None}


def test_anchors_give_the_first_words_at_each_fragment():
    html = """<section id="use"><span id="old-name"></span><h2>Basic  use</h2> <p>Call it.</p></section>
    <p><a name="note"></a>A note.<a name="last"></a></p><dl><dt id="tides.at"><b>tides.at</b>(port)</dt></dl>
    <p id="unseen" hidden>Secret</p>"""
    assert dict(extract(html, main_content=False).anchors) == {
        "use": "Basic use Call it.",
        "old-name": "Basic use",
        "note": "A note.",
        "last": "tides.at(port)",
        "tides.at": "tides.at(port)",
    }


@pytest.mark.parametrize("base", [URL, "https://shore.example", "https://shore.example/a//b/;v?q=1/2#top"])
def test_relative_links_are_resolved_as_the_standard_library_does(base):
    pieces = ["", "/", "../", "./", "a", "b.html", "..", ";v", "?q=/", "?", "#part", "#", "é"]
    references = {"".join(parts) for parts in product(pieces, repeat=3)}
    references = [reference for reference in sorted(references) if reference[:1] not in ("", "#")]
    html = "".join(f'<a href="{reference}">Link</a>' for reference in references)
    wanted = dict.fromkeys(urljoin(base, reference) for reference in references)
    assert [link.url for link in extract(html, base).links] == list(wanted)


def test_a_link_to_a_part_of_the_page_keeps_the_pages_query():
    markdown = extract('<p>See <a href="#crabs">crabs</a>.</p>', f"{URL}?page=2#top", include_links=True).markdown
    assert markdown == f"See [crabs]({URL}?page=2#crabs)."
