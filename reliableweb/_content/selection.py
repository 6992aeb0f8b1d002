"""From each block's chance of being content to the blocks that are kept."""

from __future__ import annotations

from .elements import HEADINGS, Checkpoint
from .survey import Survey


def select(survey: Survey, chances: list[float], checkpoint: Checkpoint) -> list[bool]:
    least = _threshold([block.size for block in survey.blocks], chances)
    return [chance >= least for chance in chances]


def _threshold(sizes: list[int], chances: list[float]) -> float:
    """The least chance worth keeping: half of the best F1 to be expected. The less sure the model, the more is kept."""
    wanted = sum([size * chance for size, chance in zip(sizes, chances, strict=True)])
    right = returned = best = 0.0
    for chance, size in sorted(zip(chances, sizes, strict=True), reverse=True):
        if chance < best:
            break
        right += size * chance
        returned += size
        best = right / (returned + wanted)
    return best
