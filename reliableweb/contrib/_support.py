"""What the integrations share."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .._settings import Problem, split_config

log = logging.getLogger("reliableweb")


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Around the import of a framework: if it is not installed, say how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != name:
            raise
        message = f"reliableweb.contrib.{name} needs {name}: pip install 'reliableweb[{name}]'"
        raise ModuleNotFoundError(message, name=name) from None


def read_config(config: object) -> tuple[dict[str, Any], list[Problem]]:
    """A project's RELIABLEWEB. One that is no dict raises: ignoring it could drop a restriction."""
    if not isinstance(config, Mapping | None):
        raise TypeError(f"RELIABLEWEB must be a dict of settings, not {type(config).__name__}")
    return split_config(config or {})


def warn_of(problems: list[Problem]) -> None:
    for problem in problems:
        log.warning("%s", problem.message)
