"""Turns the corpora's labels, which are texts, into a target and a weight for each block of a page."""

import re
from collections import Counter

from reliableweb._content.html.elements import squeeze

SHINGLE = 4
# Weights grow more slowly than length, or headings and other short blocks would count for nothing.
LENGTH_POWER = 0.75
PASSAGE_WEIGHT = 0.12
# A label that is mostly not on the page says little about it.
LEAST_FOUND = 0.4
# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def words(text):
    return WORD.findall(text.lower())


def block_text(block):
    if block.tag == "table":
        return " ".join(block.element.itertext())
    return block.text


def label_blocks(blocks, label):
    """For each block, the share of it that is content, and how much it matters. A page's weights sum to about 1."""
    if "text" in label:
        return _from_whole_text(blocks, label["text"])
    if "blocks" in label:
        return _from_unlinked_blocks(blocks, label["blocks"])
    if "with" in label:
        return _from_passages(blocks, label["with"], label["without"])
    return [0.0] * len(blocks), [0.0] * len(blocks)


def _from_whole_text(blocks, content):
    texts = [words(block_text(block)) for block in blocks]
    wanted = words(content)
    covered = _covered([word for text in texts for word in text], wanted)
    if sum(covered) <= LEAST_FOUND * len(wanted):
        return [0.0] * len(blocks), [0.0] * len(blocks)
    targets = []
    start = 0
    for text in texts:
        targets.append(sum(covered[start : start + len(text)]) / max(len(text), 1))
        start += len(text)
    _match_whole_lines(texts, targets, content)
    lengths = [len(text) ** LENGTH_POWER for text in texts]
    # F1 is relative to the size of the content, so a mistake costs more on a page that has little.
    page_size = sum(length * (0.2 + 0.8 * target) for length, target in zip(lengths, targets, strict=True)) + 10
    return targets, [length / page_size for length in lengths]


def _match_whole_lines(texts, targets, content):
    """A block too short for a shingle is content if it is a line of the label that no other block accounts for."""
    unmatched = Counter(tuple(words(line)) for line in content.splitlines())
    for text, target in zip(texts, targets, strict=True):
        if target > 0.5:
            unmatched[tuple(text)] -= 1
    for number, text in enumerate(texts):
        if text and targets[number] <= 0.5 and unmatched[tuple(text)] > 0:
            unmatched[tuple(text)] -= 1
            targets[number] = 1.0


def _shingles(tokens):
    return [tuple(tokens[start : start + SHINGLE]) for start in range(len(tokens) - SHINGLE + 1)]


def _covered(page, wanted):
    """Which words of the page are in the label. Of a repeated passage, the copy in the longest match counts."""
    left = Counter(_shingles(wanted))
    shingles = _shingles(page)
    runs = []
    for start, shingle in enumerate(shingles):
        if shingle in left:
            if runs and runs[-1][-1] == start - 1:
                runs[-1].append(start)
            else:
                runs.append([start])
    covered = [False] * len(page)
    for run in sorted(runs, key=len, reverse=True):
        for start in run:
            if left[shingles[start]] > 0:
                left[shingles[start]] -= 1
                covered[start : start + SHINGLE] = [True] * SHINGLE
    return covered


def _from_unlinked_blocks(blocks, wanted):
    """The label lists the main element's blocks, less those that are mostly links: of those it says nothing."""
    targets, weights = _from_whole_text(blocks, "\n".join(wanted))
    content = [number for number, target in enumerate(targets) if target > 0.5]
    if content:
        for number in range(content[0], content[-1]):
            if targets[number] <= 0.5:
                weights[number] = 0.0
    return targets, weights


def _from_passages(blocks, wanted, unwanted):
    """The label gives a few passages of each sort, and says nothing of the other blocks."""
    targets, weights = [0.0] * len(blocks), [0.0] * len(blocks)
    for passage in unwanted:
        found = _blocks_with(blocks, passage)
        for number in found:
            weights[number] = PASSAGE_WEIGHT / len(found)
    for passage in wanted:
        found = _blocks_with(blocks, passage)
        if found:
            longest = max(found, key=lambda number: len(blocks[number].text))
            targets[longest], weights[longest] = 1.0, PASSAGE_WEIGHT
    return targets, weights


def _blocks_with(blocks, passage):
    passage = squeeze(passage)
    return [number for number, block in enumerate(blocks) if passage in block.text]
