"""`tutee concept`."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tutee.cli.pictures import picture_option
from tutee.cli.reply import Group, Reply, open_agent, open_memory
from tutee.cli.source import with_optional_source, with_source
from tutee.cli.words import OBJECT_HELP, forget_and_tell, relation_argument
from tutee.errors import BadInput

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.concepts.concept import Concept

_COUNT = click.IntRange(0)


@click.group(cls=Group)
def concept() -> None:
    """Teach and use spatial concepts, such as near or upright."""


def _names(
    _context: click.Context, _option: click.Parameter, typed: str | None
) -> list[str] | None:
    return None if typed is None else [name for name in typed.split(",") if name.strip()]


@concept.command()
@click.argument("name")
@click.option("--teacher", metavar="T", help="builtin:NAME or FILE.py:FUNCTION. Default: you.")
@click.option(
    "--queries", type=_COUNT, metavar="N", default=50, help="How many to ask. Default: 50."
)
@click.option("--seed", type=_COUNT, metavar="S", default=0, help="Another gives other pictures.")
@click.option("--moving", callback=_names, metavar="C,..", help="Categories to show as the object.")
@click.option("--anchor", callback=_names, metavar="C,..", help="Categories to show as the anchor.")
@click.option(
    "--anchors",
    type=click.IntRange(0, 2),
    metavar="N",
    help="0 as in upright, 1 as in near, or 2 as in between.",
)
@click.option(
    "--meshes",
    type=click.Path(exists=True, file_okay=False),
    help="Add <category>/<mesh> files to the library.",
)
@click.option(
    "--method",
    type=click.Choice(["tutee", "paper"]),
    default="tutee",
    help="`paper` is the published method, for comparison. Default: tutee.",
)
@click.option(
    "--features", "ask_features", is_flag=True, help="First ask three questions on what matters."
)
@click.option("--fresh", is_flag=True, help="Drop an unfinished lesson instead of resuming it.")
@click.option("--more", is_flag=True, help="Add your answers to those of the taught concept.")
@click.option("--terminal", is_flag=True, help="Ask you here, even if there is a browser.")
@with_optional_source
def teach(
    name: str,
    cell: Cell | None,
    teacher: str | None,
    queries: int,
    ask_features: bool,
    fresh: bool,
    more: bool,
    terminal: bool,
    **options: Any,
) -> Reply:
    """Teach a concept by answering pictures with yes or no. A source gives it your objects."""
    from tutee.agent.concepts import lesson_settings
    from tutee.cli.lesson import ask_anchors, ask_feature_questions, hold_lesson
    from tutee.cli.serve import has_browser, teach_on_page

    agent = open_agent()
    if teacher and more:
        raise BadInput(
            "bad_usage", "--more is for your own answers. Give the teacher more --queries."
        )
    earlier = [] if more else agent.concept_names()
    features = ask_feature_questions() if ask_features else None
    taught, scene = None, cell.look() if cell else None
    if teacher:
        taught = agent.teach_concept(
            name, teacher, queries, features=features, scene=scene, **options
        )
    else:
        new = fresh or not agent.concepts.has_lesson_to_resume(name, more=more)
        said = options["anchors"] is not None or (features and features.single_object is not None)
        if new and not (said or options["anchor"]) and sys.stdin.isatty():
            options["anchors"] = ask_anchors(name)
        settings = lesson_settings(features=features, **options)
        lesson = agent.begin_lesson(
            name,
            None if settings == lesson_settings() else settings,
            fresh=fresh,
            more=more,
            scene=scene,
        )
        if not terminal and has_browser():
            taught = teach_on_page(agent, lesson)
        if taught is None:
            hold_lesson(lesson, queries + more * len(lesson.stored.answers))
            taught = lesson.finish()
    replaced = "It replaces the earlier one, which `tutee undo` brings back."
    return _described(taught, "Taught", *[replaced] * (taught.name in earlier))


@concept.command(epilog=OBJECT_HELP)
@relation_argument
@with_source
def ask(words: tuple[str, ...], cell: Cell) -> Reply:
    """Does the relation hold? It may be a chain: "near and not front"."""
    agent = open_agent()
    asked = agent.read_step(words)
    judgement = agent.ask_concept(cell.look(), *asked)
    verdict = "Yes" if judgement.holds else "No"
    if not judgement.sure:
        verdict = f"Cannot tell from this view; leaning to {verdict.lower()}"
    return Reply(
        " ".join([f"{verdict} (score {judgement.score:.2f}).", *judgement.caveats]), vars(judgement)
    )


def _example(words: tuple[str, ...]) -> tuple[str, str, str | None, bool]:
    if len(words) < 3 or words[-1].lower() not in ("yes", "no"):
        raise click.UsageError("Expected OBJECT NAME [OBJECT [and OBJECT]] yes|no.")
    anchors = list(words[2:-1])
    if len(anchors) == 2:
        anchors.insert(1, "and")
    return words[0], words[1], " ".join(anchors) or None, words[-1].lower() == "yes"


@concept.command(epilog=OBJECT_HELP)
@click.argument("words", nargs=-1, metavar="OBJECT NAME [OBJECT [and OBJECT]] yes|no")
@with_source
def correct(words: tuple[str, ...], cell: Cell) -> Reply:
    """Give the right answer for a scene that was judged wrong."""
    return _described(open_agent().correct_concept(cell.look(), *_example(words)), "Corrected")


@concept.command(epilog=OBJECT_HELP)
@click.argument("words", nargs=-1, metavar="OBJECT NAME [OBJECT [and OBJECT]] yes|no")
@with_source
def demonstrate(words: tuple[str, ...], cell: Cell) -> Reply:
    """Show an example on the table. One teaches a word, and three teach it well."""
    taught = open_agent().demonstrate_concept(cell.look(), *_example(words))
    if taught is None:
        return Reply(f"Kept. Show more, or go on with `tutee concept teach {words[1]}`.")
    return _described(taught, "Learned")


@concept.command("list")
def list_() -> Reply:
    """The taught concepts, and unfinished lessons."""
    return _listing()


@concept.command()
@click.argument("name")
@picture_option
def show(name: str, picture: Path | None) -> Reply:
    """The concept in words; with --picture, examples of it."""
    agent = open_agent()
    reply = _described(
        agent.concept(name), "Concept", *[f"Examples are in {picture}"] * bool(picture)
    )
    if picture:
        agent.concept_examples(name).save(picture)
    return Reply(reply.message, {**_listing().fields, **reply.fields, "picture": picture})


@concept.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> Reply:
    """Give a concept another name."""
    open_agent().rename("concept", old, new)
    return Reply(f"Renamed {old!r} to {new!r}.", _listing().fields)


@concept.command()
@click.argument("name")
def forget(name: str) -> Reply:
    """Forget a concept; `tutee undo` brings it back."""
    return Reply(forget_and_tell("concept", name), _listing().fields)


def _listing() -> Reply:
    from tutee.concepts.records import concept_names, unfinished_names

    memory = open_memory()
    names, unfinished = concept_names(memory), unfinished_names(memory)
    lines = [*names, *(f"{name} (lesson unfinished)" for name in unfinished)]
    return Reply(
        "\n".join(lines) or "No concepts are taught yet. Try `tutee concept teach close`.",
        {"concepts": [{"name": name} for name in names], "unfinished": unfinished},
    )


def _described(taught: Concept, lead: str, *more: str) -> Reply:
    from tutee.perception.shape.encoder import current_encoder

    summary, settings = taught.summary, taught.settings
    lines = [f"{lead} {taught.name!r}: {summary.words}.", *more]
    if summary.contradictions:
        lines.append(
            f"These answers go against the rest, and count as slips: {summary.contradictions}."
        )
    if summary.enough is False:
        lines.append(
            "It is not sure yet. Show more examples, or answer its most useful questions: "
            f"`tutee concept teach {shlex.quote(taught.name)} --more`."
        )
    fields: dict[str, Any] = {
        "moving": settings.moving,
        "anchor": settings.anchor,
        "method": settings.method,
    }
    fields |= {"needs_anchor": taught.needs_anchor, "rule": taught.rule}
    return Reply(
        "\n".join(lines),
        {"name": taught.name, **vars(summary), **fields, "encoder": current_encoder().id},
    )


COMMANDS = [concept]
