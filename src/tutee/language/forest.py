"""Every derivation that the grammar allows, each built into a value or dropped as senseless."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.lexer import Lexer
from lark.parsers.earley_forest import SymbolNode

from tutee.errors import BadInput
from tutee.language.tokens import SEPARATORS, Word

_MOST_WORDS, _MOST_RELATIONS = 80, 12  # of one clause
_MOST_NESTED = 5
_MOST_DERIVATIONS = 6000
_WORD_CLASS = re.compile(r"\b[A-Z][A-Z_]*\b")


class TooMuch(BadInput):
    """The time to parse grows with the cube of a clause's relations."""


class Senseless(Exception):
    """The words fit the grammar but mean nothing. An argument tells the user why."""


@dataclass(frozen=True)
class Piece:
    """A word, or a phrase that was built."""

    name: str  # its word class or its rule
    value: Any
    start: int
    end: int
    cost: int = 0


@dataclass
class Phrase:
    """What a rule's builder is given. It may add to the cost."""

    pieces: tuple[Piece, ...]
    sentence: str
    cost: int

    @property
    def text(self) -> str:
        return self.sentence[self.pieces[0].start : max(piece.end for piece in self.pieces)]

    def has(self, *names: str) -> bool:
        return any(piece.name in names for piece in self.pieces)

    def all(self, *names: str) -> list[Any]:
        return [piece.value for piece in self.pieces if piece.name in names]

    def one(self, *names: str) -> Any:
        """None if there is none."""
        values = self.all(*names)
        if len(values) > 1:
            raise Senseless
        return values[0] if values else None


Builders = Mapping[str, Callable[[Phrase], Any]]


def derive(text: str, words: Sequence[Word], start: str, builders: Builders) -> list[Piece]:
    """At least one, and the cheapest first."""
    said = text[min(one.start for one in words) : max(one.end for one in words)] if words else text
    too_much = TooMuch("bad_sentence", f"{said!r:.80} says too much at once. Split it up.")
    if len(words) > _MOST_WORDS or _is_tangled(words):
        raise too_much
    try:
        root: Any = _parser().parse([*words, Word("END", None, 0, 0)], f"start_{start}")  # type: ignore[arg-type]
    except UnexpectedInput as error:
        word = getattr(getattr(error, "token", None), "value", None)
        stuck = text[word.start : word.end] if isinstance(word, Word) else ""
        why = f"{stuck!r} does not fit there." if stuck else "It ends too soon."
        raise _unreadable(said, why) from None
    known: dict[int, list[tuple[Piece, ...]]] = {}
    reasons: list[str] = []
    budget = _MOST_DERIVATIONS

    def expand(node: Any) -> list[tuple[Piece, ...]]:
        nonlocal budget
        if node is None:
            return [()]
        if not isinstance(node, SymbolNode):
            word = node.token.value
            return [(Piece(word.word_class, word.meaning, word.start, word.end),)]
        if id(node) not in known:
            rows = []
            for packed in node.children:
                lefts, rights = expand(packed.left), expand(packed.right)
                budget -= len(lefts) * len(rights)
                if budget < 0:
                    raise too_much
                rows += [left + right for left in lefts for right in rights]
            name = "" if node.is_intermediate else str(node.s.name)
            known[id(node)] = list(built(name, rows)) if name in builders else rows
        return known[id(node)]

    def built(name: str, rows: list[tuple[Piece, ...]]) -> Iterator[tuple[Piece, ...]]:
        cheapest: dict[Any, Piece] = {}
        for row in rows:
            phrase = Phrase(row, text, sum(piece.cost for piece in row))
            try:
                value = builders[name](phrase)
            except Senseless as why:
                reasons.extend(why.args)
                continue
            if value not in cheapest or phrase.cost < cheapest[value].cost:
                cheapest[value] = Piece(name, value, row[0].start, row[-1].end, phrase.cost)
        return ((piece,) for piece in cheapest.values())

    readings = sorted((row[0] for row in expand(root)), key=lambda piece: piece.cost)
    if not readings:
        raise _unreadable(said, reasons[-1] if reasons else "")
    return readings


def _is_tangled(words: Sequence[Word]) -> bool:
    relations = [0]  # of each run of words between separators
    for word in words:
        if word.word_class in SEPARATORS:
            relations.append(0)
        relations[-1] += word.word_class in ("REL", "BETWEEN", "UNDER", "SIDE", "WITH", "THAT")
    return max(relations) > _MOST_NESTED or sum(relations) > _MOST_RELATIONS


def _unreadable(said: str, why: str) -> BadInput:
    example = "For example: put the red cup next to the plate."
    return BadInput("bad_sentence", " ".join(f"Cannot read {said!r:.200}. {why} {example}".split()))


class _Words(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, words: Sequence[Word]) -> Iterator[Token]:  # type: ignore[override]
        for index, word in enumerate(words):
            token = Token(word.word_class, str(index))
            token.value = word
            yield token


@cache
def _parser() -> Lark:
    grammar = re.sub("//.*", "", Path(__file__).with_name("grammar.lark").read_text())
    # Each word class gets a rule of its own. Lark 1.1 loses a derivation that ends in a rule
    # where another of the same phrase ends in a terminal.
    classes = sorted(set(_WORD_CLASS.findall(grammar)))
    rules = [_WORD_CLASS.sub(lambda found: f"word_{found[0].lower()}", grammar)]
    rules += [f"word_{name.lower()}: {name}\n%declare {name}" for name in classes]
    starts = re.findall(r"start_\w+", grammar)
    return Lark("\n".join(rules), lexer=_Words, ambiguity="forest", start=starts)
