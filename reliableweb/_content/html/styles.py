"""What a few CSS declarations do to the text that they apply to."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST_CACHED = 1000

_SIDE_GAPS = frozenset({"margin-left", "margin-right", "padding-left", "padding-right"})
_PROPERTIES = _SIDE_GAPS | {
    "background", "background-color",
    "color", "display", "float", "font-family", "font-size", "height", "left", "max-height", "opacity", "overflow",
    "text-decoration", "text-decoration-line", "text-indent", "top", "vertical-align", "visibility", "white-space",
}  # fmt: skip
_ZERO = frozenset(number + unit for number in ("0", "0.0", "0.00") for unit in ("", "px", "pt", "em", "rem", "%"))
_FAR_OFF = re.compile(r"-\d{4,}px")
_NOT_ZERO = re.compile(r"0?\.?[1-9]")
_RAISED = re.compile(r"super|0?\.[3-9]\d*e[mx]")
_SHIFTED_UP = re.compile(r"-0?\.[3-9]\d*em")
_SMALL_FONT = re.compile(r"0?\.[4-8]\d*em|[4-8]\d%|smaller|x*-?small")
_MONOSPACE = re.compile(r"mono(?!type)|courier|consolas|menlo|monaco")
_ANIMATED = re.compile(r"(?<!text-)transform|transition|animation|will-change")
_RGB = re.compile(r"rgb\((\d{1,3}),(\d{1,3}),(\d{1,3})\)")
_NAMED_COLOURS = {"white": "#ffffff", "black": "#000000"}
_NOT_COLOURS = ("inherit", "initial", "unset", "revert", "revert-layer", "none")
_OWN_LINE = ("block", "flex", "grid", "list-item", "table", "table-row")
_SPREADING = ("flex", "inline-flex", "grid", "inline-grid")


class Style(NamedTuple):
    """Each way of hiding text is told apart, because each has its own innocent uses."""

    is_removed: bool = False
    # Transparent, folded away or off the screen, and not as the start of an animation.
    is_invisible: bool = False
    has_no_letters: bool = False
    is_struck: bool = False
    is_raised: bool = False
    is_lowered: bool = False
    has_own_line: bool = False
    has_own_box: bool = False
    spreads_children: bool = False
    # In a font of fixed width, or with its white space kept.
    is_like_code: bool = False

    @property
    def may_hide(self) -> bool:
        return self.is_removed or self.is_invisible or self.has_no_letters


_PLAIN = Style()


def read_style(declarations: str) -> Style:
    """The effect of a `style` attribute, or of the body of a rule."""
    if len(declarations) > _LONGEST_CACHED:
        return _read(declarations)
    return _read_cached(declarations)


def _read(declarations: str) -> Style:
    css = "".join(declarations.lower().split()).replace("!important", "")
    values = {}
    for declaration in css.split(";"):
        name, _, value = declaration.partition(":")
        if name in _PROPERTIES:
            values[name] = value
    if not values:
        return _PLAIN
    display = values.get("display")
    return Style(
        is_removed=display == "none",
        is_invisible=_is_invisible(values, css) and not _ANIMATED.search(css),
        has_no_letters=_has_no_letters(values, css),
        is_struck="line-through" in css,
        is_raised=_is_raised(values),
        is_lowered=values.get("vertical-align") == "sub",
        has_own_line=display in _OWN_LINE,
        has_own_box=display == "table-cell" or _is_set_aside(values),
        spreads_children=display in _SPREADING,
        is_like_code=values.get("white-space") == "pre" or bool(_MONOSPACE.search(values.get("font-family", ""))),
    )


def _is_invisible(values: dict[str, str], css: str) -> bool:
    if values.get("visibility") in ("hidden", "collapse") or values.get("opacity") in _ZERO:
        return True
    if ":-" in css and any(_FAR_OFF.match(values.get(name, "")) for name in ("left", "top", "text-indent")):
        return True
    # Padding gives a box of no height its size: that is how pictures and videos keep their shape.
    if values.get("overflow") != "hidden" or "padding" in css:
        return False
    return values.get("height") in _ZERO or values.get("max-height") in _ZERO


def _has_no_letters(values: dict[str, str], css: str) -> bool:
    if _has_colour_of_background(values) and "background-image" not in css and "text-shadow" not in css:
        return True
    # A background can show through transparent letters.
    return (values.get("font-size") in _ZERO or values.get("color") == "transparent") and "background" not in css


def _has_colour_of_background(values: dict[str, str]) -> bool:
    colour = values.get("color")
    background = values.get("background-color") or values.get("background")
    if not colour or not background or colour in _NOT_COLOURS:
        return False
    return _as_hex(colour) == _as_hex(background)


def _as_hex(colour: str) -> str:
    """The usual spellings of a colour, as `#rrggbb`. Any other stays as it is."""
    if len(colour) == 4 and colour.startswith("#"):
        return "#" + "".join([2 * digit for digit in colour[1:]])
    channels = _RGB.fullmatch(colour)
    if channels:
        return "#" + "".join([f"{int(channel):02x}" for channel in channels.groups()])
    return _NAMED_COLOURS.get(colour, colour)


def _is_raised(values: dict[str, str]) -> bool:
    alignment = values.get("vertical-align", "")
    if alignment and _RAISED.match(alignment):
        return True
    is_shifted = alignment in ("top", "text-top") or ("top" in values and _SHIFTED_UP.match(values["top"]))
    return bool(is_shifted and _SMALL_FONT.match(values.get("font-size", "")))


def _is_set_aside(values: dict[str, str]) -> bool:
    if values.get("float") in ("left", "right"):
        return True
    return any(_NOT_ZERO.match(values[name]) for name in _SIDE_GAPS.intersection(values))


_read_cached = lru_cache(maxsize=2048)(_read)
