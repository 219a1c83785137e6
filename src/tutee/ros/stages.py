"""The stages of pick-and-place, reached over services."""

from __future__ import annotations

from collections.abc import Callable
from threading import Event
from typing import Any

import numpy as np
from tutee_ros import srv

from tutee.grasping.grasp import Grasp
from tutee.motion.stages import Aim, Places
from tutee.perception.scene import Scene
from tutee.ros import convert
from tutee.ros.calls import Caller, checked
from tutee.ros.cell import world_frame
from tutee.ros.convert_plans import aim_message, shape_message
from tutee.ros.runtime import NodeRuntime
from tutee.world.shape import Shape, object_by_id, shape_of

Pending = Callable[..., Any]


class RosStages:
    """Each request carries its scene, so the stages keep no state that a restart could lose."""

    def __init__(self, runtime: NodeRuntime, stop: Event) -> None:
        self._base, self._stop = world_frame(runtime.parameters), stop
        self._judge = Caller(runtime, srv.Judge, "concept_inference/judge")
        self._goals = Caller(runtime, srv.FindGoals, "goal_generation/goals")
        self._stops = Caller(runtime, srv.FindGoals, "goal_generation/stops")
        self._grasps = Caller(runtime, srv.FindGrasps, "grasp_planning/grasps")
        self._sent: tuple[Scene, Any] | None = None
        self._early: dict[tuple[object, ...], Pending] = {}

    def expect(self, scene: Scene, aim: Aim) -> None:
        self._early = {}
        if self._goals.peer.ready() and self._grasps.peer.ready():
            self._early[scene, aim.moving] = self._ask_grasps(scene, aim.moving)  # the slowest
            shape = shape_of(scene, object_by_id(scene, aim.moving))
            self._early[scene, aim, shape] = self._ask(self._goals, scene, aim, shape)

    def judge(self, scene: Scene, aim: Aim) -> float:
        reply = self._judge.send(scene=self._message(scene), aim=aim_message(aim))
        return float(checked(reply(stop=self._stop)).score)

    def goals(self, scene: Scene, aim: Aim, shape: Shape) -> Places:
        early = self._early.pop((scene, aim, shape), None)
        return self._found(early or self._ask(self._goals, scene, aim, shape))

    def stops(self, scene: Scene, object_id: int, shape: Shape) -> Places:
        return self._found(self._ask(self._stops, scene, Aim(object_id), shape))

    def grasps(self, scene: Scene, object_id: int) -> list[Grasp]:
        reply = self._early.pop((scene, object_id), None) or self._ask_grasps(scene, object_id)
        return [convert.grasp_from(grasp) for grasp in checked(reply(stop=self._stop)).grasps]

    def _ask_grasps(self, scene: Scene, object_id: int) -> Pending:
        return self._grasps.send(scene=self._message(scene), object=int(object_id))

    def _ask(self, service: Caller, scene: Scene, aim: Aim, shape: Shape) -> Pending:
        request = {"aim": aim_message(aim), "shape": shape_message(shape)}
        return service.send(scene=self._message(scene), **request)

    def _found(self, reply: Pending) -> Places:
        found = checked(reply(stop=self._stop))
        motions = np.reshape([convert.pose_from(pose) for pose in found.motions], (-1, 4, 4))
        return Places(motions, np.array(found.scores), np.array(found.costs))

    def _message(self, scene: Scene) -> Any:
        if self._sent is None or self._sent[0] is not scene:
            self._sent = scene, convert.scene_message(scene, self._base, color=False)
        return self._sent[1]
