"""The facts of a stack, a row, a swap and a sorting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats, Mask
from tutee.goals.facts import IN, ON, Anchor, Fact, Goal, Tabletop
from tutee.language.aims import Aim
from tutee.language.command import (
    Arrange,
    Colored,
    Description,
    Kind,
    Order,
    Put,
    Rank,
    Related,
    Several,
    To,
)
from tutee.language.discourse import Role
from tutee.language.place_phrases import rests
from tutee.language.places import facts_of, in_place_of, is_wider, paired
from tutee.language.putting import subjects_for, worded
from tutee.language.ranking import SIZES, in_order, measured, tolerance
from tutee.language.selecting import Selector
from tutee.language.survey import Survey, listed
from tutee.world.world import World

NEXT_TO = "next to"
_STEADY = 0.1  # by how much wider than its support an object may be, where no order is given
_FIRST, _LAST = ("left", "bottom", "front", "first"), ("right", "top", "back", "last")


def arrange(selector: Selector, action: Arrange) -> Aim:
    places = action.places[0] if action.places else ()
    numbers = subjects_for(selector, Put(action.what), places)
    if action.shape == "colors":
        aim = _sorted_by_color(selector, action, numbers)
    else:
        if places and not isinstance(action.what.head, Several):  # on the biggest one
            aside = Selector(selector.survey, lambda asked: min(asked.candidates), selector.said)
            facts = facts_of(aside, numbers, places, action.what)
            numbers = [one for one in numbers if not any(one in fact.anchors for fact in facts)]
        if len(numbers) < 2 and not (places and numbers):
            found = selector.survey.names(numbers) or "nothing"
            message = f"That takes several objects, and {action.what.text!r} is only {found}."
            raise CannotDo("no_such_object", message)
        build = {"stack": _stack, "row": _row, "swap": _swap, "reverse": _reversed}.get(
            action.shape, _grouped
        )
        aim = build(selector, action, numbers)
    selector.said = replace(selector.said, topic=aim.moved)
    return aim


def _stack(selector: Selector, action: Arrange, numbers: list[int]) -> Aim:
    survey, order = selector.survey, action.order
    if not order.listed:
        if not isinstance(action.what.head, Several):  # what is stacked already may stay so
            carrying = set(survey.supports.values())
            numbers.sort(key=lambda one: (one not in carrying, len(selector.supports_of(one))))
        widths = -measured(survey, numbers, "width")
        numbers = in_order(numbers, widths, _STEADY)
    numbers = _ordered(selector, numbers, order, descending=True)
    facts = facts_of(selector, numbers[:1], action.places[0] if action.places else (), action.what)
    if any(one in fact.anchors for fact in facts for one in numbers):
        raise BadInput("same_object", "A stack cannot stand on one of its own objects.")
    facts += [Fact(ON, upper, (lower,)) for lower, upper in pairwise(numbers)]
    return Aim(f"stack {worded(survey, facts)}", tuple(numbers), Goal(tuple(facts)))


def _row(selector: Selector, action: Arrange, numbers: list[int]) -> Aim:
    from tutee.goals.rows import row_goal

    survey, order = selector.survey, action.order
    depthwise = order.depthwise or any(end in ("front", "back") for _, end in order.pins)
    start, end = ("front", "back") if depthwise else ("left", "right")
    if not isinstance(action.what.head, Several):
        numbers = in_order(numbers, measured(survey, numbers, end), 0)
        order = replace(order, backwards=order.backwards and order.measure is not None)
    numbers = _ordered(selector, numbers, order, descending=False)
    facts = facts_of(selector, numbers, action.places[0] if action.places else (), action.what)
    if any(fact.relation in (IN, ON) and fact.objects[1:] for fact in facts):
        raise BadInput("bad_sentence", "A row is made on the table, or in a region.")

    def later(world: World) -> Goal:
        def allowed(number: int, places: Floats) -> Mask:
            shape = world.entity(number).shape
            motions = np.tile(np.eye(4), (len(places), 1, 1))
            motions[:, :2, 3], motions[:, 2, 3] = places - shape.centre[:2], -shape.base
            own = [fact for fact in facts if fact.subject == number and fact.anchors]
            return survey.judge.objective(world, number, own).scores(motions) > 0.8

        return row_goal(world, numbers, survey.way(end), survey.middle, allowed)

    where = listed(dict.fromkeys(map(survey.worded, facts)))
    words = f"line up {survey.names(numbers)} from {start} to {end}{where and ', '}{where}"
    return Aim(words, tuple(numbers), Goal(tuple(facts)), later, reads_places=True)


def _reversed(selector: Selector, action: Arrange, numbers: list[int]) -> Aim:
    """A stack, or else a row."""
    survey = selector.survey
    if not any(selector.support_of(one) in numbers for one in numbers):
        numbers = in_order(numbers, measured(survey, numbers, "left"), 0)
        return _row(
            selector, Arrange(Description("", Several(())), "row", Order(listed=True)), numbers
        )
    numbers.sort(key=lambda one: -len(selector.supports_of(one)))
    if any(selector.support_of(upper) != lower for upper, lower in pairwise(numbers)):
        raise BadInput(
            "ambiguous_object", f"{action.what.text!r} are not one stack.", candidates=numbers
        )
    base = selector.support_of(numbers[-1])
    facts = [Fact(ON, numbers[0], (Tabletop() if base is None else base,))]
    facts += [Fact(ON, upper, (lower,)) for lower, upper in pairwise(numbers)]
    return Aim(f"stack {worded(survey, facts)}", tuple(numbers), Goal(tuple(facts)))


def _ordered(selector: Selector, numbers: list[int], order: Order, descending: bool) -> list[int]:
    """From the bottom, or the left. `descending` is how a size is meant if that is not said."""
    pins, measure = list(order.pins), order.measure
    descending = descending if order.descending is None else order.descending != order.backwards
    for thing, end in order.pins:
        match thing.head, thing.tests:
            case Kind(), (Rank(by, most, _, 1),) if by in SIZES and end != "middle":
                measure, descending = by, most == (end in _FIRST)
                pins.remove((thing, end))
    if measure:
        values = measured(selector.survey, numbers, measure) * (-1 if descending else 1)
        numbers = in_order(numbers, values, tolerance(measure) / 2)
    elif order.backwards:
        numbers = numbers[::-1]
    pinned: dict[str, int] = {}
    for thing, end in pins:
        place = "first" if end in _FIRST else "last" if end in _LAST else end
        found = selector.objects(thing, Role(among=numbers))
        if len(found) > 1 or place in pinned or found[0] in pinned.values():
            raise BadInput("never_holds", f"{thing.text!r} cannot have that place in the order.")
        pinned[place] = found[0]
    rest = [one for one in numbers if one not in pinned.values()]
    for place, index in (("first", 0), ("middle", len(numbers) // 2), ("last", len(numbers))):
        if place in pinned:
            rest.insert(index, pinned[place])
    return rest


def _swap(selector: Selector, action: Arrange, numbers: list[int]) -> Aim:
    survey = selector.survey
    if len(numbers) != 2:
        raise BadInput(
            "ambiguous_object",
            f"A swap takes two objects, and {action.what.text!r} are {survey.names(numbers)}.",
            candidates=numbers,
        )
    other = dict(zip(numbers, numbers[::-1], strict=True))

    def later(world: World) -> Goal:
        facts = [fact for one in other for fact in in_place_of(world, one, other[one])]
        for upper in numbers:  # what is between them in one stack stays between them
            between = []
            below = world.support_of(upper)
            while below is not None and below != other[upper]:
                between.append(below)
                below = world.support_of(below)
            if below is not None:
                facts += [Fact(ON, one, (under,)) for one, under in pairwise([*between, upper])]
        return Goal(tuple(facts))

    return Aim(f"swap {survey.names(numbers)}", tuple(numbers), later=later, reads_places=True)


def _grouped(selector: Selector, action: Arrange, numbers: list[int]) -> Aim:
    survey = selector.survey
    places = action.places[0] if action.places else ()
    facts = facts_of(selector, numbers, places, action.what)
    if action.shape == "apart":
        facts += _apart([[one] for one in numbers])
    elif not any(map(rests, places)):
        facts += _together(survey, numbers)
    return Aim(f"put {worded(survey, facts)}", tuple(numbers), Goal(tuple(facts)))


def _together(survey: Survey, numbers: Sequence[int]) -> list[Fact]:
    """Each next to one before it, beginning with those that are so already."""
    joined, facts = [_leader(survey, numbers)], []
    while rest := [one for one in numbers if one not in joined]:
        options = [Fact(NEXT_TO, one, (other,)) for one in rest for other in joined]
        facts.append(next((fact for fact in options if survey.holds(fact)), options[0]))
        joined.append(facts[-1].subject)
    return facts


def _leader(survey: Survey, numbers: Sequence[int]) -> int:
    def company(one: int) -> int:
        return sum(survey.holds(Fact(NEXT_TO, other, (one,))) for other in numbers if other != one)

    return max(numbers, key=lambda one: (survey.supports[one] is None, company(one)))


def _apart(groups: Sequence[Sequence[int]]) -> list[Fact]:
    return [
        Fact(f"not {NEXT_TO}", one, (other,))
        for first, second in combinations(groups, 2)
        for one in second
        for other in first
    ]


def _sorted_by_color(selector: Selector, action: Arrange, numbers: list[int]) -> Aim:
    survey, world = selector.survey, selector.survey.world
    relation, holders = _holders(selector, action)
    if not holders:  # the table may have a container of each colour
        everything = action.what.head == Kind() and not action.what.tests
        holders = [
            one
            for one in world.entities
            if world.entity(one).hollow and (everything or one not in numbers)
        ]
        holders = [one for one in holders if not _goes_in_another(survey, one, holders)]
    loose = [one for one in numbers if one not in holders]
    groups = _by_color(survey, loose)
    own = {color: [one for one in holders if world.entity(one).color == color] for color in groups}
    if action.places:
        _share_out(survey, groups, own, holders)
    obvious = all(
        len(own[color]) == 1 and all(is_wider(survey, own[color][0], one) for one in group)
        for color, group in groups.items()
    )
    if groups and (action.places or obvious):
        facts = [
            fact
            for color, group in groups.items()
            for fact in paired(survey, relation, group, own[color])
        ]
        return Aim(f"sort by colour: put {worded(survey, facts)}", tuple(loose), Goal(tuple(facts)))
    groups = _by_color(survey, numbers)
    facts = [fact for group in groups.values() for fact in _together(survey, group)]
    facts += _apart(sorted(groups.values(), key=len, reverse=True))
    words = "; ".join(survey.names(group) for group in groups.values())
    return Aim(f"sort by colour, into groups: {words}", tuple(numbers), Goal(tuple(facts)))


def _goes_in_another(survey: Survey, number: int, holders: Sequence[int]) -> bool:
    """As a red cup does in a red tray."""
    own, *others = map(survey.world.entity, (number, *holders))
    return any(one.color == own.color and one.size[1] > 1.3 * own.size[1] for one in others)


def _holders(selector: Selector, action: Arrange) -> tuple[str, list[int]]:
    match action.places:
        case ():
            return IN, []
        case ((Related(anchor=anchor) | To(anchor=anchor) as place,),) if anchor:
            tests = tuple(test for test in anchor.tests if test != Colored(None))
            every = (
                anchor
                if isinstance(anchor.head, Several)
                else replace(anchor, amount="every", tests=tests)
            )
            found: list[Anchor] = selector.anchors(every)
            if all(isinstance(one, int) for one in found):
                return place.relation if isinstance(place, Related) else IN, found  # type: ignore[return-value]
    raise BadInput("bad_sentence", "Sort by colour into objects, as in 'into the bowls'.")


def _by_color(survey: Survey, numbers: Sequence[int]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for number in numbers:
        color = survey.world.entity(number).color
        if color is None:
            raise CannotDo("cannot_tell", f"The colour of {survey.name(number)} cannot be seen.")
        groups.setdefault(color, []).append(number)
    return groups


def _share_out(
    survey: Survey, groups: dict[str, list[int]], own: dict[str, list[int]], holders: list[int]
) -> None:
    """Colours that no holder has get one of the others each."""
    homeless = [color for color in groups if not own[color]]
    spare = [one for one in holders if not any(one in each for each in own.values())]
    if len(spare) < len(homeless):
        raise CannotDo(
            "no_room",
            f"There are {len(groups)} colours ({listed(groups)}), and only "
            f"{survey.names(holders)} to sort them into.",
        )
    for color in homeless:
        has = [survey.supports[one] for one in groups[color]]
        own[color] = [max(spare, key=has.count)]
        spare.remove(own[color][0])
