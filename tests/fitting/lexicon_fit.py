"""Fits the lexicon: one logistic regression on the words of names, and one on the words of texts."""

from collections import Counter, defaultdict

import numpy as np
from scipy.sparse import vstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from reliableweb._content.main_content.lexicon import Lexicon, name_words, text_words

# A word counts only if this many sites use it, so nothing is learned about any one site.
NAME_SITES, TEXT_SITES = 7, 14
HEAVIEST_GROUP = 0.3
LEAST_WEIGHT = 0.03


def fit_lexicon(examples):
    names = [(example.site, *row) for example in examples for row in _name_rows(example)]
    texts = [(example.site, *row) for example in examples for row in _text_rows(example)]
    return Lexicon(_regress(names, NAME_SITES), _regress(texts, TEXT_SITES))


def _labelled_blocks(example):
    return [row for row in zip(example.survey.blocks, example.targets, example.weights, strict=True) if row[2]]


def _name_rows(example):
    survey = example.survey
    weights, contents = survey.totals(example.weights), survey.totals(example.weights * example.targets)
    groups = [
        (group, min(content / weight, 1), min(weight, HEAVIEST_GROUP))
        for group, content, weight in zip(survey.groups[1:], contents[1:], weights[1:], strict=True)
        if weight > 1e-9
    ]
    for box, target, weight in groups + _labelled_blocks(example):
        yield Counter(word for name in box.names for word in name_words(name)), target, weight


def _text_rows(example):
    # Length and links are fitted too and then left out, so that words get no credit for what those explain.
    for block, target, weight in _labelled_blocks(example):
        shape = [f"size {block.size.bit_length()}", f"linked {4 * block.linked // block.size}"]
        yield dict.fromkeys([*text_words(block.text), *shape], 1), target, weight


def _regress(rows, least_sites):
    sites = defaultdict(set)
    for site, counts, _, _ in rows:
        for word in counts:
            sites[word].add(site)
    vectorizer = DictVectorizer().fit([{word: 1 for word in sites if len(sites[word]) >= least_sites}])
    _, counts, targets, weights = zip(*rows, strict=True)
    table, targets, weights = vectorizer.transform(counts), np.array(targets), np.array(weights)
    # A block that is partly content counts as two, one of each class.
    weights = np.concatenate([weights * targets, weights * (1 - targets)])
    classes, used = np.repeat([1, 0], len(rows)), weights > 0
    fitted = LogisticRegression(max_iter=300).fit(vstack([table, table]).tocsr()[used], classes[used], weights[used])
    found = zip(vectorizer.feature_names_, fitted.coef_[0].tolist(), strict=True)
    return {word: round(weight, 2) for word, weight in found if abs(weight) >= LEAST_WEIGHT and " " not in word}
