"""Recording a task, and matching it to this table with hints."""

from __future__ import annotations

import colorsys
from string import ascii_uppercase

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.task_mapping import Transfer
from tutee.agent.task_teaching import TaughtTask
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull
from tutee.jobs.words import capitalised
from tutee.names import canonical_name
from tutee.tasks.demonstration import Move, Thing
from tutee.web.actions import Manner, Notice, action
from tutee.web.motion import Motion
from tutee.web.shapes import View, item
from tutee.web.table import SeenTable, corners_of, focus_on, top_of

_MARGIN = 0.13  # of the lesson's table around its objects


class Tasks:
    def __init__(self, agent: Agent, table: SeenTable, motion: Motion) -> None:
        self._table, self._motion, self._agent = table, motion, agent
        self._name = ""
        self._taught: TaughtTask | None = None
        self._steps: list[str] = []
        self.transfer: Transfer | None = None

    @action(Manner.REQUEST)
    def record(self, name: str) -> None:
        self.close()
        self._name = canonical_name(name)
        self._require_home()
        self._motion.recording = self._agent.start_task(self._table.cell, name)

    @action(Manner.REQUEST)
    def finish(self) -> Notice:
        if self._motion.recording is None:
            raise CannotDo("not_recording", "No task is being recorded.")
        self._require_home()
        taught = self._agent.finish_task(self._table.cell, self._motion.recording, self._name)
        self._motion.recording, self._taught = None, taught
        return Notice(f"Learned the task “{taught.name}”.")

    @action()
    def correct_goal(self, category: str, every: bool) -> None:
        self._taught = self._agent.correct_task_goal(self._name, category, every=every)

    @action()
    def close(self) -> None:
        self._motion.recording = self._taught = self.transfer = None

    @action()
    def match(self, name: str) -> None:
        self.close()
        self._keep(self._agent.propose_mapping(self._table.cell, name))

    @action()
    def hint(self, source: int, target: int | None) -> None:
        """A new word on either object replaces the earlier one."""
        transfer = self._matching()
        for other, its in list(transfer.hints.items()):
            if other == str(source) or its == str(target):
                self._agent.retract_hint(transfer, other)
        self._keep(self._agent.hint(transfer, source, target))

    @action()
    def retract(self) -> None:
        self._keep(self._agent.retract_hint(self._matching()))

    @action(Manner.REQUEST)
    def carry_out(self) -> Notice:
        transfer = self._matching()
        self._table.cell.require_rig()
        self._require_home()
        outcome = self._agent.carry_out_task(self._table.cell, transfer)
        self.transfer = None
        if outcome.unsure:
            return Notice(outcome.verdict)
        return Notice(f"The task “{transfer.name}” is done.")

    def view(self) -> View:
        lesson = self._motion.recording
        done = [self._words(move) for move in lesson.moves] if lesson else []
        return {
            "recording": lesson and {"name": self._name, "done": done},
            "taught": self._taught and vars(self._taught),
            "transfer": self.transfer and self._transfer_view(self.transfer),
        }

    def _matching(self) -> Transfer:
        if self.transfer is None:
            raise CannotDo("no_task_chosen", "Choose a task first.")
        return self.transfer

    def _keep(self, transfer: Transfer) -> None:
        self.transfer, self._steps = transfer, []
        self._table.show(transfer.scene)
        if transfer.match.sure:
            outcome = self._agent.carry_out_task(self._table.cell, transfer, plan_only=True)
            self._steps = [capitalised(step.words) for step in outcome.steps]

    def _require_home(self) -> None:
        """These verbs would take the arm there by themselves, which nobody has confirmed."""
        rig = self._table.cell.rig
        if rig and not rig.at_home():
            raise CannotDo("not_at_home", "The arm may hide the table. Send it home first.")

    def _words(self, move: Move) -> str:
        anchors = [
            self._table.name_of(int(one)) if one.isdecimal() else one for one in move.anchors
        ]
        where = "at the spot" if move.spot else f"{move.relation} {' and '.join(anchors)}"
        return f"Put {self._table.name_of(int(move.moving))} {where}".strip()

    def _transfer_view(self, transfer: Transfer) -> View:
        """The lesson's objects, as boxes on a table of their own beside this one."""
        match, participants = transfer.match, transfer.shown.participants.values()
        here = np.array([_centre(thing) for thing in transfer.things])
        then = np.array([_centre(thing) for thing in participants])
        shift = np.zeros(3)
        shift[0] = here[:, 0].mean() - then[:, 0].mean()
        shift[1] = here[:, 1].min() - then[:, 1].max() - 2.5 * _MARGIN
        then += shift
        low, high = then.min(axis=0) - _MARGIN, then.max(axis=0) + _MARGIN
        parts = []
        for index, (thing, centre) in enumerate(zip(participants, then, strict=True)):
            size = np.maximum(thing.size, 0.01)
            color = colorsys.hsv_to_rgb((thing.hue or 0) / 360, 0.7 * (thing.hue is not None), 0.85)
            kind = match.kinds.get(thing.category or "")
            matched = match.mapping.get(thing.id)
            targets = [
                int(other.id)
                for other in transfer.things
                if other.id == matched or (kind and other.category == kind)
            ]
            parts.append(
                {
                    "id": f"then {thing.id}",
                    "source": int(thing.id),
                    "name": f"{thing.category or 'object'} {_letters(index)}",
                    "item": item(convex_hull(corners_of(centre, size)), color),
                    "top": top_of(centre, size),
                    "targets": targets,
                    "hinted": thing.id in transfer.hints,
                }
            )
        both = np.vstack([here, here + _MARGIN, low * (1, 1, 0), high * (1, 1, 0)])
        return {
            "name": transfer.name,
            "parts": parts,
            "outline": [low[:2], (high[0], low[1]), high[:2], (low[0], high[1])],
            "caption": (high[0] + 0.03, (low[1] + high[1]) / 2, 0),
            "focus": focus_on("hints", both, yaw=0, pitch=48),
            "sure": match.sure,
            "question": match.question and f"then {match.question}",
            "hints": len(transfer.hints),
            "plan": self._steps,
        }


def _letters(index: int) -> str:
    """The lesson's objects get letters, since their numbers are other objects' by now."""
    return ascii_uppercase[index % 26] * (1 + index // 26)


def _centre(thing: Thing) -> Floats:
    return np.array([*thing.position, thing.size[2] / 2])
