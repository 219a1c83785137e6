"""`tutee do`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.cli.pictures import picture_option
from tutee.cli.reply import Reply, SignedCommand, open_agent, progress
from tutee.cli.source import with_moving_source

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.language.meaning import Meaning, Question


@click.command(cls=SignedCommand)
@click.argument("words", nargs=-1, required=True, metavar="SENTENCE")
@click.option("--plan-only", is_flag=True, help="List the steps, and move nothing.")
@picture_option
@with_moving_source
def do(cell: Cell, words: tuple[str, ...], plan_only: bool, picture: Path | None) -> Reply:
    """Do a whole job from one sentence.

    \b
    tutee do "put the red one next to the bowl" --sim scene.yaml
    tutee do "take everything out of the tray, then stack the blocks" --sim scene.yaml
    tutee do "swap the mug and the can" --plan-only --frame recording
    """

    def say_back(meaning: Meaning) -> None:
        progress(f"Understood: {meaning.understood}")

    which = _ask if sys.stdin.isatty() and sys.stderr.isatty() else None
    outcome = open_agent().do(cell, " ".join(words), plan_only, which=which, on_understood=say_back)
    if picture and outcome.meaning.world:
        from tutee.motion.picture import draw_moves

        moves = [(each.step.moving, each.goal) for each in outcome.steps]
        draw_moves(outcome.meaning.world, moves).save(picture)
    return Reply(outcome.words, outcome.fields)


def _ask(question: Question) -> int | None:
    """Any answer but a candidate's number has the sentence refused."""
    progress(question.words)
    for number, words in question.candidates.items():
        progress(f"  {number}: {words}")
    click.echo("Its number: ", nl=False, err=True)
    answer = sys.stdin.readline().strip()
    return next((number for number in question.candidates if str(number) == answer), None)


COMMANDS = [do]
