"""Metadata as a file states it, made fit for a `Document`."""

from __future__ import annotations

import re

from reliableweb._content.invisible import visible_line

_MAX_CHARS = 1000
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,4}")


def one_line(text: object) -> str | None:
    if not isinstance(text, str):
        return None
    return visible_line(text.strip()[:_MAX_CHARS]) or None


def as_language(text: str | None) -> str | None:
    tag = (text or "").strip().replace("_", "-")
    if _LANGUAGE_TAG.fullmatch(tag):
        return tag
    return None
