"""From each block's chance of being content to the blocks that are kept.

The model has learned from large, busy pages. The rules here only ever keep more than it would: on pages unlike
those, and where a hole would cost a reader more than its few words suggest.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from reliableweb._content.html.elements import HEADINGS, LISTS, PREFORMATTED, Checkpoint, count_elements

from .outline import Box
from .survey import Survey

# Makes up for what the rules add. Cross-validated scores hardly move between 1 and 1.2.
_STRICTNESS = 1.05
_SMALL_PAGE_ELEMENTS = 150
_LITTLE_CLUTTER = 8
_HOPELESS = 0.15
_TEXT_TAGS = HEADINGS | LISTS | PREFORMATTED | {"p", "li", "dl", "table", "blockquote"}
_CLUTTER_TAGS = frozenset({"aside", "button", "dialog", "footer", "form", "label", "nav"})
_CLUTTER_NAME = re.compile(
    r"nav|menu|side-?bar|footer|cookie|consent|gdpr|banner|(?<![a-z])ads?(?![a-z])|advert|sponsor|promo|share|sharing"
    r"|social|related|recommend|trending|popular|newsletter|subscri|sign-?up|comments|breadcrumb|popup|modal|skip"
)
_NOTE_NAME = re.compile(r"admonition|warning|danger|caution|markdown-alert|footnote|ingredient|tab(?:bed)?-label")
_LONGEST_NOTE = 2000


def select(survey: Survey, chances: list[float], headline: int | None, checkpoint: Checkpoint) -> list[bool]:
    """For each block, whether it is kept. At least one is."""
    least = _threshold([block.size for block in survey.blocks], chances) * _STRICTNESS
    kept = [chance >= least for chance in chances]
    possible = [chance >= _HOPELESS * least for chance in chances]
    for rule in (_plain_blocks, _bare_neighbours, _like_siblings, _notes_and_terms, _code_and_tables, _headings):
        checkpoint()
        for number in list(rule(survey, kept, possible)):
            kept[number] = True
    if headline is not None and kept.count(False) < _LITTLE_CLUTTER:
        kept[headline] = True
    return kept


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


def _plain_blocks(survey: Survey, kept: list[bool], _: list[bool]) -> Iterator[int]:
    """On a small page, or one without classes, whatever is neither named as clutter nor a menu."""
    is_small = survey.page.parts <= _SMALL_PAGE_ELEMENTS and count_elements(survey.page.element) <= _SMALL_PAGE_ELEMENTS
    if not is_small and any(name[1] for group in survey.groups[1:] for name in group.names):
        return
    in_clutter = survey.inherit([False, *map(_is_named_clutter, survey.groups[1:])], max)
    content = {home for home, is_kept in zip(survey.homes, kept, strict=True) if is_kept}
    start = kept.index(True)
    for number, (block, home) in enumerate(zip(survey.blocks, survey.homes, strict=True)):
        if not kept[number] and not in_clutter[home] and not _is_named_clutter(block):
            is_among_content = number > start and (survey.outers[home] in content or home in content)
            if 2 * block.linked <= block.size or (is_among_content and block.tag in _TEXT_TAGS):
                yield number


def _bare_neighbours(survey: Survey, kept: list[bool], possible: list[bool]) -> Iterator[int]:
    """Paragraphs and lists without a class, in a group that is mostly content: an author wrote them."""
    balance = survey.direct_totals([b.size if k else -b.size for b, k in zip(survey.blocks, kept, strict=True)])
    for number, (block, home) in enumerate(zip(survey.blocks, survey.homes, strict=True)):
        if not kept[number] and balance[home] > 0 and block.tag in _TEXT_TAGS and _is_bare(block):
            yield number


def _like_siblings(survey: Survey, kept: list[bool], possible: list[bool]) -> Iterator[int]:
    """The prose of a post or a card, where that of most others in its row is kept."""
    rows: dict[object, list[int]] = {}
    for number, (block, home) in enumerate(zip(survey.blocks, survey.homes, strict=True)):
        if block.prose and home and (kind := survey.groups[home].names[-1][1]):
            rows.setdefault((survey.outers[home], kind, block.names[-1][:2]), []).append(number)
    for row in rows.values():
        if survey.homes[row[0]] != survey.homes[row[-1]] and 2 * sum(map(kept.__getitem__, row)) > len(row):
            yield from row


def _notes_and_terms(survey: Survey, kept: list[bool], _: list[bool]) -> Iterator[int]:
    """What is too short to look like content but changes the meaning of the rest: warnings, terms, steps and labels."""
    first, last = kept.index(True), len(kept) - kept[::-1].index(True)
    sizes = survey.totals([block.size * is_kept for block, is_kept in zip(survey.blocks, kept, strict=True)])
    is_whole = [False] * len(sizes)
    for number, (group, outer) in enumerate(zip(survey.groups[1:], survey.outers[1:], strict=True), 1):
        if sizes[number] < group.size and first < survey.ends[number] and survey.starts[number] <= last:
            is_begun = group.tag in ("dl", "details") and 4 * sizes[number] > group.size
            is_whole[number] = is_whole[outer] or is_begun or _is_note(group)
    for number in range(max(0, first - 1), min(last + 1, len(kept))):
        if not kept[number]:
            block, home = survey.blocks[number], survey.homes[number]
            is_step = block.tag == "li" and survey.groups[home].tag == "ol" and sizes[home] > 0
            if is_whole[home] or is_step or _is_note(block) or _completes_neighbour(survey, kept, number):
                yield number


def _completes_neighbour(survey: Survey, kept: list[bool], number: int) -> bool:
    """The list that a kept heading announces, or the button that opens a kept answer."""
    block, home = survey.blocks[number], survey.homes[number]
    if block.tag in LISTS:
        return kept[number - 1] and survey.blocks[number - 1].tag in HEADINGS and 2 * block.linked < block.size
    return block.tag in ("button", "summary") and number == survey.starts[home] and kept[number + 1]


def _is_note(box: Box) -> bool:
    names = " ".join([name[1] for name in box.names if name[1]])
    return (
        2 * box.linked < box.size < _LONGEST_NOTE and bool(_NOTE_NAME.search(names)) and not _CLUTTER_NAME.search(names)
    )


def _code_and_tables(survey: Survey, kept: list[bool], possible: list[bool]) -> Iterator[int]:
    first, last = kept.index(True), len(kept) - kept[::-1].index(True)
    for number, block in enumerate(survey.blocks):
        is_code = block.tag in PREFORMATTED
        if (is_code and first < number <= last) or ((is_code or block.tag == "table") and possible[number]):
            yield number


def _headings(survey: Survey, kept: list[bool], possible: list[bool]) -> Iterator[int]:
    """The headings that lead up to a kept block."""
    leads_to_content = False
    for number in reversed(range(len(kept))):
        if kept[number]:
            leads_to_content = True
        elif leads_to_content := leads_to_content and possible[number] and survey.blocks[number].tag in HEADINGS:
            yield number


def _is_bare(box: Box) -> bool:
    return not any(name[1] for name in box.names) and not _is_named_clutter(box)


def _is_named_clutter(box: Box) -> bool:
    # A heading's id is made from its words, which may be any.
    names = (f"{classes} {'' if tag in HEADINGS else id_}" for tag, classes, id_ in box.names)
    return any(name[0] in _CLUTTER_TAGS for name in box.names) or bool(_CLUTTER_NAME.search(" ".join(names).lower()))
