"""The facts that a place stands for: "on the plate", "to the tray", "where the can is"."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutee.concepts.concept import missing_anchor
from tutee.errors import BadInput
from tutee.goals.facts import AT, IN, ON, Anchor, Fact, Region, Spot, Tabletop
from tutee.language.command import (
    Colored,
    Description,
    InPlaceOf,
    Pile,
    Place,
    Pronoun,
    Rank,
    Related,
    Several,
    Side,
    To,
)
from tutee.language.discourse import Role
from tutee.language.phrases import IT
from tutee.language.selecting import Selector
from tutee.language.survey import Survey
from tutee.world.world import World

# Metres from the table's middle to the region that a side's name means, and then its size.
_SIDE_OFFSET = {"left": 0.24, "right": 0.24, "front": 0.15, "back": 0.13, "middle": 0.0}
_SIDE_SIZE = {"front": (0.16, 0.5), "back": (0.14, 0.5), "middle": (0.24, 0.3)}
_ONE_EACH = (IN, ON, "next to")  # "the cups on the plates" pairs them off
# In "one left of the plate and one right of it", "it" is not the object that was moved last.
_OF_THE_SAME_ANCHOR = ({IN}, {"left of", "right of"}, {"in front of", "behind"})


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
            last, ray = selector.said.last, survey.world.pointing
            if last is None and ray and not ray.candidates and ray.end[2] < 0.01:
                return _facts(selector, subjects, Spot(*ray.end[:2].round(3).tolist()), what)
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
    if Colored(None) in anchor.tests or is_nearest(anchor):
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
        return sum(trouble(survey, fact) for fact in facts) if place.anchors == 1 else 1

    anchors = selector.anchors(anchor, replace(role, cost=cost))
    if place.anchors == 2:
        if len(anchors) != 2:
            raise BadInput("needs_anchor", f"{relation!r} takes two objects, not {anchor.text!r}.")
        if anchors[0] == anchors[1]:
            raise BadInput("same_object", f"{anchor.text!r} is one place. Name two.")
        return [Fact(relation, one, tuple(anchors)) for one in subjects]
    if anchor.head == Pile() or (anchor.head == Pronoun("them") and relation == ON):
        carrying = {selector.support_of(one) for one in survey.supports}
        tops = [one for one in anchors if one not in carrying]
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
    slots = list(anchors) * math.ceil(len(subjects) / len(anchors))
    return assigned(survey, relation, subjects, slots)


def assigned(
    survey: Survey, relation: str, subjects: Sequence[int], slots: Sequence[Anchor]
) -> list[Fact]:
    """One subject for each slot, as far as both go."""
    from scipy.optimize import linear_sum_assignment

    facts = [[Fact(relation, one, (slot,)) for slot in slots] for one in subjects]
    costs = np.array([[trouble(survey, fact) for fact in row] for row in facts])
    return [facts[row][column] for row, column in zip(*linear_sum_assignment(costs), strict=True)]


def trouble(survey: Survey, fact: Fact) -> float:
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
    message = f"'To {survey.name(anchor)}' may be on it or next to it. Say which."
    raise BadInput("ambiguous_sentence", message)


def is_wider(survey: Survey, anchor: int, subject: int) -> bool:
    return bool(survey.world.entity(anchor).size[1] > survey.world.entity(subject).size[1])


def _side_of_the_table(survey: Survey, side: str) -> Region:
    centre = survey.middle + (0 if side == "middle" else _SIDE_OFFSET[side] * survey.way(side))
    front = survey.way("front")
    name = "middle of the table" if side == "middle" else f"{side} side of the table"
    yaw = math.degrees(math.atan2(front[1], front[0]))
    return Region(name, *centre.tolist(), *_SIDE_SIZE.get(side, (0.4, 0.28)), yaw)  # type: ignore[call-arg]


def is_nearest(anchor: Description) -> bool:
    """To whichever object is placed."""
    ranks = (test for test in anchor.tests if isinstance(test, Rank) and test.measure == "distance")
    return any(rank.anchor in (None, IT) for rank in ranks)
