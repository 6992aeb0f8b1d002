"""Celery tasks for the default client's verbs. Each takes its verb's arguments and returns its `to_dict()`."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

from reliableweb._client import default as _default
from reliableweb._errors import WebError
from reliableweb._models import Page, Research, SearchResults

from ._support import extra

with extra("celery"):
    from celery import Task, shared_task

__all__ = ["fetch", "research", "search"]

# Tasks that met one cooldown would otherwise all come back in the same moment.
_SPREAD = 0.25
_MAX_SPREAD_SECONDS = 60.0


def _countdown(task: Task[..., Any], error: WebError) -> float:
    wait: float = max(error.retry_after or 0, task.default_retry_delay * 2**task.request.retries)
    return wait + random.uniform(0, min(_SPREAD * wait, _MAX_SPREAD_SECONDS))


def _as_task(verb: Callable[..., SearchResults | Page | Research]) -> Task[..., dict[str, Any]]:
    def run(task: Task[..., Any], /, *args: Any, **kwargs: Any) -> dict[str, Any]:
        try:
            return verb(*args, **kwargs).to_dict()
        except WebError as error:
            if error.retryable:
                raise task.retry(exc=error, countdown=_countdown(task, error)) from error
            raise

    run.__name__ = run.__qualname__ = verb.__name__
    run.__doc__ = verb.__doc__
    name = f"reliableweb.{verb.__name__}"
    return shared_task(name=name, bind=True, max_retries=3, default_retry_delay=5, throws=(WebError,))(run)


search = _as_task(_default.search)
fetch = _as_task(_default.fetch)
research = _as_task(_default.research)
