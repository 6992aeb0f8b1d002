"""Code comes out fenced, indented and without line numbers, however the page lays it out."""

import pytest

from support.markup import markdown, rendered

LINES = ["if a < b:", "    go(a)", "", "stop()"]
FENCED = "```\nif a < b:\n    go(a)\n\nstop()\n```"


def lines(template, *, joined_by="", space=" "):
    """The listing, with `template` around each line."""
    escaped = [line.replace("<", "&lt;").replace("    ", space * 4) for line in LINES]
    return joined_by.join(template.format(line, number=number) for number, line in enumerate(escaped, 1))


LAYOUTS = {
    "a div a line": '<div class="fragment">\n  ' + lines('<div class="line">{}</div>', joined_by="\n  ") + "</div>",
    "tooltips": '<div class="code">' + lines('<div class="line">{}</div>') + '<div class="tooltip">Tip</div></div>',
    "a code element a line": "<pre>" + lines("<code>{}</code>") + "</pre>",
    "a block span a line": "<pre>" + lines('<span style="display:block">{}</span>') + "</pre>",
    "code elements and breaks": "<p>" + lines("<code>{}</code>", joined_by="<br>", space="&nbsp;") + "</p>",
    "breaks and hard spaces": "<p>" + lines("{}", joined_by="<br>\n      ", space="&nbsp;") + "</p>",
    "breaks in code": "<p><code>\n  " + lines("{}", joined_by="<br>\n  ", space="&nbsp;") + "</code></p>",
    "pasted from an editor": '<div style="font-family: Menlo, monospace">' + lines("<div>{}</div>") + "</div>",
    "from a word processor": lines('<p><span style="font-family: Courier New">{}</span></p>', space="&nbsp;"),
    "CodeMirror 5": '<div class="CodeMirror-measure"><pre>xxxxxxxxxx</pre></div><div class="CodeMirror-code">'
    + lines('<div><div class="CodeMirror-gutter-wrapper">{number}</div><pre class="CodeMirror-line">{}</pre></div>')
    + "</div>",
    "CodeMirror 6": '<div class="cm-gutters"><div>1</div><div>2</div></div><div class="cm-content">'
    + lines('<div class="cm-line">{}<br></div>')
    + "</div>",
    "Ace": '<div class="ace_gutter">1 2</div><div class="ace_text-layer">'
    + lines('<div class="ace_line">{}</div>')
    + "</div>",
    "Monaco": '<div class="view-lines">'
    + "".join(reversed(lines('<div style="top:{number}0px" class="view-line">{}</div>|').split("|")))
    + "</div>",
    "an editor's field": '<textarea id="code-input">\n' + lines("{}\n") + "</textarea>",
    "a field under its drawn copy": '<textarea class="editor">{0}</textarea><pre>{0}</pre>'.format(lines("{}\n")),
    "unselectable numbers": "<pre>" + lines('<span style="user-select:none">{number}</span>{}\n') + "</pre>",
    "unnamed numbers": "<pre>" + lines('<span class="x1">{number}</span>{}\n') + "</pre>",
    "numbers beside": "<div><div>" + lines("<b>{number}</b>") + "</div><pre>" + lines("{}\n") + "</pre></div>",
    "numbers in a pre": '<pre class="gutter">1\n2\n3\n4</pre><pre>' + lines("{}\n") + "</pre>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_listing(layout):
    assert markdown(LAYOUTS[layout]) == FENCED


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


def test_code_on_lines_of_its_own_within_a_paragraph_is_fenced():
    assert markdown("<p>Run:<br><code>make<br>make install</code></p>") == "Run:\n\n```\nmake\nmake install\n```"


def test_numbers_that_a_program_printed_stay():
    listing = '<pre><span class="mi">1</span> crab\n<span class="mi">2</span> whelk</pre><pre>1\n2</pre>'
    assert markdown(listing) == "```\n1 crab\n2 whelk\n```\n\n```\n1\n2\n```"


@pytest.mark.parametrize(
    "prose",
    [
        '<div class="poem"><div class="line">The tide comes in;</div><div class="line">the tide goes out</div>'
        '<div class="line">and leaves a pool</div></div>',
        "<p>The tide comes in,<br>&nbsp;&nbsp;the tide goes out.</p>",
        '<div class="code-block"><p>Advertisement</p><p>Boots for the shore</p></div>',
        '<div style="font-family: monospace"><p>A typed letter.</p><p>With two paragraphs.</p></div>',
    ],
)
def test_prose_is_not_taken_for_code(prose):
    assert "```" not in markdown(prose)


MASKED = "5a2e333e3f3d3b2f3d3f1a68746b746a"


def test_a_masked_address_is_restored_with_its_link():
    link = f'<a href="/cdn-cgi/l/email-protection#{MASKED}">'
    body = f'{link}<span class="__cf_email__" data-cfemail="{MASKED}">[email protected]</span></a>'
    assert markdown(body, include_links=True) == "[tidegauge@2.1.0](mailto:tidegauge@2.1.0)"


@pytest.mark.parametrize("mask", ["", "5", "5a2", "zz11"])
def test_a_broken_mask_is_left_as_it_is(mask):
    assert markdown(f'<span class="__cf_email__" data-cfemail="{mask}">[masked]</span>') == "[masked]"


@pytest.mark.parametrize(
    "field",
    [
        '<textarea class="editor">Write your reply here.\nBe kind.</textarea>',
        '<textarea class="lazy-template"><div>\n<p>Offer</p>\n</div></textarea>',
        '<textarea class="code" hidden>go(1);\ngo(2);</textarea>',
    ],
)
def test_other_fields_are_no_listings(field):
    assert markdown(f"<p>Tide pools</p>{field}") == "Tide pools"
