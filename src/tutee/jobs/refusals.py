"""What blocks a goal, in words. An error names the `object` that it is about."""

from __future__ import annotations

from collections.abc import Sequence

from tutee.errors import CannotDo
from tutee.goals.facts import Fact, Spot
from tutee.jobs.words import Names, capitalised
from tutee.world.world import World


def nowhere(names: Names, number: int, facts: Sequence[Fact], container: int | None) -> CannotDo:
    """Not even on a table with no other objects."""
    if not facts:
        return no_parking(names, number)
    if len(facts) > 1 or facts[0].subject != number:
        circular = any(fact.subject != number for fact in facts)
        return CannotDo(
            "impossible_goal",
            f"No place for {names.of(number)} makes all of this true: {names.facts(facts)}. "
            + ("The goal goes round in a circle." if circular else "Leave one out."),
            object=number,
        )
    if container is not None:
        return CannotDo(
            "does_not_fit",
            f"{capitalised(names.of(number))} does not fit within the rim of "
            f"{names.of(container)}, or that is out of reach. Choose another container.",
            object=number,
        )
    words = f"There is no place within reach for {names.of(number)} {names.where(facts)}."
    if any(isinstance(anchor, Spot) for anchor in facts[0].anchors):
        advice = "Pick a spot on the table that the camera sees, 0.3 to 0.8 m from the base."
    else:
        advice = "It may be too large for that, or would not rest there."
    return CannotDo("no_reachable_goal", f"{words} {advice}", object=number)


def no_room(
    names: Names, number: int, facts: Sequence[Fact], support: int | None, others: Sequence[int]
) -> CannotDo:
    own = [fact for fact in facts if fact.subject == number]
    if not own:
        return no_parking(names, number)
    if support is None:
        reason, words = "no_room", f"There is no room for {names.of(number)} {names.where(own)}"
    else:
        reason = "container_full"
        words = f"{capitalised(names.of(support))} is too full: {names.of(number)} has no room"
    return CannotDo(
        reason,
        f"{words}, because of {names.of(*others)}. Ask for less, or clear some room.",
        object=number,
        blocked_by=list(others),
    )


def no_parking(names: Names, number: int) -> CannotDo:
    return CannotDo(
        "no_room",
        f"{capitalised(names.of(number))} is in the way, and there is no room to put it aside. "
        "Clear some room.",
        object=number,
    )


def deadlock(names: Names, numbers: Sequence[int]) -> CannotDo:
    return CannotDo(
        "impossible_goal",
        f"There is no order in which to move {names.of(*numbers)}: each waits for another. "
        "Move one of them by hand.",
    )


def immovable(names: Names, world: World, number: int) -> CannotDo:
    why = "it is fixed" if world.entity(number).fixed else "the hand cannot take it"
    return CannotDo(
        "no_grasp",
        f"{capitalised(names.of(number))} would have to move, but {why}. Move it by hand.",
        object=number,
    )
