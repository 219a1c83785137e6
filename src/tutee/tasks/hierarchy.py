"""An abstraction hierarchy: which operators and predicates matter to a task, and by what name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tutee.errors import BadInput, Unknown
from tutee.tasks.strips import Atom, Domain, Operator


@dataclass(frozen=True)
class Hierarchy:
    """What is not listed stays as it is. What maps to None is left to the concrete level."""

    operators: Mapping[str, str | None] = field(default_factory=dict)  # to `pick ?block ?table`
    predicates: Mapping[str, str | None] = field(default_factory=dict)  # to a name

    def head(self, operator: Operator) -> Atom | None:
        """The abstract operator: a name, and the parameters that it keeps."""
        if operator.name not in self.operators:
            return (operator.name, *operator.parameters)
        abstract = self.operators[operator.name]
        return tuple(abstract.strip("()").split()) if abstract else None

    def fact(self, atom: Atom) -> Atom | None:
        predicate = self.predicates.get(atom[0], atom[0])
        return (predicate, *atom[1:]) if predicate else None


def _abstractions(
    path: Path, table: Mapping[str, str | None] | None, form: str, example: str
) -> dict[str, str | None]:
    tidy: dict[str, str | None] = {}
    for name, typed in (table or {}).items():
        abstract = " ".join((typed or "").lower().split())
        if abstract and not re.fullmatch(form, abstract):
            raise BadInput(
                "bad_config", f"{path}: {name} should map to null, or be written like `{example}`."
            )
        tidy[name.lower()] = None if abstract in ("", "nil", "none") else abstract
    return tidy


def read_hierarchy(path: Path, domain: Domain) -> Hierarchy:
    from tutee.formats.config import Config, read_config

    class HierarchyFile(Config):
        operators: dict[str, str | None] | None = None
        predicates: dict[str, str | None] | None = None

    typed = read_config(path, HierarchyFile)
    hierarchy = Hierarchy(
        _abstractions(path, typed.operators, r"\(?\w[\w.-]*( \?\S+?)*\)?", "take ?cup"),
        _abstractions(path, typed.predicates, r"\w[\w.-]*", "near"),
    )
    for name in sorted(hierarchy.operators.keys() - domain.operators.keys()):
        raise Unknown("operator", name, domain.operators, f"See {path}.")
    for name in sorted(hierarchy.predicates.keys() - domain.predicates.keys()):
        raise Unknown("predicate", name, domain.predicates, f"See {path}.")
    for operator in domain.operators.values():
        for term in (hierarchy.head(operator) or ())[1:]:
            if term not in operator.parameters:
                raise Unknown(
                    "parameter", term, operator.parameters, f"See {operator.name} in {path}."
                )
    arities: dict[str, int] = {}
    for name, arity in domain.predicates.items():
        abstract = hierarchy.predicates.get(name, name)
        if abstract and arities.setdefault(abstract, arity) != arity:
            raise BadInput("bad_config", f"{path} merges predicates of two arities in {abstract}.")
    return hierarchy
