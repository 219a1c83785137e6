"""A ROS graph of a benchmark's own, and what its processes use."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutee.errors import CannotDo
from tutee.ros.graph import describe
from tutee.ros.supervisor import end_nodes, start_node

if TYPE_CHECKING:
    from tutee.ros.client import Stack

FAST = {"simulator.pace": 8.0}  # so that little time goes to watching the arm move


@dataclass(frozen=True)
class RunningGraph:
    stack: Stack
    pids: dict[str, int]

    def cpu_seconds(self) -> dict[str, float]:
        ticks = {node: text.rpartition(")")[2].split()[11:13] for node, text in self._read("stat")}
        return {node: sum(map(int, two)) / os.sysconf("SC_CLK_TCK") for node, two in ticks.items()}

    def megabytes(self, kind: str) -> dict[str, float]:
        """VmRSS is all that is resident. RssAnon leaves out mapped files, which come and go."""
        lines = {node: text.partition(f"\n{kind}:")[2] for node, text in self._read("status")}
        return {node: int(line.split()[0]) * 1024 / 1e6 for node, line in lines.items()}

    def _read(self, name: str) -> list[tuple[str, str]]:
        return [(node, Path(f"/proc/{pid}/{name}").read_text()) for node, pid in self.pids.items()]


@contextmanager
def running_graph(memory: Path, parameters: Mapping[str, Any] = {}) -> Iterator[RunningGraph]:
    """With the simulator, in a namespace of its own. A node that dies is not started again."""
    namespace = f"bench_{os.getpid()}"
    given = {**parameters, "memory": str(memory)}
    graph = describe(namespace=namespace, parameters=given, discovery="localhost")
    from tutee.ros.client import connect  # only now is ROS known to be there

    heard, pipe = os.pipe()
    processes = {name: start_node(graph, name, pipe) for name in graph.nodes}
    os.close(pipe)
    try:
        with os.fdopen(heard, "rb") as ready:
            if len(ready.read(len(processes))) < len(processes):
                raise CannotDo("node_failed", "A node could not start. Its reason is above.")
        with connect(namespace) as stack:
            yield RunningGraph(stack, {name: process.pid for name, process in processes.items()})
    finally:
        end_nodes(processes)
