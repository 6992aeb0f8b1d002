"""The rules for threads, shops and references add to the tree. No markup may make them fail or repeat text."""

import random
import re

import pytest

from reliableweb import extract

TAGS = (
    "div",
    "div",
    "div",
    "p",
    "li",
    "ul",
    "span",
    "table",
    "tr",
    "td",
    "h1",
    "h2",
    "main",
    "pre",
    "blockquote",
    "dl",
)
ATTRIBUTES = (
    *('class="post"', 'class="answer accepted"', 'class="comment"', 'class="content"', 'class="comments"'),
    *('class="price"', 'class="card"', 'class="related"', 'class="footnote"', 'class="signature"', 'id="p1"'),
    *('itemprop="price"', 'itemprop="name"', 'itemscope itemtype="Offer"', 'itemtype="Product"', "", ""),
)
PIECES = (
    *('<a class="author" href="/u/ann">ann</a>', '<div class="author">bob\x0c\x01</div>', '<b class="score">3</b>'),
    *("£3.50", '<a href="/p">Teapot</a>', '<sup><a href="#p1">1</a></sup>', '<span>[<a href="/edit">edit</a>]</span>'),
    *("\x01", "The tide leaves these pools twice a day, and comes back for them each time."),
)


def nest(chance, depth):
    if not depth or chance.random() < 0.25:
        return f"{chance.choice(PIECES)} word{chance.getrandbits(48)} "
    tag, attribute = chance.choice(TAGS), chance.choice(ATTRIBUTES)
    row = []
    for _ in range(chance.choice([1, 1, 3])):
        inside = "".join(nest(chance, depth - 1) for _ in range(chance.randint(1, 2)))
        row.append(f"<{tag} {attribute}>{inside}</{tag}>")
    return "".join(row)


@pytest.mark.parametrize("url", ["https://forum.example.org/threads/1", "https://example.org/products/teapot"])
def test_no_markup_fails_or_repeats_a_word(url):
    for seed in range(150):
        html = nest(random.Random(seed), 4)
        text = extract(html, url).markdown
        # A stated price is a copy of the page's own words.
        words = re.findall(r"word\d+", re.sub(r"Price.*|- .*: .*", "", text))
        assert len(words) == len(set(words)), seed
