"""`tutee task watch` and `tutee task goal`."""

from __future__ import annotations

import select
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.cli.reply import Command, Reply, open_agent, progress
from tutee.cli.source import with_source
from tutee.errors import BadInput, CannotDo

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.agent.task_goals import WatchedGoal
    from tutee.agent.task_teaching import TaughtTask

_CHANGES = ("strike", "add", "widen", "answer", "every", "this")


@click.command(cls=Command)
@click.argument("name")
@click.option(
    "--then",
    multiple=True,
    type=click.Path(path_type=Path),
    help="The table later on: a scene file, a frame or a bag. Repeat it for each step.",
)
@click.option("--anew", is_flag=True, help="Drop earlier showings of this task.")
@click.option("--quiet", type=float, default=8.0, help="Live: seconds of rest that end it (8).")
@click.option("--call", metavar="WORD", help="Name an arrangement that no word fits.")
@click.option("--ask/--no-ask", default=None, help="Ask questions. Default: only at a terminal.")
@with_source
def watch(
    cell: Cell,
    name: str,
    then: tuple[Path, ...],
    anew: bool,
    quiet: float,
    call: str | None,
    ask: bool | None,
) -> Reply:
    """Learn a task from your own moves. Watch it again on another table to sharpen the goal."""
    scene = cell.simulation and cell.simulation.scene
    if scene and not then and not (scene.person and scene.person.moves):
        message = "Nobody moves anything in this scene. Add the table afterwards with --then."
        raise BadInput("bad_usage", message)
    agent, at_a_terminal = open_agent(), sys.stdin.isatty()
    if at_a_terminal and cell.rig and not then:
        progress(
            f"Do the task once I am watching. Then press Enter, or keep clear for {quiet:g} s."
        )

    def is_ended() -> bool:
        typed = at_a_terminal and select.select([sys.stdin], [], [], 0)[0]
        return bool(typed and sys.stdin.readline())

    shown = said = agent.watch_task(
        cell, name, then, anew=anew, quiet_seconds=quiet, until=is_ended
    )
    asks = at_a_terminal if ask is None else ask
    if asks and said.question:
        answer = ask_line(f"{said.question} Type 1 or 2 (Enter to decide later)")
        said = agent.answer_task_question(name, int(answer)) if answer in ("1", "2") else said
    if asks and said.unnamed and not call:
        fact = said.facts[said.unnamed[0] - 1]
        call = ask_line(f"I know no word for: {fact}. What is it called (Enter for no name)")
    return _reply(agent.name_arrangement(shown, call) if call and said.unnamed else said)


@click.command(cls=Command)
@click.argument("name")
@click.argument("change", type=click.Choice(_CHANGES, case_sensitive=False), required=False)
@click.argument("words", nargs=-1)
def goal(name: str, change: str | None, words: tuple[str, ...]) -> Reply:
    """Say a watched task's goal, or correct it. A dictated task takes only the last form.

    \b
    tutee task goal tidy strike 2
    tutee task goal tidy add "every cup upright"
    tutee task goal tidy widen 1 [everything red]
    tutee task goal tidy answer 2
    tutee task goal tidy every|this cup
    """
    agent, text = open_agent(), " ".join(words)
    if change is None:
        return _reply(agent.task_goal(name))
    if not words:
        raise click.UsageError(f"Say what follows `{change}`.")
    if change in ("every", "this"):
        return taught_reply(agent.correct_task_goal(name, text, every=change == "every"))
    if change == "add":
        return _reply(agent.add_fact(name, text))
    if not words[0].isdecimal() or len(words[0]) > 9 or (words[1:] and change != "widen"):
        raise click.UsageError(f"`{change}` takes one number, from `tutee task goal NAME`.")
    if change == "widen":
        return _reply(agent.widen_fact(name, int(words[0]), " ".join(words[1:]) or None))
    verb = agent.strike_fact if change == "strike" else agent.answer_task_question
    return _reply(verb(name, int(words[0])))


def _reply(said: WatchedGoal) -> Reply:
    command = f"tutee task goal {shlex.quote(said.name)}"
    advice = [f"Until `{command} answer 1` or `2`, I take the first."] * bool(said.question)
    advice += [
        f"No word fits fact {number}. To name it as a concept, watch with `--call WORD`."
        for number in said.unnamed[:1]
    ]
    advice.append(f"To correct it: `{command} strike N`, `widen N` or `add FACT`.")
    return Reply("\n".join([said.words, *advice]), said.fields)


def taught_reply(taught: TaughtTask) -> Reply:
    options = [f"this {each}" for each in taught.every] + [f"every {c}" for c in taught.particular]
    advice = f" If that is wrong: `tutee task goal {taught.name} {options[0]}`." if options else ""
    return Reply(f"Learned {taught.name}. The goal: {taught.goal}.{advice}", asdict(taught))


def ask_line(question: str) -> str:
    click.echo(f"{question}: ", err=True, nl=False)
    try:
        return sys.stdin.readline().strip()
    except KeyboardInterrupt as error:
        raise CannotDo("interrupted", "Interrupted. The task is as it was.") from error
