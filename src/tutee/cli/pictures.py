"""The `--picture` and `--animation` options."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tutee.cli.reply import Reply

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.motion.plans import Plan

_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def prepared(
    suffixes: tuple[str, ...], _: click.Context, __: click.Parameter, path: Path | None
) -> Path | None:
    """Checked before the command runs, so that a bad path cannot spoil work that is done."""
    if path is not None:
        if suffixes and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"{path} must end in {' or '.join(suffixes)}.")
        if not click.get_current_context().resilient_parsing:  # as while a shell completes
            path.parent.mkdir(parents=True, exist_ok=True)
    return path


picture_option = click.option(
    "--picture",
    type=_FILE,
    callback=partial(prepared, (".png", ".jpg", ".jpeg")),
    help="Draw the result in this PNG or JPEG file.",
)


def plan_drawer(picture: Path | None) -> Callable[[Plan], None]:
    def draw(plan: Plan) -> None:
        if picture:
            from tutee.motion.picture import draw_plan

            draw_plan(plan).save(picture)

    return draw


def filmed(command: Callable[..., Reply]) -> Callable[..., Reply]:
    """Adds `--animation` to a command that moves. A run that fails is filmed too."""

    @click.option(
        "--animation",
        type=_FILE,
        metavar="F.gif",
        callback=partial(prepared, (".gif",)),
        help="Film the simulated run.",
    )
    @wraps(command)
    def run(cell: Cell, animation: Path | None, **rest: Any) -> Reply:
        if animation is None:
            return command(cell=cell, **rest)
        if cell.simulation is None:
            raise click.UsageError("--animation needs --sim.")
        from tutee.sim.recorder import Recorder

        recorder = Recorder(cell.simulation.world)
        try:
            return command(cell=cell, **rest)
        finally:
            recorder.save(animation)

    return run
