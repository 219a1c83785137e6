"""Which objects a watched task means on another table, with the teacher's hints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tutee.goals.facts import ON
from tutee.tasks.demonstration import Demonstration, Thing
from tutee.tasks.matching import ObjectMatch, match_objects
from tutee.tasks.watching.clauses import Cast, Clause
from tutee.tasks.watching.task import WatchedTask
from tutee.tasks.watching.terms import TWINS, Table, Term, distance, is_container

_CLEARLY = 0.15  # how much nearer in shape one must be than the next, to be the one that is meant


@dataclass(frozen=True, eq=False)
class Binding:
    """Each clause as it reads here, with its objects. A clause that has none is left out."""

    casts: list[tuple[Clause, list[Cast]]]
    absent: list[Thing]  # of the showing
    match: ObjectMatch

    @property
    def words(self) -> str:
        return "; ".join(
            f"{clause} ({', '.join(name for name, _ in casts)})" for clause, casts in self.casts
        )


def bind(task: WatchedTask, table: Table, hints: Mapping[str, str | None]) -> Binding:
    shown = task.showings[-1].table
    terms = [*dict.fromkeys(t for clause in task.clauses for t in clause.terms if not t.place)]
    sources = {term: _sources(task, term) for term in terms}
    here = {term: _meant(task, term, sources[term], table, hints) for term in terms}

    # A kind may simply be missing today, as long as something else is there to be moved.
    idle = not any(here[clause.subject][1] for clause in task.clauses)
    anchors = {term for clause in task.clauses for term in clause.anchors}
    unclear = {
        term: sources[term][0]
        for term, (_, found) in here.items()
        if sources[term] and not {one.id for one in sources[term]} & hints.keys()
        if (not found and (idle or term in anchors or not term.every))
        or (len(found) > 1 and not (term.every or term.count or _in_pairs(task, term, here)))
    }
    confidence, question, mapping = 1.0, None, {}
    if unclear:
        taken = {
            one.id
            for t, (_, found) in here.items()
            if t not in unclear and t.tests
            for one in found
        }
        free = [one for one in table.things if one.id not in taken - {*hints.values()}]
        parts = (*dict.fromkeys([*(one.id for one in unclear.values()), *hints]),)
        guess = match_objects(Demonstration(shown.things, (), parts), free, hints)
        confidence, question, mapping = guess.confidence, guess.question, guess.mapping
        if not hints and (kind := next((term for term in unclear if term.every), None)):
            confidence, question = (
                min(confidence, 0.5),
                unclear[kind].id,
            )  # one lookalike is no kind
        told = {source.id: mapping.get(source.id) for source in unclear.values()} | {**hints}
        here |= {term: _meant(task, term, sources[term], table, told) for term in unclear}
    for term, (_, found) in here.items():
        open_ = [one.id for one in found if one.id not in mapping.values()]
        mapping = dict(zip([one.id for one in sources[term]], open_, strict=False)) | mapping
    mapping = {s: t for s, t in (mapping | {**hints}).items() if t is not None}

    casts, at = [], {thing.id: thing.position for thing in table.things}
    for clause in task.clauses:
        (subject, things), *others = (here.get(term, (term, [])) for term in clause.terms)
        if subject.but:
            claimed = [found for term, (_, found) in here.items() if term.tests and not term.but]
            things = [one for one in table.things if not any(one in found for found in claimed)]
        paired = "each" if _in_pairs(task, clause.subject, here) else clause.pairing
        new = replace(clause, subject=subject, anchors=tuple(t for t, _ in others), pairing=paired)
        if found_casts := new.casts(things, [found for _, found in others], at):
            casts.append((new, found_casts))
    absent = [sources[t][0] for t in terms if sources[t] and not t.every and not here[t][1]]
    kinds = {
        t.category: new.category
        for t, (new, _) in here.items()
        if t.every and t.category and new.category
    }
    return Binding(casts, absent, ObjectMatch(mapping, kinds, confidence, question))


def _sources(task: WatchedTask, term: Term) -> list[Thing]:
    """The objects that it meant in the latest showing."""
    showing = task.showings[-1]
    names = [
        name
        for clause in task.clauses
        for subject, anchors in clause.casts_on(showing.table, showing.ends)
        for its, name in zip(clause.terms, (subject, *anchors), strict=True)
        if its == term
    ]
    return [showing.table.thing(name) for name in dict.fromkeys(names)]


def _meant(
    task: WatchedTask,
    term: Term,
    sources: Sequence[Thing],
    table: Table,
    hints: Mapping[str, str | None],
) -> tuple[Term, list[Thing]]:
    told = [hints[one.id] for one in sources if one.id in hints]
    targets = [table.thing(name) for name in told if name]
    if told and not targets:
        return term, []
    if targets:
        term = term.standing_for(targets, table)
        if not term.every and len(targets) >= (term.count or 1):
            return term, targets
    others = {target for source, target in hints.items() if source not in {s.id for s in sources}}
    found = [one for one in term.select(table) if one.id not in others or not term.tests]
    found += [one for one in targets if one not in found]
    example = term.example
    if term.every or term.count or example is None:
        return term, found
    if not found:  # it may not be recognised, or be another container
        found = [
            one
            for one in table.things
            if one.color == example.color and distance(one, example) < TWINS
        ]
        holds = any(ON in clause.words and term in clause.anchors for clause in task.clauses)
        containers = [
            one
            for one in table.things
            if is_container(one) and not (one.category and term.category)
        ]
        if holds and not found and is_container(example) and len(containers) == 1:
            found = containers
    found = [one for one in found if one.color == example.color] or found
    nearest = min((distance(one, example) for one in found), default=0.0)
    return term, [one for one in found if distance(one, example) < nearest + _CLEARLY]


def _in_pairs(task: WatchedTask, term: Term, here: Mapping[Term, tuple[Term, list[Thing]]]) -> bool:
    """One place was laid, and here are as many of each of its things for several."""
    for clause in task.clauses:
        if term in clause.terms and len(clause.anchors) == 1 and not clause.anchors[0].place:
            counts = {len(here[one][1]) for one in clause.terms}
            single = not any(one.every or one.count for one in clause.terms)
            if single and len(counts) == 1 and min(counts) > 1:
                return True
    return False
