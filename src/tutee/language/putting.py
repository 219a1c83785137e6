"""The facts of "put these there"."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from tutee.errors import BadInput, TuteeError
from tutee.goals.facts import AT, IN, ON, Fact, Goal, Region, Spot, Tabletop
from tutee.language.aims import Aim
from tutee.language.command import (
    Besides,
    Colored,
    Description,
    Kind,
    Pile,
    Place,
    Pronoun,
    Put,
    Rank,
    Related,
    Several,
    Side,
    To,
    members,
)
from tutee.language.discourse import Role
from tutee.language.places import assigned, facts_of, is_nearest, trouble
from tutee.language.refusals import same_object
from tutee.language.selecting import Selector
from tutee.language.survey import Survey, listed
from tutee.world.world import World


def put(selector: Selector, action: Put) -> Aim:
    if not action.places:
        return _taken_away(selector, action) if action.away else _lifted(selector, action.what)
    survey = selector.survey
    groups = [group for places in action.places for group in _without_choices(places)]
    if facts := _one_for_each(selector, action.what, groups):
        subjects, options = [fact.subject for fact in facts], [facts]
    else:
        subjects = subjects_for(selector, action, groups[0])
        options = [facts_of(selector, subjects, group, action.what) for group in groups]
        anchors = {one for facts in options for fact in facts for one in fact.objects[1:]}
        if not any(isinstance(place, Related) and place.converse for place in groups[0]):
            subjects = _without(survey, subjects, anchors, action.what)
            options = [[fact for fact in facts if fact.subject in subjects] for facts in options]
    selector.said = replace(selector.said, topic=tuple(subjects))
    if not subjects:
        return Aim(f"move {action.what.text}, which is nothing", ())
    if action.hold and len(subjects) > 1:
        raise one_hand()
    held = subjects[0] if action.hold else None
    words = f"{'hold' if action.hold else 'put'} "
    words += ", or ".join(worded(survey, facts) for facts in options)
    if len(options) > 1:
        choices = (
            tuple(Goal(tuple(fact for fact in facts if one in fact.objects)) for facts in options)
            for one in subjects
        )
        return Aim(words, tuple(subjects), Goal(choices=tuple(choices), held=held))
    moved = tuple(dict.fromkeys(fact.subject for fact in options[0]))
    aim = Aim(words, moved, Goal(tuple(options[0]), held=held))
    if shift := next((one for one in groups[0] if isinstance(one, Side) and one.metres), None):
        return _shifted(survey, aim, shift)
    return replace(aim, later=_for_newcomers(selector, action.what, options[0]))


def worded(survey: Survey, facts: Sequence[Fact]) -> str:
    """Objects that go to the same place are told together."""
    places: dict[int, list[str]] = {}
    for fact in facts:
        places.setdefault(fact.subject, []).append(survey.worded(fact))
    together: dict[str, list[int]] = {}
    for subject, words in places.items():
        together.setdefault(" and ".join(words), []).append(subject)
    return ", ".join(f"{survey.names(subjects)} {words}" for words, subjects in together.items())


def subjects_for(selector: Selector, action: Put, places: Sequence[Place]) -> list[int]:
    """Anchors that are clear by themselves help: "everything" is not the tray that it goes in."""
    survey, known = selector.survey, []
    for place in places:
        if isinstance(place, Related | To) and place.anchor and _stands_alone(place.anchor):
            with suppress(TuteeError):
                relation = place.relation if isinstance(place, Related) else IN
                anchors = Selector(survey, None, selector.said).anchors(place.anchor)
                known += [(relation, anchor) for anchor in anchors]
    others = [anchor for _, anchor in known if isinstance(anchor, int)]
    holders = [anchor for relation, anchor in known if anchor in others and relation in (IN, ON)]

    def cost(number: int) -> float:
        facts = [Fact(relation, number, (anchor,)) for relation, anchor in known]
        return (
            sum(trouble(survey, fact) for fact in facts if fact.relation != "between")
            if facts
            else 1
        )

    role = Role(True, others, holders, cost=cost)
    if action.clears and not selector.matches(action.what, role):
        return []
    subjects = selector.objects(action.what, role)
    if action.what.plural and not isinstance(action.what.head, Several):
        beneath = {one for holder in holders for one in selector.supports_of(holder)}
        subjects = [one for one in subjects if one not in beneath] or subjects
    return subjects


def _one_for_each(
    selector: Selector, what: Description, groups: list[tuple[Place, ...]]
) -> list[Fact]:
    """ "A cup on each plate"."""
    match groups:
        case [(Related(relation, Description(amount="each" | "every") as anchor, 1, False),)]:
            pass
        case _:
            return []
    each = members(what)
    if any(member.amount != "any" for member in each):
        return []
    anchors, facts = selector.objects(anchor), list[Fact]()
    for member in each:
        slots = anchors * (member.count or 1)
        role = Role(True, [*anchors, *(fact.subject for fact in facts)])
        selector.objects(replace(member, count=len(slots)), role)  # refuses too few
        facts += assigned(selector.survey, relation, selector.fitting(member, role), slots)
    return facts


def _shifted(survey: Survey, aim: Aim, shift: Side) -> Aim:
    def later(world: World) -> Goal:
        offset = (shift.metres or 0) * survey.way(shift.name)
        spots = {one: (world.entity(one).shape.centre[:2] + offset).round(3) for one in aim.moved}
        return Goal(tuple(Fact(AT, one, (Spot(*spot.tolist()),)) for one, spot in spots.items()))

    others = tuple(fact for fact in aim.facts if fact.relation != AT)
    words = f"move {survey.names(aim.moved)} {100 * (shift.metres or 0):g} cm to the {shift.name}"
    words += f", and put {worded(survey, others)}" if others else ""
    return Aim(words, aim.moved, replace(aim.goal, facts=others), later, reads_places=True)


def _for_newcomers(
    selector: Selector, what: Description, facts: Sequence[Fact]
) -> Callable[[World], Goal]:
    """ "Every cup" includes one that comes into view on the way."""
    survey, said = selector.survey, selector.said
    places = dict.fromkeys((fact.relation, fact.anchors) for fact in facts)
    alike = len(facts) == len(places) * len({fact.subject for fact in facts})
    open_ended = [
        replace(member, tests=tuple(test for test in member.tests if not isinstance(test, Besides)))
        for member in members(what)
        if alike and isinstance(member.head, Kind) and member.plural and member.count is None
        if not member.head.borrows and not any(isinstance(test, Rank) for test in member.tests)
        if not any(isinstance(test, Besides) and test.these for test in member.tests)
    ]

    def later(world: World) -> Goal:
        new, found = [one for one in world.entities if one not in survey.world.entities], []
        for member in open_ended if new else ():
            with suppress(TuteeError):
                again = Selector(replace(survey, world=world), None, said)
                found += again.matches(member, Role(moves=True, among=new))
        return Goal(tuple(Fact(name, one, anchors) for one in found for name, anchors in places))

    return later


def _lifted(selector: Selector, what: Description) -> Aim:
    survey = selector.survey
    role = Role(True, cost=lambda number: 1 + math.dist(survey.place(number), survey.middle))
    subjects = tuple(selector.objects(what, role))
    selector.said = replace(selector.said, topic=subjects)
    goal = Goal(held=subjects[0]) if len(subjects) == 1 else Goal()
    return Aim(f"pick up {survey.names(subjects)}", subjects, goal, provisional=True)


def _taken_away(selector: Selector, action: Put) -> Aim:
    assert action.away
    survey = selector.survey
    aside = Selector(survey, lambda question: min(question.candidates), selector.said)
    sources = aside.anchors(action.away)
    subjects = subjects_for(selector, action, ())
    facts = [Fact(ON, one, (Tabletop(),)) for one in subjects]
    words = f"put {worded(survey, facts)}"
    if regions := [source for source in sources if isinstance(source, Region)]:
        facts = [Fact(f"not {ON}", one, (region,)) for one in subjects for region in regions]
        words = f"take {survey.names(subjects)} off {survey.names(regions)}"
    holders = [one for one in sources if isinstance(one, int)]
    last = Fact(ON, subjects[0], (holders[0],)) if subjects and holders else selector.said.last
    topic = subjects
    if action.about and isinstance(action.about.head, Kind | int | Several | Pile):
        topic = aside.matches(action.about) if action.about.plural else holders or subjects
    vacated = holders[0] if len(holders) == 1 else None
    selector.said = replace(selector.said, topic=tuple(topic), last=last, vacated=vacated)
    if not subjects:
        words = f"clear {listed(map(survey.name, sources))}, which needs nothing moved"
    return Aim(words, tuple(subjects), Goal(tuple(facts)), provisional=True, lets_go=action.lets_go)


def _without(
    survey: Survey, subjects: list[int], anchors: set[int], what: Description
) -> list[int]:
    """ "The blocks near the blue block" are the others."""
    both = [one for one in subjects if one in anchors]
    if both and (len(both) == len(subjects) or not all(one.plural for one in members(what))):
        raise same_object(survey, both[0])
    return [one for one in subjects if one not in both]


def _without_choices(places: tuple[Place, ...]) -> list[tuple[Place, ...]]:
    """ "On the plate or the box" are two places."""

    def options(place: Place) -> list[Place]:
        anchor = place.anchor if isinstance(place, Related | To) else None
        if anchor and isinstance(anchor.head, Several) and anchor.head.either:
            return [replace(place, anchor=member) for member in anchor.head.members]  # type: ignore[arg-type]
        return [place]

    return [*product(*map(options, places))]


def _stands_alone(anchor: Description) -> bool:
    return all(
        member.amount != "any"
        and not isinstance(member.head, Pronoun)
        and not (isinstance(member.head, Kind) and member.head.borrows)
        and not {Besides(), Colored(None)} & set(member.tests)
        and not is_nearest(member)
        for member in members(anchor)
    )


def one_hand() -> BadInput:
    return BadInput("bad_sentence", "The hand holds one object at a time. Say where to put them.")
