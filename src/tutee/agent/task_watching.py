"""Learning a task from a person's own moves."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell, open_recording, open_sim
from tutee.agent.concepts import Concepts
from tutee.agent.jobs import Jobs
from tutee.agent.regions import Regions
from tutee.agent.task_goals import TaskGoals, WatchedGoal
from tutee.agent.things import Things, listed
from tutee.errors import BadInput, CannotDo
from tutee.geometry.camera import Frame
from tutee.names import canonical_name
from tutee.tasks.store import DEMONSTRATION, check_part
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.tasks.watching.changes import Whereabouts
    from tutee.world.stillness import Stillness

Later = Cell | Frame | str | os.PathLike[str]  # a path is of a scene file, a frame or a bag
QUIET_SECONDS = 8.0  # for which the table is left alone before a showing ends
_PATIENCE = 60.0  # seconds for which nothing moves, before the first move or with a hand in view
MOST_LOOKS = 100


@dataclass(eq=False)
class Watching:
    """A showing under way."""

    name: str
    anew: bool
    looks: list[World]  # the first, and then each in which more had moved
    world: World  # the latest look
    stillness: Stillness
    where: dict[int, Whereabouts] = field(default_factory=dict)  # by the last of `looks`

    @property
    def hand(self) -> bool:
        return bool(self.world.hands)

    @property
    def moved(self) -> list[int]:
        """By their numbers in the first look."""
        return [number for number, its in self.where.items() if its.moved]

    @property
    def words(self) -> str:
        so_far = f"Moved so far: {', '.join(map(str, self.moved))}." * bool(self.moved)
        return f"{'Waiting for the hand to leave' if self.hand else 'Watching'}. {so_far}".strip()

    def saw(self, world: World, *, is_last: bool = False) -> None:
        from tutee.tasks.watching.changes import MOVED, whereabouts

        self.world = world
        if world.hands and not is_last:
            return
        where, before = whereabouts(self.looks[0], world), self.where
        found = {number for number, its in where.items() if its.number}
        if world.hands and self.looks[0].entities.keys() - found:
            raise CannotDo(
                "hand_in_view", "A hand still holds or hides something. Draw it back, and end then."
            )
        news = any(
            its.moved if n not in before else math.dist(its.position, before[n].position) > MOVED
            for n, its in where.items()
        )
        if news or is_last:
            self.looks[MOST_LOOKS:], self.where = [], where
            self.looks.append(world)


class TaskWatching(Part):
    def __init__(
        self,
        context: Context,
        regions: Regions,
        concepts: Concepts,
        jobs: Jobs,
        things: Things,
        task_goals: TaskGoals,
    ) -> None:
        super().__init__(context)
        self._regions, self._concepts, self._jobs = regions, concepts, jobs
        self._things, self._task_goals = things, task_goals

    def watch_task(
        self,
        cell: Cell,
        name: str,
        then: Sequence[Later] = (),
        *,
        anew: bool = False,
        quiet_seconds: float = QUIET_SECONDS,
        until: Callable[[], bool] = lambda: False,
    ) -> WatchedGoal:
        """Learn from the tables that follow in `then`, from the rest of a bag, or else live.

        Live, it ends when `until` says so, or once the table has been left alone for a while.
        Watching a name again narrows its goal to what the showings share, unless `anew`.
        """
        if not 0 < quiet_seconds <= _PATIENCE or len(then) > MOST_LOOKS:
            message = f"Give a pause of up to {_PATIENCE:g} s, and up to {MOST_LOOKS} later tables."
            raise BadInput("bad_usage", message)
        if then or cell.rig is None:
            return self._learn(self._recorded(cell, name, then, anew))
        watching, told = self.begin_watching(cell, name, anew=anew), ""
        while not until():
            self.keep_watching(cell, watching)
            if told != (told := watching.words):
                self.progress(told)
            done = watching.moved and not watching.hand
            if watching.stillness.seconds > (quiet_seconds if done else _PATIENCE):
                break
        return self.finish_watching(cell, watching)

    def begin_watching(self, cell: Cell, name: str, *, anew: bool = False) -> Watching:
        """Look at the table as it is before the task. The arm stays where it is."""
        return self._begin(name, anew, lambda: cell.once_hands_left(cell.look()))

    def keep_watching(self, cell: Cell, watching: Watching) -> None:
        """Take one glimpse, and a whole look if the table has just come to rest."""
        if watching.stillness.has_settled(cell.eyes.glimpse()):
            watching.saw(cell.look())

    def finish_watching(self, cell: Cell, watching: Watching) -> WatchedGoal:
        watching.saw(cell.once_hands_left(cell.look()), is_last=True)
        return self._learn(watching)

    def _begin(self, name: str, anew: bool, look: Callable[[], World]) -> Watching:
        from tutee.world.stillness import Stillness

        check_part(self.memory, name := canonical_name(name), DEMONSTRATION)
        world = look()
        return Watching(name, anew, [world], world, Stillness(world))

    def _recorded(self, cell: Cell, name: str, then: Sequence[Later], anew: bool) -> Watching:
        from tutee.formats.frames import is_bag
        from tutee.world.tracking import Tracker

        tracker = Tracker()

        def tracked(world: World) -> World:
            return replace(tracker.update(world), viewer=world.viewer, hands=world.hands)

        sources = [*filter(is_bag, filter(None, [cell.recording])), *then]
        if not sources:
            message = (
                "One frame shows no moves. Add the table afterwards with --then, or give a bag."
            )
            raise BadInput("bad_usage", message)
        watching = self._begin(name, anew, lambda: tracked(cell.look()))
        first, latest = watching.world, None
        for world in (world for source in sources for world in _looks(source, cell, first)):
            if world.calibrated != first.calibrated:
                raise BadInput("no_calibration", "Give the tables all with a camera pose, or none.")
            if latest and not latest.hands:
                watching.saw(tracked(latest))
            latest = world
        watching.saw(tracked(latest or first), is_last=True)
        return watching

    def _learn(self, watching: Watching) -> WatchedGoal:
        from tutee.concepts.relation import trial_scores
        from tutee.tasks.watching.showing import Vocabulary, showing_of

        taught = {name: self._concepts.concept(name) for name in self._concepts.concept_names()}
        anchors = {name: concept.anchors for name, concept in taught.items()}
        words = Vocabulary(self._jobs.scores, anchors, self._regions.list_regions())
        showing = showing_of(watching.looks, lambda world: self._things.things_in(world, {}), words)
        lost = f" I lost sight of {listed(showing.gone)}." * bool(showing.gone)
        if not showing.moved and not showing.stops:
            raise CannotDo("nothing_moved", f"I saw nothing move, and learned nothing.{lost}")
        rarity = {
            name: -math.log(max(float(trial_scores(concept).mean()), 0.02))
            for name, concept in taught.items()
        }
        goal = self._task_goals.learn_from(watching.name, showing, rarity, anew=watching.anew)
        return replace(goal, remark=goal.remark + lost, watching=watching)

    def name_arrangement(self, shown: Watching | WatchedGoal, word: str) -> WatchedGoal:
        """Make a concept of the arrangement that no word fitted, and use it in the goal."""
        watching = shown if isinstance(shown, Watching) else shown.watching
        if watching is None:
            raise BadInput("bad_goal", "An arrangement is named right after it was watched.")

        def teach(name: str, anchor: str) -> str:
            own, its = (watching.where[int(one)].number or 0 for one in (name, anchor))
            self._concepts.demonstrate_concept(watching.looks[-1], own, word, its, True)
            return self._concepts.concept(word).name

        goal = self._task_goals.with_a_word(watching.name, teach)
        return replace(goal, watching=watching)


def _looks(source: Later, cell: Cell, first: World) -> Iterator[World]:
    """A bag gives one for each pause in it, and one of its end."""
    from tutee.formats.frames import is_bag, read_film
    from tutee.world.stillness import Stillness

    if isinstance(source, Cell):
        yield source.look()
    elif not isinstance(source, Frame) and Path(source).suffix.lower() in (".yaml", ".yml"):
        yield open_sim(source).look()
    elif isinstance(source, Frame) or not is_bag(Path(source)):
        yield open_recording(source, cell.settings).look()
    else:
        stillness = Stillness(first)
        for glimpse, whole, is_last in read_film(Path(source)):
            if stillness.has_settled(glimpse) or is_last:
                yield open_recording(whole(), cell.settings).look()
