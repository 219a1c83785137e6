"""The stages of pick-and-place as function calls. A ROS node serves one of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tutee.errors import CannotDo
from tutee.goals.facts import Fact
from tutee.goals.judging import AllOf, FactJudge
from tutee.grasping.grasp import Grasp
from tutee.motion.places import PlaceSearch, furniture_under
from tutee.motion.stages import Places, Stages
from tutee.motion.step import Step
from tutee.robot.settings import Settings
from tutee.world.world import World


class LocalStages(Stages):
    def __init__(
        self, judge: FactJudge, grasps: Callable[[World, int], list[Grasp]], settings: Settings
    ) -> None:
        self._judge, self._grasps, self._settings = judge, grasps, settings

    def judge(self, world: World, facts: Sequence[Fact]) -> list[float]:
        return [self._judge.score(world, fact) for fact in facts]

    def places(self, world: World, step: Step) -> Places:
        objective = self._judge.objective(world, step.moving, step.facts)
        support = self._judge.support(step.moving, step.facts)
        search = partial(PlaceSearch, world, step, objective, self._settings)
        ground = furniture_under(world, step) if support is None else None
        if ground is not None:
            # A spot under a shelf is on the table. Beside what is in a bin is in the bin.
            first, support = (None, ground) if step.spot else (ground, None)
            with suppress(CannotDo):
                return search(first).places()
        return search(support).places()

    def stops(self, world: World, step: Step) -> Places:
        return PlaceSearch(world, Step(step.moving), AllOf(), self._settings).stops()

    def grasps(self, world: World, object_id: int) -> list[Grasp]:
        return self._grasps(world, object_id)
