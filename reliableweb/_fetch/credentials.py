"""Spot URLs that grant access by themselves, which no third party may see."""

from __future__ import annotations

import re

_SECRET = re.compile(r"[?&#;_-](?:token|key|signature|sig|secret|jsessionid)=|/[a-z0-9]{32}", re.IGNORECASE)


def looks_like_credential(url: str) -> bool:
    """Whether the URL holds a signature, token or key, or a long random path segment."""
    return _SECRET.search(url) is not None
