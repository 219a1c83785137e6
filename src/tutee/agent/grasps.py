"""Affordances, taught grasps, and the grasps for an object."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.objects import Objects
from tutee.agent.reading import Reading
from tutee.errors import BadInput
from tutee.geometry.cloud import Cloud
from tutee.grasping import records
from tutee.grasping.grasp import Grasp
from tutee.names import canonical_name
from tutee.objects.learner import Answer
from tutee.perception.scene import Scene

if TYPE_CHECKING:
    from tutee.grasping.repertoire import Repertoire


@dataclass(frozen=True)
class AffordanceLesson:
    affordance: str
    views: int  # that it has now


class Grasps(Part):
    def __init__(self, context: Context, objects: Objects, reading: Reading) -> None:
        super().__init__(context)
        self._objects, self._reading = objects, reading

    @cached_property
    def _repertoire(self) -> Repertoire:
        from tutee.grasping.repertoire import Repertoire

        return Repertoire(self.memory)

    def teach_affordance(self, name: str, cloud: Cloud) -> AffordanceLesson:
        """Name how an object can be held as it rests now. The cloud is in the world frame."""
        views = self._repertoire.teach_affordance(name, cloud)
        return AffordanceLesson(canonical_name(name), views)

    def correct_affordance(self, name: str, cloud: Cloud) -> AffordanceLesson:
        """Teach the view, and take it from any other affordance that it was taught as."""
        views = self._repertoire.correct_affordance(name, cloud)
        return AffordanceLesson(canonical_name(name), views)

    def ask_affordance(self, cloud: Cloud) -> Answer:
        return self._repertoire.ask_affordance(cloud)

    def list_affordances(self) -> list[records.Affordance]:
        return records.list_affordances(self.memory)

    def forget_affordance(self, name: str) -> None:
        """With its grasps."""
        records.forget_affordance(self.memory, name)

    def teach_grasp(
        self,
        scene: Scene,
        reference: str | int,
        pose: str | ArrayLike,
        affordance: str | None = None,
    ) -> records.TaughtGrasp:
        """`pose` is `world_from_tcp`, in any form of `grasping.typed_pose.read_pose`.

        Without an affordance it is filed under the recognised one, or under a new one.
        """
        from tutee.grasping.templates import make_template
        from tutee.grasping.typed_pose import read_pose
        from tutee.world.world import World

        world_from_tcp, thing = read_pose(pose), self._reading.find_object(scene, reference)
        solid = World.of(scene).solid_of(thing.id)
        return self._repertoire.teach_grasp(
            make_template(solid, world_from_tcp),
            thing.cloud,
            affordance,
            lambda: self._new_affordance_name(thing.cloud),
        )

    def teach_grasp_by_hand(
        self,
        cell: Cell,
        reference: str | int,
        guide: Callable[[], None],
        affordance: str | None = None,
    ) -> records.TaughtGrasp:
        """Look first, since the hand will hide the object. `guide` returns once it is in place."""
        from tutee.robot.kinematics import Kinematics

        if cell.arm is None:
            raise BadInput("bad_usage", "A recording has no arm to guide. Give the pose.")
        name = None if affordance is None else canonical_name(affordance)
        scene = cell.look()
        thing = self._reading.find_object(scene, reference)
        guide()
        pose = Kinematics(cell.settings).tcp(cell.arm.state().joints)
        return self.teach_grasp(scene, thing.id, pose, name)

    def list_grasps(self) -> list[records.TaughtGrasp]:
        return records.list_grasps(self.memory)

    def forget_grasp(self, which: str | int) -> None:
        """One by its number, or all of an affordance's by its name."""
        records.forget_grasp(self.memory, which)

    def grasps_for(self, scene: Scene, object_id: int, seed: int = 0) -> list[Grasp]:
        """In order of preference, taught ones first; none if the hand fits nowhere."""
        from tutee.grasping.judge import Judge
        from tutee.grasping.search import search

        cloud = self._reading.find_object(scene, object_id).cloud
        judge = Judge(scene, object_id)
        taught = []
        if self.memory.counts(records.GRASP):
            taught = [one.grasp for one in self._repertoire.recall(cloud, judge, seed).transfers]
        return taught + search(judge, seed=seed)

    def _new_affordance_name(self, cloud: Cloud) -> str:
        stem = (self._objects.ask_object(cloud).category or "shape")[:70]
        taken = {affordance.name for affordance in self.list_affordances()}
        names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
        return next(name for name in names if name not in taken)
