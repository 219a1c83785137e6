"""Facts that cannot hold together, whatever the table."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from tutee.errors import BadInput
from tutee.goals.facts import IN, ON, Fact, Spot, Tabletop
from tutee.goals.judging import SPOT_TOLERANCE

_CONVERSES = {"right of": "left of", "behind": "in front of"}
_MUTUAL = ("near", "next to", "not near", "not next to")


def contradiction(facts: Sequence[Fact], relation: Callable[[str], object]) -> list[Fact]:
    """Some of the facts that rule each other out. `relation` refuses a chain that never holds."""
    return _in_two_places(facts) or _circular(facts) or _opposed(facts, relation)


def _in_two_places(facts: Sequence[Fact]) -> list[Fact]:
    raised = {fact.subject for fact in facts if fact.relation in (IN, ON) and fact.objects[1:]}
    for one, other in combinations(facts, 2):
        match one.anchors + other.anchors:
            case (Spot() as here, Spot() as there):
                same = math.dist((here.x, here.y), (there.x, there.y)) < SPOT_TOLERANCE
                stacked = raised & {one.subject, other.subject}
                if same != (one.subject == other.subject) and not (same and stacked):
                    return [one, other]
            case (int() | Tabletop() as first, int() | Tabletop() as second) if first != second:
                relations = {one.relation, other.relation}
                nested = IN in relations and Tabletop() not in (first, second)
                if one.subject == other.subject and relations <= {IN, ON} and not nested:
                    return [one, other]
    return []


def _circular(facts: Sequence[Fact]) -> list[Fact]:
    for names in ((ON, IN), ("left of",), ("in front of",)):
        links = {
            fact.objects[:: -1 if fact.relation in _CONVERSES else 1]: fact
            for fact in facts
            if _CONVERSES.get(fact.relation, fact.relation) in names and len(fact.objects) == 2
        }
        order: TopologicalSorter[int] = TopologicalSorter()
        for first, second in links:
            order.add(first, second)
        try:
            order.prepare()
        except CycleError as cycle:
            return [fact for pair, fact in links.items() if set(pair) <= set(cycle.args[1])]
    return []


def _opposed(facts: Sequence[Fact], relation: Callable[[str], object]) -> list[Fact]:
    alike: dict[object, list[Fact]] = defaultdict(list)
    for fact in facts:
        if not any(isinstance(anchor, Spot) for anchor in fact.anchors):
            whom = (fact.subject, *fact.anchors)
            alike[whom].append(fact)
            if fact.relation in _MUTUAL:
                alike[whom[::-1]].append(fact)
    for group in alike.values():
        try:
            relation(" and ".join(dict.fromkeys(f"({fact.relation})" for fact in group)))
        except BadInput as refusal:
            if refusal.reason != "never_holds":
                raise
            return group
    return []
