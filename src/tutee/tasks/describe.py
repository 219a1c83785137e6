"""A schema in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tutee.tasks.demonstration import Demonstration, Thing
from tutee.tasks.learning.goal_inference import Clause, Term
from tutee.tasks.learning.schema import Loop, Schema, Step, argument_variable
from tutee.tasks.learning.scope import spell_group, spell_relation
from tutee.tasks.strips import Atom, ground, spell

_MOST_LINES = 12  # of the goal, and of each part of the scope


def describe(schema: Schema) -> str:
    experience, scope = schema.experience, schema.scope
    arguments = [
        f"{argument_variable(index)} - {experience.problem.objects[name]}"
        for index, name in enumerate(experience.arguments)
    ]
    goal = [spell_clause(clause) for clause in schema.goal]
    goal += [f"where {spell(atom)}" for atom in schema.givens]
    order = [str(rule) for rule in sorted(schema.order | schema.linked_order)]
    groups = [
        f"{'several' if several else 'one'}: {spell_group(group)}"
        for group, several in scope.summaries.items()
    ]
    relations = [
        f"{'always' if always else 'maybe'}: {spell_relation(*key)}"
        for key, always in scope.relations.items()
    ]
    sections = {
        "Arguments": arguments,
        "Goal": _at_most(goal),
        "Steps": list(spell_steps(schema.body)),
        "Order of goals": order,
        "Scope": _at_most(groups) + _at_most(relations),
    }
    return _sections(sections)


def describe_demonstration(shown: Demonstration) -> str:
    steps, kinds = [], set()
    for index, move in enumerate(shown.moves):
        kind = shown.participants[move.moving].category
        if kind not in shown.every:
            steps.append(shown.move_in_words(move) + ", if needed" * shown.only_parks(index))
        elif kind not in kinds:
            kinds.add(kind)
            each = {**shown.participants, move.moving: f"each {kind}"}
            own = (its for its in shown.moves if its.moving == move.moving)
            steps += ["repeat:", *(f"  {its.in_words(each)}" for its in own)]
    return _sections(
        {
            "Arguments": [str(shown.participants[name]) for name in shown.arguments],
            "Goal": shown.goal_in_words().split("; "),
            "Steps": steps,
            "Shown with": [*map(_thing_line, shown.participants.values())],
        }
    )


def describe_watched(facts: list[str], things: Iterable[Thing]) -> str:
    numbered = [f"{number}. {fact}" for number, fact in enumerate(facts, 1)]
    return _sections({"Goal": numbered, "Shown with": [*map(_thing_line, things)]})


def _thing_line(thing: Thing) -> str:
    hue = "no hue" if thing.hue is None else f"hue {thing.hue:.0f}"
    size = " x ".join(f"{100 * side:.0f}" for side in thing.size)
    place = f"at {thing.position[0]:.2f},{thing.position[1]:.2f}"
    parts = (hue, f"{size} cm", place, thing.color, *thing.affordances, *thing.properties)
    return f"{thing}: {', '.join(filter(None, parts))}"


def _sections(sections: dict[str, list[str]]) -> str:
    return "\n".join(
        f"{title}:" + "".join(f"\n  {line}" for line in lines)
        for title, lines in sections.items()
        if lines
    )


def spell_clause(clause: Clause) -> str:
    return spell((clause.predicate, *map(_spell_term, clause.terms)))


def spell_steps(parts: Iterable[Step | Loop]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Loop):
            yield "repeat:"
            yield from (f"  {line}" for line in spell_steps(part.body))
        else:
            yield from _spell_step(part)


def _spell_term(term: Term) -> str:
    return term.name or f"<every {term.kind}>"


def _spell_step(step: Step) -> Iterator[str]:
    way = step.ways[0]
    names = dict(zip(way.operator.parameters, way.variables, strict=True))

    def said(atom: Atom) -> str:
        return spell(tuple("_" if term.startswith("?_") else term for term in ground(atom, names)))

    if way.achieves:
        note = f", which reaches {' '.join(map(said, way.achieves))}"
    elif way.operator.travels:
        note = ", as needed"
    else:
        note = f", towards {' '.join(map(said, way.serves))}" if way.serves else ""
    yield spell(step.head) + note
    if way.features:
        yield "    prefers " + ", ".join(" & ".join(map(said, each)) for each in way.features)


def _at_most(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return lines if rest <= 0 else [*lines[:_MOST_LINES], f"and {rest} more"]
