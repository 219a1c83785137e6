"""Picking objects up, and putting them where a relation holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tutee.agent.cell import Cell
from tutee.agent.concepts import Reference
from tutee.agent.grasps import GraspVerbs
from tutee.agent.regions import FARTHEST, RegionVerbs
from tutee.errors import BadInput
from tutee.grasping.typed_numbers import read_numbers
from tutee.perception.scene import Scene

if TYPE_CHECKING:
    from tutee.motion.placing import Placement
    from tutee.motion.plans import Plan
    from tutee.motion.stages import Aim, Stages

Anchor = Reference | Sequence[float] | None


class PlaceVerbs(GraspVerbs, RegionVerbs):
    def place(
        self,
        cell: Cell,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
        plan_only: bool = False,
        on_plan: Callable[[Plan], None] = lambda _: None,
    ) -> Placement:
        """Make the relation hold, or with `"at"` and `(x, y)` put the object on that spot.

        `on_plan` sees the first plan before anything moves. A recording is only planned on.
        """
        from tutee.motion.placing import Placement
        from tutee.motion.plans import NoGrasp

        with cell.request():
            if cell.rig and not plan_only:
                cell.rig.home()
            try:
                plan = self.plan_place(cell, moving, relation, anchor, hold=hold)
            except NoGrasp as failure:
                on_plan(failure.plan)
                raise
            on_plan(plan)
            if plan_only or cell.rig is None:
                return Placement(plan, plan.score)
            return self.carry_out(cell, plan)

    def plan_place(
        self,
        cell: Cell,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
    ) -> Plan:
        """Look and plan. Nothing moves."""
        from tutee.motion.plans import plan_placement

        with cell.request():
            scene = cell.rig.survey() if cell.rig else cell.look()
            aim = self.aim(scene, moving, relation, anchor, hold=hold)
            self.progress("Choosing a goal, a grasp and a path.")
            return plan_placement(scene, aim, self._stages(cell), cell.rig or cell.settings)

    def carry_out(self, cell: Cell, plan: Plan, *, retry: bool = True) -> Placement:
        """Without `retry`, the arm makes no motion that is not in the plan."""
        from tutee.motion.placing import Placer

        placer = Placer(cell.require_rig(), self._stages(cell), self.progress)
        return placer.carry_out(plan, retry=retry)

    def aim(
        self,
        scene: Scene,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
    ) -> Aim:
        """What the words mean in this scene."""
        from tutee.concepts.concept import missing_anchor
        from tutee.motion.stages import Aim

        if relation.strip().casefold() == "at":
            if hold:
                raise BadInput("bad_usage", "A spot is on the table: leave out --hold.")
            spot = parse_numbers(anchor, "X,Y", "at 0.5,-0.1")
            return Aim(self.find_object(scene, moving).id, spot=(spot[0], spot[1]))
        if not isinstance(anchor, str | int | None):
            raise BadInput("bad_usage", "Only `at` takes a point. An anchor there is `@x,y`.")
        parsed = self.relation(relation)
        if anchor is None and parsed.needs_anchor:
            raise missing_anchor(relation)
        subject = self.find_object(scene, moving)
        other, shape = self.find_anchor(scene, anchor, subject)
        caveats = self.caveats(parsed, subject, other)
        region = shape.best if shape and not other else None
        return Aim(subject.id, relation, other.id if other else None, region, None, hold, caveats)

    def _stages(self, cell: Cell) -> Stages:
        from tutee.agent.stages import LocalStages

        return cell.stages or LocalStages(self, cell.settings)


def parse_numbers(given: Anchor, form: str, example: str) -> list[float]:
    """Lengths in metres, typed with commas between them as `form` has them."""
    numbers = read_numbers(given)
    if numbers is None or len(numbers) != form.count(",") + 1 or abs(numbers).max() > FARTHEST:
        raise BadInput("bad_point", f"Give {form} in metres, as in `{example}`.")
    return [float(number) for number in numbers]
