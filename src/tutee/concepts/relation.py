"""Relations: a concept, or a chain such as `near and not (front or above)`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from tutee.concepts.concept import Concept, missing_anchor
from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.names import canonical_name
from tutee.perception.shape.estimate import ShapeEstimate

SURE = 0.8  # above this it holds beyond doubt, and below 1 - SURE it does not
_LONGEST_CHAIN = 100  # operators and brackets
_OPERATORS = ("and", "or", "not", "(", ")")
_OPERATOR = re.compile(r"([()]|(?<![^\s()])(?:and|or|not)(?![^\s()]))", re.IGNORECASE)

# A concept's name, or an operator with its operands.
Chain: TypeAlias = "str | tuple[str, list[Chain]]"


def concept_name(typed: str) -> str:
    """A name that reads as itself in a chain and in `place`."""
    name = canonical_name(typed)
    if name == "at" or _tokens(name) != [name] or name in _OPERATORS:
        raise BadInput(
            "bad_name",
            f"A concept cannot be called {name!r}: 'at', 'and', 'or', 'not' and brackets have "
            "their own meaning. Join the words with underscores, or pick another name.",
        )
    return name


def parse_chain(text: str) -> Chain:
    """`not` binds tightest, then `and`, then `or`. Other words in a row are one name."""
    tokens = _tokens(text)

    def refusal(expected: str) -> BadInput:
        found = repr(tokens[0]) if tokens else "the end"
        return BadInput(
            "bad_relation",
            f"In {text!r}, expected {expected} but found {found}. Try 'near and not front'.",
        )

    def take(token: str) -> bool:
        return tokens[:1] == [token] and bool(tokens.pop(0))

    def joined(operator: str, operand: Callable[[], Chain]) -> Chain:
        operands = [operand()]
        while take(operator):
            operands.append(operand())
        return operands[0] if len(operands) == 1 else (operator, operands)

    def whole() -> Chain:
        return joined("or", lambda: joined("and", single))

    def single() -> Chain:
        if take("not"):
            return "not", [single()]
        if take("("):
            inner = whole()
            if not take(")"):
                raise refusal("')'")
            return inner
        if not tokens or tokens[0] in _OPERATORS:
            raise refusal("a concept")
        return tokens.pop(0)

    chain = whole()
    if tokens:
        raise refusal("'and' or 'or'")
    return chain


def chain_names(chain: Chain) -> list[str]:
    return (
        [chain]
        if isinstance(chain, str)
        else [name for part in chain[1] for name in chain_names(part)]
    )


@dataclass(frozen=True, eq=False)
class Relation:
    text: str
    chain: Chain
    concepts: Mapping[str, Concept]

    @property
    def needs_anchor(self) -> bool:
        return any(concept.needs_anchor for concept in self.concepts.values())

    def bind(self, moving: ShapeEstimate, anchor: ShapeEstimate | None) -> Situation:
        if anchor is None and self.needs_anchor:
            raise missing_anchor(self.text)
        return Situation(self, moving, moving if anchor is None else anchor)

    def caveats(self, moving: str | None, anchor: str | None) -> list[str]:
        """A sentence for each object of a category that a concept was not taught for."""
        return [
            f"{concept.name!r} was taught with {', '.join(taught)} as the {role}, not {category}."
            for concept in self.concepts.values()
            for role, category, taught in (
                ("moving object", moving, concept.settings.moving),
                ("anchor", anchor if concept.needs_anchor else None, concept.settings.anchor),
            )
            if category and taught and category.replace(" ", "_") not in taught
        ]


@dataclass(frozen=True, eq=False)
class Situation:
    """A relation between two seen objects, as it is and as it would be after moving the first."""

    relation: Relation
    moving: ShapeEstimate
    anchor: ShapeEstimate

    def score(self) -> float:
        return float(
            self._combine(lambda concept: concept.judge(self.moving, self.anchor), np.minimum)
        )

    def scores(self, motions: Floats) -> Floats:
        return self._combine(
            lambda concept: concept.scores(self.moving, self.anchor, motions), np.minimum
        )

    def merit(self, motions: Floats) -> Floats:
        """A smooth log-probability: about -0.7 on the boundary, and near 0 deep inside."""
        soft = self._combine(
            lambda concept: concept.softly(self.moving, self.anchor, motions), np.multiply
        )
        return np.log(np.maximum(soft, 1e-30))

    def _combine(self, measure: Callable[[Concept], Any], both: np.ufunc) -> Floats:
        values = {name: measure(concept) for name, concept in self.relation.concepts.items()}

        def value(chain: Chain) -> Any:
            if isinstance(chain, str):
                return values[chain]
            operator, parts = chain[0], [value(part) for part in chain[1]]
            if operator == "not":
                return 1 - parts[0]
            if operator == "and":
                return reduce(both, parts)
            return 1 - reduce(both, [1 - part for part in parts])

        return np.asarray(value(self.relation.chain))


def _tokens(text: str) -> list[str]:
    # Folded first, since an input method may give full-width brackets and letters.
    pieces = _OPERATOR.split(unicodedata.normalize("NFKC", text), maxsplit=_LONGEST_CHAIN + 1)
    if len(pieces) > 2 * _LONGEST_CHAIN + 1:
        raise BadInput("bad_relation", f"A relation may have at most {_LONGEST_CHAIN} operators.")
    return [canonical_name(piece) for piece in pieces if piece.strip()]
