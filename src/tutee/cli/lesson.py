"""A concept lesson in the terminal."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from PIL import Image

from tutee.cli.reply import progress
from tutee.concepts.answers import FEATURE_QUESTIONS, Features
from tutee.concepts.lesson import Lesson
from tutee.concepts.picture import draw_query
from tutee.errors import CannotDo

_PICTURE = Path("tutee-output/query.png")
_LABELS = {"yes": True, "no": False, "skip": None}


def ask_anchors(name: str) -> int:
    question = f"Is {name!r} about 1 object, like upright; 2, like near; or 3, like between?"
    return int(_choice(question, "123")) - 1


def ask_feature_questions() -> Features:
    return Features(
        **{
            key: _LABELS[_choice(question, [*_LABELS])]
            for key, question in FEATURE_QUESTIONS.items()
        }
    )


def hold_lesson(lesson: Lesson, queries: int) -> None:
    """Ask until that many are answered, or the person says that it is done."""
    _PICTURE.parent.mkdir(exist_ok=True)
    progress(
        f"Each scene is drawn in {_PICTURE.resolve()} too, from where you stand. Red arrows mark "
        "fronts, and green ones tops.\n"
        "Answer with a first letter. Ctrl-C pauses, and the same command goes on."
    )
    if lesson.stored.answers:
        progress(f"Going on after {len(lesson.stored.answers)} answers.")
    while (answered := sum(answer.label is not None for answer in lesson.stored.answers)) < queries:
        query = lesson.query()
        question = lesson.question(query)
        number = len(lesson.stored.answers) + 1
        picture = draw_query(query, lesson.method.stage, f"{number}. {question}", lesson.viewer)
        picture.save(_PICTURE, compress_level=1)
        if sys.stderr.isatty():
            click.echo(_as_text(picture), err=True)
        word = _choice(
            f"{number}. {question} ({queries - answered} to go)", [*_LABELS, "undo", "done"]
        )
        if word == "done":
            return
        if word != "undo":
            lesson.answer(query, _LABELS[word])
        else:
            try:
                lesson.take_back()
            except CannotDo as error:
                progress(error.message)
        if belief := lesson.belief():
            enough = " That is enough: say done when you agree." if belief.enough else ""
            progress(f"Best guess so far: {belief.model.words()}.{enough}")


def _choice(question: str, words: Sequence[str]) -> str:
    """Any of the words, or a start of one."""
    while True:
        click.echo(f"{question} [{'/'.join(words)}] ", nl=False, err=True)
        line = sys.stdin.readline()
        if not line:
            raise CannotDo(
                "interrupted",
                "The input ended. Your answers are kept: repeat the command to go on.",
            )
        typed = line.strip().lower()
        for word in words:
            if typed and word.startswith(typed):
                return word
        progress(f"Type one of: {', '.join(words)}.")


def _as_text(picture: Image.Image) -> str:
    """Two pixels a character, so that a lesson works over ssh too."""
    columns, lines = shutil.get_terminal_size()
    small = picture.copy()
    small.thumbnail((columns, 2 * max(lines - 5, 8)), Image.Resampling.LANCZOS)
    pixels = np.asarray(small).tolist()
    return "\n".join(
        "".join(
            click.style("▀", fg=tuple(top), bg=tuple(bottom))
            for top, bottom in zip(upper, lower, strict=True)
        )
        for upper, lower in zip(pixels[::2], pixels[1::2], strict=False)
    )
