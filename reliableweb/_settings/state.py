"""Reads the setting `state`."""

from __future__ import annotations

from typing import Any


def read_state(value: Any) -> Any:
    if isinstance(value, str):
        scheme, _, rest = value.strip().partition("://")
        if scheme.lower() in ("memory", "redis", "rediss", "unix") or (scheme.lower() == "sqlite" and rest[1:]):
            return f"{scheme.lower()}://{rest}"
    elif all(callable(getattr(value, method, None)) for method in ("get_many", "set", "add", "delete")):
        return value
    raise ValueError("it must be memory://, sqlite:///path, redis://host or a store object")
