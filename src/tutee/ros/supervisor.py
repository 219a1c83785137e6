"""Runs a graph's nodes as processes, and starts again any that dies."""

from __future__ import annotations

import ctypes
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping

from tutee.errors import BadInput
from tutee.ros.graph import READY_PIPE, Graph

_RESTART_DELAY = 1.0
_GRACE = 20.0
_BAD_SET_UP = 2  # the exit status of a node that no restart would help
_PR_SET_PDEATHSIG = 1


def start_node(graph: Graph, name: str, ready_pipe: int) -> subprocess.Popen[bytes]:
    """It writes one byte to the pipe when it is ready, and ends if this process is killed."""
    prctl = ctypes.CDLL(None).prctl
    return subprocess.Popen(
        [sys.executable, "-m", "tutee.ros", name, "--ros-args", *graph.ros_arguments(name)],
        env={**os.environ, **graph.environment, READY_PIPE: str(ready_pipe)},
        stdin=subprocess.DEVNULL,
        stdout=2,
        pass_fds=[ready_pipe],
        start_new_session=True,
        preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
    )


def supervise(graph: Graph, say: Callable[[str], None]) -> None:
    """Until SIGINT, SIGTERM or SIGHUP."""
    ending = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: ending.set())
    heard, pipe = os.pipe()
    processes = {name: start_node(graph, name, pipe) for name in graph.nodes}
    restarts: dict[str, float] = {}
    starting = len(processes)
    try:
        while not ending.is_set():
            if select.select([heard], [], [], 0.25)[0]:
                starting -= len(os.read(heard, 1))
                if starting == 0:
                    say(f"Ready: {', '.join(graph.nodes)}. Ctrl-C ends them.")
            for name, process in processes.items():
                if process.poll() == _BAD_SET_UP:
                    raise BadInput("node_failed", f"{name} could not start. Its reason is above.")
                if process.returncode is not None and name not in restarts:
                    say(f"{name} ended with status {process.returncode}. Starting it again.")
                    restarts[name] = time.monotonic() + _RESTART_DELAY
            for name in [name for name, due in restarts.items() if due < time.monotonic()]:
                processes[name] = start_node(graph, name, pipe)
                del restarts[name]
    finally:
        end_nodes(processes)


def end_nodes(processes: Mapping[str, subprocess.Popen[bytes]]) -> None:
    """execution goes first, so that a driver is still there to hear its cancellation."""
    for names in (processes.keys() & {"execution"}, processes.keys() - {"execution"}):
        for name in names:
            processes[name].terminate()
        for name in names:
            try:
                processes[name].wait(_GRACE)
            except subprocess.TimeoutExpired:
                print(f"Killed {name}, which would not end.", file=sys.stderr)
                processes[name].kill()
                processes[name].wait()
