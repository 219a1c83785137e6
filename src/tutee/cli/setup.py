"""Setting up a real cell: `tutee profile init`, `calibrate`, `record` and `doctor`."""

from __future__ import annotations

import math
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.cli.reply import Command, Group, Reply, open_sensors, progress, root_option, uses_ros
from tutee.cli.source import with_optional_source
from tutee.errors import BadInput

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.perception.calibration.fit import Calibration

_FILE = click.Path(dir_okay=False, path_type=Path)
_NO_KINECT = " The Azure Kinect's driver does not build on Jazzy, so run this cell on Humble."
_robot_option = click.option(
    "--robot", metavar="PROFILE", help="The cell's profile. Its drivers must be running."
)


@click.group(cls=Group)
def profile() -> None:
    """The file that describes a real cell."""


@profile.command(ros=False)
@click.argument("file", type=_FILE, default="cell.yaml")
@click.option("--robot", type=click.Choice(["panda", "fr3"]), default="panda", show_default=True)
@click.option(
    "--camera",
    type=click.Choice(["realsense", "azure_kinect"]),
    default="realsense",
    show_default=True,
)
@click.option("--calibration", type=_FILE, help="A file of easy_handeye2's, if you have one.")
def init(file: Path, robot: str, camera: str, calibration: Path | None) -> Reply:
    """Write a commented profile, with the defaults that are safe on hardware."""
    from tutee.formats.handeye import read_mounting
    from tutee.formats.profile import profile_text
    from tutee.robot.settings import Settings

    if file.exists():
        raise BadInput("already_exists", f"{file} exists. Edit it, or name another file.")
    if calibration:
        calibration = calibration.expanduser().resolve(strict=True)
        read_mounting(calibration)
    safe = asdict(Settings())
    source = str(calibration or f"{file.stem}.calib")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(profile_text(robot, camera, source, **safe.pop("workspace"), **safe))
    step = "doctor" if calibration else "calibrate"
    caution = _NO_KINECT if (robot, camera) == ("fr3", "azure_kinect") else ""
    return Reply(
        f"Wrote {file}.{caution} Edit it, start the drivers, then run: tutee {step} --robot {file}",
        {"path": file},
    )


@click.command(cls=Command, ros=False)
@_robot_option
@click.option("--sim", type=_FILE, metavar="SCENE.yaml", help="Try it on this scene's camera.")
@click.option("--views", type=click.IntRange(4, 30), default=8, show_default=True)
@click.option(
    "--rest",
    type=click.FloatRange(0.1, 30),
    default=3.0,
    show_default=True,
    help="Seconds for which the arm must be still before a view is taken.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the simulated poses and noise.")
def calibrate(robot: str | None, sim: Path | None, views: int, rest: float, seed: int) -> Reply:
    """Find a fixed camera's pose from depth views of the arm, which you guide by hand."""
    if bool(robot) == bool(sim):
        raise BadInput("bad_usage", "Give either --robot PROFILE or --sim SCENE.yaml.")
    if sim:
        from tutee.sim.calibration import rehearse
        from tutee.sim.simulation import Simulation

        found, miss, turn = rehearse(Simulation.load(sim), views, seed)
        truth = f"In truth it is off by {1000 * miss:.1f} mm and {math.degrees(turn):.2f} degrees."
        return _calibrated(found, truth, true_position_error=miss, true_angle_error=turn)
    with open_sensors(str(robot)) as sensors:
        found, path, kept = sensors.calibrate(views, rest, progress)
    words = f"Wrote {path}." + (f" The earlier one is {kept}." if kept else "")
    return _calibrated(found, f"{words} Check it with: tutee doctor --robot {robot}", path=path)


@click.command(cls=Command)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@_robot_option
@with_optional_source
def record(cell: Cell | None, folder: Path, robot: str | None) -> Reply:
    """Save one frame for --frame, from a source or straight from a cell's camera."""
    from tutee.formats.frames import write_frame

    if bool(cell) == bool(robot):
        raise BadInput("bad_usage", "Give one of --robot PROFILE, --ros, --sim and --frame.")
    if cell:
        # Under ROS only a look has colour; elsewhere a glance does, and needs no table.
        frame = cell.look().frame if uses_ros() else cell.eyes.glance()
    else:
        with open_sensors(str(robot)) as sensors:
            frame = sensors.frame(progress)
    write_frame(folder, frame)
    fields = {"path": folder, "calibrated": frame.world_from_camera is not None}
    return Reply(f"Saved. Try: tutee look --frame {folder}", fields)


@click.command(cls=Command, ros=False)
@_robot_option
def doctor(robot: str | None) -> Reply:
    """Check the installation, and with --robot the cell. Nothing moves."""
    from tutee.agent.health import Report, check_installation, examine
    from tutee.ros.moveit.installed import ros_summary

    with ExitStack() as open_parts:
        if robot:
            sensors = open_parts.enter_context(open_sensors(robot))
            from tutee.ros.checkup import Checkup

            checkup = Checkup(sensors)
        findings = [*check_installation(root_option("memory")), examine("ROS", ros_summary)]
        findings += checkup.findings() if robot else []
    (report := Report(findings)).require_ok()
    return Reply(str(report), {"checks": [asdict(one) for one in findings]})


def _calibrated(found: Calibration, more: str, **fields: object) -> Reply:
    x, y, z = found.world_from_camera[:3, 3]
    return Reply(
        f"The camera is at {x:.3f}, {y:.3f}, {z:.3f}, give or take "
        f"{1000 * found.position_error:.1f} mm and {math.degrees(found.angle_error):.2f} degrees. "
        f"In {found.views} views, {found.matched:.0%} of the arm fits its model, to "
        f"{1000 * found.residual:.1f} mm.\n{more}",
        {**asdict(found), **fields},
    )


COMMANDS = [profile, calibrate, record, doctor]
