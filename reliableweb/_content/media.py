"""Decide what a body is from its declared type and its first bytes."""

from __future__ import annotations

from .._models import Kind


def kind_of(content_type: str, head: bytes) -> Kind | None:
    """How to read a body that begins with `head`; None if it holds no text."""
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if b"\0" in head:
        return None
    if "html" in content_type.lower() or head.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "html"
    return None if content_type.startswith(("image/", "audio/", "video/", "font/")) else "text"
