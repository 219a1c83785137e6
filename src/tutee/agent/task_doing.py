"""Doing a task again: look, plan, do one step, and look again."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.placing import Placing
from tutee.agent.task_mapping import TaskMapping, Transfer
from tutee.agent.task_teaching import TaskTeaching
from tutee.agent.things import Things
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.perception.scene import Scene
from tutee.tasks.demonstration import Move

# After any other failure, such as a stop or a fault of the robot, the arm does not go on.
_SURVIVABLE = frozenset(
    {
        "cannot_tell",
        "dropped",
        "missed_grasp",
        "no_grasp",
        "no_path",
        "no_reachable_goal",
        "no_such_object",
        "not_achieved",
        "object_lost",
        "out_of_reach",
        "regrasp_pending",
        "scene_changed",
    }
)
_SHIFTED = 0.02  # metres


@dataclass(frozen=True)
class TaskOutcome:
    done: tuple[Move, ...]  # in order; when only planning, the steps that it would do
    skipped: tuple[Move, ...]  # those that held from the start
    failures: tuple[str, ...]  # of steps that later succeeded or became needless
    moved: bool
    unknown: tuple[str, ...]  # objects left alone, as their category is not known


class TaskDoing(Part):
    def __init__(
        self,
        context: Context,
        placing: Placing,
        things: Things,
        task_teaching: TaskTeaching,
        task_mapping: TaskMapping,
    ) -> None:
        super().__init__(context)
        self._placing = placing
        self._things = things
        self._task_teaching = task_teaching
        self._task_mapping = task_mapping

    def do_task(
        self,
        cell: Cell,
        name: str,
        arguments: Sequence[str] = (),
        hints: Mapping[str, str | None] | Iterable[tuple[str, str | None]] = (),
        *,
        traits: str | os.PathLike[str] | None = None,
        plan_only: bool = False,
    ) -> TaskOutcome:
        """Fails with `needs_hint`, having moved nothing, while it is unsure of the objects."""
        with cell.request():
            transfer = self._task_mapping.propose_mapping(cell, name, arguments, traits=traits)
            for source, target in hints.items() if isinstance(hints, Mapping) else hints:
                self._task_mapping.hint(transfer, source, target)
            return self.carry_out_task(cell, transfer, plan_only=plan_only)

    def carry_out_task(
        self,
        cell: Cell,
        transfer: Transfer,
        *,
        plan_only: bool = False,
    ) -> TaskOutcome:
        """Returns only once the whole goal was seen to hold. A recording is only planned on."""
        from tutee.tasks.execution import Progress

        if not transfer.casting.sure:
            raise CannotDo(
                "needs_hint",
                f"{transfer.words} Nothing was moved. Answer with `--hint "
                f"{transfer.casting.question}=NUMBER`, beside any earlier hints.",
                **transfer.fields,
            )
        moves = cell.arm is not None and not plan_only
        progress = Progress(transfer.shown, transfer.casting, transfer.things)
        left_at: dict[Move, list[Floats | None]] = {}
        failures: list[str] = []
        planned: list[Move] = []
        skipped = None
        with cell.request():
            while True:
                scene = cell.survey(home=moves)
                seen = {str(thing.id) for thing in scene.objects}
                progress.see(seen, self._things.things_in(scene, transfer.traits, progress.things))
                pending, met = progress.pending(partial(self._holds, cell, scene, left_at))
                failures += [
                    f"{move}: object {move.moving} went out of view."
                    for move in planned
                    if move.moving not in seen and move not in (*pending, *progress.done)
                ]
                planned = pending
                skipped = tuple(met) if skipped is None else skipped
                if not moves or not pending:
                    steps = tuple(progress.done or pending)
                    return TaskOutcome(
                        steps,
                        skipped,
                        tuple(failures),
                        bool(progress.done),
                        tuple(progress.unknown),
                    )
                held = str(cell.rig.held.thing.id) if cell.rig and cell.rig.held else None
                move = progress.choose([each for each in pending if held in (None, each.moving)])
                if move is None:
                    raise _incomplete(progress.done, pending, failures, held)
                self.progress(f"{len(pending)} to go: {move}.")
                try:
                    after = self._placing.place(cell, move.moving, move.relation, move.anchor)
                except CannotDo as error:
                    if error.reason not in _SURVIVABLE:
                        error.details["done"] = [str(each) for each in progress.done]
                        raise
                    progress.failures[move] += 1
                    failures.append(f"{move}: {error.message} [{error.reason}]")
                    self.progress(f"{failures[-1]} Planning again.")
                else:
                    progress.done.append(move)
                    left_at[move] = _centres(after.world or scene, move)

    def _holds(
        self, cell: Cell, scene: Scene, left_at: Mapping[Move, list[Floats | None]], move: Move
    ) -> bool:
        """A step that was done stays done until one of its objects is seen elsewhere.

        Later steps may hide or cover it, and that is no reason to do it again.
        """
        from tutee.concepts.relation import SURE

        was = left_at.get(move)
        if was is None:
            return self._task_teaching.judge_move(cell, scene, move) > SURE
        shifted = any(
            now is not None and (then is None or math.dist(now, then) > _SHIFTED)
            for then, now in zip(was, _centres(scene, move), strict=True)
        )
        return not shifted or self._task_teaching.judge_move(cell, scene, move) > 0.5


def _centres(scene: Scene, move: Move) -> list[Floats | None]:
    centres = {str(thing.id): thing.centre for thing in scene.objects}
    return [centres.get(name or "") for name in (move.moving, move.anchor)]


def _incomplete(
    done: Sequence[Move], left: Sequence[Move], failures: Sequence[str], held: str | None
) -> CannotDo:
    cause = f"The last failure: {failures[-1]}" if failures else "A step keeps being undone."
    if held:
        cause = (
            f"The hand holds object {held}: place it, or `tutee release`. {cause * bool(failures)}"
        )
    return CannotDo(
        "task_incomplete",
        f"{len(done)} steps were done, but not: {'; '.join(map(str, left))}. {cause}",
        done=[str(move) for move in done],
        left=[str(move) for move in left],
    )
