"""A job under way: what is reached, what has failed, and what is left to do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.geometry.poses import invert
from tutee.goals.facts import Fact, Goal
from tutee.goals.judging import FactJudge
from tutee.jobs.outcome import JobOutcome
from tutee.jobs.planner import JobPlan, PickCheck, PlannedStep, in_the_hands_way, plan_goal
from tutee.jobs.sightings import Sightings, hidden_by
from tutee.jobs.start import Hindsight, Start, ground_of
from tutee.jobs.words import Names, capitalised
from tutee.language.meaning import Doubt, Meaning
from tutee.motion.executor import Placement
from tutee.robot.settings import Settings
from tutee.world.world import World

MOST_FAILURES = 2  # for one object, each after the retries of pick-and-place
MOST_MOVES = 5  # of an object whose step keeps being undone
_HEMMED_IN = ("no_grasp", "out_of_reach")
# After any other failure, such as a stop or a fault of the robot, the arm does not go on.
_SURVIVABLE = frozenset(
    {
        *_HEMMED_IN,
        "cannot_tell",
        "container_full",
        "does_not_fit",
        "dropped",
        "landed_early",
        "missed_grasp",
        "needs_hold",
        "no_path",
        "no_reachable_goal",
        "no_such_object",
        "no_support",
        "not_achieved",
        "object_covered",
        "object_hidden",
        "object_lost",
        "pivoted",
        "regrasp_pending",
        "scene_changed",
    }
)


class Job:
    """Whoever has steps confirmed in separate requests keeps it between them."""

    def __init__(
        self,
        meaning: Meaning,
        world: World,
        judge: FactJudge,
        settings: Settings,
        for_newcomers: Callable[[World], Meaning] | None = None,
    ) -> None:
        """`for_newcomers` gives further stages, when objects have come into view."""
        self.meaning, self._judge, self._settings = meaning, judge, settings
        self.done: list[PlannedStep] = []
        self.placements: list[Placement] = []  # one for each step that is done
        self.planned: list[PlannedStep] = []  # by the latest look
        self._for_newcomers, self._known = for_newcomers, set(world.entities)
        self._stages = list(meaning.stages)
        self._goal: Goal | None = None  # of the first stage, once that has begun
        self._reached: tuple[Fact, ...] = ()  # the facts of the latest stage that was passed
        self._skipped: tuple[Fact, ...] | None = None
        self._sightings = Sightings(judge)
        self._hindsight = Hindsight()
        self._failures: list[str] = []
        self._failed, self._moves = Counter[int](), Counter[int]()
        self._start = self._starting_from(world, None)

    def plan(self, world: World, held: int | None, check_pick: PickCheck) -> list[PlannedStep]:
        """All steps that are left, by this look. There are none once the goal is seen to hold."""
        self._admit_newcomers(world)
        self.planned = []
        self._sightings.looked(world)
        self._start = start = self._starting_from(world, held)
        while self._stages:
            goal = self._goal or self._stages[0](world)
            plan = self._plan_what_can_be_done(start, goal, check_pick)
            self._goal = goal = plan.goal if goal.choices else goal
            if self._skipped is None:
                self._skipped = tuple(filter(start.holds, goal.facts))
            if plan.steps:
                self.planned = [*plan.steps, *self._imagine_the_rest(plan)]
                return self.planned
            if not all(map(start.holds, goal.facts)) or goal.held not in (None, held):
                raise self._incomplete()
            self._pass_stage()
        return []

    def succeeded(self, planned: PlannedStep, placement: Placement) -> None:
        step, hindsight = planned.step, self._hindsight
        if placement.picks or placement.plan.moves:
            self.done.append(planned)
            self.placements.append(placement)
        self._failures += placement.plan.step.caveats
        self._moves[step.moving] += 1
        self._sightings.confirmed(step.facts)
        hindsight.liked.pop(step.moving, None)
        hindsight.in_the_way.pop(step.moving, None)
        for obstacles in hindsight.in_the_way.values():
            obstacles.discard(step.moving)
        if step.hold:
            self._pass_stage()

    def failed(self, planned: PlannedStep, error: CannotDo) -> str:
        """Learns from it, and returns it in words. One that ends the job is raised again."""
        if error.reason not in _SURVIVABLE:
            raise error
        number, start, hindsight = planned.step.moving, self._start, self._hindsight
        self._failures.append(f"{planned.words}: {error.message} [{error.reason}]")
        self._failed[number] += 1
        # Another look would take the same doubtful end for its top.
        doubted = [f for f in planned.step.facts if not f.anchors and error.reason == "cannot_tell"]
        self._sightings.mislaid(number, doubted)
        self._failed[number] += MOST_FAILURES * bool(doubted)
        hindsight.postponed.append(number)
        hindsight.liked.pop(number, None)
        if error.reason in _HEMMED_IN:
            hindsight.in_the_way[number] = in_the_hands_way(start, number)
        elif error.reason == "no_reachable_goal" and self._goal and number != start.held:
            named = {one for fact in self._goal.facts for one in fact.objects}
            hindsight.in_the_way[number] = in_the_hands_way(start, number, planned.goal) - named
        return self._failures[-1]

    @property
    def world(self) -> World:
        """The latest look."""
        return self._start.world

    @property
    def finished(self) -> bool:
        return not self._stages

    def outcome(self, planned: Sequence[PlannedStep] = ()) -> JobOutcome:
        """With `planned` steps, of a job that was only planned."""
        names, world = self._start.names, self._start.world
        facts = self._goal.facts if self._goal else self._reached
        hidden = [
            Doubt(one, True, f"I cannot see {names.of(one)} now, and go by where I last saw it.")
            for one in dict.fromkeys(one for fact in facts for one in fact.objects)
            if one in world.entities and not world.entity(one).in_view and one != self._start.held
        ]
        return JobOutcome(
            self.meaning,
            tuple(planned or self.done),
            {f"place {fact}": names.facts([fact]) for fact in self._skipped or ()},
            tuple(self._failures),
            bool(self.done and not planned),
            (*self.meaning.unsure, *hidden),
        )

    def _starting_from(self, world: World, held: int | None) -> Start:
        @cache
        def holds(fact: Fact) -> bool:
            return held not in fact.objects and self._sightings.holds(world, fact)

        names = Names(self.meaning.names)
        return Start(
            world,
            ground_of(world),
            holds,
            self._judge,
            self._settings,
            names,
            self._hindsight,
            held,
        )

    def _admit_newcomers(self, world: World) -> None:
        new = world.entities.keys() - self._known
        self._known |= new
        if new and self._for_newcomers:
            self.meaning = self._for_newcomers(world)
            self._stages += self.meaning.stages
        elif new and self._goal:
            more = [fact for fact in self._stages[0](world).facts if fact.subject in new]
            self._goal = replace(self._goal, facts=(*self._goal.facts, *more))

    def _plan_what_can_be_done(self, start: Start, goal: Goal, check_pick: PickCheck) -> JobPlan:
        """Once the arm has begun, an object that cannot be placed does not hold up the others."""
        self._hindsight.immovable |= {
            number
            for number in self._failed | self._moves
            if self._failed[number] >= MOST_FAILURES or self._moves[number] >= MOST_MOVES
        }
        if start.held in self._hindsight.immovable:
            raise self._incomplete()
        if self._goal is None:
            _uncover(start, goal)
            return plan_goal(start, goal, check_pick)
        given_up = set(self._hindsight.immovable)
        while True:
            workable = _without(start, goal, given_up)
            _uncover(start, workable)
            try:
                return plan_goal(start, workable, check_pick)
            except CannotDo as error:
                self._failures.append(f"{error.message} [{error.reason}]")
                number = error.details.get("object")
                blamed = {
                    fact.subject
                    for fact in workable.facts
                    if number in start.with_covers(fact.objects) and not start.holds(fact)
                }
                if not blamed:
                    raise self._incomplete() from error
                given_up |= {number} if number in blamed else blamed

    def _imagine_the_rest(self, plan: JobPlan) -> list[PlannedStep]:
        """A later stage that is impossible is refused before anything moves."""
        steps: list[PlannedStep] = []
        for stage in self._stages[1:]:
            world, judge = plan.world, self._judge
            start = replace(
                self._start,
                world=world,
                holds=cache(lambda fact, world=world, judge=judge: judge.score(world, fact) > SURE),
                hindsight=Hindsight(),
                held=plan.goal.held,
            )
            try:
                plan = plan_goal(start, stage(world))
            except CannotDo:
                if self.done or self._failures:
                    break
                raise
            steps += [_as_from(self.world, world, step) for step in plan.steps]
        return steps

    def _pass_stage(self) -> None:
        assert self._goal
        self._reached, self._goal = self._goal.facts, None
        del self._stages[0]
        self._moves.clear()

    def _incomplete(self) -> CannotDo:
        assert self._goal
        start, goal = self._start, self._goal
        left = [fact for fact in goal.facts if not start.holds(fact)]
        gone = sorted({one for fact in left for one in fact.objects} - start.world.entities.keys())
        causes = [f"The last failure: {failure}" for failure in self._failures[-1:]]
        if gone:
            causes.insert(0, f"{capitalised(start.names.of(*gone))} can no longer be seen.")
        if start.held is not None:
            holding = start.names.of(start.held)
            causes.insert(0, f"The hand holds {holding}: place it, or `tutee release`.")
        words = start.names.facts(left) or f"{start.names.of(goal.held or 0)} in the hand"
        return CannotDo(
            "task_incomplete",
            f"{len(self.done)} steps were done, but this was not seen to hold: {words}. "
            + " ".join(causes or ["A step keeps being undone."]),
            left=[f"place {fact}" for fact in left],
        )


def _as_from(now: World, imagined: World, planned: PlannedStep) -> PlannedStep:
    """With its goal as a motion from where the object is now."""
    before, after = (world.entity(planned.step.moving).motion for world in (now, imagined))
    if planned.goal is None or after is None:
        return planned
    return replace(
        planned, goal=planned.goal @ (after if before is None else after @ invert(before))
    )


def _without(start: Start, goal: Goal, given_up: set[int]) -> Goal:
    """Less the facts of those objects and of any that are gone, and those that wait for them."""
    false = [fact for fact in goal.facts if not start.holds(fact)]
    stuck = {one for fact in false for one in fact.objects} - start.world.entities.keys()
    stuck |= given_up & {fact.subject for fact in false}
    while more := {fact.subject for fact in false if stuck & {*fact.objects}} - stuck:
        stuck |= more
    facts = tuple(fact for fact in goal.facts if start.holds(fact) or fact.subject not in stuck)
    lost = goal.held in given_up or goal.held not in start.world.entities
    return Goal(facts, held=None if lost else goal.held)


def _uncover(start: Start, goal: Goal) -> None:
    """What hides an object that has to move is in the way, as if it stood on it."""
    world = start.world
    for number in {fact.subject for fact in goal.facts if not start.holds(fact)} - {start.held}:
        screen = None if world.entity(number).in_view else hidden_by(world, number)
        movable = screen and screen in start.footprints and start.can_move(screen)
        if screen and movable and number not in start.with_covers([screen]):
            start.hindsight.in_the_way[number] = {screen} - start.beneath(number)
