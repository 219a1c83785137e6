"""Setting up a real cell: `tutee setup`, and each of its steps as a command of its own."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tutee.cli.reply import Command, Group, Reply, open_sensors, progress, root_option, uses_ros
from tutee.cli.source import with_optional_source, yes_option
from tutee.errors import BadInput

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.motion.confirmed_arm import Agrees
    from tutee.perception.calibration.fit import Calibration
    from tutee.ros.calibrating import Calibrated

_FILE = click.Path(dir_okay=False, path_type=Path)
_NO_KINECT = " The Azure Kinect's driver does not build on Jazzy, so run this cell on Humble."
_robot_option = click.option(
    "--robot", metavar="PROFILE", help="The cell's profile. Its drivers must be running."
)
_camera_option = click.option(
    "--camera", type=click.IntRange(1), default=1, help="Which of the profile's cameras, from 1."
)
_views_option = click.option("--views", type=click.IntRange(4, 30), default=8, show_default=True)
_rest_option = click.option(
    "--rest",
    type=click.FloatRange(0.1, 30),
    default=3.0,
    show_default=True,
    help="Seconds for which the arm must be still before a view is taken.",
)


@click.command(cls=Command, ros=False)
@click.option(
    "--robot",
    "file",
    type=_FILE,
    metavar="PROFILE",
    default="cell.yaml",
    show_default=True,
    help="The profile to write, or to go on with.",
)
@click.option("--camera", default="", help="Where several run: a part of its topics' names.")
@click.option("--calibrate", "again", is_flag=True, help="Even if there is a calibration.")
@_views_option
@_rest_option
@click.option("--plan-only", is_flag=True, help="Say what is left to do, and change nothing.")
@yes_option
def setup(
    file: Path, camera: str, again: bool, views: int, rest: float, plan_only: bool, yes: bool
) -> Reply:
    """Take a real cell from its running drivers to a measured touch of the table.

    It asks before the arm is freed or moved. After an interruption, run it again.
    """
    from tutee.agent.health import Report, check_installation
    from tutee.cli.hangups import interrupted_by_hangups
    from tutee.formats.profile import ROBOTS
    from tutee.ros.workspace import share

    file = file.expanduser()
    if str(file) in ROBOTS and not file.exists():
        raise BadInput("bad_usage", "The robot is found by itself. --robot names a profile's file.")
    share()
    from tutee.ros.first_day import FirstDay, find_drivers

    day = FirstDay(file, root_option("namespace") or "", _agrees(yes), progress)
    fields: dict[str, Any] = {"path": file}
    progress("1 of 5: the installation and the profile.")
    Report(check_installation(root_option("memory"))).require_ok()
    if not file.exists():
        drivers = find_drivers(day.namespace, camera)
        progress(f"Found the robot {drivers.robot} and the camera {drivers.names['camera.depth']}.")
        if not plan_only:
            _write_profile(file, drivers.robot, drivers.camera, names=drivers.names)
            progress(f"Wrote {file}.")
    steps = [] if file.exists() else ["write the profile"]
    calibrates = again or bool(steps) or not day.calibrated
    if plan_only:
        steps += [*["calibrate"] * calibrates, "check", "touch the table"]
        return Reply(f"Left to do: {', '.join(steps)}.", {**fields, "steps": steps})

    with interrupted_by_hangups():
        progress("2 of 5: the drivers.")
        day.take_control()
        progress(f"3 of 5: the calibration{'' if calibrates else ' is there already'}.")
        if calibrates:
            calibrated = _written(day.calibrate(views, rest))
            progress(calibrated.message)
            fields["calibration"] = calibrated.fields
            day.measure_table()
        progress("4 of 5: the checks.")
        (report := day.check()).require_ok()
        progress(
            f"{report}\n5 of 5: the touch. The arm keeps to the workspace and the obstacles in "
            f"{file}. To add walls or the camera's stand first, answer no, and run this again."
        )
        touched = day.touch()
    return Reply(
        f"The fingers met the table {1000 * abs(touched.height_error):.1f} mm "
        f"{'above' if touched.height_error > 0 else 'below'} the point that was seen. The cell is "
        f"ready: tutee up --robot {file}",
        {**fields, **asdict(touched), "checks": [asdict(one) for one in report.findings]},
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

    if file.exists():
        raise BadInput("already_exists", f"{file} exists. Edit it, or name another file.")
    if calibration:
        calibration = calibration.expanduser().resolve(strict=True)
        read_mounting(calibration)
    _write_profile(file, robot, camera, calibration)
    step = "doctor" if calibration else "calibrate"
    caution = _NO_KINECT if (robot, camera) == ("fr3", "azure_kinect") else ""
    return Reply(
        f"Wrote {file}.{caution} Edit it, start the drivers, then run: tutee {step} --robot {file}",
        {"path": file},
    )


@click.command(cls=Command, ros=False)
@_robot_option
@click.option("--sim", type=_FILE, metavar="SCENE.yaml", help="Try it on this scene's camera.")
@_views_option
@_rest_option
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the simulated poses and noise.")
@_camera_option
def calibrate(
    robot: str | None, sim: Path | None, views: int, rest: float, seed: int, camera: int
) -> Reply:
    """Find a fixed camera's pose from depth views of the arm, which you guide by hand."""
    if bool(robot) == bool(sim):
        raise BadInput("bad_usage", "Give either --robot PROFILE or --sim SCENE.yaml.")
    if sim:
        from tutee.sim.calibration import rehearse
        from tutee.sim.simulation import Simulation

        found, miss, turn = rehearse(Simulation.load(sim), views, seed)
        truth = f"In truth it is off by {1000 * miss:.1f} mm and {math.degrees(turn):.2f} degrees."
        return _calibrated(found, truth, true_position_error=miss, true_angle_error=turn)
    with open_sensors(str(robot), camera) as sensors:
        from tutee.ros.calibrating import Calibrating

        calibrating = Calibrating(sensors, progress)
        calibrating.collect(views, rest)
        done = calibrating.finish()
    return _written(done, f" Check it with: tutee doctor --robot {robot}")


