"""Celery tasks for the default client's verbs. Each takes its verb's arguments and returns its `to_dict()`."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

from reliableweb._client import default
from reliableweb._errors import WebError
from reliableweb._models import Page, Research, SearchResults

from ._support import extra

with extra("celery"):
    from celery import Task, shared_task

__all__ = ["fetch", "research", "search"]

# Tasks that met one cooldown would otherwise all come back in the same moment.
_SPREAD = 0.25
_MAX_SPREAD_SECONDS = 60.0
# The default of SQS and RabbitMQ. That of Redis is an hour.
_USUAL_ACKNOWLEDGEMENT_SECONDS = 1800
_SAFE_SHARE = 0.8


def _countdown(task: Task[..., Any], retry_after: float | None) -> float:
    back_off = task.default_retry_delay * 2**task.request.retries
    wait: float = max(retry_after or 0, back_off)
    wait += random.uniform(0, min(_SPREAD * wait, _MAX_SPREAD_SECONDS))
    return min(wait, _longest_countdown(task))


def _longest_countdown(task: Task[..., Any]) -> float:
    """A broker delivers a task again if it is not acknowledged in time, and a task that counts down is not."""
    options = task.app.conf.broker_transport_options or {}
    return _SAFE_SHARE * float(options.get("visibility_timeout") or _USUAL_ACKNOWLEDGEMENT_SECONDS)


def _should_retry(task: Task[..., Any], page: Page) -> bool:
    """Whether the page's host asked us to come back later. The last try returns the page as it is."""
    is_last_try = task.max_retries is not None and task.request.retries >= task.max_retries
    can_retry = not is_last_try and not task.request.called_directly
    return can_retry and not page.ok and page.retry_after is not None


def _as_task(verb: Callable[..., SearchResults | Page | Research]) -> Task[..., dict[str, Any]]:
    def run(task: Task[..., Any], /, *args: Any, **kwargs: Any) -> dict[str, Any]:
        if isinstance(kwargs.get("previous"), dict):
            kwargs = kwargs | {"previous": Page.from_dict(kwargs["previous"])}
        try:
            result = verb(*args, **kwargs)
        except WebError as error:
            if error.retryable:
                raise task.retry(exc=error, countdown=_countdown(task, error.retry_after)) from error
            raise
        if isinstance(result, Page) and _should_retry(task, result):
            raise task.retry(countdown=_countdown(task, result.retry_after))
        return result.to_dict()

    run.__name__ = run.__qualname__ = verb.__name__
    run.__doc__ = verb.__doc__
    name = f"reliableweb.{verb.__name__}"
    return shared_task(name=name, bind=True, max_retries=3, default_retry_delay=5, throws=(WebError,))(run)


search = _as_task(default.search)
fetch = _as_task(default.fetch)
research = _as_task(default.research)
