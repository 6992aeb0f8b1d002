"""Jobs for worker processes, which import this module by its name."""

import os
import time
from pathlib import Path


def process_id(_, checkpoint):
    yield os.getpid()


def echo(value, checkpoint):
    yield value


def spin(_, checkpoint):
    yield os.getpid()
    while True:
        checkpoint()


def wait_for_file(path, checkpoint):
    yield os.getpid()
    while not Path(path).exists():
        time.sleep(0.01)


def hoard(megabytes, checkpoint):
    yield "started"
    kept = b"x" * (megabytes * 2**20)
    yield len(kept)


def crash(_, checkpoint):
    yield "started"
    os.abort()


def fail(error, checkpoint):
    yield "started"
    raise error


def chatter(_, checkpoint):
    print("stray output", flush=True)
    yield "said"
