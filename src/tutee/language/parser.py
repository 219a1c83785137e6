"""Reading a sentence, an object's description, a relation or a step."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Collection
from itertools import chain, combinations, islice
from typing import TypeVar

from tutee.concepts.everyday import EVERYDAY
from tutee.errors import BadInput, Unknown
from tutee.language.actions import CLAUSES
from tutee.language.command import Clause, Command, Description, Joint, Reading, Related
from tutee.language.forest import TooMuch, derive
from tutee.language.tokens import SEPARATORS, Word, split, tidy
from tutee.language.vocabulary import TaughtWords

_Result = TypeVar("_Result")
_MOST_SPELLINGS = 8  # tried, where taught names are also plain English
_VERBS = ("put", "place", "move", "pick up", "take", "stack", "unstack", "swap", "line up", "sort")
_ENDS_A_THING = ("NOUN", "PRONOUN", "POINTED", "DIGITS", "REST", "EVERYTHING")
_BEGINS_A_THING = ("THE", "A", "ALL", "BOTH", "PRONOUN", "POINTED", "DIGITS", "EVERYTHING", "OF")
_JOINTS: dict[str, Joint] = {"THEN": "then", "STOP": "stop", "AFTER": "then", "BEFORE": "then"}


def read_command(sentence: str, taught: TaughtWords) -> Command:
    return _read(sentence, taught, True, _command)


def read_description(phrase: str, taught: TaughtWords) -> tuple[Description, ...]:
    """Each of its likeliest readings."""

    def descriptions(text: str, words: list[Word]) -> tuple[Description, ...]:
        return tuple(piece.value for piece in derive(text, words, "things", CLAUSES))

    return _read(phrase, taught, False, descriptions)


def read_relation(words: str, taught: TaughtWords) -> Related:
    """As a chain of concepts' own names."""

    def relation(text: str, words: list[Word]) -> Related:
        found: Related = derive(text, words, "chain", CLAUSES)[0].value
        return found

    return _read(words, taught, False, relation, unknown="concept")


def read_step(step: str, taught: TaughtWords) -> tuple[str, Related, str | None]:
    """The object's words, the relation and the anchors' words. Quotes keep words together."""

    def parts(text: str, words: list[Word]) -> tuple[str, Related, str | None]:
        quoted = [found.span() for found in re.finditer(r'"[^"]*"|(?<!\S)\'.*?\'(?!\S)', text)]
        readings = [
            piece
            for piece in derive(text, words, "step", CLAUSES)
            if not any(start + 1 < cut < end for cut in piece.value[3] for start, end in quoted)
        ]
        best = {piece.value[:3] for piece in readings if piece.cost == readings[0].cost}
        if len(best) != 1:
            raise BadInput(
                "bad_step",
                f"{text!r:.200} can be split in several ways. Put quotes round each object, as in "
                '`place "the cup on the box" in bowl`.',
            )
        found: tuple[str, Related, str | None] = best.pop()
        return found

    return _read(re.sub(r"(?i)^\s*(place|put)\s", "", step), taught, False, parts)


