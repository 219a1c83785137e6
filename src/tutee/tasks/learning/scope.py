"""The scope of applicability: a three-valued summary of the problem that a schema came from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import prod

from tutee.tasks.experience import key_propositions
from tutee.tasks.hierarchy import Hierarchy
from tutee.tasks.strips import Problem

# A type, then the stamped unary predicates that its objects share.
Group = tuple[str, ...]


@dataclass(frozen=True)
class Scope:
    """A relation that is absent is false. One that is listed holds always (True) or maybe."""

    summaries: Mapping[Group, bool]  # whether the group has several objects
    relations: Mapping[tuple[str, tuple[Group, ...]], bool]

    @staticmethod
    def of(problem: Problem, hierarchy: Hierarchy) -> Scope:
        facts = dict.fromkeys(key_propositions(problem, hierarchy))
        marks = defaultdict(list)
        for atom in facts:
            if len(atom) == 2:
                marks[atom[1]].append(atom[0])
        group = {name: (kind, *sorted(marks[name])) for name, kind in problem.objects.items()}
        sizes = Counter(group.values())
        counts = Counter(
            (atom[0], tuple([group[name] for name in atom[1:]])) for atom in facts if len(atom) != 2
        )
        return Scope(
            {each: size > 1 for each, size in sizes.items()},
            {key: count == prod(sizes[each] for each in key[1]) for key, count in counts.items()},
        )

    @staticmethod
    def of_kinds(kinds: Iterable[str]) -> Scope:
        """For objects of which only the kind is known."""
        return Scope({(kind,): count > 1 for kind, count in Counter(kinds).items()}, {})

    def misfits(self, other: Scope) -> list[str]:
        """How a problem, summarised as `other`, fails to fit. Nothing means that it fits."""
        faults = []
        for group, several in other.summaries.items():
            if group not in self.summaries:
                faults.append(f"the experience had no {spell_group(group)}")
            elif several and not self.summaries[group]:
                faults.append(f"the experience had only one {spell_group(group)}")
        faults += [
            f"the problem has no {spell_group(group)}"
            for group in self.summaries
            if group not in other.summaries
        ]
        for key in {**self.relations, **other.relations}:
            if all(group in self.summaries and group in other.summaries for group in key[1]):
                if key not in self.relations:
                    faults.append(f"the experience never had {spell_relation(*key)}")
                elif self.relations[key] and not other.relations.get(key):
                    faults.append(f"the experience always had {spell_relation(*key)}")
        return faults


def spell_group(group: Group) -> str:
    return f"{group[0]} [{', '.join(group[1:])}]" if group[1:] else f"{group[0]} [no unary facts]"


def spell_relation(predicate: str, groups: tuple[Group, ...]) -> str:
    return f"{predicate}({'; '.join(map(spell_group, groups))})"
