"""What the three nodes that each serve one stage have in common."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from tutee.agent.agent import Agent
from tutee.agent.stages import LocalStages
from tutee.perception.scene import Scene
from tutee.ros import cell, convert, markers
from tutee.ros.runtime import Fields, NodeRuntime


class StageServer:
    """Concepts and grasps are read from the memory, so a correction reaches the next request."""

    def __init__(self, runtime: NodeRuntime) -> None:
        agent = Agent(cell.open_memory_folder(runtime), progress=runtime.say)
        self.stages = LocalStages(agent, cell.settings_from(runtime.parameters))
        self.canvas = markers.Canvas(runtime)
        self._runtime, self._lock = runtime, threading.Lock()

    def serve(self, kind: Any, name: str, handler: Callable[[Scene, Any], Fields]) -> None:
        def handle(request: Any) -> Fields:
            with self._lock:
                return handler(convert.scene_from(request.scene), request)

        self._runtime.serve(kind, name, handle)