def _read(
    typed: str,
    taught: TaughtWords,
    verbs: bool,
    build: Callable[[str, list[Word]], _Result],
    unknown: str | None = None,
) -> _Result:
    """Taught names come first. If the words then make no sense, some are tried as English."""
    text = tidy(typed)
    contested = [word.start for word in split(text, taught, verbs) if word.contested]
    sizes = range(len(contested) + 1)
    ways = chain.from_iterable(combinations(contested, size) for size in sizes)
    refusals = []
    for plain in islice(ways, _MOST_SPELLINGS):
        try:
            words = split(text, taught, verbs, plain)
            _refuse_strangers(text, words, taught, verbs, unknown)
            return build(text, words)
        except TooMuch:
            raise
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _command(text: str, words: list[Word]) -> Command:
    spans: list[tuple[str, list[Word]]] = [("AND", [])]
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.word_class in SEPARATORS and following and following.word_class == "VERB":
            spans.append((word.word_class, []))
        else:
            spans[-1][1].append(word)
    if not spans[0][1] and len(spans) > 1:
        spans = spans[1:]
    if spans[1:] and spans[0][1][0].word_class in ("REL", "INTO", "SIDE", "EXCEPT"):
        spans[:2] = [("AND", spans[1][1] + spans[0][1])]  # on the plate, put the can
    if spans[0][0] in ("AFTER", "BEFORE"):  # "After A, B" is "A before B"
        if len(spans) < 2:
            raise BadInput("bad_sentence", f"{text!r:.200} does not say what else to do.")
        opposite = "BEFORE" if spans[0][0] == "AFTER" else "AFTER"
        spans[:2] = [("AND", spans[0][1]), (opposite, spans[1][1])]
    ordered: list[tuple[Joint, list[Word]]] = []
    for joint, span in spans:
        if joint == "OR":
            raise BadInput("bad_sentence", f"{text!r:.200} gives two commands. Choose one.")
        if joint == "AFTER":
            earlier_joint, earlier = ordered.pop()
            ordered += [(earlier_joint, span), ("then", earlier)]
        else:
            ordered.append((_JOINTS.get(joint, "and"), span))
    return Command(tuple(_clause(text, joint, span) for joint, span in ordered))


def _clause(text: str, joint: Joint, words: list[Word]) -> Clause:
    readings = tuple(
        Reading(piece.value, piece.cost) for piece in derive(text, words, "clause", CLAUSES)
    )
    return Clause(
        text[min(one.start for one in words) : max(one.end for one in words)], joint, readings
    )


def _refuse_strangers(
    text: str, words: list[Word], taught: TaughtWords, verbs: bool, kind: str | None
) -> None:
    """Names a verb that the arm cannot do, or else the first word that is not known."""
    for word in words:
        said = text[word.start : word.end]
        if word.word_class == "CANNOT":
            raise BadInput(
                "unsupported_verb",
                f"The arm cannot {said!r}: it only picks things up and puts them down. "
                f"It can: {', '.join(_VERBS)}.",
                word=said,
            )
        if word.word_class == "NEVER":
            advice = "Say what to do. To leave something out, use 'except'."
            raise BadInput("bad_sentence", f"Cannot act on {said!r}. {advice}")
    classes = ["", *(word.word_class for word in words), ""]
    for before, word, after in zip(classes, words, classes[2:], strict=False):
        if word.word_class == "UNKNOWN":
            said = text[word.start : word.end][:80]
            opens = before in ("", *SEPARATORS) and after in _BEGINS_A_THING
            if verbs and (opens or not before):
                refusal: BadInput = Unknown("verb", said, _VERBS)
            elif said.startswith("@"):
                refusal = BadInput(
                    "bad_reference", f"{said!r} is no point. Give x and y in metres: @0.5,-0.1."
                )
            elif before in ("AT", "TO") and re.match(r"[-+.\d]", said):
                refusal = BadInput("bad_point", "Give X,Y in metres, as in `at 0.5,-0.1`.")
            elif kind or before in _ENDS_A_THING or _continues_a_chain(words, word):
                advice = f"Teach it with `tutee concept teach {shlex.quote(said)}`."
                refusal = Unknown("concept", said, {*taught.concepts, *EVERYDAY}, advice)
            else:
                refusal = _unknown_noun(said, taught.categories)
            refusal.details["word"] = said
            raise refusal


def _continues_a_chain(words: list[Word], word: Word) -> bool:
    earlier = [one.word_class for one in words[: words.index(word)]]
    links = [one for one in earlier if one not in ("AND", "OR", "NOT", "OPEN")]
    return earlier[-1:] != links[-1:] and (
        earlier[-1] == "NOT" or links[-1:] in (["REL"], ["STATE"])
    )


def _unknown_noun(said: str, known: Collection[str]) -> BadInput:
    advice = (
        f"Teach it with `tutee object teach {shlex.quote(said)} NUMBER`, or describe the object: "
        "'the red one', a number from `tutee look`, or a point such as @0.5,-0.1."
    )
    return Unknown("category", said, known, advice)
