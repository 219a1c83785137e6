"""The SOURCE options of every command that looks or moves."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from tutee.cli.pictures import filmed, prepared
from tutee.cli.reply import Reply, open_stack, progress, uses_ros
from tutee.errors import BadInput, CannotDo, TuteeError

Handler = Callable[..., Reply]

_FILE = click.Path(dir_okay=False, path_type=Path)
yes_option = click.option("--yes", "-y", is_flag=True, help="Move a real arm without asking.")


def with_source(command: Handler) -> Handler:
    """Passes `cell`."""
    return _source(command, required=True, moves=False)


def with_optional_source(command: Handler) -> Handler:
    """Passes `cell`, which is None without a source."""
    return _source(command, required=False, moves=False)


def with_moving_source(command: Handler) -> Handler:
    """Passes `cell`. In simulation the reply has `true_poses`, also on failure."""
    return _source(filmed(command), required=True, moves=True)


def confirmation(yes: bool) -> Callable[[CannotDo], None]:
    """What shows a plan of the ROS stack, and returns only if it may go ahead."""

    def confirm(question: CannotDo) -> None:
        intent = question.details["intent"]
        click.echo(intent if yes else f"{intent} Go ahead? [y/N] ", nl=yes, err=True)
        if not yes and sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            message = f"{intent} It was not confirmed. Answer yes, or give --yes."
            raise CannotDo(question.reason, message, **question.details)

    return confirm


def _source(command: Handler, *, required: bool, moves: bool) -> Handler:
    @click.option("--sim", type=_FILE, metavar="SCENE.yaml", help="Simulate this scene afresh.")
    @click.option(
        "--frame",
        type=click.Path(path_type=Path),
        multiple=True,
        help="Use a recording; nothing moves. Repeat it for calibrated views of one table.",
    )
    @click.option(
        "--save-scene",
        type=_FILE,
        callback=partial(prepared, ()),
        help="Keep the simulated table as it ends up.",
    )
    @wraps(command)
    def run(
        sim: Path | None,
        frame: tuple[Path, ...],
        save_scene: Path | None,
        yes: bool = False,
        **rest: Any,
    ) -> Reply:
        given = sum(map(bool, (sim, frame, uses_ros())))
        if given > 1 or (required and not given):
            raise click.UsageError("Give one source: --sim SCENE.yaml, --frame PATH or --ros.")
        if save_scene and not sim:
            raise BadInput("bad_usage", "--save-scene needs --sim.")
        if not given:
            return command(cell=None, **rest)

        from tutee.agent.cell import open_recording, open_sim

        os.environ.setdefault("MUJOCO_GL", "off")  # MuJoCo draws nothing here, so skip its window

        if source := sim or frame:
            cell = open_sim(sim) if sim else open_recording(frame)
        else:
            cell = remote = open_stack().cell
            remote.rig.ask, remote.executor.progress = confirmation(yes), progress
            if moves:
                open_stack().referee()  # which starts its count

        def finish() -> dict[str, Any]:
            if cell.simulation and moves:
                cell.simulation.world.settle()
            if cell.simulation and save_scene:
                cell.simulation.save(save_scene)
            if moves and not source:
                return open_stack().true_poses() | open_stack().referee()
            return cell.true_poses() if moves else {}

        try:
            reply = command(cell=cell, **rest)
        except TuteeError as error:
            error.details.update(finish())
            raise
        return replace(reply, fields={**reply.fields, **finish()})

    return yes_option(run) if moves else run
