"""`tutee affordance`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from tutee.agent.wording import counted
from tutee.cli.reply import Command, Group, Reply, open_agent, open_memory
from tutee.cli.source import with_source
from tutee.cli.words import OBJECT_HELP, answer_in_words, forget_and_tell

if TYPE_CHECKING:
    from tutee.agent.cell import Cell


@click.group(cls=Group, epilog=OBJECT_HELP)
def affordance() -> None:
    """Teach which things are held alike. Each way of resting has its own affordance."""


def _lesson_command(command: str, summary: str) -> None:
    @affordance.command(command, cls=Command, help=summary)
    @click.argument("reference", metavar="OBJECT")
    @click.argument("name", metavar="AFFORDANCE")
    @with_source
    def lesson(cell: Cell, reference: str, name: str) -> Reply:
        agent = open_agent()
        verb = agent.teach_affordance if command == "teach" else agent.correct_affordance
        taught = verb(name, agent.find_object(cell.look(), reference).cloud)
        views = counted(taught.views, "view")
        return Reply(f"Learned: {taught.affordance} ({views}).", asdict(taught))


_lesson_command("teach", "Name the affordance of an object as it rests now.")
_lesson_command("correct", "Give the right affordance after a wrong answer or a wrong lesson.")


@affordance.command()
@click.argument("reference", metavar="OBJECT")
@with_source
def ask(cell: Cell, reference: str) -> Reply:
    """Ask which affordance an object has as it rests now."""
    agent = open_agent()
    answer = agent.ask_affordance(agent.find_object(cell.look(), reference).cloud)
    words = answer_in_words(answer, "affordance")
    return Reply(words, {"affordance": answer.category, **answer.in_reply()})


@affordance.command("list")
def list_() -> Reply:
    """List the taught affordances."""
    return _listing()


@affordance.command()
@click.argument("name", metavar="AFFORDANCE")
def forget(name: str) -> Reply:
    """Forget an affordance, with its views and its grasps."""
    return Reply(forget_and_tell("affordance", name), _listing().fields)


def _listing() -> Reply:
    from tutee.grasping.records import list_affordances

    affordances = list_affordances(open_memory())
    lines = [
        f"{one.name}: {counted(one.views, 'view')}, {counted(one.grasps, 'grasp')}"
        for one in affordances
    ]
    return Reply(
        "\n".join(lines) or "No affordances yet. Teach one with `tutee affordance teach`.",
        {"affordances": [asdict(one) for one in affordances]},
    )


COMMANDS = [affordance]
