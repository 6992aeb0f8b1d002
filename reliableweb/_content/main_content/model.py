"""The fitted model that tells content from clutter. `tests/fitting/fit.py` writes its file."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from reliableweb._content.html.elements import Checkpoint

from .features import Columns, Features
from .forest import Forest
from .lexicon import Lexicon
from .survey import Survey


class Model:
    """A lexicon and a forest. Nothing in it changes after loading, so threads share it."""

    def __init__(self, fitted: dict[str, Any]) -> None:
        self.lexicon = Lexicon(fitted["names"], fitted["texts"])
        self._forest = Forest(fitted["trees"])

    def predict(self, survey: Survey, features: Features, checkpoint: Checkpoint) -> list[float]:
        """For each block, the probability that it is content."""

        def narrow(leaves: Iterable[int], columns: Columns) -> Iterable[int]:
            for feature, values in columns:
                checkpoint()
                leaves = self._forest.narrow(leaves, feature, values)
            return leaves

        [of_page] = narrow([self._forest.all_leaves], features.of_page())
        of_groups = []
        for leaves in narrow([of_page] * len(survey.groups), features.of_groups()):
            checkpoint()
            of_groups.append(leaves)
        chances = []
        for leaves in narrow(map(of_groups.__getitem__, survey.homes), features.of_blocks()):
            checkpoint()
            chances.append(self._forest.probability(leaves))
        return chances


@cache
def fitted_model() -> Model:
    return Model(json.loads(files(__package__).joinpath("model.json").read_bytes()))
