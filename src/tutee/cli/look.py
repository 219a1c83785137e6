"""`tutee look`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.cli.pictures import picture_option
from tutee.cli.reply import Command, Reply, open_agent
from tutee.cli.source import with_source

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.agent.looking import Inventory, SeenObject


@click.command(cls=Command)
@picture_option
@with_source
def look(cell: Cell, picture: Path | None) -> Reply:
    """Number and name the objects on the table, and say which taught relations hold."""
    sight = open_agent().look(cell)
    lines = [*map(_object_line, sight.objects), *_relation_lines(sight)] or ["The table is empty."]
    lines += filter(None, [sight.gesture])
    fields = {
        "objects": [asdict(one) for one in sight.objects],
        "relations": [asdict(one) for one in sight.relations],
        "pointed_at": sight.pointed_at,
        "pointing": sight.scene.pointing and asdict(sight.scene.pointing),
        "calibrated": sight.scene.calibrated,
        "picture": picture,
    }
    if picture:
        sight.picture().save(picture)
        lines.append(f"The picture is {picture}")
    return Reply("\n".join(lines), fields)


def _object_line(seen: SeenObject) -> str:
    name = f"{seen.category} ({seen.confidence:.2f})" if seen.category else "unknown"
    size = " x ".join(f"{100 * side:.0f}" for side in seen.size)
    flags = {f"on {seen.support}": seen.support, "fixed": seen.fixed, "hidden": seen.hidden}
    notes = [seen.color, *(word for word, holds in flags.items() if holds)]
    place = f"@{seen.centre[0]:.2f},{seen.centre[1]:.2f}"
    return ", ".join([f"{seen.id:>2}  {place}  {size} cm  {name}", *filter(None, notes)])


def _relation_lines(sight: Inventory) -> list[str]:
    names = {seen.id: f"{seen.category or 'object'} {seen.id}" for seen in sight.objects}
    return [
        f"{names[held.moving]} is {held.concept}{f' {names[held.anchor]}' if held.anchor else ''} "
        f"({held.score:.2f})"
        for held in sight.relations
    ]


COMMANDS = [look]
