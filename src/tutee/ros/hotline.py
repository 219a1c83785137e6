"""A socket to `execution` for programs on its host. It needs no ROS, so it is there at once.

It carries `tutee stop`, and shows that a caller has ended, however it did: the kernel hangs up.
Like DDS by default, it reaches no further than the host's network namespace.
"""

from __future__ import annotations

import hashlib
import os
import select
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tutee.errors import CannotDo

if TYPE_CHECKING:
    from tutee.ros.runtime import NodeRuntime

_STOP = "stop"  # any other first word is a caller's node name
_PATIENCE = 0.3  # seconds


def stop_at_once(namespace: str) -> str:
    """The reply; or nothing, and then DDS must be tried."""
    with _line(namespace, _STOP) as reply:
        return reply


@contextmanager
def on_the_line(namespace: str, caller: str) -> Iterator[None]:
    """For the length of a request that names this `caller`."""
    with _line(namespace, caller):
        yield


class Hotline:
    def __init__(self, runtime: NodeRuntime, stop: Callable[[], str]) -> None:
        self._runtime, self._stop = runtime, stop
        self._callers: dict[str, socket.socket] = {}
        self._server = _socket()
        try:
            self._server.bind(_address(runtime.node.get_namespace()))
        except OSError:  # a twin has it, and `two_stacks` keeps both from moving
            self._server.close()
            return
        self._server.listen()
        runtime.spawn(self._serve)

    def hung_up(self, caller: str) -> bool:
        return caller in self._callers and _ended(self._callers[caller])

    def _serve(self) -> None:
        with self._server:
            while not self._runtime.closing.is_set():
                if select.select([self._server], [], [], 0.2)[0]:
                    self._answer(self._server.accept()[0])

    def _answer(self, line: socket.socket) -> None:
        line.settimeout(_PATIENCE)
        with suppress(OSError):
            word = line.recv(512).decode(errors="replace")
            if word == _STOP:
                self._runtime.spawn(lambda: self._stop_for(line))
                return
            # The last few stay, since a caller may hang up before its request has been read.
            earlier = [*self._callers.items()]
            kept = [one for one in earlier[:-8] if not _ended(one[1])] + earlier[-8:]
            self._callers = {**dict(kept), word: line}
            line.send(b"heard")

    def _stop_for(self, line: socket.socket) -> None:
        with line, suppress(OSError, CannotDo):
            line.send(self._stop().encode())


def _socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)


def _address(namespace: str) -> str:
    stack = f"{int(os.environ.get('ROS_DOMAIN_ID') or 0)}{namespace}"
    return f"\0tutee-{hashlib.sha256(stack.encode()).hexdigest()}"


def _ended(line: socket.socket) -> bool:
    return bool(select.select([line], [], [], 0)[0])


@contextmanager
def _line(namespace: str, word: str) -> Iterator[str]:
    with _socket() as line:
        line.settimeout(_PATIENCE)
        try:
            line.connect(_address(namespace))
            line.sendall(word.encode())
            reply = line.recv(512).decode()
        except (OSError, ValueError):
            reply = ""
        yield reply
