"""Doing a task on this table: matching its objects with hints, and carrying it out."""

from __future__ import annotations

import colorsys
from contextlib import suppress

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.task_mapping import Transfer
from tutee.errors import CannotDo, TuteeError
from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull
from tutee.memory.records import KINDS
from tutee.names import canonical_name
from tutee.tasks.demonstration import Thing
from tutee.web.actions import Manner, Notice, action
from tutee.web.drawing import later_goals
from tutee.web.motion import Motion
from tutee.web.shapes import View, item
from tutee.web.table import SeenTable, corners_of, focus_on
from tutee.web.task_goal import letters_of
from tutee.world.world import World

_MARGIN = 0.13  # of the lesson's table around its objects


class Tasks:
    def __init__(self, agent: Agent, table: SeenTable, motion: Motion) -> None:
        self._table, self._motion, self._agent = table, motion, agent
        self._transfer: Transfer | None = None
        self._plan: View = {}
        self._planned_on: tuple[World | None, list[int]] = (None, [])  # and the memory's revisions
        self._interrupted = False

    @action()
    def match(self, name: str) -> None:
        self._keep(self._agent.propose_mapping(self._table.cell, canonical_name(name)))

    @action()
    def close(self) -> None:
        self._transfer = None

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
        transfer, self._interrupted = self._matching(), True
        self._table.cell.require_rig()
        with self._motion.following(lambda: transfer.job):
            outcome = self._agent.carry_out_task(self._table.cell, transfer)
        self._transfer, self._interrupted = None, False
        words = f"The task “{transfer.name}” is done."
        if outcome.unsure or transfer.absent:
            words = f"{outcome.verdict} {self._lacks(transfer)}".strip()
        return Notice(words, steps=self._motion.checklist(outcome.steps, []))

    def follow(self) -> None:
        """Plan again once the table or the memory has changed."""
        old, interrupted, self._interrupted = self._transfer, self._interrupted, False
        if old is None:
            return
        if interrupted and old.job:  # the arm's own doing: its steps stay done
            self._keep(old)
        elif self._table.differs_from(self._planned_on[0]) or self._changed_memory():
            self._match_again(old)

    def view(self) -> View:
        if self._transfer is None:
            return {"open": False}
        return {"open": True, **self._transfer_view(self._transfer), **self._plan}

    def _matching(self) -> Transfer:
        if self._transfer is None:
            raise CannotDo("no_task_chosen", "Choose a task first.")
        return self._transfer

    def _match_again(self, old: Transfer) -> None:
        """The hints stay, but for "it is not here" once something new is."""
        try:
            new = self._agent.propose_mapping(self._table.cell, old.name)
        except TuteeError as error:
            self._transfer = old if old.name in self._agent.memory.counts("task") else None
            self._note({"problem": self._table.words.of_error(error)})
            return
        came = {thing.id for thing in new.things} - {thing.id for thing in old.things}
        for source, target in old.hints.items():
            if target or not came:
                with suppress(TuteeError):  # its object has gone
                    self._agent.hint(new, source, target)
        self._keep(new)

    def _keep(self, transfer: Transfer) -> None:
        table, self._transfer = self._table, transfer
        done = transfer.job.done if transfer.job else []
        plan: View = {"lacks": self._lacks(transfer), "steps": self._motion.checklist(done, [])}
        table.look()
        try:
            if transfer.match.sure:
                outcome = self._agent.carry_out_task(table.cell, transfer, plan_only=True)
                left = [step for step in outcome.steps if step not in done]
                plan["steps"] = self._motion.checklist(done, left)
                plan["goals"] = later_goals(table, left, len(done) + 1)
                plan["doubts"] = [table.words.say(doubt.words) for doubt in outcome.unsure]
        except TuteeError as error:
            explained = plan["lacks"] and error.reason == "no_such_object"
            plan["problem"] = (
                "Without it, nothing can be done." if explained else table.words.of_error(error)
            )
        self._note(plan)

    def _note(self, plan: View) -> None:
        blank: View = {"lacks": "", "problem": "", "steps": [], "goals": [], "doubts": []}
        self._plan, self._planned_on = blank | plan, (self._table.seen, self._revisions())

    def _revisions(self) -> list[int]:
        return [self._agent.memory.revision(kind) for kind in KINDS]

    def _changed_memory(self) -> bool:
        return self._revisions() != self._planned_on[1]

    def _lacks(self, transfer: Transfer) -> str:
        """What the person said is not here, and what the robot is sure that it cannot find."""
        absent = {name for name, target in transfer.hints.items() if target is None}
        absent |= {thing.id for thing in transfer.absent if transfer.match.sure}
        names = [words for name, words in self._names(transfer).items() if name in absent]
        them = "them" if names[1:] else "it"
        return f"The task lacks {' and '.join(names)}: nothing here stands for {them}." * bool(
            names
        )

    def _names(self, transfer: Transfer) -> dict[str, str]:
        letters, spelled = letters_of(transfer.shown), self._table.words.spelled
        return {
            number: f"{spelled(thing.category or 'object')} {letters[number]}"
            for number, thing in transfer.shown.participants.items()
        }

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
        parts, names = [], self._names(transfer)
        for thing, centre in zip(participants, then, strict=True):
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
                    "name": names[thing.id],
                    "item": item(convex_hull(corners_of(centre, size)), color),
                    "centre": centre,
                    "targets": targets,
                    "hinted": thing.id in transfer.hints,
                }
            )
        mat, arm = [low * (1, 1, 0), high * (1, 1, 0)], self._table.around_the_arm()
        both = np.vstack([here, here + _MARGIN, *mat, *arm])
        return {
            "name": self._table.words.spelled(transfer.name),
            "parts": parts,
            "outline": [low[:2], (high[0], low[1]), high[:2], (low[0], high[1])],
            "caption": (high[0] + 0.03, (low[1] + high[1]) / 2, 0),
            "focus": focus_on("hints", both, yaw=0, pitch=48),
            "sure": match.sure,
            "question": match.question and f"then {match.question}",
            "hints": len(transfer.hints),
        }


def _centre(thing: Thing) -> Floats:
    return np.array([*thing.position, thing.size[2] / 2])
