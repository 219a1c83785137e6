"""Picking objects up, and putting them where a relation holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.concepts import Concepts
from tutee.agent.grasps import Grasps
from tutee.agent.reading import Reading, Reference
from tutee.agent.regions import FARTHEST
from tutee.errors import BadInput, CannotDo
from tutee.goals.facts import AT, Fact, Spot
from tutee.grasping.typed_numbers import read_numbers
from tutee.motion.step import Step
from tutee.perception.scene import Scene
from tutee.robot.settings import Settings
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.motion.executor import Executor, Placement
    from tutee.motion.plans import Plan
    from tutee.motion.stages import Stages

Anchor = Reference | Sequence[float] | None
OnPlan = Callable[["Plan"], None]
_MOST_CONFIRMATIONS = 6  # of one step: backing off, two looks, two regrasps, and the placement


class Placing(Part):
    def __init__(
        self,
        context: Context,
        reading: Reading,
        concepts: Concepts,
        grasps: Grasps,
    ) -> None:
        super().__init__(context)
        self._reading = reading
        self._concepts, self._grasps = concepts, grasps

    def place(
        self,
        cell: Cell,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
        plan_only: bool = False,
        on_plan: OnPlan = lambda _: None,
    ) -> Placement:
        """Make the relation hold, or with `"at"` and `(x, y)` put the object on that spot.

        `on_plan` sees the plan before anything moves. A recording is only planned on.
        """
        with cell.request():
            world = cell.survey(home=not plan_only)
            step = self.step(world, moving, relation, anchor, hold=hold)
            world = world if plan_only else cell.once_hands_left(world)
            return self.take_step(cell, world, step, plan_only=plan_only, on_plan=on_plan)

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
        with cell.request():
            world = cell.survey(home=False)
            step = self.step(world, moving, relation, anchor, hold=hold)
            return self.executor(cell).plan(world, step)

    def try_grasp(
        self,
        cell: Cell,
        reference: Reference,
        *,
        plan_only: bool = False,
        on_plan: OnPlan = lambda _: None,
    ) -> Placement:
        """Lift the object 10 cm and hold it. A recording is only planned on."""
        with cell.request():
            if cell.rig and not plan_only:
                cell.rig.require_empty_hand()
            world = cell.survey(home=not plan_only)
            step = Step(self._reading.find_object(world, reference, moves=True).id, hold=True)
            return self.take_step(cell, world, step, plan_only=plan_only, on_plan=on_plan)

    def put_down(self, cell: Cell, *, on_plan: OnPlan = lambda _: None) -> Placement:
        """Set what the hand holds on the table, as near as can be to where it was taken."""
        with cell.request():
            world, held = cell.survey(home=False), cell.require_rig().held
            if held is None:
                raise CannotDo("no_such_object", "The hand holds nothing.")
            step = Step(held.thing.id, liked=held.shape.centre[:2])
            return self.take_step(cell, world, step, on_plan=on_plan)

    def carry_out(self, cell: Cell, plan: Plan, *, retry: bool = True) -> Placement:
        """Without `retry`, the arm keeps to the plan and the leeway that it states."""
        cell.require_rig()
        return self.executor(cell).carry_out(plan, retry=retry)

    def take_step(
        self,
        cell: Cell,
        world: World,
        step: Step,
        *,
        plan_only: bool = False,
        on_plan: OnPlan = lambda _: None,
    ) -> Placement:
        """Plan it, have it confirmed if the cell asks for that, and carry it out."""
        from tutee.motion.executor import Placement
        from tutee.motion.plans import NoGrasp

        step = self._with_doubts(step)
        executor, confirmations = self.executor(cell), 0
        for caveat in [] if plan_only else step.caveats:
            self.progress(caveat)
        with cell.request():
            while True:
                try:
                    plan = executor.plan(world, step)
                except NoGrasp as failure:
                    on_plan(failure.plan)
                    raise
                on_plan(plan)
                if cell.confirm and plan.moves and not plan_only:
                    cell.confirm(plan)
                    confirmations += 1
                if plan_only or cell.rig is None:
                    return Placement(plan, plan.score)
                try:
                    return executor.carry_out(plan, retry=cell.confirm is None)
                except CannotDo as error:
                    pending = error.details.get("unconfirmed") and cell.confirm
                    if not pending or confirmations == _MOST_CONFIRMATIONS:
                        raise
                world, step = cell.survey(home=False), replace(step, follows=False)

    def step(
        self,
        scene: Scene,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
    ) -> Step:
        """What the words mean in this scene."""
        if relation.strip().casefold() == AT:
            if hold:
                raise BadInput("bad_usage", "A spot is on the table: leave out --hold.")
            spot = Spot(*parse_numbers(anchor, "X,Y", "at 0.5,-0.1"))
            number = self._reading.find_object(scene, moving, moves=True).id
            return Step(number, (Fact(AT, number, (spot,)),))
        if not isinstance(anchor, str | int | None):
            raise BadInput("bad_usage", "Only `at` takes a point. An anchor there is `@x,y`.")
        world = World.of(scene)
        fact = self._reading.fact(world, moving, relation, anchor)
        return Step(fact.subject, (fact,), hold, self._concepts.caveats(world, fact))

    def _with_doubts(self, step: Step) -> Step:
        """With a caveat for each concept that is still unsure."""
        texts = dict.fromkeys(fact.relation for fact in step.facts if fact.relation != AT)
        doubts = [doubt for text in texts for doubt in self._concepts.relation(text).caveats()]
        caveats = tuple(dict.fromkeys([*step.caveats, *doubts]))
        return step if caveats == step.caveats else replace(step, caveats=caveats)

    def stages(self, cell: Cell) -> Stages:
        return cell.stages or self.local_stages(cell.settings)

    def local_stages(self, settings: Settings) -> Stages:
        from tutee.agent.stages import LocalStages
        from tutee.goals.judging import FactJudge

        return LocalStages(FactJudge(self._concepts.relation), self._grasps.grasps_for, settings)

    def executor(self, cell: Cell) -> Executor:
        from tutee.motion.executor import LocalExecutor

        robot = cell.rig or cell.settings
        return cell.executor or LocalExecutor(robot, self.stages(cell), self.progress)


def parse_numbers(given: Anchor, form: str, example: str) -> list[float]:
    """Lengths in metres, typed with commas between them as `form` has them."""
    numbers = read_numbers(given)
    if numbers is None or len(numbers) != form.count(",") + 1 or abs(numbers).max() > FARTHEST:
        raise BadInput("bad_point", f"Give {form} in metres, as in `{example}`.")
    return [float(number) for number in numbers]
