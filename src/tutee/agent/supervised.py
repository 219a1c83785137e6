"""The verbs that move, for a person who sees and confirms every plan."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from tutee.agent.cell import Cell
from tutee.agent.concepts import Reference
from tutee.agent.placing import Anchor, PlaceVerbs
from tutee.agent.task_doing import TaskDoingVerbs
from tutee.agent.task_teaching import TaskLesson
from tutee.errors import CannotDo
from tutee.tasks.demonstration import Move

if TYPE_CHECKING:
    from tutee.motion.placing import Placement
    from tutee.motion.plans import Plan


class Supervised(TaskDoingVerbs):
    """`mover` plans and moves. `confirm` returns if the plan may go ahead, and raises if not."""

    def __init__(self, mover: PlaceVerbs, confirm: Callable[[Plan], None]) -> None:
        super().__init__(mover.memory.folder, progress=mover.progress)
        self._mover, self._confirm = mover, confirm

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
        from tutee.motion.placing import Placement

        with cell.request():
            while True:
                plan = self._mover.plan_place(cell, moving, relation, anchor, hold=hold)
                on_plan(plan)
                if plan_only or not plan.moves:
                    return Placement(plan, plan.score)
                self._confirm(plan)
                try:
                    return self._mover.carry_out(cell, plan, retry=False)
                except CannotDo as error:
                    if error.reason != "regrasp_pending":
                        raise

    def lift(self, cell: Cell, reference: Reference) -> None:
        with cell.request():
            plan = self._mover.plan_grasp(cell, reference)
            self._confirm(plan)
            self._mover.carry_out_grasp(cell, plan, retry=False)

    def record(self, lesson: TaskLesson, placement: Placement, anchor: Anchor) -> None:
        """Add a placement that has succeeded, with the anchor that it was asked with."""
        aim = placement.plan.aim
        if aim.spot:
            lesson.moves.append(Move(str(aim.moving), "at", "{:g},{:g}".format(*aim.spot)))
        else:
            lesson.moves.append(Move(str(aim.moving), aim.relation, str(anchor or "") or None))
        known = {thing.id for thing in lesson.things}
        lesson.things += self.things_in(placement.plan.scene, lesson.traits, known)
