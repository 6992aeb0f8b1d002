"""The markdown that extract() writes, checked as text and as a CommonMark renderer reads it."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import fragment_fromstring
from markdown_it import MarkdownIt

from reliableweb import extract

URL = "https://shore.example/guide/pools"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(body, **options):
    return extract(f"<html><body>{body}</body></html>", URL, main_content=False, **options).markdown


def rendered(body, **options):
    return fragment_fromstring(RENDERER.render(markdown(body, **options)), create_parent=True)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h1>One</h1><h3>Three</h3><p>Text</p>", "# One\n\n### Three\n\nText"),
        ('<h2>Use<a href="#use">¶</a></h2>', "## Use"),
        ("<p>a <b>bold </b>and <em>slanted</em> <del>old</del></p>", "a **bold** and *slanted* ~~old~~"),
        ("<p>one<br>two<br><br>three</p>", "one  \ntwo\n\nthree"),
        ("<p>10<sup>6</sup> and H<sub>2</sub>O</p>", "10<sup>6</sup> and H<sub>2</sub>O"),
        ("<blockquote><p>one</p><p>two</p></blockquote>", "> one\n>\n> two"),
        ('<ol reversed><li>c<li>b</ol><p>Text<ol><li value="7">x<li>y</ol>', "2. c\n1. b\n\nText\n\n7. x\n8. y"),
        (
            '<div><a role="tab">Old</a><a role="tab">New</a></div><p role="tabpanel">5\f<p role="tabpanel" hidden>9',
            "**Old**\n\n5\n\n**New**\n\n9",
        ),
        ('<div role="tab">Old<p role="tabpanel">5</p></div>', "Old\n\n5"),
        (
            "<math><mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac><msup><mn>10</mn><mn>6</mn></msup></math>",
            "$\\frac{1}{\\sqrt{2}} {10}^{6}$",
        ),
        ("<p>Call <code>a`b</code></p>", "Call `` a`b ``"),
        ("<ul><li></li></ul><blockquote> </blockquote><h2></h2><p><b></b>Text</p>", "Text"),
        ('<div><span class="label">Price</span><span>12</span></div>', "Price 12"),
    ],
)
def test_text_keeps_its_structure(body, expected):
    assert markdown(body) == expected


def test_lines_are_not_wrapped():
    assert markdown("tide\n  pool " * 200) == " ".join(["tide pool"] * 200)


def test_lists_nest_and_count():
    body = '<ol start="9"><li>nine<ul><li>inner</li><li>next</li></ul></li><li>ten<ol><li>one</li></ol></li></ol>'
    assert markdown(body) == "9. nine\n   - inner\n   - next\n10. ten\n    1. one"


def test_code_and_tables_stay_inside_their_item():
    page = rendered("<ol><li>Run<pre>if a:\n    b</pre><table><tr><th>x<th>y</table></li><li>Done</li></ol>")
    assert page.findtext("ol/li/pre/code") == "if a:\n    b\n"
    assert page.findtext("ol/li/table//th") == "x"
    assert len(page.findall("ol/li")) == 2


@pytest.mark.parametrize(
    "listing",
    [
        '<pre><code class="language-python">if a &lt; b:\n    go(*c)\n</code></pre>',
        '<div class="highlight-python"><pre><span class="linenos">1</span>if a &lt; b:\n'
        '<span class="linenos">2</span>    go(*c)</pre></div>',
        '<table class="highlighttable language-python"><tr><td class="linenos"><pre>1\n2</pre></td>'
        "<td><pre>if a &lt; b:\n    go(*c)</pre></td></tr></table>",
        '<table class="highlight" data-lang="python"><tr><td class="blob-num">1</td><td>if a &lt; b:</td></tr>\n'
        '<tr><td class="blob-num">2</td><td>    go(*c)</td></tr></table>',
        '<pre data-language="python"><button>Copy</button><span class="line">if a &lt; b:</span>'
        '<span class="line">&nbsp;&nbsp;&nbsp;&nbsp;go(*c)</span></pre>',
        '<pre class="lang-python">if a &lt; b:<br>    go(*c)</pre>',
    ],
)
def test_code_is_fenced_with_its_language_and_without_line_numbers(listing):
    assert markdown(listing) == "```python\nif a < b:\n    go(*c)\n```"


def test_code_cannot_close_its_own_fence():
    assert rendered("<pre>```\n# no heading\n```</pre>").findtext("pre/code") == "```\n# no heading\n```\n"


def test_spans_are_laid_out_so_that_values_stay_under_their_headers():
    body = """<table><caption>Heights</caption><tr><th>Day<th colspan=2>Tide</tr>
    <tr><td rowspan=2>Monday<td>high<td>4|5 m</tr><tr><td>low<td><p>1</p><p>m</p></tr></table>"""
    assert markdown(body).splitlines() == [
        "Heights",
        "",
        "| Day | Tide |  |",
        "| --- | --- | --- |",
        "| Monday | high | 4\\|5 m |",
        "|  | low | 1 m |",
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1<br>200", "1; 200"),
        ("<ul><li>red<li>sea green</ul>", "red; sea green"),
        ("<pre>a = 1</pre>", "`a = 1`"),
        ('<svg aria-label="Yes"><path/></svg>', "Yes"),
        ('<img alt="No">', "No"),
    ],
)
def test_a_cell_keeps_its_meaning_on_one_line(cell, expected):
    assert markdown(f"<table><tr><th>A<th>B<tr><td><td>{cell}</table>").splitlines()[-1] == f"|  | {expected} |"


@pytest.mark.parametrize(
    "table",
    [
        '<table role="presentation"><tr><td>Left</td><td>Right</td></tr></table>',
        "<table><tr><td>Left</td></tr><tr><td>Right</td></tr></table>",
        "<table><tr><td>Left</td><td><table><tr><td>Right</td></tr></table></td></tr></table>",
    ],
)
def test_layout_tables_are_unwrapped(table):
    assert markdown(table) == "Left\n\nRight"


@pytest.mark.parametrize(
    "formula",
    [
        '<span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi>'
        '<annotation encoding="application/x-tex">x_1 * y_{2}</annotation></semantics></math></span>'
        '<span class="katex-html">x1∗y2</span></span>',
        '<span class="MathJax">x1∗y2</span><script type="math/tex">x_1 * y_{2}</script>',
        '<math alttext="{\\displaystyle x_1 * y_{2}}"><mi>x</mi></math>',
        '<img class="latex" src="/f.png" alt="x_1 * y_{2}">',
        "$x_1 * y_{2}$",
    ],
)
def test_math_is_its_tex_source(formula):
    assert markdown(f"<p>So {formula} holds.</p>") == "So $x_1 * y_{2}$ holds."


def test_links_are_left_out_unless_asked_for():
    assert markdown('<p>See <a href="/x">this</a> <img src="/i.png" alt="Crab"></p>') == "See this"


@pytest.mark.parametrize(
    ("reference", "target"),
    [
        ("crabs", "https://shore.example/guide/crabs"),
        ("/a/b", "https://shore.example/a/b"),
        ("../a b?q=(1", "https://shore.example/a%20b?q=%281"),
        (" //other.example/Crab_(animal)\n", "https://other.example/Crab_(animal)"),
        ("javascript:go()", None),
        ("data:text/html,<p>", None),
    ],
)
def test_links_are_absolute(reference, target):
    page = rendered(f'<p><a href="{html.escape(reference)}">a [link]</a></p>', include_links=True)
    assert [link.get("href") for link in page.iter("a")] == ([target] if target else [])
    assert page.text_content().strip() == "a [link]"


def test_images_follow_the_base_and_data_uris_are_dropped():
    body = (
        '<base href="https://cdn.example/"><img alt="Crab" src="c.png"><img alt="Dot" src="data:image/gif;base64,R0">'
    )
    assert markdown(body, include_links=True) == "![Crab](https://cdn.example/c.png)"


@pytest.mark.parametrize("text", ["snake_case_name", "2 * 3 * 4", "C:\\Users", "a < b & c", "See [1].", "C# 1.5 - 2"])
def test_harmless_signs_get_no_backslash(text):
    assert markdown(f"<p>{html.escape(text)}</p>") == text


SIGNS = [*"*_`[]()<>#+-=|!~&\\:. a1", "**", "](", "&amp;", "<b>", "1. ", "---"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(SIGNS), max_size=12).map("".join).filter(lambda text: "\\(" not in text))
def test_text_that_looks_like_markdown_stays_text(text):
    for body, tags in [("<p>{}</p>", {"p"}), ("<h2>{}</h2>", {"h2"}), ("<ul><li>{}</li></ul>", {"ul", "li"})]:
        page = rendered(body.format(html.escape(text)))
        assert page.text_content().split() == text.split()
        assert {element.tag for element in page.iterdescendants()} <= tags


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>潮池是<b>退潮</b>后留下的<a href='/x'>水坑</a>。</p>", "潮池是**退潮**后留下的水坑。"),
        ("<p>潮だまりは、\n  引き潮のときに\n残る。</p>", "潮だまりは、引き潮のときに残る。"),
        ("<p><ruby>潮<rp>（</rp><rt>しお</rt><rp>）</rp></ruby>だまり</p>", "潮(しお)だまり"),
    ],
)
def test_text_without_spaces_gains_none(body, expected):
    assert markdown(body) == expected


@pytest.mark.parametrize(
    "unseen",
    [
        "<!-- secret -->",
        "<script>secret</script><style>secret</style><template>secret</template>",
        '<span style="color: red; DISPLAY : None !important">secret</span>',
        "<span hidden>secret</span>",
        '<span style="visibility:hidden">secret</span>',
        '<span style="font-size:0">secret</span>',
        '<span style="position:absolute;left:-9999px">secret</span>',
        "<noscript>Turn on JavaScript</noscript>",
        "".join(chr(0xE0000 + ord(letter)) for letter in "secret"),
        "\u200b\u202e\x1b",
    ],
)
def test_what_no_visitor_sees_is_dropped(unseen):
    assert markdown(f"<div>Tide {unseen}pools</div>") == "Tide pools"


@pytest.mark.parametrize(
    "collapsed",
    [
        "<details><summary>More</summary><p>Crabs hide.</p></details>",
        '<div role="tabpanel" hidden>Crabs hide.</div>',
        '<div class="accordion-body" style="display:none">Crabs hide.</div>',
        '<button aria-controls="p2">More</button><div id="p2" hidden>Crabs hide.</div>',
        '<div hidden="until-found">Crabs hide.</div>',
    ],
)
def test_tabs_and_collapsed_sections_are_content(collapsed):
    assert "Crabs hide." in markdown(collapsed)
