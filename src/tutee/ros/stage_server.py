"""What the three nodes that each serve one stage have in common."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from tutee.agent.agent import Agent
from tutee.ros import cell, markers
from tutee.ros.convert_world import world_from
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.world.world import World


class StageServer:
    """Concepts and grasps are read from the memory, so a correction reaches the next request."""

    def __init__(self, runtime: NodeRuntime) -> None:
        agent = Agent(cell.open_memory_folder(runtime), progress=runtime.say)
        self.stages = agent.placing.local_stages(cell.settings_from(runtime.parameters))
        self.canvas = markers.Canvas(runtime)
        self._runtime, self._lock = runtime, threading.Lock()

    def serve(self, kind: Any, name: str, handler: Callable[[World, Any], Fields]) -> None:
        def handle(request: Any) -> Fields:
            with self._lock:
                return handler(world_from(request.scene), request)

        self._runtime.serve(kind, name, handle)
