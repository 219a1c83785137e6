"""What the three nodes that each serve one stage have in common."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from tutee.agent.agent import Agent
from tutee.agent.stages import LocalStages
from tutee.perception.scene import Scene
from tutee.ros import cell, convert, markers
from tutee.ros.station import Fields, Station


class StageServer:
    """Concepts and grasps are read from the memory, so a correction reaches the next request."""

    def __init__(self, station: Station) -> None:
        agent = Agent(cell.open_memory_folder(station), progress=station.say)
        self.stages = LocalStages(agent, cell.settings_from(station.parameters))
        self.canvas = markers.Canvas(station)
        self._station, self._lock = station, threading.Lock()

    def serve(self, kind: Any, name: str, handler: Callable[[Scene, Any], Fields]) -> None:
        def handle(request: Any) -> Fields:
            with self._lock:
                return handler(convert.scene_from(request.scene), request)

        self._station.serve(kind, name, handle)
