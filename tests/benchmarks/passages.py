"""How often `best_passages` returns a wanted sentence, against taking each page's beginning.

python tests/benchmarks/passages.py CORPUS

The queries are generated, not asked by people, and share their words with the page, which favours any lexical
method. The wanted sentence is drawn at random from a page's labelled content. The page stands at a random rank
among the four pages most like it. A query is two words of the page's title, and

- `own words`: three words of the wanted sentence;
- `noisy`: two words of it, and two from anywhere in the five pages;
- `nearby words`: three words of the sentences before and after it that it does not have itself.
"""

import random
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple

from labelled_pages import labelled_pages

import reliableweb
from reliableweb._content.passages.ranking import best_passages

TRIALS = 400
BUDGETS = (2000, 8000)


class Page(NamedTuple):
    markdown: str
    title: list
    sentences: list
    vocabulary: frozenset


def words_of(text):
    return re.findall(r"[^\W\d_]{4,}", text.lower())


def letters_of(text):
    return re.sub(r"[\W_]+", "", text.lower())


def read_pages(corpus):
    for label, data in labelled_pages(corpus):
        if len(label.get("text", "")) >= 500:
            document = reliableweb.extract(data, label["url"] or "https://example.org/")
            sentences = re.split(r"(?<=[.!?])\s+|\n+", label["text"])
            vocabulary = frozenset(word for word in words_of(document.markdown) if len(word) > 6)
            yield Page(document.markdown, words_of(document.title or ""), sentences, vocabulary)


def most_alike(page, pages):
    def likeness(other):
        shared = len(page.vocabulary & other.vocabulary)
        return shared / (len(page.vocabulary) + len(other.vocabulary) - shared + 1)

    return sorted((other for other in pages if other is not page), key=likeness, reverse=True)[:4]


def make_trials(pages, rng):
    """Yield (the queries by kind, the documents, the wanted sentence's letters)."""

    def some(words, count):
        return rng.sample(sorted(set(words)), min(count, len(set(words))))

    for page in rng.sample(pages, min(TRIALS, len(pages))):
        letters = letters_of(page.markdown)
        usable = [
            at for at, text in enumerate(page.sentences) if 80 <= len(text) <= 300 and letters_of(text) in letters
        ]
        if not usable:
            continue
        at = rng.choice(usable)
        own = words_of(page.sentences[at])
        nearby = set(words_of(" ".join(page.sentences[max(0, at - 1) : at + 2]))) - set(own)
        documents = [other.markdown for other in most_alike(page, pages)]
        documents.insert(rng.randrange(5), page.markdown)
        queries = {
            "own words": some(own, 3),
            "noisy": some(own, 2) + some(words_of(" ".join(documents)), 2),
            "nearby words": some(nearby, 3),
        }
        topic = some(page.title, 2)
        yield (
            {kind: " ".join(topic + words) for kind, words in queries.items()},
            documents,
            letters_of(page.sentences[at]),
        )


def report_recall(trials, budget):
    def share(texts_of):
        found = sum(
            wanted in letters_of(" ".join(texts_of(queries, documents))) for queries, documents, wanted in trials
        )
        return f"{found / len(trials):.1%}"

    print(f"{budget} characters, {len(trials)} trials")
    print("  each page's beginning:", share(lambda _, documents: [text[: budget // 5] for text in documents]))
    for kind in trials[0][0]:

        def chosen(queries, documents, kind=kind):
            return [text for passages in best_passages(queries[kind], documents, budget) for text in passages]

        print(f"  {kind}:", share(chosen))


def report_speed(pages, trials):
    text = "\n\n".join(page.markdown for page in pages)
    documents = [text[start : start + 200_000] for start in range(0, 1_000_000, 200_000)]
    started = time.process_time()
    for queries, _, _ in trials[:20]:
        best_passages(queries["noisy"], documents, 8000)
    print(f"five documents of 200,000 characters: {(time.process_time() - started) / 20 * 1e3:.0f} ms of CPU")


if __name__ == "__main__":
    pages = list(read_pages(Path(sys.argv[1])))
    trials = list(make_trials(pages, random.Random(0)))
    for budget in BUDGETS:
        report_recall(trials, budget)
    report_speed(pages, trials)
