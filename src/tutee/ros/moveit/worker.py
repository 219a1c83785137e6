"""The process that holds MoveIt: a JSON request a line on its input, and a reply on its output.

The first line is its `Setup`. When its input closes, it stops any motion and ends.
"""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
import time
from importlib import import_module
from typing import Any, Protocol

import numpy as np

from tutee.robot.arm import Trajectory
from tutee.ros.convert import trajectory_message
from tutee.ros.moveit import codes, messages
from tutee.ros.moveit.setup import Setup

_STOP_EVERY = 0.05
_GRACE = 5.0


class Backend(Protocol):
    """Each number is one of MoveItErrorCodes, and each path a JointTrajectory."""

    def plan(
        self, start: dict[str, float], goal: dict[str, float], scene: dict[str, Any]
    ) -> tuple[int, Any]: ...

    def execute(self, path: Any) -> int: ...

    def stop(self) -> None: ...


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # for whatever MoveIt prints
    setup = Setup(**json.loads(sys.stdin.readline()))
    backend: Backend = import_module(f"tutee.ros.moveit.through_{setup.backend}").Backend(setup)
    requests: queue.Queue[dict[str, Any]] = queue.Queue()
    moving = threading.Event()

    def halt() -> None:
        # Again and again, since a stop that comes before MoveIt has begun is lost.
        deadline = time.monotonic() + _GRACE
        while moving.is_set() and time.monotonic() < deadline:
            backend.stop()
            time.sleep(_STOP_EVERY)

    def listen() -> None:
        for line in sys.stdin:
            request = json.loads(line)
            if "stop" in request:
                halt()
                continue
            if "execute" in request:
                moving.set()
            requests.put(request)
        halt()
        os._exit(0)  # MoveItPy's destructor crashes

    threading.Thread(target=listen, daemon=True).start()
    reply: dict[str, Any] = {"code": codes.SUCCESS}
    while True:
        print(json.dumps(reply), file=replies)
        request = requests.get()
        if "execute" in request:
            knots = Trajectory(*map(np.array, request["execute"]))
            reply = {"code": backend.execute(trajectory_message(knots, setup.joints))}
            moving.clear()
        else:
            code, path = backend.plan(**request["plan"])
            reply = {"code": code, "path": path and messages.positions_of(path, setup)}


if __name__ == "__main__":
    main()
