"""Saying a watched task's goal back, and taking the user's corrections."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from tutee.agent.base import Context, Part
from tutee.agent.reading import Reading
from tutee.concepts.records import concept_names
from tutee.errors import BadInput, CannotDo
from tutee.goals.facts import AT, IN, ON, Spot, Tabletop
from tutee.language.command import Colored, Description, Kind, Patch, Rank
from tutee.memory.records import Payload
from tutee.names import canonical_name
from tutee.tasks.store import DEMONSTRATION, KIND, WATCHED, check_part, read_task

if TYPE_CHECKING:
    from tutee.tasks.watching.clauses import Cast
    from tutee.tasks.watching.showing import Showing
    from tutee.tasks.watching.task import WatchedTask
    from tutee.tasks.watching.terms import Term


@dataclass(frozen=True)
class WatchedGoal:
    name: str
    goal: str  # in words
    facts: tuple[str, ...]  # numbered from 1
    widenings: tuple[str | None, ...]  # of each fact's objects, by one step
    about: tuple[tuple[Cast, ...], ...]  # each fact's objects and anchors in the latest showing
    unnamed: tuple[int, ...]  # the facts that no word fitted
    showings: int
    question: str | None = None
    options: tuple[str, ...] = ()  # numbered from 1
    dropped: tuple[str, ...] = ()  # by the latest showing
    remark: str = ""
    watching: Any = field(default=None, repr=False, compare=False)  # if it was watched just now

    @property
    def fields(self) -> dict[str, object]:
        return {key: one for key, one in vars(self).items() if key not in ("remark", "watching")}

    @property
    def words(self) -> str:
        lines = [
            f"The goal of {self.name}, from {self.showings} showing{'s' * (self.showings > 1)}:"
        ]
        lines += [f"  {number}. {fact}" for number, fact in enumerate(self.facts, 1)]
        lines += [f"No longer: {fact}" for fact in self.dropped]
        return "\n".join([*lines, *filter(None, [self.remark.strip(), self.question])])


class TaskGoals(Part):
    def __init__(self, context: Context, reading: Reading) -> None:
        super().__init__(context)
        self._reading = reading

    def task_goal(self, name: str) -> WatchedGoal:
        return _said(name := canonical_name(name), self._read(name))

    def strike_fact(self, name: str, number: int) -> WatchedGoal:
        """It stays out after further showings."""
        return self._change(name, lambda task: task.without(task.fact(number)))

    def add_fact(self, name: str, fact: str) -> WatchedGoal:
        """Such as `every cup upright`. A number is an object of the latest showing."""
        from tutee.language.command import members
        from tutee.tasks.watching.clauses import Clause

        moving, relation, anchor = self._reading.read_step(fact)

        def added(task: WatchedTask) -> WatchedTask:
            subject = self._term(task, self._reading.descriptions(moving)[0])
            if relation == AT:
                spot = self._reading.descriptions(f"@{anchor}".replace("@@", "@"))[0].head
                assert isinstance(spot, Spot)
                return task.including(Clause(subject, "spot", point=(spot.x, spot.y)))
            said = members(self._reading.descriptions(anchor)[0]) if anchor else ()
            anchors = tuple(self._term(task, one) for one in said)
            if subject.place or (subject in anchors and not subject.every):
                raise BadInput("bad_goal", f"{fact!r} must be about an object, and another.")
            words = (ON if relation == IN else relation,)
            several = len(anchors) == 1 and anchors[0].every
            return task.including(
                Clause(subject, "words", words, anchors, "each" if several else "one")
            )

        return self._change(name, added)

    def widen_fact(self, name: str, number: int, to: str | None = None) -> WatchedGoal:
        """From one cup to every cup, and so on; or `to` such words as `everything red`."""
        from tutee.tasks.watching.task import wider

        def widened(task: WatchedTask) -> WatchedTask:
            old = task.fact(number).subject
            new = self._term(task, self._reading.descriptions(to)[0]) if to else wider(old)
            if new is None or new.place:
                raise BadInput("bad_goal", f"Fact {number} cannot be wider than {old}.")
            return task.with_subject(old, new)

        return self._change(name, widened)

    def answer_task_question(self, name: str, number: int) -> WatchedGoal:
        return self._change(name, lambda task: task.answered(number))

    def with_every(self, name: str, category: str, every: bool) -> WatchedGoal:
        def corrected(task: WatchedTask) -> WatchedTask:
            terms = {one.subject for one in task.clauses if one.subject.category == category}
            if not terms:
                raise BadInput(
                    "bad_goal", f"The goal is about no {category!r}. Widen or add a fact."
                )
            for term in terms:
                plain = replace(term, color=None, rank=None, count=None) if every else term
                task = task.with_subject(term, replace(plain, every=every))
            return task

        return self._change(name, corrected)

    def with_a_word(self, name: str, teach: Callable[[str, str], str]) -> WatchedGoal:
        """`teach` is given the objects of the first bare arrangement, and returns its word."""
        task = self._read(name)
        fact = next((one for one in task.clauses if one.form == "offset"), None)
        if fact is None:
            raise BadInput("bad_goal", "Words fit all of this goal, so there is nothing to name.")
        showing = task.showings[-1]
        subject, (anchor,) = fact.casts_on(showing.table, showing.ends)[0]
        named = replace(fact, form="words", words=(teach(subject, anchor),), point=(0.0, 0.0))
        return self._change(name, lambda task: task.without(fact).including(named))

    def learn_from(
        self, name: str, showing: Showing, rarity: Mapping[str, float], *, anew: bool
    ) -> WatchedGoal:
        from tutee.tasks.watching.task import WatchedTask

        records = self.memory.records(KIND, name)
        goes_on = bool(records) and WATCHED in records[-1].data and not anew
        old = WatchedTask.from_json(records[-1].data) if goes_on else WatchedTask()
        new = old.with_showing(showing, rarity)
        if not new.clauses:
            raise CannotDo(
                "unclear_step", "I cannot tell what those moves were for. Show it again."
            )
        self._keep(name, new, f"watching the task {name}")
        if len(new.showings) == 1 and records:
            cause = "This showing has little in common with the last, so it" if goes_on else "It"
            remark = f"{cause} replaces the task. `tutee undo` brings that back."
            return replace(_said(name, new), remark=remark)
        same = replace(new, showings=(*old.showings, showing)).is_the_same
        dropped = [str(one) for one in old.facts if not any(same(one, its) for its in new.facts)]
        return replace(_said(name, new), dropped=tuple(dropped))

    def _read(self, name: str) -> WatchedTask:
        from tutee.tasks.watching.task import WatchedTask

        data = read_task(self.memory, name, DEMONSTRATION)[-1].data
        if WATCHED not in data:
            raise BadInput(
                "other_kind_of_task",
                f"The task {name!r} was dictated, not watched. Correct it with `every` or `this`.",
            )
        return WatchedTask.from_json(data)

    def _change(self, name: str, changed: Callable[[WatchedTask], WatchedTask]) -> WatchedGoal:
        task = changed(self._read(name := canonical_name(name)))
        if not task.clauses:
            raise BadInput(
                "bad_goal", "That is its only fact. Add another first, or forget the task."
            )
        self._keep(name, task, f"correcting the goal of {name}")
        return _said(name, task)

    def _keep(self, name: str, task: WatchedTask, summary: str) -> None:
        from tutee.concepts.relation import chain_names
        from tutee.language.chains import parse_chain
        from tutee.tasks.watching.showing import SWAPPED, TABLE

        clauses = (*task.clauses, *(task.rival or ()))
        terms = [term for clause in clauses for term in clause.terms]
        chains = (word for clause in clauses for word in clause.words if word != SWAPPED)
        words = {word for chain in chains for word in chain_names(parse_chain(chain))}
        needs = {("category", term.category) for term in terms if term.category}
        needs |= {("region", term.place) for term in terms if term.place and term.place != TABLE}
        needs |= {("concept", word) for word in words.intersection(concept_names(self.memory))}
        with self.memory.change(summary) as change:
            check_part(self.memory, name, DEMONSTRATION)
            change.remove(old.id for old in self.memory.records(KIND, name))
            change.add(
                KIND, name, DEMONSTRATION, Payload({**task.to_json(), "needs": sorted(needs)})
            )

    def _term(self, task: WatchedTask, said: Description) -> Term:
        from tutee.tasks.watching.kinds import term_for
        from tutee.tasks.watching.terms import Term

        table, head = task.showings[-1].table, said.head
        if isinstance(head, Patch | Tabletop):
            return Term(place=head.name if isinstance(head, Patch) else str(head))
        if isinstance(head, int) and not said.tests:
            return term_for(str(head), table)
        term = Term(every=said.plural and not said.count, count=said.count)
        ranks = {("size", True): "biggest", ("size", False): "smallest"}
        ranks |= {("left", True): "leftmost", ("right", True): "rightmost"}
        tests = [*said.tests]
        for test in said.tests:
            if isinstance(test, Colored) and test.color:
                term = replace(term, color=test.color)
            elif isinstance(test, Rank) and test.nth == 1 and (test.measure, test.most) in ranks:
                term = replace(term, rank=ranks[test.measure, test.most])
            else:
                continue
            tests.remove(test)
        if tests or not isinstance(head, Kind) or len(head.categories or ()) > 1:
            raise BadInput(
                "bad_goal",
                f"{said.text!r} would not carry over to another table. Name objects by category, "
                "colour or size, or by their number in `tutee task show`.",
            )
        term = replace(term, category=min(head.categories or [""]) or None)
        found = term.select(table)
        if not term.every and len(found) == 1 and not term.category:
            return term_for(found[0].id, table)
        return replace(term, example=next(iter(found), None))


def _said(name: str, task: WatchedTask) -> WatchedGoal:
    from tutee.tasks.watching.task import wider

    facts, showing = task.facts, task.showings[-1]
    options = tuple("; ".join(map(str, option)) or "nothing more" for option in task.options)
    return WatchedGoal(
        name,
        "; ".join(map(str, task.clauses)),
        tuple(map(str, facts)),
        tuple(str(term) if (term := wider(fact.subject)) else None for fact in facts),
        tuple(tuple(fact.casts_on(showing.table, showing.ends)) for fact in facts),
        tuple(number for number, fact in enumerate(facts, 1) if fact.form == "offset"),
        len(task.showings),
        "Do you mean (1) {}, or (2) {}?".format(*options) if options else None,
        options,
    )
