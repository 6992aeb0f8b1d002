"""Choose the passages of some documents that best answer a query."""

from __future__ import annotations

from collections.abc import Sequence


def best_passages(query: str, documents: Sequence[str], max_chars: int) -> list[list[str]]:
    """For each markdown document, its chosen passages in order; at most `max_chars` in all."""
    terms = set(query.lower().split())
    ranked = sorted(
        (-len(terms.intersection(text.lower().split())), source, position, text)
        for source, document in enumerate(documents)
        for position, text in enumerate(document.split("\n\n"))
    )
    chosen: list[list[tuple[int, str]]] = [[] for _ in documents]
    for score, source, position, text in ranked:
        if score and len(text) <= max_chars:
            chosen[source].append((position, text))
            max_chars -= len(text)
    return [[text for _, text in sorted(passages)] for passages in chosen]
