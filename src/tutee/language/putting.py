"""The facts of "put these there"."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from tutee.concepts.concept import missing_anchor
from tutee.errors import BadInput, TuteeError
from tutee.goals.facts import AT, IN, ON, Anchor, Fact, Goal, Region, Spot, Tabletop
from tutee.language.aims import Aim
from tutee.language.command import (
    Besides,
    Colored,
    Description,
    InPlaceOf,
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
)
from tutee.language.phrases import IT, members
from tutee.language.selecting import Role, Selector, same_object
from tutee.language.survey import Survey, listed
from tutee.world.world import World

_SIDE_OFFSET = {"left": 0.24, "right": 0.24, "front": 0.15, "back": 0.13, "middle": 0.0}
_SIDE_SIZE = {"front": (0.16, 0.5), "back": (0.14, 0.5), "middle": (0.24, 0.3)}
_ONE_EACH = (IN, ON, "next to")  # "the cups on the plates" pairs them off
# In "one left of the plate and one right of it", "it" is not the object that was moved last.
_OF_THE_SAME_ANCHOR = ({IN}, {"left of", "right of"}, {"in front of", "behind"})


class Unclear(BadInput):
    """A place that can be read in several ways."""

    def __init__(self, message: str) -> None:
        super().__init__("ambiguous_sentence", message)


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
            sum(_trouble(survey, fact) for fact in facts if fact.relation != "between")
            if facts
            else 1
        )

    role = Role(True, others, holders, cost=cost)  # type: ignore[arg-type]
    if action.clears and not selector.matches(action.what, role):
        return []
    subjects = selector.objects(action.what, role)
    if action.what.plural and not isinstance(action.what.head, Several):
        beneath = {one for holder in holders for one in selector.supports_of(holder)}  # type: ignore[arg-type]
        subjects = [one for one in subjects if one not in beneath] or subjects
    return subjects


def facts_of(
    selector: Selector, subjects: Sequence[int], places: Sequence[Place], what: Description
) -> list[Fact]:
    facts: list[Fact] = []
    for place in places if subjects else ():
        if facts and isinstance(place, Related) and place.anchor == IT:
            selector.said = replace(selector.said, last=facts[-1], topic=tuple(subjects))
        facts += _facts(selector, subjects, place, what)
    return facts


def _facts(
    selector: Selector, subjects: Sequence[int], place: Place, what: Description
) -> list[Fact]:
    survey, role = selector.survey, Role(others=subjects, subject=subjects[0])
    match place:
        case Spot():
            return [Fact(AT, one, (place,)) for one in subjects]
        case Side("top"):
            return _facts(selector, subjects, Related(ON, IT), what)
        case Side("here"):
            return [fact for one in subjects for fact in in_place_of(survey.world, one, one)]
        case Side("there"):
            last = selector.said.last
            if last is None or last.relation == AT:
                raise BadInput("bad_sentence", "'There' is no place here. Name the place.")
            return [Fact(last.relation, one, last.anchors) for one in subjects]
        case Side(name, None):
            last = selector.said.last
            if last and {last.relation, f"{name} of"} == {"left of", "right of"}:
                return [Fact(f"{name} of", one, last.anchors) for one in subjects]
            if place.vague:
                message = f"Say how far, as in '10 cm to the {name}', or next to what."
                raise BadInput("bad_sentence", message)
            if name == "middle" and len(subjects) == 1:
                return [Fact(AT, subjects[0], (Spot(*survey.middle.round(3).tolist()),))]
            return [Fact(ON, one, (_side_of_the_table(survey, name),)) for one in subjects]
        case Side(name, float(metres)):
            spots = (survey.place(one) + metres * survey.way(name) for one in subjects)
            return [
                Fact(AT, one, (Spot(*spot.round(3).tolist()),))
                for one, spot in zip(subjects, spots, strict=True)
            ]
        case InPlaceOf(other):
            others = selector.objects(other, role)
            if len(others) != 1 or len(subjects) != 1:
                raise BadInput("bad_sentence", "Only one object can take the place of one other.")
            return in_place_of(survey.world, subjects[0], others[0])
        case To(anchor, rests):
            facts = _facts(selector, subjects, Related(ON, anchor), what)
            return [replace(fact, relation=_relation_to(survey, fact, rests)) for fact in facts]
    assert isinstance(place, Related)
    if place.anchor is None:
        if place.anchors:
            raise missing_anchor(place.relation, place.anchors)
        return [Fact(place.relation, one) for one in subjects]
    facts = _related(selector, subjects, place, place.anchor, what)
    if any(Tabletop() in fact.anchors for fact in facts):
        if place.relation != ON or place.converse:
            raise BadInput(
                "bad_sentence", f"The arm cannot put anything {place.relation} the table."
            )
    elif place.converse:
        if not all(fact.objects[1:] for fact in facts):
            raise BadInput("bad_sentence", "Nothing can go under a region.")
        return [Fact(ON, fact.objects[1], (fact.subject,)) for fact in facts]
    return facts


def _related(
    selector: Selector,
    subjects: Sequence[int],
    place: Related,
    anchor: Description,
    what: Description,
) -> list[Fact]:
    survey, relation = selector.survey, place.relation
    role = Role(others=subjects, subject=subjects[0])
    if Colored(None) in anchor.tests or _is_nearest(anchor):
        single = replace(anchor, amount="the", count=1)
        return [
            Fact(relation, one, tuple(selector.anchors(single, replace(role, subject=one))))
            for one in subjects
        ]
    last = selector.said.last
    vacated = selector.said.vacated
    if anchor == IT and relation in (IN, ON) and vacated and vacated not in subjects:
        return [Fact(relation, one, (vacated,)) for one in subjects]
    if anchor == IT and last and {relation, last.relation} in _OF_THE_SAME_ANCHOR:
        return [Fact(relation, one, last.anchors) for one in subjects]
    if anchor.amount == "any" and anchor.count == 1 and what.amount in ("each", "every"):
        options = selector.fitting(anchor, role)
        if len(options) >= len(subjects):
            return paired(survey, relation, subjects, options)

    def cost(number: int) -> float:
        facts = (Fact(relation, one, (number,)) for one in subjects if one != number)
        return sum(_trouble(survey, fact) for fact in facts) if place.anchors == 1 else 1

    anchors = selector.anchors(anchor, replace(role, cost=cost))
    if place.anchors == 2:
        if len(anchors) != 2:
            raise BadInput("needs_anchor", f"{relation!r} takes two objects, not {anchor.text!r}.")
        if anchors[0] == anchors[1]:
            raise BadInput("same_object", f"{anchor.text!r} is one place. Name two.")
        return [Fact(relation, one, tuple(anchors)) for one in subjects]
    if anchor.head == Pile() or (anchor.head == Pronoun("them") and relation == ON):
        tops = [one for one in anchors if one not in map(selector.support_of, survey.supports)]
        anchors = (tops if relation == ON else anchors[:1]) or anchors
    listed_out = isinstance(anchor.head, Several)
    if listed_out and relation in (IN, ON) and len(subjects) < len(anchors):
        message = f"One object cannot be {relation} {survey.names(anchors)} at once."
        raise BadInput("never_holds", message)
    if len(anchors) > 1 and relation in _ONE_EACH[: 2 if listed_out else None]:
        return paired(survey, relation, subjects, anchors)
    return [Fact(relation, one, (other,)) for one in subjects for other in anchors]


def paired(
    survey: Survey, relation: str, subjects: Sequence[int], anchors: Sequence[Anchor]
) -> list[Fact]:
    """Shared out evenly, with the least to carry."""
    from scipy.optimize import linear_sum_assignment

    slots = list(anchors) * math.ceil(len(subjects) / len(anchors))
    facts = [[Fact(relation, one, (slot,)) for slot in slots] for one in subjects]
    costs = np.array([[_trouble(survey, fact) for fact in row] for row in facts])
    return [facts[row][column] for row, column in zip(*linear_sum_assignment(costs), strict=True)]


def _one_for_each(
    selector: Selector, what: Description, groups: list[tuple[Place, ...]]
) -> list[Fact]:
    """ "A cup on each plate"."""
    from scipy.optimize import linear_sum_assignment

    match groups:
        case [(Related(relation, Description(amount="each" | "every") as anchor, 1, False),)]:
            pass
        case _:
            return []
    each = members(what)
    if any(member.amount != "any" for member in each):
        return []
    anchors, facts = selector.objects(anchor), []
    for member in each:
        slots = anchors * (member.count or 1)
        role = Role(True, [*anchors, *(fact.subject for fact in facts)])
        selector.objects(replace(member, count=len(slots)), role)  # refuses too few
        options = [
            [Fact(relation, one, (slot,)) for slot in slots]
            for one in selector.fitting(member, role)
        ]
        costs = [[_trouble(selector.survey, fact) for fact in row] for row in options]
        facts += [
            options[row][column] for row, column in zip(*linear_sum_assignment(costs), strict=True)
        ]
    return facts


def _trouble(survey: Survey, fact: Fact) -> float:
    """0 if it holds."""
    if fact.subject in fact.anchors:
        return 100.0
    if survey.holds(fact):
        return 0.0
    taken = fact.relation in (IN, ON) and fact.anchors[0] in survey.supports.values()
    return 1 + 0.5 * taken + math.dist(survey.place(fact.subject), survey.place(fact.anchors[0]))


def in_place_of(world: World, number: int, other: int) -> list[Fact]:
    """On or in the other's support, and on its spot if there is more than one place there."""
    support = world.support_of(other)
    spot = Fact(AT, number, (Spot(*world.entity(other).shape.centre[:2].round(3).tolist()),))
    if support is None:
        return [spot]
    if support == number:
        return [Fact(ON, number, (other,))]
    inside = world.container_of(other) == support
    rest = Fact(IN if inside else ON, number, (support,))
    return [rest, spot] if world.support_of(number) == support else [rest]


