"""Which objects on this table play the parts of those that a task was shown with."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.mapping.mapper import SURE, Mapper
from tutee.tasks.demonstration import Demonstration, Thing

# How far two sightings of one object may differ.
_SAME_HUE = 12.0  # degrees
_SAME_SIZE, _SAME_SHARE = 0.008, 0.12  # metres of a side, plus this share of it


@dataclass(frozen=True)
class ObjectMatch:
    """Sources are the numbers in the demonstration, and targets the numbers here."""

    mapping: dict[str, str]  # a source that is left out has no counterpart
    kinds: dict[str, str]  # for "every cup": the category that stands for it here
    confidence: float
    question: str | None  # the source to give a hint about, while unsure

    @property
    def sure(self) -> bool:
        return self.question is None


def match_objects(
    shown: Demonstration, here: Sequence[Thing], hints: Mapping[str, str | None]
) -> ObjectMatch:
    """Hints come first, then what was recognised, and the mapper decides the rest."""
    mapping = {source: target for source, target in hints.items() if target is not None}
    kinds = _kinds(shown, here, mapping)
    parts = [thing for thing in shown.participants.values() if thing.category not in kinds]
    free = [thing for thing in here if thing.category not in kinds.values()]

    def still_open() -> tuple[list[Thing], list[Thing]]:
        return (
            [thing for thing in parts if thing.id not in mapping and thing.id not in hints],
            [thing for thing in free if thing.id not in mapping.values()],
        )

    mapping |= _only_of_their_category(*still_open(), parts, free)
    if all(
        _look_alike(shown.participants[source], _find(here, to))
        for source, to in hints.items()
        if to
    ):
        mapping |= _same_objects(*still_open())
    sources, targets = still_open()
    if not sources or not targets:
        return ObjectMatch(mapping, _kinds(shown, here, mapping), 1.0, None)

    told = [thing for thing in parts if thing.id in hints]
    sources += told
    targets += [_find(here, target) for thing in told if (target := hints[thing.id])]
    mapper = Mapper(
        [thing.item for thing in sources],
        [thing.item for thing in targets],
        [shown.role(thing.id) for thing in sources],
    )
    numbers = {thing.id: index for index, thing in enumerate(targets)}
    for thing in told:
        mapper.hint(sources.index(thing), numbers.get(hints[thing.id] or ""))
    mapping |= {sources[one].id: targets[other].id for one, other in mapper.predict().items()}
    # Being the only candidate is not enough: until a hint, none of these objects may be meant.
    confidence = mapper.confidence if told else min(mapper.confidence, 0.5)
    question = None if confidence >= SURE else sources[mapper.next_question() or 0].id
    return ObjectMatch(mapping, _kinds(shown, here, mapping), confidence, question)


def _find(things: Sequence[Thing], number: str) -> Thing:
    return next(thing for thing in things if thing.id == number)


def _kinds(shown: Demonstration, here: Sequence[Thing], known: Mapping[str, str]) -> dict[str, str]:
    """A kind becomes the category of its known members, unless another part shares that."""
    became: dict[str | None, set[str | None]] = {}
    for source, target in known.items():
        became.setdefault(shown.participants[source].category, set()).add(
            _find(here, target).category
        )
    kinds = {}
    for kind in shown.every:
        categories = became.get(kind) or {kind} & {thing.category for thing in here}
        rivals = {each for other, theirs in became.items() if other != kind for each in theirs}
        if (
            len(categories) == 1
            and (category := min(categories, key=str))
            and category not in rivals
        ):
            kinds[kind] = category
    return kinds


def _only_of_their_category(
    sources: Sequence[Thing], targets: Sequence[Thing], *sides: Sequence[Thing]
) -> dict[str, str]:
    return {
        source.id: target.id
        for source in sources
        for target in targets
        if source.category and source.category == target.category
        if all([thing.category for thing in side].count(source.category) == 1 for side in sides)
    }


def _same_objects(sources: Sequence[Thing], targets: Sequence[Thing]) -> dict[str, str]:
    """All or none: one lookalike may be chance. Twins keep their places as far as they can."""
    alike = [target for target in targets if any(_look_alike(one, target) for one in sources)]
    if not sources or len(alike) != len(sources):
        return {}
    apart = np.array([[math.dist(a.position, b.position) for b in alike] for a in sources])
    unlike = np.array([[not _look_alike(one, other) for other in alike] for one in sources])
    rows, columns = linear_sum_assignment(apart**2 + 1e3 * unlike)
    if unlike[rows, columns].any():
        return {}
    return {sources[row].id: alike[column].id for row, column in zip(rows, columns, strict=True)}


def _look_alike(one: Thing, other: Thing) -> bool:
    if one.hue is None or other.hue is None:
        same_hue = one.hue is other.hue
    else:
        same_hue = abs((one.hue - other.hue + 180) % 360 - 180) <= _SAME_HUE
    sides = zip(one.size, other.size, strict=True)
    return (
        same_hue
        and (one.category == other.category or None in (one.category, other.category))
        and all(abs(ours - theirs) <= _SAME_SIZE + _SAME_SHARE * ours for ours, theirs in sides)
    )
