"""Readers for the kinds of value that settings take. Each accepts text too, as the environment gives it.

A reader raises ValueError with words that never repeat a value which could be a secret.
"""

from __future__ import annotations

import difflib
import json
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from ipaddress import ip_network
from typing import Any

from ._keys import KEY_VARIABLES
from ._net.addresses import Block
from ._net.proxies import Endpoint, parse_endpoint

MAX_SECONDS = 30 * 86400
_PLENTY = 2**40  # `sys.maxsize`, given for "no limit", would overflow
_FLAGS = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}
_SEPARATORS = re.compile(r"[\s,;]+")
_COMMENT = re.compile(r"(?<!\S)#.*")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(name.lower(), list(known), 1, 0.5)
    return f"; did you mean {nearest[0]}?" if nearest else ""


def flag(value: Any) -> bool:
    try:
        return _FLAGS[str(value).strip().lower()]
    except KeyError:
        raise ValueError("it must be true or false") from None


def _number(value: Any) -> float:
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, str) and _THOUSANDS.fullmatch(value.strip()):
        value = value.replace(",", "")
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def lifetime(value: Any) -> float:
    if not 0 <= (number := _number(value)) <= MAX_SECONDS:
        raise ValueError("it must be a number of seconds, 0 or more, up to 30 days")
    return number


def seconds(value: Any) -> float:
    if not 0 < (number := _number(value)) <= MAX_SECONDS:
        raise ValueError("it must be a number of seconds above 0, up to 30 days")
    return number


def whole_number(least: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not (number := _number(value)).is_integer() or number < least:
            raise ValueError(f"it must be a whole number, {least} or more")
        return min(int(number), _PLENTY)

    return read


def header_text(value: Any) -> str:
    if not isinstance(value, str) or not value.isascii() or not value.strip().isprintable():
        raise ValueError("it must be one line of printable ASCII")
    return value.strip()


def path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not os.path.exists(place := os.path.expanduser(str(value).strip())):
        raise ValueError("it must name a file or folder that exists")
    return place


def function(value: Any) -> Any:
    if not callable(value):
        raise ValueError("it must be callable")
    return value


def endpoint(value: Any) -> Endpoint:
    if not isinstance(value, str):
        raise ValueError("it must be a URL")
    return parse_endpoint(value)


def network(value: Any) -> Block:
    try:
        return ip_network(str(value).strip(), strict=False)
    except ValueError:
        raise ValueError(f"{str(value)[:50]!a} is no address range such as 10.0.0.0/8") from None


def entries(value: Any) -> list[Any]:
    """A list from a list, from one entry, or from text such as `a, b` or `["a", "b"]`."""
    if isinstance(value, str):
        # A comment's words must not become entries: `org` would allow all of .org. A comment alone stays a mistake.
        text = _COMMENT.sub("", value).strip() or value.strip()[:1]
        if text[:1] + text[-1:] in ("[]", "()"):
            text = text[1:-1]
        return [entry for part in _SEPARATORS.split(text) if (entry := part.strip("\"'"))]
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping | Block):
        return list(value)
    return [value]


def api_keys(value: Any) -> dict[str, Any]:
    shape = 'it must map service names to keys, such as {"tavily": "..."}'
    if isinstance(value, str):
        try:
            is_json = value.lstrip().startswith("{")
            value = json.loads(value) if is_json else dict(pair.split("=", 1) for pair in entries(value))
        except ValueError:
            raise ValueError(shape) from None
    if not isinstance(value, Mapping):
        raise ValueError(shape)
    # A bad key is refused on its own when it is read. Dropping the entry would let the operator's key take its place.
    return {str(name).strip().lower(): key or "" for name, key in value.items()}


def unknown_services(keys: Mapping[str, str]) -> list[str]:
    # A name is not repeated: it is the key itself if someone swapped the two.
    return [
        f"an entry names no service{did_you_mean(name, KEY_VARIABLES)}" for name in keys if name not in KEY_VARIABLES
    ]


def store(value: Any) -> Any:
    if isinstance(value, str):
        scheme, _, rest = value.strip().partition("://")
        if scheme.lower() in ("memory", "redis", "rediss", "unix") or (scheme.lower() == "sqlite" and rest[1:]):
            return f"{scheme.lower()}://{rest}"
    elif all(callable(getattr(value, method, None)) for method in ("get_many", "set", "add", "delete")):
        return value
    raise ValueError("it must be memory://, sqlite:///path, redis://host or a store object")
