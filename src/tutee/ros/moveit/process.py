"""The worker, as its owner sees it. One that has died is started again for the next request."""

from __future__ import annotations

import json
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from tutee.errors import CannotDo
from tutee.ros.moveit.setup import Setup

_START_UP = 60.0


class Worker:
    def __init__(self, setup: Callable[[], Setup]) -> None:
        self._setup = setup
        self._process: subprocess.Popen[bytes] | None = None
        self.lock = threading.RLock()  # held from a request to its reply

    def start(self, tick: Callable[[], None] = lambda: None) -> None:
        with self.lock:
            if self._process and self._process.poll() is None:
                return
            self.end()
            setup = self._setup()
            # In its own session, so that Ctrl-C leaves it there to stop the arm.
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tutee.ros.moveit.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            self.ask(asdict(setup), _START_UP, tick)

    def ask(
        self, request: dict[str, Any], seconds: float, tick: Callable[[], None] = lambda: None
    ) -> dict[str, Any]:
        """If `tick` raises, the worker is ended, since its reply would be taken for the next."""
        try:
            self.tell(request)
            return self.reply(seconds, tick)
        except BaseException:
            self.end()
            raise

    def tell(self, request: dict[str, Any]) -> None:
        assert self._process and self._process.stdin
        with suppress(BrokenPipeError):  # `reply` reports it
            self._process.stdin.write(f"{json.dumps(request)}\n".encode())
            self._process.stdin.flush()

    def reply(self, seconds: float, tick: Callable[[], None]) -> dict[str, Any]:
        assert self._process and self._process.stdout
        deadline = time.monotonic() + seconds
        while not select.select([self._process.stdout], [], [], 0.01)[0]:
            tick()
            if time.monotonic() > deadline:
                raise CannotDo("moveit_crashed", "MoveIt's process hung, and was ended. Retry.")
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            raise CannotDo(
                "moveit_crashed",
                f"MoveIt's process ended with status {self._process.wait()}. See its log, above "
                "execution's. The next request starts it again.",
            )
        reply: dict[str, Any] = json.loads(line)
        return reply

    def end(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()
