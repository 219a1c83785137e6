"""How soon the controller hears of a stop, or of a client's death."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from tutee.bench.graph import running_graph
from tutee.bench.run import ResultTable
from tutee.errors import CannotDo

if TYPE_CHECKING:
    from tutee.ros.client import Stack

_PROGRAM = "import sys, tutee.cli.main as cli; sys.exit(cli.program())"
_NO_HOTLINE = "import tutee.ros.hotline as line; line.stop_at_once = lambda _: ''; "
_ENDINGS = {
    "`tutee stop` is typed": _PROGRAM,
    "the same over DDS alone, as from another host": _NO_HOTLINE + _PROGRAM,
    "the client is killed": "",
}
_SLOW = {"speed": 0.02}  # so that one motion outlasts any stop
_PATIENCE = 60.0  # seconds to wait for the stop


def halting_times(trials: int) -> tuple[ResultTable, dict[str, list[float]]]:
    with tempfile.TemporaryDirectory() as memory, running_graph(Path(memory), _SLOW) as graph:
        timer = _Timer(graph.stack)
        times = {name: [timer.time(code) for _ in range(trials)] for name, code in _ENDINGS.items()}
    title = f"Until the controller cancels its goal: {trials} trials each"
    rows = [(name, median(seconds), max(seconds)) for name, seconds in times.items()]
    return ResultTable(title, ("from when", "median, s", "longest, s"), rows), times


class _Timer:
    def __init__(self, stack: Stack) -> None:
        from action_msgs.msg import GoalStatus, GoalStatusArray

        self._namespace, self._rig = stack.runtime.node.get_namespace(), stack.cell.rig
        self._moving, self._halted = threading.Event(), threading.Event()

        cancelled: set[bytes] = set()

        def hear(message: GoalStatusArray) -> None:
            for one in message.status_list:
                goal = bytes(one.goal_info.goal_id.uuid)
                if one.status == GoalStatus.STATUS_EXECUTING:
                    self._moving.set()
                elif (
                    one.status in (one.STATUS_CANCELING, one.STATUS_CANCELED)
                    and goal not in cancelled
                ):
                    cancelled.add(goal)
                    self._halted.set()

        topic = f"{stack.facts('execution')['arm.action']}/_action/status"
        stack.runtime.node.create_subscription(GoalStatusArray, topic, hear, 10)

    def time(self, stop: str) -> float:
        """With no program to stop it, the client is killed."""
        self._rig.home()  # so that the next motion is the long one to the object
        self._moving.clear()
        with self._start(_PROGRAM, "grasp", "try", "1", "--ros") as client:
            while not self._moving.wait(0.1):
                if client.poll() is not None:
                    words = client.communicate()[0].decode()
                    raise CannotDo("no_motion", f"The arm never set off. {words}")
            time.sleep(0.5)
            self._halted.clear()
            began = time.perf_counter()
            with self._start(stop, "stop") if stop else client as ender:
                if not stop:
                    client.kill()
                if not self._halted.wait(_PATIENCE):
                    client.kill()
                    words = ender.communicate()[0].decode()
                    raise CannotDo("not_stopped", f"The controller heard of no stop. {words}")
                seconds = time.perf_counter() - began
                ender.communicate()
                return seconds

    def _start(self, code: str, *words: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-c", code, "--namespace", self._namespace, *words]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
