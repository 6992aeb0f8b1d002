"""Count the table in reliableweb/_fetch/trigrams.json.

    python tests/fetch/fit_trigrams.py CORPUS

It learns from the links and words of half of the corpus's sites. tests/benchmarks/secret_urls.py measures on the rest.
"""

import json
import math
import re
import string
import sys
import unicodedata
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from urllib.parse import unquote

sys.path.append(str(Path(__file__).parent.parent / "benchmarks"))
from labelled_pages import labelled_pages
from secret_urls import is_held_out

from reliableweb._fetch import randomness

LINK = re.compile(rb"""<a\s[^>]*?href=["']([^"'?#]+)""")
PROSE = re.compile(rb">([^<>{}]{30,})<")
# How many sightings of a pair it takes to trust it as much as its last symbol alone.
SMOOTHING = 10


def names_in(corpus):
    """Each segment of a link and each word, once."""
    names = set()
    for label, html in labelled_pages(corpus):
        if not label["url"] or is_held_out(label["url"]):
            continue
        links = unquote(b" ".join(LINK.findall(html)[:150]).decode(errors="replace"))
        prose = b" ".join(PROSE.findall(html)).decode(errors="replace")
        names.update(re.findall(r"[A-Za-z0-9_-]{3,}", without_accents(links)))
        names.update(re.findall(r"\b[A-Za-z]{3,}\b", without_accents(prose)))
    return names


def without_accents(text):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def fit(names):
    following = defaultdict(Counter)
    for name in names:
        symbols = randomness.to_symbols(name)
        for end in range(2, len(symbols)):
            following[symbols[end - 2 : end]][symbols[end]] += 1
            following[symbols[end - 1]][symbols[end]] += 1
    pairs = map("".join, product(randomness.SYMBOLS, repeat=2))
    return {pair: row(following[pair], following[pair[1]]) for pair in pairs}


def row(after_pair, after_last):
    letters = []
    for symbol in randomness.SYMBOLS:
        prior = (after_last[symbol] + 1) / (after_last.total() + len(randomness.SYMBOLS))
        chance = (after_pair[symbol] + SMOOTHING * prior) / (after_pair.total() + SMOOTHING)
        step = round(-math.log(chance) / randomness.NATS_PER_STEP)
        letters.append(string.ascii_lowercase[min(step, 25)])
    return "".join(letters)


def main(corpus):
    names = names_in(corpus)
    # Links hold random ids too. Each round leaves out those that the last round's table has spotted.
    for _ in range(3):
        randomness.TABLE_FILE.write_text(json.dumps(fit(names), indent=0) + "\n")
        randomness._load_table.cache_clear()
        print(len(names), "names")
        names = {name for name in names if not randomness.holds_random_token(name)}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
