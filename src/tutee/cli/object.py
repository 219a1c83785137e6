"""`tutee object`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.agent.wording import counted
from tutee.cli.reply import Command, Group, Reply, open_agent, open_memory
from tutee.cli.source import with_optional_source, with_source
from tutee.cli.words import OBJECT_HELP, answer_in_words, forget_and_tell
from tutee.errors import BadInput

if TYPE_CHECKING:
    from tutee.agent.agent import Agent
    from tutee.agent.cell import Cell
    from tutee.formats.photos import Photo
    from tutee.geometry.cloud import Cloud
    from tutee.memory.store import Memory

_OBJECT_HELP = f"{OBJECT_HELP} Without a source, it is a photo or a cloud file of one object."


@click.group("object", cls=Group, epilog=_OBJECT_HELP)
def objects() -> None:
    """Teach what things are called."""


def _lesson_command(name: str, summary: str) -> None:
    @objects.command(name, cls=Command, help=summary, epilog=_OBJECT_HELP)
    @click.argument("reference", metavar="OBJECT")
    @click.argument("category", required=False)
    @click.option("--voice", type=click.Path(path_type=Path), help="An audio file says CATEGORY.")
    @click.option("--language", default="en", show_default=True, help="The language of --voice.")
    @with_optional_source
    def lesson(
        cell: Cell | None, reference: str, category: str | None, voice: Path | None, language: str
    ) -> Reply:
        agent = open_agent()
        if (category is None) == (voice is None):
            raise BadInput("bad_usage", "Give either a CATEGORY or --voice FILE.")
        cloud = _cloud(agent, cell, reference)
        named = agent.hear_category(voice, language) if voice else str(category)
        taught = (agent.teach_object if name == "teach" else agent.correct_object)(named, cloud)
        check = " If that is misheard, run `tutee undo`." if voice else ""
        return Reply(
            f"Learned: {taught.category} ({counted(taught.views, 'view')}).{check}"
            + taught.what_it_replaced(),
            {**asdict(taught), "confidence": 1.0},
        )


_lesson_command("teach", "Name an object.")
_lesson_command("correct", "Give the right name after a wrong answer or a wrong lesson.")


@objects.command(epilog=_OBJECT_HELP)
@click.argument("reference", metavar="OBJECT")
@click.option("--learner", default="default", help="Answer with another learner, such as good.")
@with_optional_source
def ask(cell: Cell | None, reference: str, learner: str) -> Reply:
    """Ask what an object is."""
    agent = open_agent()
    if cell is not None and learner == "default":  # as `look` would name it, among the others
        scene = cell.look()
        answer = agent.name_objects(scene)[agent.find_object(scene, reference).id]
    else:
        answer = agent.ask_object(_cloud(agent, cell, reference), learner)
    return Reply(answer_in_words(answer, "object"), answer.in_reply())


@objects.command()
@with_source
def question(cell: Cell) -> Reply:
    """Let the robot ask about the object that it is least sure of."""
    asked = open_agent().object_question(cell.look())
    return Reply(
        f"{asked.words} Answer with `tutee object teach {asked.object.id} NAME`.",
        {"id": asked.object.id, "centre": asked.object.centre, **asked.answer.in_reply()},
    )


@objects.command()
def model() -> Reply:
    """Get the image model, which names objects better and in photos. It needs a network once."""
    from tutee.objects.looks.model import NAME, model_file, model_in_words, required_model

    required_model()
    return Reply(model_in_words(), {"seen_by": NAME, "file": str(model_file())})


@objects.command("list")
def list_() -> Reply:
    """List the taught categories."""
    return _listing(open_memory())


@objects.command("set")
@click.argument("category")
@click.option("--affordance", "affordances", multiple=True, help="What it is for, such as pour.")
@click.option("--property", "properties", multiple=True, help="What it is like, such as fragile.")
@click.option("--also", multiple=True, help="A second name for it, such as cup for a mug.")
@click.option("--remove", multiple=True, help="One of those to take away.")
def set_(
    category: str,
    affordances: tuple[str, ...],
    properties: tuple[str, ...],
    also: tuple[str, ...],
    remove: tuple[str, ...],
) -> Reply:
    """Give a category second names, or affordances and properties by which tasks match it."""
    agent = open_agent()
    now = agent.set_object(
        category, affordances=affordances, properties=properties, also=also, remove=remove
    )
    traits = ", ".join(now.in_words()) or "no affordances or properties"
    return Reply(f"{now.name}: {traits}.", _listing(agent.memory).fields)


@objects.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> Reply:
    """Give a category another name."""
    agent = open_agent()
    agent.rename("category", old, new)
    return Reply(f"Renamed {old} to {new}.", _listing(agent.memory).fields)


@objects.command()
@click.argument("category")
def forget(category: str) -> Reply:
    """Forget a category and its views."""
    return Reply(forget_and_tell("category", category), _listing(open_memory()).fields)


def _cloud(agent: Agent, cell: Cell | None, reference: str) -> Cloud | Photo:
    if cell is not None:
        return agent.find_object(cell.look(), reference).cloud
    if not Path(reference).suffix[1:].isalpha() and not Path(reference).exists():
        message = f"{reference} is no photo or cloud file. For an object on a table, add a source: "
        raise BadInput("bad_usage", f"{message}--sim SCENE.yaml, --frame PATH or --ros.")
    from tutee.formats.photos import is_photo, read_photo

    if is_photo(reference):
        return read_photo(reference)
    from tutee.formats.clouds import read_cloud

    return read_cloud(reference)


def _listing(memory: Memory) -> Reply:
    from tutee.objects.traits import list_categories

    categories = list_categories(memory)
    lines = [
        ", ".join([f"{one.name}: {counted(one.views, 'view')}", *one.in_words()])
        for one in categories
    ]
    listed = [
        {key: value for key, value in asdict(one).items() if value or key != "also"}
        for one in categories
    ]
    return Reply(
        "\n".join(lines) or "No categories yet. Teach one with `tutee object teach`.",
        {"categories": listed},
    )


COMMANDS = [objects]
