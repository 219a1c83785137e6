"""A set of facts, indexed so that operators can be matched without grounding them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from tutee.tasks.strips import NOT, Atom, Binding, Operator, Problem, ground, holds

# The objects that each variable may stand for. Dictionaries keep their order, and so plans repeat.
Ranges = Mapping[str, dict[str, None]]

_NONE: dict[Atom, None] = {}
_NO_MATCH: Iterator[Binding] = iter(())


class Facts:
    def __init__(self, atoms: Iterable[Atom] = ()) -> None:
        self.atoms: set[Atom] = set()
        self._index: dict[str | tuple[str, int, str], dict[Atom, None]] = {}
        for atom in atoms:
            self.add(atom)

    def add(self, atom: Atom) -> None:
        self.atoms.add(atom)
        predicate, index = atom[0], self._index
        index.setdefault(predicate, {})[atom] = None
        for place in range(1, len(atom)):
            index.setdefault((predicate, place, atom[place]), {})[atom] = None

    def remove(self, atom: Atom) -> None:
        self.atoms.remove(atom)
        predicate, index = atom[0], self._index
        del index[predicate][atom]
        for place in range(1, len(atom)):
            del index[predicate, place, atom[place]][atom]

    def match(
        self, patterns: Sequence[Atom], binding: Binding, ranges: Ranges
    ) -> Iterator[Binding]:
        """Each way to extend the binding, over `ranges` too, so that all patterns hold."""
        index, atoms, get = self._index, self.atoms, binding.get
        fewest: dict[Atom, None] | None = None
        chosen: Atom = ()
        pending = []
        for pattern in patterns:
            atom = tuple(map(get, pattern, pattern))
            if atom in atoms:
                continue
            predicate = atom[0]
            bucket, unbound = index.get(predicate, _NONE), False
            for place in range(1, len(atom)):
                if atom[place][0] == "?":
                    unbound = True
                elif len(some := index.get((predicate, place, atom[place]), _NONE)) < len(bucket):
                    bucket = some
            if predicate.startswith(NOT):
                if unbound:
                    pending.append(atom)
                elif not holds(atom, atoms):
                    return _NO_MATCH
            elif not unbound or not bucket:
                return _NO_MATCH
            else:
                pending.append(atom)
                if fewest is None or len(bucket) < len(fewest):
                    fewest, chosen = bucket, atom
        if fewest is None:
            if binding.keys() >= ranges.keys():
                return iter((binding,))
            return self._complete(pending, binding, ranges)
        pending.remove(chosen)
        return self._branch(chosen, fewest, pending, binding, ranges)

    def _branch(
        self,
        pattern: Atom,
        facts: Iterable[Atom],
        rest: list[Atom],
        binding: Binding,
        ranges: Ranges,
    ) -> Iterator[Binding]:
        for fact in facts:
            extended = unify(pattern, fact, binding, ranges)
            if extended is not None:
                yield from self.match(rest, extended, ranges)

    def _complete(self, negated: list[Atom], binding: Binding, ranges: Ranges) -> Iterator[Binding]:
        free = [variable for variable in ranges if variable not in binding]
        for objects in product(*(ranges[variable] for variable in free)):
            full = {**binding, **dict(zip(free, objects, strict=True))}
            if not negated or all(holds(ground(atom, full), self.atoms) for atom in negated):
                yield full


def unify(pattern: Atom, fact: Atom, binding: Binding, ranges: Ranges) -> Binding | None:
    """The binding, extended so that the pattern's terms are the fact's."""
    extended = dict(binding)
    for place in range(1, len(pattern)):
        term, name = pattern[place], fact[place]
        if term[0] != "?":
            if term != name:
                return None
        elif extended.setdefault(term, name) != name or (
            term in ranges and name not in ranges[term]
        ):
            return None
    return extended


def ranges_of(operator: Operator, problem: Problem) -> Ranges:
    """By type, and by the unary facts that never change: untyped domains state types that way."""
    init = set(problem.init)
    ranges = {}
    for variable, kinds in zip(operator.parameters, operator.types, strict=True):
        marks = [
            atom[0]
            for atom in operator.needs
            if atom[1:] == (variable,) and atom[0].removeprefix(NOT) not in problem.domain.fluents
        ]
        names = problem.objects_of(kinds)
        for mark in marks:
            names = [name for name in names if holds((mark, name), init)]
        ranges[variable] = dict.fromkeys(names)
    return ranges