@click.command(cls=Command, ros=False)
@click.option("--robot", metavar="PROFILE", required=True, help="The cell's profile.")
@yes_option
def guide(robot: str, yes: bool) -> Reply:
    """Free a real arm to be guided by hand, until `tutee recover`."""
    from tutee.motion.confirmed_arm import require_agreement

    with open_sensors(robot) as sensors:
        from tutee.ros.sensors import GUIDING

        require_agreement(_agrees(yes), GUIDING)
        sensors.guide()
    return Reply(f"The arm is free. To have it hold itself again: tutee recover --robot {robot}")


@click.command(cls=Command)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@_robot_option
@_camera_option
@with_optional_source
def record(cell: Cell | None, folder: Path, robot: str | None, camera: int) -> Reply:
    """Save one frame for --frame, from a source or straight from a cell's camera."""
    from tutee.formats.frames import write_views

    if bool(cell) == bool(robot):
        raise BadInput("bad_usage", "Give one of --robot PROFILE, --ros, --sim and --frame.")
    if cell:
        # A glance needs no table. But it is one camera's, and under ROS it has no colour.
        looks = uses_ros() or (cell.simulation and cell.simulation.cameras[1:])
        frames = [view.frame for view in cell.look().views] if looks else [cell.eyes.glance()]
    else:
        with open_sensors(str(robot), camera) as sensors:
            frames = [sensors.frame(progress)]
    write_views(folder, frames)
    fields = {"path": folder, "calibrated": frames[0].world_from_camera is not None}
    return Reply(f"Saved. Try: tutee look --frame {folder}", fields)


@click.command(cls=Command, ros=False)
@_robot_option
@_camera_option
def doctor(robot: str | None, camera: int) -> Reply:
    """Check the installation, and with --robot the cell. Nothing moves."""
    from tutee.agent.health import Report, check_installation, examine
    from tutee.ros.moveit.installed import ros_summary

    with ExitStack() as open_parts:
        if robot:
            sensors = open_parts.enter_context(open_sensors(robot, camera))
            from tutee.ros.checkup import Checkup

            checkup = Checkup(sensors)
        findings = [*check_installation(root_option("memory")), examine("ROS", ros_summary)]
        findings += checkup.findings() if robot else []
    (report := Report(findings)).require_ok()
    return Reply(str(report), {"checks": [asdict(one) for one in findings]})


def _agrees(yes: bool) -> Agrees:
    from tutee.motion.confirmed_arm import ask_the_terminal

    def announce(words: str) -> bool:
        progress(words)
        return True

    return announce if yes else ask_the_terminal


def _write_profile(
    file: Path,
    robot: str,
    camera: str,
    calibration: Path | None = None,
    names: Mapping[str, Any] = {},
) -> None:
    from tutee.formats.files import write_whole
    from tutee.formats.profile import profile_text
    from tutee.robot.settings import Settings

    safe, source = asdict(Settings()), str(calibration or f"{file.stem}.calib")
    text = profile_text(robot, camera, source, names, **safe.pop("workspace"), **safe)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, text.encode())


def _written(done: Calibrated, more: str = "") -> Reply:
    earlier = f" The earlier one is {done.earlier}." if done.earlier else ""
    return _calibrated(done.found, f"Wrote {done.path}.{earlier}{more}", path=done.path)


def _calibrated(found: Calibration, more: str, **fields: object) -> Reply:
    x, y, z = found.world_from_camera[:3, 3]
    return Reply(
        f"The camera is at {x:.3f}, {y:.3f}, {z:.3f}, give or take "
        f"{1000 * found.position_error:.1f} mm and {math.degrees(found.angle_error):.2f} degrees. "
        f"In {found.views} views, {found.matched:.0%} of the arm fits its model, to "
        f"{1000 * found.residual:.1f} mm.\n{more}",
        {**asdict(found), **fields},
    )


COMMANDS = [setup, profile, calibrate, guide, record, doctor]
