"""A task under way on the robot: what is done, what failed, and which step comes next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from tutee.errors import CannotDo
from tutee.tasks.casting import Casting, find_again
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.learning.goal_inference import instantiate
from tutee.tasks.learning.learner import learn
from tutee.tasks.planning.planner import plan
from tutee.tasks.strips import ANY_TYPE, Atom, Problem

MOST_FAILURES = 2  # of one step, each after the retries of pick-and-place
MOST_REPEATS = 4  # of a step that keeps being undone


class Progress:
    def __init__(self, shown: Demonstration, casting: Casting, things: Iterable[Thing]) -> None:
        self._shown = shown
        self._schema = learn(shown.experience)
        self._kinds = casting.kinds
        self._mapping = dict(casting.mapping)
        self._seen: Collection[str] = ()
        self.things = {thing.id: thing for thing in things}
        self.done: list[Move] = []
        self.failures: Counter[Move] = Counter()
        for move in shown.moves:
            here = move.moving in self._mapping or shown.cast[move.moving].category in self._kinds
            if here and move.anchor in shown.cast and move.anchor not in self._mapping:
                raise CannotDo(
                    "no_such_object",
                    f"Nothing here stands for the task's {shown.cast[move.anchor]}. Put it on the "
                    "table, or give a hint.",
                )
        if not self._mapping.keys() & {move.moving for move in shown.moves} and not self._kinds:
            raise CannotDo("no_such_object", "Nothing here stands for what the task moves.")

    def see(self, seen: Collection[str], new: Iterable[Thing]) -> None:
        """An object that somebody carried elsewhere may come back under a new number."""
        strangers = list(new)
        for source, target in self._mapping.items():
            if target not in seen and (found := find_again(self.things[target], strangers)):
                self._mapping[source] = found.id
        self.things.update((thing.id, thing) for thing in strangers)
        self._seen = seen

    @property
    def unknown(self) -> list[str]:
        """Objects that might be meant by "every cup", had they been recognised."""
        return [
            name
            for name, thing in self.things.items()
            if self._kinds and not thing.category and name in self._seen
            if name not in self._mapping.values()
        ]

    def pending(self, holds: Callable[[Move], bool]) -> tuple[list[Move], list[Move]]:
        """A new plan from the table as it is: the steps to do, and those that hold already."""
        wanted = self._wanted()
        lasting = {atom: move.lasts and holds(move) for atom, move in wanted.items()}
        finished = {wanted[atom].moving for atom, met in lasting.items() if met}
        finished -= {
            move.moving for atom, move in wanted.items() if move.lasts and not lasting[atom]
        }
        # A step on the way counts once it was done, or its object is where it should end up.
        met = tuple(
            atom
            for atom, move in wanted.items()
            if lasting[atom] or (not move.lasts and (move in self.done or move.moving in finished))
        )
        steps: Iterable[Atom] = ()
        if len(met) < len(wanted):
            objects = {name: ANY_TYPE for atom in wanted for name in atom[1:]}
            domain = self._schema.experience.problem.domain
            steps = plan([self._schema], Problem(domain, objects, met, tuple(wanted))).steps
        return [wanted[step] for step in steps], [wanted[atom] for atom in met]

    def choose(self, pending: list[Move]) -> Move | None:
        """A step that waits for no other. One that failed goes last; an object is seen through."""
        last = self.done[-1].moving if self.done else None
        free = [
            move
            for index, move in enumerate(pending)
            if self.failures[move] < MOST_FAILURES and self.done.count(move) < MOST_REPEATS
            if not any(
                move.moving in (earlier.moving, earlier.anchor) or move.anchor == earlier.moving
                for earlier in pending[:index]
            )
        ]
        return min(free, key=lambda move: (self.failures[move], move.moving != last), default=None)

    def _wanted(self) -> dict[Atom, Move]:
        cast, mapping = self._shown.cast, self._mapping
        places = {move.anchor: move.anchor for move in self._shown.moves if move.anchor}
        stands_for = {name: name for name in places if name not in cast} | mapping
        members = {}
        for kind in self._shown.every:
            names = [mapping[name] for name in mapping if cast[name].category == kind]
            names += [
                name
                for name, thing in self.things.items()
                if kind in self._kinds and thing.category == self._kinds[kind]
                if name not in mapping.values()
            ]
            members[kind] = [name for name in names if name in self._seen]
        return {
            atom: replace(move, moving=atom[1], anchor=atom[2] if move.anchor else None)
            for clause, move in self._shown.clauses.items()
            if all(term.name is None or term.name in stands_for for term in clause.terms)
            for atom in instantiate([clause], members, stands_for)
        }
