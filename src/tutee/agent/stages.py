"""The stages of pick-and-place as function calls. A ROS node serves one of them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from tutee.concepts.relation import Situation
from tutee.grasping.grasp import Grasp
from tutee.motion.goals import GoalSearch
from tutee.motion.objectives import Anywhere, AtSpot, Objective
from tutee.motion.shape import Shape, object_by_id, shape_of
from tutee.motion.stages import Aim, Goals, Stages
from tutee.motion.terrain import terrain_of
from tutee.perception.scene import Scene, SceneObject
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape
from tutee.robot.settings import Settings

if TYPE_CHECKING:
    from tutee.agent.placing import PlaceVerbs


class LocalStages(Stages):
    def __init__(self, agent: PlaceVerbs, settings: Settings) -> None:
        self._agent, self._settings = agent, settings
        self._estimates: WeakKeyDictionary[SceneObject, ShapeEstimate] = WeakKeyDictionary()

    def judge(self, scene: Scene, aim: Aim) -> float:
        if aim.spot is None:
            return self._situation(scene, aim).score()
        centre = shape_of(scene, object_by_id(scene, aim.moving)).centre
        return float(AtSpot(centre, aim.spot).scores(np.eye(4)[None])[0])

    def goals(self, scene: Scene, aim: Aim, shape: Shape) -> Goals:
        if aim.spot is not None:
            return self._search(scene, aim, shape, AtSpot(shape.centre, aim.spot)).goals()
        return self._search(scene, aim, shape, self._situation(scene, aim)).goals()

    def stops(self, scene: Scene, object_id: int, shape: Shape) -> Goals:
        return self._search(scene, Aim(object_id), shape, Anywhere()).stops()

    def grasps(self, scene: Scene, object_id: int) -> list[Grasp]:
        return self._agent.grasps_for(scene, object_id)

    def _search(self, scene: Scene, aim: Aim, shape: Shape, objective: Objective) -> GoalSearch:
        axes = None if aim.spot else self._estimate(scene, aim.moving).best.pose[:3, :3]
        return GoalSearch(scene, terrain_of(scene), aim, shape, objective, self._settings, axes)

    def _situation(self, scene: Scene, aim: Aim) -> Situation:
        anchor = ShapeEstimate.exact(aim.region) if aim.region else None
        if aim.anchor is not None:
            anchor = self._estimate(scene, aim.anchor)
        return self._agent.relation(aim.relation).bind(self._estimate(scene, aim.moving), anchor)

    def _estimate(self, scene: Scene, object_id: int) -> ShapeEstimate:
        thing = object_by_id(scene, object_id)
        if thing not in self._estimates:
            self._estimates[thing] = estimate_shape(thing.cloud, on_table=True)
        return self._estimates[thing]
