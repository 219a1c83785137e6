"""`tutee region`."""

from __future__ import annotations

import click

from tutee.cli.reply import Group, Reply, SignedCommand, open_agent, open_memory
from tutee.cli.words import forget_and_tell


@click.group(cls=Group)
def region() -> None:
    """Named patches of the table, which can be a relation's anchor."""


@region.command(cls=SignedCommand)
@click.argument("name")
@click.argument("patch", metavar="X,Y,W,H")
@click.option("--yaw-deg", type=float, default=0.0, help="Its front, anticlockwise from +x.")
def teach(name: str, patch: str, yaw_deg: float) -> Reply:
    """Name a patch by its centre and sides, in metres. W runs along its front direction."""
    from tutee.agent.placing import parse_numbers

    x, y, width, height = parse_numbers(patch, "X,Y,W,H", "0.5,-0.1,0.3,0.2")
    taught = open_agent().teach_region(name, x, y, width, height, yaw_deg)
    return Reply(f"Learned the region {taught.name!r}.", {"region": vars(taught)})


@region.command("list")
def list_() -> Reply:
    """Show the regions."""
    records = open_memory().records("region")
    regions = sorted(({"name": r.name, **r.data} for r in records), key=lambda one: one["name"])
    form = "{name}: {width:g} by {height:g} m at {x:g},{y:g}, facing {yaw_deg:g} degrees"
    words = "\n".join(form.format(**one) for one in regions)
    return Reply(words or "No regions yet. See `tutee region teach`.", {"regions": regions})


@region.command()
@click.argument("name")
def forget(name: str) -> Reply:
    """Forget a region."""
    return Reply(forget_and_tell("region", name))


COMMANDS = [region]
