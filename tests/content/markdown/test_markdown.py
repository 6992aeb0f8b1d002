"""The markdown that extract() writes, checked as text and as a CommonMark renderer reads it."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.markup import markdown, rendered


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
