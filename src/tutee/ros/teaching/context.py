"""What the teacher's services share: the agent, the cell, and the object last pointed at."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from tutee.agent.agent import Agent
from tutee.errors import BadInput
from tutee.perception.scene import SceneObject
from tutee.ros import cell
from tutee.ros.remote import RemoteCell
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.world.world import World


class TeacherContext:
    def __init__(self, runtime: NodeRuntime) -> None:
        self.runtime = runtime
        self.agent = Agent(cell.open_memory_folder(runtime), progress=runtime.say)
        failed = cell.own_state_file(runtime, cell.FAILED)
        self.cell = RemoteCell(runtime, cell.settings_from(runtime.parameters), failed)
        self.pointed: tuple[World, SceneObject] | None = None
        self.lock = threading.Lock()  # the agent's learners serve one caller at a time

    def serve(self, kind: Any, name: str, handler: Callable[[Any], Fields]) -> None:
        def handle(request: Any) -> Fields:
            with self.lock:
                return handler(request)

        self.runtime.serve(kind, f"~/{name}", handle)

    def reference(self, typed: str) -> str:
        """Left empty, it is the object that a hand points at, or else the one singled out last."""
        return typed if typed.strip() else str(self.find("").id)

    def require_pointed(self) -> tuple[World, SceneObject]:
        if self.pointed is None:
            raise BadInput(
                "nothing_pointed_at",
                "Point at the object, call teacher/point, or use RViz's Publish Point.",
            )
        return self.pointed

    def find(self, typed: str) -> SceneObject:
        world = self.cell.look()
        if typed.strip():
            return self.agent.find_object(world, typed)
        if world.pointing and world.pointing.candidates:
            self.pointed = None  # a gesture between two must not leave the earlier choice
            self.pointed = world, self.agent.find_object(world, "this")
        return self.agent.find_object(world, self.require_pointed()[1].id)
