"""Small edits to YAML text. Unlike loading and dumping, they leave comments, tags and layout as they are."""

from __future__ import annotations

import json
import re
from typing import Any

from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

_COMMA_AFTER = re.compile(r"\s*,\s*")


def field(node: Node | None, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)


def items(node: Node | None) -> list[Node]:
    return list(node.value) if isinstance(node, SequenceNode) else []


def plain(node: Node) -> Any:
    """What a node says, for comparing, whatever its layout."""
    if isinstance(node, MappingNode):
        return [(plain(key), plain(value)) for key, value in node.value]
    return [plain(item) for item in node.value] if isinstance(node, SequenceNode) else (node.tag, node.value)


def inline(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # JSON is YAML


def set_field(text: str, mapping: MappingNode, key: str, value: object) -> str:
    if old := field(mapping, key):
        gap = " " if old.start_mark.index == _end(old) else ""
        return text[: old.start_mark.index] + gap + inline(value) + text[_end(old) :]
    if mapping.flow_style:
        return _insert(text, text.index("{", mapping.start_mark.index) + 1, f"{inline(key)}: {inline(value)}, ")
    first = mapping.value[0][0].start_mark
    return _insert(text, first.index, f"{key}: {inline(value)}\n{' ' * first.column}")


def add_item(text: str, sequence: SequenceNode, block: str, value: object, before: Node | None) -> str:
    """Add an item, given both as lines and as a value, before another one or at the end."""
    start, listed = sequence.start_mark.index, items(sequence)
    if sequence.flow_style and listed:
        return _insert(text, (before or listed[0]).start_mark.index, f"{inline(value)}, ")
    if not listed:
        return text[:start] + block.rstrip("\n") + text[sequence.end_mark.index :]
    indent = " " * sequence.start_mark.column
    lines = "".join(indent + line for line in block.splitlines(keepends=True))
    place = _item_start(text, before) if before else _line_end(text, _end(listed[-1]))
    return _insert(text, place, lines if text[:place].lstrip("\ufeff")[-1:] in ("", "\n") else f"\n{lines}")


def remove_item(text: str, sequence: SequenceNode, item: Node) -> str:
    if sequence.flow_style:
        comma = _COMMA_AFTER.match(text, _end(item))
        return text[: item.start_mark.index] + text[comma.end() if comma else _end(item) :]
    empty = " " * sequence.start_mark.column + "[]\n" if len(sequence.value) == 1 else ""
    return text[: _item_start(text, item)] + empty + text[_line_end(text, _end(item)) :]


def _insert(text: str, place: int, addition: str) -> str:
    return text[:place] + addition + text[place:]


def _end(node: Node) -> int:
    """Where a node's own text ends. A block's end mark lies after the comments that follow it."""
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    is_block_text = isinstance(node, ScalarNode) and node.style in ("|", ">")
    return int(node.end_mark.index) - is_block_text


def _item_start(text: str, item: Node) -> int:
    dash = text.rindex("-", 0, item.start_mark.index)
    return len(text[:dash].rstrip(" "))


def _line_end(text: str, place: int) -> int:
    return text.find("\n", place) + 1 or len(text)
