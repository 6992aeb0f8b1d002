"""The plugin's row in the text of a Harness patch file."""

from __future__ import annotations

from typing import Any

import yaml
from yaml import MappingNode, Node, SequenceNode

from .yaml_edits import add_item, field, inline, items, plain, remove_item, set_field

ROW_ID = "reliable-web"


class PatchError(Exception):
    """The patch file cannot be changed, and is left as it was."""


def with_row(text: str, module: str, python: str) -> str:
    """The text with our row added, or with the paths in it brought up to date."""
    edited = text if _read(text) else f"{text.rstrip()}\n[]\n".lstrip("\n")
    if not _our_rows(root := _list(edited)):
        block = f'- insert:\n    - id: {ROW_ID}\n      name: {inline(module)}\n      config:\n        python: ""\n'
        value = {"insert": [{"id": ROW_ID, "name": module}]}
        # A patch that configures or disables the row works only after it.
        edited = add_item(edited, root, block, value, next(filter(_is_ours, items(root)), None))
    edited = _set_python(set_field(edited, _first_row(edited), "name", module), python)
    return _checked(text, edited)


def without_row(text: str) -> str:
    edited = text
    while (root := _read(edited)) and (rows := _our_rows(root)):
        patch, inserted, row = rows[0]
        shorter = remove_item(edited, inserted, row) if len(inserted.value) > 1 else remove_item(edited, root, patch)
        if len(shorter) >= len(edited):
            raise _too_unusual()
        edited = shorter
    return _checked(text, edited)


def has_settings(text: str) -> bool:
    """Whether the user has written settings into our row."""
    configs = (field(row, "config") for _, _, row in _our_rows(_read(text)))
    return any(
        key.value != "python" for config in configs if isinstance(config, MappingNode) for key, _ in config.value
    )


def _set_python(text: str, python: str) -> str:
    row = _first_row(text)
    if isinstance(config := field(row, "config"), MappingNode):
        return set_field(text, config, "python", python)
    return set_field(text, row, "config", {"python": python})


def _read(text: str) -> SequenceNode | None:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        # The error's own text quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        raise PatchError(f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from None
    if not isinstance(root, SequenceNode | None):
        raise PatchError("it is not a YAML list")
    return root


def _list(text: str) -> SequenceNode:
    if (root := _read(text)) is None:
        raise _too_unusual()
    return root


def _is_ours(node: Node) -> bool:
    return getattr(field(node, "id"), "value", None) == ROW_ID


def _our_rows(root: SequenceNode | None) -> list[tuple[Node, SequenceNode, MappingNode]]:
    """Each inserted row of ours, after the patch and the list that hold it."""
    return [
        (patch, inserted, row)
        for patch in items(root)
        if isinstance(inserted := field(patch, "insert"), SequenceNode)
        for row in inserted.value
        if _is_ours(row)
    ]


def _first_row(text: str) -> MappingNode:
    if not (rows := _our_rows(_read(text))):
        raise _too_unusual()
    return rows[0][2]


def _others(text: str) -> list[Any]:
    rows = (row for patch in items(_read(text)) for row in items(field(patch, "insert")) or [patch])
    return [plain(row) for row in rows if not _is_ours(row)]


def _checked(before: str, after: str) -> str:
    if _others(before) != _others(after):
        raise _too_unusual()
    return after


def _too_unusual() -> PatchError:
    return PatchError(f"its layout cannot be edited safely; change the row {ROW_ID} by hand")
