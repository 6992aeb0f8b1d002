"""No mixture of the markup that is treated specially loses a word or raises an error."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from reliableweb import extract
from support.markup import URL

TAGS = [
    "div",
    "div",
    "p",
    "span",
    "span",
    "a",
    "sup",
    "code",
    "pre",
    "table",
    "tr",
    "td",
    "th",
    "ul",
    "li",
    "b",
    "s",
    "h2",
    "body",
    "br",
]
CLASSES = [
    "line",
    "code",
    "cm-line",
    "view-line",
    "CodeMirror-code",
    "gutter",
    "old-price",
    "cents",
    "line-through",
    "sup",
    "flex",
    "block",
]
ROLES = ["table", "row", "cell", "columnheader", "tab", "tabpanel"]
STYLES = ["font-family:monospace", "text-decoration:line-through", "vertical-align:super", "display:block"]
ATTRIBUTES = [
    *[""] * 8,
    'href="#fn1"',
    'aria-hidden="true"',
    *(f'class="{name}"' for name in CLASSES),
    *(f'role="{role}"' for role in ROLES),
    *(f'style="{style}"' for style in STYLES),
]
TEXTS = st.sampled_from(["@", "@", "@();", "&nbsp;&nbsp;@ = 1;", "$12", "99", "1", "\n", " \x0c\x01"])
ELEMENTS = st.recursive(
    TEXTS,
    lambda inner: st.builds(
        lambda tag, attribute, children: f"<{tag} {attribute}>{''.join(children)}</{tag}>",
        st.sampled_from(TAGS),
        st.sampled_from(ATTRIBUTES),
        st.lists(inner, max_size=4),
    ),
    max_leaves=25,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(ELEMENTS)
def test_every_word_is_kept(markup):
    words = [f"w{number}w" for number in range(markup.count("@"))]
    page = "<html>" + markup.replace("@", "{}").format(*words)
    assert set(re.findall(r"w\d+w", extract(page, URL, main_content=False).markdown)) == set(words)
