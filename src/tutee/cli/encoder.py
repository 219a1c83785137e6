"""`tutee encoder`."""

from pathlib import Path

import click

from tutee.cli.reply import Group, Reply, progress
from tutee.errors import needs_extra


@click.group(cls=Group)
def encoder() -> None:
    """The shared shape encoder."""


@encoder.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--meshes",
    type=click.Path(exists=True, file_okay=False),
    help="Add <category>/<mesh> files to the library.",
)
@click.option("--views", type=click.IntRange(1), default=300_000, show_default=True)
@click.option("--steps", type=click.IntRange(1), default=12_000, show_default=True)
def train(folder: Path, meshes: str | None, views: int, steps: int) -> Reply:
    """Train the encoder in FOLDER, on a GPU if there is one. Run it again to resume."""
    from tutee.shapes.library import Library

    with needs_extra("train"):
        from tutee.perception.shape.training import train_encoder
    path = train_encoder(folder, Library(meshes), views, steps, progress).resolve()
    return Reply(f"To use it: export TUTEE_ENCODER={path}", {"encoder": path})


COMMANDS = [encoder]
