"""Cutting typed text into classed words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from tutee.errors import BadInput
from tutee.goals.facts import Spot
from tutee.language.command import Colored, Rank
from tutee.language.lexicon import VERBS, WORDS, Entry
from tutee.language.vocabulary import TaughtWords
from tutee.names import folded

LONGEST_SENTENCE = 1000  # characters
SEPARATORS = ("AFTER", "BEFORE", "THEN", "OR", "BUT", "STOP", "AND", "COMMA")  # strongest first
_FARTHEST = 3.0  # metres; more is taken for a mistake of units
_PLAIN = str.maketrans("‘’“”−–—[]", "''\"\"---()")  # noqa: RUF001
_UNSIGNED = r"\d+(?:\.\d+)?|\.\d+"
_NUMBER = rf"[-+]?(?:{_UNSIGNED})(?:e-?\d\d?)?"
_POINT = re.compile(
    r"(?P<label>(?:the )?(?:spot|point|position|location|coordinates?) )?(?P<at>@ ?)?"
    rf"(?P<open>\( ?)?(?P<axis>x ?[=:]? ?)?(?P<x>{_NUMBER})(?: ?[,;] ?| )"
    rf"(?:(?:and )?y ?[=:]? ?)?(?P<y>{_NUMBER})(?(open) ?\))(?: ?(?:m|metres|meters)\b)?"
)
_DISTANCE = re.compile(
    rf"(?:by )?({_UNSIGNED}) ?(mm|millimet|cm|centimet|inch|m)(?:es|(?:et)?(?:re|er)s?)?\b"
)
_METRES = {"mm": 0.001, "millimet": 0.001, "cm": 0.01, "centimet": 0.01, "inch": 0.0254, "m": 1.0}
_DIGITS = re.compile(r"\d{1,9}(?![.]\d)")
_ANY_WORD = re.compile(r"[^\s,.;:!?()\"]+(?:\.\d+)?|\S")
_NEEDS_NO_COMMA = (
    "THAT",
    "THAT_NOT",
    "EXCEPT",
    "WITH",
    "ORDER",
    "SHAPE",
    "LISTED",
    "SO",
    "ALONG",
    "ALSO",
)


@dataclass(frozen=True)
class Word:
    word_class: str
    meaning: Any
    start: int
    end: int
    contested: bool = False  # a taught word that is also plain English


def tidy(typed: str) -> str:
    if len(typed) > LONGEST_SENTENCE:
        message = f"That is over {LONGEST_SENTENCE} characters. Give it in several parts."
        raise BadInput("bad_sentence", message)
    text = folded(typed)
    if text.startswith(("1. ", "1) ")):  # a numbered list
        text = re.sub(r"(^| )\d[.)] (?=[a-z])", ". ", text)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise BadInput("bad_sentence", f"{text!r:.80} holds a control character. Retype it.")
    return text


def split(text: str, taught: TaughtWords, verbs: bool, plain: Collection[int] = ()) -> list[Word]:
    """At the offsets in `plain`, a taught word gives way to English."""
    english = text.translate(_PLAIN)
    unhyphenated = re.sub(r"(?<=[a-z])[-_](?=[a-z])", " ", english)
    words: list[Word] = []
    start = 0
    while start < len(text):
        if unhyphenated[start] == " " or unhyphenated[start : start + 2] == "- ":
            start += 1
            continue
        opens = verbs and (not words or words[-1].word_class in SEPARATORS)
        word = _english(unhyphenated, start, opens, words[-1].word_class if words else "")
        if word and (cut := _name_inside(word, text, unhyphenated, taught)):
            word = _english(unhyphenated[:cut], start, opens, "") or word
        names = [
            Word(word_class, meaning, start, end, word is not None)
            for spelling in (text, english)
            for end, word_class, meaning in taught.starting(spelling, start)
            if _ends_word(text, end) and start not in plain
        ]
        name = max(names, key=lambda each: each.end, default=None)
        if name and (word is None or name.end > word.end):
            word = name
        elif name and word and name.end == word.end:
            word = name if _name_wins(word, unhyphenated, taught) else word
        if word is None and verbs and words:  # a new line, or a forgotten "and"
            word = _english(unhyphenated, start, True, "")
            if word and word.word_class in ("VERB", "CANNOT", "NEVER"):
                _append(words, Word("STOP", None, start, start))
        if word is None:
            found = _ANY_WORD.match(unhyphenated, start)
            word = Word("UNKNOWN", None, start, found.end() if found else start + 1)
        start = word.end
        if word.word_class != "FILLER":
            _append(words, word)
    return _without_idle_commas(words)


def _name_inside(word: Word, text: str, english: str, taught: TaughtWords) -> int | None:
    """Where a phrase must end early: "on the left" in "on the left plate", or before a name."""
    starts = [index + 1 for index in range(word.start, word.end) if english[index] == " "]
    for start in starts:
        ends = [end for end, name, _ in taught.starting(text, start) if name == "NOUN"]
        if any(end >= word.end and _ends_word(text, end) for end in ends):
            return start if word.word_class in ("SIDE", "WAY") or max(ends) > word.end else None
    if starts and word.word_class in ("SIDE", "WAY") and english[word.end :].startswith(" "):
        after = word.end + 1
        following = _english(english, after, False, "")
        classes = {name for _, name, _ in taught.starting(text, after)}
        if following and (following.word_class in ("NOUN", "ONE") or _is_color(following)):
            return starts[-1]
        return starts[-1] if "NOUN" in classes else None
    return None


def _is_color(word: Word) -> bool:
    return isinstance(word.meaning, Colored)


def _name_wins(word: Word, text: str, taught: TaughtWords) -> bool:
    """A first try: if the sentence then makes no sense, the parser has the name give way."""
    if word.word_class in ("VERB", "CANNOT"):
        return False
    if word.word_class == "TRAIT" and word.end + 1 < len(text):  # the orange bowl
        following = [word_class for _, word_class, _ in taught.starting(text, word.end + 1)]
        return "NOUN" not in following
    return True


def _append(words: list[Word], word: Word) -> None:
    """Separators in a row are one, and so are unknown words."""
    last = words[-1].word_class if words else None
    if word.word_class == "ALSO" and last in (None, *SEPARATORS):
        return
    if word.word_class == last == "UNKNOWN":
        words[-1] = replace(words[-1], end=word.end)
    elif word.word_class in SEPARATORS and last in SEPARATORS:
        strongest = min(word.word_class, last, key=SEPARATORS.index)
        words[-1] = replace(words[-1], word_class=strongest, end=word.end)
    else:
        words.append(word)


def _without_idle_commas(words: list[Word]) -> list[Word]:
    kept = []
    for index, word in enumerate(words):
        before = words[index - 1] if index else None
        after = words[index + 1] if index + 1 < len(words) else None
        if word.word_class == "ALSO" and after:
            following = words[index + 2].word_class if words[index + 2 :] else "VERB"
            if after.word_class not in SEPARATORS or following != "VERB":
                continue
        if word.word_class in ("COMMA", "STOP", "AND", "THEN"):
            if before is None or (after is None and word.word_class in ("COMMA", "STOP")):
                continue
            if after and after.word_class in _NEEDS_NO_COMMA:
                continue
            if after and isinstance(before.meaning, Rank) and _is_color(after):
                continue  # the big, red block
        kept.append(replace(word, word_class="AND") if word.word_class == "COMMA" else word)
    return kept


def _english(text: str, start: int, opens_clause: bool, before: str) -> Word | None:
    best = _numeric(text, start, before)
    for word_class, meaning, pattern in _patterns(opens_clause):
        found = pattern.match(text, start)
        if found and (best is None or found.end() > best.end):
            best = Word(word_class, meaning, start, found.end())
    return best


def _numeric(text: str, start: int, before: str) -> Word | None:
    point = _POINT.match(text, start)
    if point and _ends_word(text, point.end()):
        x, y = point["x"], point["y"]
        marked = any(point[part] for part in ("label", "at", "open", "axis")) or before == "AT"
        if marked or not all(part.isdecimal() and int(part) for part in (x, y)):
            if max(abs(float(x)), abs(float(y))) > _FARTHEST:
                raise BadInput("bad_point", "Give X,Y in metres, as in `at 0.5,-0.1`.")
            word_class = "POINTED" if point["at"] and before not in ("AT", "TO") else "POINT"
            return Word(word_class, Spot(float(x), float(y)), start, point.end())
    if distance := _DISTANCE.match(text, start):
        return Word("DISTANCE", float(distance[1]) * _METRES[distance[2]], start, distance.end())
    digits = _DIGITS.match(text, start)
    if digits and _ends_word(text, digits.end()):
        return Word("DIGITS", int(digits[0]), start, digits.end())
    return None


def _ends_word(text: str, end: int) -> bool:
    return not (text[end - 1].isalnum() and text[end : end + 1].isalnum())


@cache
def _patterns(opens_clause: bool) -> list[tuple[str, Any, re.Pattern[str]]]:
    return [*_compiled(VERBS), *_patterns(False)] if opens_clause else _compiled(WORDS)


def _compiled(entries: list[Entry]) -> list[tuple[str, Any, re.Pattern[str]]]:
    """One for each alternative, since a pattern takes its first that fits and not its longest."""
    return [
        (word_class, meaning, re.compile(rf"(?:{alternative})(?:(?<!\w)|(?!\w))"))
        for word_class, meaning, pattern in entries
        for alternative in _alternatives(pattern)
    ]


def _alternatives(pattern: str) -> list[str]:
    parts, depth = [""], 0
    for piece in re.findall(r"\\.|.", pattern):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts
