"""A page's boxes as flat lists, on which features are quick to work out a column at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from operator import sub, truediv

from reliableweb._content.html.elements import Checkpoint

from .outline import Box


class Survey:
    """Blocks in reading order, and groups with each before those inside it. Group 0 is the page.

    Block `b` lies directly in group `homes[b]`. Group `g` lies in `outers[g]`, and holds `blocks[starts[g]:ends[g]]`.
    """

    def __init__(self, page: Box, checkpoint: Checkpoint) -> None:
        self.page = page
        self.blocks: list[Box] = []
        self.homes: list[int] = []
        self.groups: list[Box] = []
        self.outers: list[int] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._add(page, 0, checkpoint)

    def _add(self, group: Box, outer: int, checkpoint: Checkpoint) -> None:
        checkpoint()
        number = len(self.groups)
        self.groups.append(group)
        self.outers.append(outer)
        self.starts.append(len(self.blocks))
        self.ends.append(0)
        for child in group.children:
            if child.children:
                self._add(child, number, checkpoint)
            else:
                self.blocks.append(child)
                self.homes.append(number)
        self.ends[number] = len(self.blocks)

    def totals(self, values: Iterable[float]) -> list[float]:
        """For each group, the sum of the values of all the blocks in it."""
        before = running_totals(values)
        return [before[end] - before[start] for start, end in zip(self.starts, self.ends, strict=True)]

    def means(self, values: Iterable[float]) -> list[float]:
        """For each group, the mean of the values of all the blocks in it."""
        return list(map(truediv, self.totals(values), map(sub, self.ends, self.starts)))

    def direct_totals(self, values: Iterable[float]) -> list[float]:
        """For each group, the sum of the values of the blocks that lie directly in it."""
        totals = [0.0] * len(self.groups)
        for home, value in zip(self.homes, values, strict=True):
            totals[home] += value
        return totals

    def inherit(self, values: Sequence[float], combine: Callable[[float, float], float]) -> list[float]:
        """For each group, its value combined with those of all the groups around it."""
        results = list(values)
        for number, outer in enumerate(self.outers[1:], 1):
            results[number] = combine(results[outer], results[number])
        return results

    def kinship(self, block: int, values: Sequence[float]) -> list[float]:
        """For each group, the value of the smallest group that holds both it and `block`."""
        results: list[float] = []
        for start, end, outer, value in zip(self.starts, self.ends, self.outers, values, strict=True):
            results.append(value if start <= block < end else results[outer])
        return results


def running_totals(values: Iterable[float]) -> list[float]:
    """The sum of the values before each one, and then of all."""
    return list(accumulate(values, initial=0.0))
