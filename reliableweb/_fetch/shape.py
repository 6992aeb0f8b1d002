"""How the caller wants a page."""

from __future__ import annotations

from typing import NamedTuple


class Shape(NamedTuple):
    main_content: bool
    include_links: bool
