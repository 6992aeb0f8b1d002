"""What a few CSS declarations do to the text that they apply to."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST_CACHED = 1000

# The patterns read declarations in lower case, without white space, and with a semicolon at both ends.
_DISPLAY_NONE = re.compile(r";display:none")
_INVISIBLE = re.compile(r";(?:visibility:(?:hidden|collapse)|opacity:0(?:\.0+)?[;!])")
_OFF_SCREEN = re.compile(r";(?:left|top|text-indent):-\d{4,}px")
_NO_HEIGHT = re.compile(r";(?:max-)?height:0(?:px)?[;!]")
_NO_LETTERS = re.compile(r";(?:font-size:0(?:\.0+)?[a-z%]*|color:transparent)[;!]")
_ANIMATED = re.compile(r"(?<!text-)transform|transition|animation|will-change")
_STRUCK = re.compile(r";text-decoration(?:-line)?:[^;:]*line-through")
_RAISED = re.compile(r";vertical-align:(?:super|0?\.[3-9]\d*e[mx])")
_SHIFTED_UP = re.compile(r";(?:vertical-align:(?:text-)?top|top:-0?\.[3-9]\d*em)")
_SMALL_FONT = re.compile(r";font-size:(?:0?\.[4-8]\d*em|[4-8]\d%|smaller|x*-?small)")
_OWN_LINE = re.compile(r";display:(?:block|flex|grid|list-item|table|table-row)[;!]")
_OWN_BOX = re.compile(r";(?:display:table-cell|float:(?:left|right)|(?:margin|padding)-(?:left|right):0?\.?[1-9])")
_SPREADS_CHILDREN = re.compile(r";display:(?:inline-)?(?:flex|grid)")
_MONOSPACE = re.compile(r";font(?:-family)?:[^;:]*(?:mono(?!type)|courier|consolas|menlo|monaco)")


class Style(NamedTuple):
    """Each way of hiding text is told apart, because each has its own innocent uses."""

    is_removed: bool = False
    is_invisible: bool = False
    is_off_screen: bool = False
    has_no_letters: bool = False
    is_animated: bool = False
    is_struck: bool = False
    is_raised: bool = False
    is_lowered: bool = False
    has_own_line: bool = False
    has_own_box: bool = False
    spreads_children: bool = False
    is_monospace: bool = False

    @property
    def may_hide(self) -> bool:
        return self.is_removed or self.is_invisible or self.is_off_screen or self.has_no_letters


def read_style(declarations: str) -> Style:
    """The effect of a `style` attribute, or of the body of a rule."""
    if len(declarations) > _LONGEST_CACHED:
        return _read(declarations)
    return _read_cached(declarations)


def _read(declarations: str) -> Style:
    css = ";" + "".join(declarations.lower().split()) + ";"
    # Padding gives a box of no height its size: that is how pictures and videos keep their shape.
    is_folded = ";overflow:hidden" in css and "padding" not in css and bool(_NO_HEIGHT.search(css))
    return Style(
        is_removed=bool(_DISPLAY_NONE.search(css)),
        is_invisible=is_folded or bool(_INVISIBLE.search(css)),
        is_off_screen=":-" in css and bool(_OFF_SCREEN.search(css)),
        # A background can show through transparent letters.
        has_no_letters=bool(_NO_LETTERS.search(css)) and "background" not in css,
        is_animated=bool(_ANIMATED.search(css)),
        is_struck=bool(_STRUCK.search(css)),
        is_raised=bool(_RAISED.search(css) or (_SMALL_FONT.search(css) and _SHIFTED_UP.search(css))),
        is_lowered=";vertical-align:sub" in css,
        has_own_line=bool(_OWN_LINE.search(css)),
        has_own_box=bool(_OWN_BOX.search(css)),
        spreads_children=bool(_SPREADS_CHILDREN.search(css)),
        is_monospace=bool(_MONOSPACE.search(css)),
    )


_read_cached = lru_cache(maxsize=2048)(_read)
