"""A Celery app that sends tasks to a test's workers."""

from celery import Celery
from celery.result import AsyncResult

# A result unsubscribes when it is freed. If its Redis has gone by then, that holds up some other test for minutes.
AsyncResult.__del__ = lambda _: None


def celery_client(redis_server):
    return Celery(broker=redis_server.url, backend=redis_server.url, set_as_current=False)
