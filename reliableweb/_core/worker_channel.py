"""Messages between a worker process and its parent.

They go over a socket and not a pipe, because a socket has timeouts on every system and gevent can wait on one.
"""

from __future__ import annotations

import pickle
import socket
import struct
from collections.abc import Callable
from enum import Enum
from typing import Any

_LENGTH = struct.Struct("!Q")
_READ_BYTES = 256 * 1024

# Gives the seconds for which the next socket call may block, or None for no limit. It raises to end the wait.
NextWait = Callable[[], float | None]


class Message(Enum):
    """What a worker says. Each comes with a value."""

    READY = 1
    PART = 2
    DONE = 3
    ERROR = 4


def _no_limit() -> None:
    return None


class Channel:
    """Both methods raise EOFError once the other end is gone."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._received = bytearray()

    def send(self, value: object, next_wait: NextWait = _no_limit) -> None:
        payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        unsent = memoryview(_LENGTH.pack(len(payload)) + payload)
        while unsent:
            sent = self._call(self._socket.send, unsent, next_wait)
            unsent = unsent[sent:]

    def receive(self, next_wait: NextWait = _no_limit) -> Any:
        self._fill(_LENGTH.size, next_wait)
        end = _LENGTH.size + _LENGTH.unpack_from(self._received)[0]
        self._fill(end, next_wait)
        payload = self._received[_LENGTH.size : end]
        del self._received[:end]
        return pickle.loads(payload)

    def close(self) -> None:
        self._socket.close()

    def _fill(self, size: int, next_wait: NextWait) -> None:
        while len(self._received) < size:
            chunk = self._call(self._socket.recv, _READ_BYTES, next_wait)
            if not chunk:
                raise EOFError
            self._received += chunk

    def _call(self, method: Callable[[Any], Any], argument: object, next_wait: NextWait) -> Any:
        while True:
            seconds = next_wait()
            try:
                self._socket.settimeout(seconds)
                return method(argument)
            except TimeoutError:
                continue
            except OSError as error:
                raise EOFError from error
