"""Details of failures, made safe to show, log and store."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

MAX_DETAIL_CHARS = 200
_MASK = "[hidden]"
_SECRETS = re.compile(
    r"""(?:key|token|secret|passw(?:or)?d|user_?name|authorization)["']?\s*[=:]\s*(?:Bearer\s+|Basic\s+)?(\S+)"""
    r"|\bBearer\s+(\S+)"
    r"|://([^/\s@]+)@"
    r"|(?<![\w.-])((?=[\w-]*\d)[\w-]{20,})(?![\w-]|\.\w)",  # a long word with a digit, unless it is part of a host
    re.I | re.A,
)


def _mask(found: re.Match[str]) -> str:
    return found[0].replace(found[found.lastindex or 0], _MASK)


def safe_detail(text: str, keys: Iterable[str] = ()) -> str:
    """One short printable line without our keys, or anything else that looks like a secret."""
    for key in keys:
        if len(key) > 3:
            text = text.replace(key, _MASK).replace(quote(key, safe=""), _MASK)
    text = _SECRETS.sub(_mask, text[: 10 * MAX_DETAIL_CHARS])
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= MAX_DETAIL_CHARS else f"{line[: MAX_DETAIL_CHARS - 1]}…"