def _relation_to(survey: Survey, fact: Fact, rests: bool) -> str:
    (anchor,) = fact.anchors
    if not isinstance(anchor, int):
        return ON
    if survey.is_deep(anchor) and is_wider(survey, anchor, fact.subject):
        return IN
    size = survey.world.entity(anchor).size
    if rests or (size[2] < size[1] / 4 and is_wider(survey, anchor, fact.subject)):
        return ON
    raise Unclear(f"'To {survey.name(anchor)}' may be on it or next to it. Say which.")


def is_wider(survey: Survey, anchor: int, subject: int) -> bool:
    return bool(survey.world.entity(anchor).size[1] > survey.world.entity(subject).size[1])


def _side_of_the_table(survey: Survey, side: str) -> Region:
    centre = survey.middle + (0 if side == "middle" else _SIDE_OFFSET[side] * survey.way(side))
    front = survey.way("front")
    name = "middle of the table" if side == "middle" else f"{side} side of the table"
    yaw = math.degrees(math.atan2(front[1], front[0]))
    return Region(name, *centre.tolist(), *_SIDE_SIZE.get(side, (0.4, 0.28)), yaw)  # type: ignore[call-arg]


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
            return [replace(place, anchor=member) for member in anchor.head.members]  # type: ignore[arg-type,call-arg]
        return [place]

    return [*product(*map(options, places))]


def _stands_alone(anchor: Description) -> bool:
    return all(
        member.amount != "any"
        and not isinstance(member.head, Pronoun)
        and not (isinstance(member.head, Kind) and member.head.borrows)
        and not {Besides(), Colored(None)} & set(member.tests)
        and not _is_nearest(member)
        for member in members(anchor)
    )


def _is_nearest(anchor: Description) -> bool:
    """To whichever object is placed."""
    ranks = (test for test in anchor.tests if isinstance(test, Rank) and test.measure == "distance")
    return any(rank.anchor in (None, IT) for rank in ranks)


def one_hand() -> BadInput:
    return BadInput("bad_sentence", "The hand holds one object at a time. Say where to put them.")
