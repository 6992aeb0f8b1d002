"""Fit the model that tells content from clutter, or cross-validate it by site.

    python tests/fitting/fit.py CORPUS                  # writes reliableweb/_content/model.json
    python tests/fitting/fit.py CORPUS --cross-validate # scores each page with a model that never saw its site

CORPUS is a folder with `score.py` and a `pages.tar.xz` for each set; docs/extraction.rst names the sources.
Needs lightgbm, numpy, scikit-learn and scipy, none of which the library uses.
"""

import argparse
import gc
import importlib
import json
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import numpy as np
from labels import label_blocks
from lexicon_fit import fit_lexicon
from trees import fit_trees

import reliableweb
from reliableweb._content.decoding import html_as_utf8
from reliableweb._content.html.elements import carry_on
from reliableweb._content.html.tree import parse
from reliableweb._content.html_page import prepare
from reliableweb._content.main_content import model
from reliableweb._content.main_content import pruning as main_content
from reliableweb._content.main_content.features import Features
from reliableweb._content.main_content.lexicon import Lexicon
from reliableweb._content.main_content.survey import Survey
from reliableweb._content.metadata.reading import Metadata

FOLDS = 5
SET_WEIGHTS = {"articles": 5}
# Each page is also learned without the lexicon, to stand for pages whose names and language it does not know.
WORDLESS_WEIGHT = 0.15
NO_WORDS = Lexicon({}, {})


@dataclass
class Example:
    label: dict
    site: str
    survey: Survey
    metadata: Metadata
    targets: np.ndarray
    weights: np.ndarray


def site_of(label):
    """About the registered domain: `blog.example.co.uk` and `www.example.co.uk` are one site."""
    parts = (urlsplit(label["url"]).hostname or label["id"]).split(".")
    return ".".join(parts[-3:] if len(parts) > 2 and len(parts[-2]) <= 3 and len(parts[-1]) == 2 else parts[-2:])


def fold_of(site, salt=""):
    return zlib.crc32(f"{salt}{site}".encode()) // 7 % FOLDS


def read_examples(pages):
    for label, html in pages:
        root = parse(html_as_utf8(html)).root
        metadata = prepare(root, label["url"], carry_on)
        page = main_content.outline_content(root, carry_on)
        if page is not None and page.children:
            survey = Survey(page, carry_on)
            targets, weights = map(np.array, label_blocks(survey.blocks, label))
            yield Example(label, site_of(label), survey, metadata, targets, weights * SET_WEIGHTS.get(label["set"], 1))


def feature_table(example, lexicon):
    """The features' names, and a row of their values for each block."""
    features = Features(example.survey, example.metadata, lexicon, carry_on)
    homes = np.array(example.survey.homes)
    columns = {name: np.repeat(values, len(homes)) for name, values in features.of_page()}
    columns |= {name: np.array(values)[homes] for name, values in features.of_groups()}
    columns |= dict(features.of_blocks())
    return list(columns), np.array(list(columns.values()), dtype=np.float32).T


def fit(examples):
    """The model's file as plain values. The trees learn from lexicons that have not seen the page's site."""
    inner = [fold_of(example.site, "lexicon") for example in examples]
    unseen = [fit_lexicon([e for e, fold in zip(examples, inner, strict=True) if fold != k]) for k in range(FOLDS)]
    tables = [feature_table(example, unseen[fold]) for example, fold in zip(examples, inner, strict=True)]
    tables += [feature_table(example, NO_WORDS) for example in examples]
    targets = np.concatenate([example.targets for example in examples] * 2)
    weights = np.concatenate([example.weights for example in examples])
    rows = np.vstack([rows for _, rows in tables])
    trees = fit_trees(tables[0][0], rows, targets, np.concatenate([weights, weights * WORDLESS_WEIGHT]))
    lexicon = fit_lexicon(examples)
    return {"names": lexicon.names, "texts": lexicon.texts, "trees": trees}


def write_model(fitted):
    """One word or tree a line, so that a change can be read."""
    lexicons = [f'"{part}": {json.dumps(fitted[part], indent=0, sort_keys=True)}' for part in ("names", "texts")]
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in fitted["trees"])
    text = "{\n" + ",\n".join([*lexicons, f'"trees": [\n{trees}\n]']) + "\n}\n"
    Path(model.__file__).with_name("model.json").write_text(text)


def cross_validate(score, pages, models):
    def extract(html, url):
        return reliableweb.extract(html, url, include_links=True).markdown

    results = {name: [] for name in score.METRICS}
    for label, html in pages:
        with mock.patch.object(main_content, "fitted_model", return_value=models[fold_of(site_of(label))]):
            results[label["set"]].append(score.run(extract, label, html, True))
    print(score.HEADER, *(line for rows in results.values() for line in score.report(rows)), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    sys.path.append(str(arguments.corpus))
    score = importlib.import_module("score")
    pages = [page for name in score.METRICS for page in score.read_pages(arguments.corpus / name / "pages.tar.xz")]
    examples = list(read_examples(pages))
    gc.freeze()
    if arguments.cross_validate:
        models = [model.Model(fit([e for e in examples if fold_of(e.site) != k])) for k in range(FOLDS)]
        cross_validate(score, pages, models)
    else:
        write_model(fit(examples))


if __name__ == "__main__":
    main()
