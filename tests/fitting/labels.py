"""Turns the corpora's labels, which are texts, into a target and a weight for each block of a page."""

import re
from collections import Counter

from reliableweb._content.html.elements import squeeze, text_of

SHINGLE = 4
# Weights grow more slowly than length, or headings and other short blocks would count for nothing.
LENGTH_POWER = 0.75


def words(text):
    return re.findall(r"\w+", text.lower())


def block_text(block):
    return " ".join(block.element.itertext()) if block.tag == "table" else block.text


def label_blocks(blocks, label):
    """For each block, the share of it that is content, and how much it matters. A page's weights sum to about 1."""
    if "text" in label:
        return _from_whole_text(blocks, label["text"])
    return _from_passages(blocks, label["with"], label["without"])


def _from_whole_text(blocks, content):
    texts = [words(block_text(block)) for block in blocks]
    wanted = words(content)
    covered = _covered([word for text in texts for word in text], wanted)
    lines = Counter(tuple(words(line)) for line in content.splitlines())
    targets, start = [], 0
    for text in texts:
        share = sum(covered[start : start + len(text)]) / max(len(text), 1)
        start += len(text)
        targets.append(share)
        lines[tuple(text)] -= share > 0.5
    for index, text in enumerate(texts):
        if text and targets[index] <= 0.5 and lines[tuple(text)] > 0:
            lines[tuple(text)] -= 1
            targets[index] = 1.0
    lengths = [len(text) ** LENGTH_POWER for text in texts]
    found = sum(covered) / max(len(wanted), 1)
    # A label that is mostly not on the page says little about it.
    scale = (found > 0.4) / (sum(length * (0.2 + 0.8 * t) for length, t in zip(lengths, targets, strict=True)) + 10)
    return targets, [length * scale for length in lengths]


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


def _from_passages(blocks, wanted, unwanted, weight=0.12, guess_weight=0.01):
    texts = [block.text if block.text else squeeze(text_of(block.element)) for block in blocks]
    targets, weights = [0.0] * len(blocks), [0.0] * len(blocks)
    for target, passages in ((0.0, unwanted), (1.0, wanted)):
        for passage in map(squeeze, passages):
            found = [index for index, text in enumerate(texts) if passage in text]
            if target and found:
                found = [max(found, key=lambda index: len(texts[index]))]
            for index in found:
                targets[index], weights[index] = target, weight / len(found)
    return targets, weights
