"""The stages of pick-and-place, reached over services."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from threading import Event
from typing import Any

import numpy as np
from tutee_ros import srv

from tutee.goals.facts import Fact
from tutee.grasping.grasp import Grasp
from tutee.motion.stages import Places
from tutee.motion.step import Step
from tutee.ros import convert
from tutee.ros.calls import Caller, checked
from tutee.ros.cell import world_frame
from tutee.ros.convert_plans import goal_message, step_message
from tutee.ros.convert_world import world_message
from tutee.ros.rest import rest_from
from tutee.ros.runtime import NodeRuntime
from tutee.world.world import World

Pending = Callable[..., Any]


class RosStages:
    """Each request carries its world, so the stages keep no state that a restart could lose."""

    def __init__(self, runtime: NodeRuntime, stop: Event) -> None:
        self._base, self._stop = world_frame(runtime.parameters), stop
        self._judge = Caller(runtime, srv.Judge, "concept_inference/judge")
        self._goals = Caller(runtime, srv.FindGoals, "goal_generation/goals")
        self._stops = Caller(runtime, srv.FindGoals, "goal_generation/stops")
        self._grasps = Caller(runtime, srv.FindGrasps, "grasp_planning/grasps")
        self._sent: tuple[World, Any] | None = None
        self._early: dict[tuple[World, object], Pending] = {}

    def expect(self, world: World, step: Step) -> None:
        self._early = {}
        if self._goals.peer.ready() and self._grasps.peer.ready():
            self._early[world, step.moving] = self._ask_grasps(world, step.moving)  # the slowest
            self._early[world, step] = self._ask(self._goals, world, step)

    def judge(self, world: World, facts: Sequence[Fact]) -> list[float]:
        reply = self._judge.send(scene=self._message(world), goal=goal_message(facts))
        return list(checked(reply(stop=self._stop)).scores)

    def places(self, world: World, step: Step) -> Places:
        early = self._early.pop((world, step), None)
        return self._found(early or self._ask(self._goals, world, step))

    def stops(self, world: World, step: Step) -> Places:
        return self._found(self._ask(self._stops, world, step))

    def grasps(self, world: World, object_id: int) -> list[Grasp]:
        reply = self._early.pop((world, object_id), None) or self._ask_grasps(world, object_id)
        return [convert.grasp_from(grasp) for grasp in checked(reply(stop=self._stop)).grasps]

    def _ask_grasps(self, world: World, object_id: int) -> Pending:
        return self._grasps.send(scene=self._message(world), object=int(object_id))

    def _ask(self, service: Caller, world: World, step: Step) -> Pending:
        return service.send(scene=self._message(world), step=step_message(step))

    def _found(self, reply: Pending) -> Places:
        found = checked(reply(stop=self._stop))
        motions = np.reshape([convert.pose_from(pose) for pose in found.motions], (-1, 4, 4))
        columns = motions, np.array(found.scores), np.array(found.costs)
        return Places(*columns, **rest_from(found.rest))

    def _message(self, world: World) -> Any:
        if self._sent is None or self._sent[0] is not world:
            self._sent = world, world_message(world, self._base, color=False)
        return self._sent[1]
