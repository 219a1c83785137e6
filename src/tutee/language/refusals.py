"""What the user is told when a description fits no object, several, or the same one twice."""

from __future__ import annotations

import shlex
from collections.abc import Mapping

from tutee.errors import BadInput, CannotDo
from tutee.language.command import Colored, Description, Kind
from tutee.language.survey import Survey

_MOST_LISTED = 30


def no_such_object(survey: Survey, description: Description) -> CannotDo:
    head, everything = description.head, sorted(survey.world.entities)
    seen = [survey.located(number) for number in everything[:_MOST_LISTED]]
    if any(isinstance(test, Colored) for test in description.tests):
        seen = [
            words if (color := survey.world.entity(number).color or "no colour") in words
            else f"{words}, {color}"
            for number, words in zip(everything, seen, strict=False)
        ]  # fmt: skip
    words = f"No object is {description.text!r}. In view: {'; '.join(seen) or 'nothing'}."
    kinds = head.categories if isinstance(head, Kind) else None
    if kinds and not any(survey.answer(one).category in kinds for one in everything):
        alike = [one for one in everything if survey.answer(one).best in kinds]
        likeliest = max(alike, key=lambda one: survey.answer(one).confidence, default="NUMBER")
        name = shlex.quote(min(kinds))
        words += f" If one is, say so: `tutee object correct {likeliest} {name}`."
    return CannotDo("no_such_object", words, phrase=description.text)


def ambiguous(description: Description, found: list[int], located: Mapping[int, str]) -> BadInput:
    return BadInput(
        "ambiguous_object",
        f"{len(found)} objects fit {description.text!r}: "
        f"{'; '.join(located.values())}. Say which: by its number, colour or place.",
        candidates=found,
        phrase=description.text,
    )


def nothing_pointed_at(cause: str, **details: object) -> BadInput:
    return BadInput("nothing_pointed_at", f"{cause} Point, or name the object.", **details)


def same_object(survey: Survey, number: int) -> BadInput:
    return BadInput("same_object", f"Both are {survey.name(number)}. Name two objects.")
