"""Turns a parsed page into plain markup of what a visitor would see."""

from __future__ import annotations

from .code import restore_listings
from .elements import Checkpoint, Element
from .formulas import restore_formulas
from .hidden import remove_unseen
from .roles import apply_roles


def keep_visible(root: Element, checkpoint: Checkpoint) -> None:
    """Scripts and meta tags go too, so whatever needs them must be read first."""
    restore_formulas(root, checkpoint)
    remove_unseen(root, checkpoint)
    restore_listings(root, checkpoint)
    apply_roles(root, checkpoint)
