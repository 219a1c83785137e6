"""Each usual mistake in a user's camera or arm is named, with its fix."""

from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from own_devices import MyArm, MyCamera, devices
from placing_tables import block

import tutee
from tutee.geometry.poses import invert
from tutee.sim.calibration import posed_sightings

RED = block("block", (0.5, -0.1), color=(0.8, 0.1, 0.1))


def faults(report):
    return {one.check: one.message for one in report.findings if not one.ok}


def test_sound_classes_pass_and_the_arm_ends_where_it_began():
    simulation, camera, arm = devices(RED)
    before = arm.state().joints
    report = tutee.check_cell([camera], arm, color="red")
    assert report.ok and len(report.findings) == 12 and "unchecked" not in str(report), report
    assert np.allclose(arm.state().joints, before, atol=0.03)
    assert simulation.referee.ruling()["reflexes"] == 0


@pytest.fixture(scope="module")
def at_rest():
    _, camera, arm = devices(RED)
    return camera.capture(), arm


def posed(change):
    return lambda frame: replace(frame, world_from_camera=change(frame.world_from_camera))


def deep(change):
    return lambda frame: replace(frame, depth=change(frame.depth))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda frame: frame.depth, "Return a tutee.Frame"),
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (deep(lambda depth: depth * 1000), "not millimetres"),
        (deep(lambda depth: (depth * 1000).astype(np.uint16)), "floats in metres"),
        (deep(lambda depth: depth * 10), "10 times"),
        (deep(lambda depth: -depth), "positive metres"),
        (deep(lambda depth: depth[::-1]), "upside down"),
        (deep(lambda depth: depth.T), "intrinsics need"),
        (lambda frame: replace(frame, depth=np.linalg.norm(frame.points(), axis=2)), "each ray"),
        (lambda frame: replace(frame, color=frame.color[..., ::-1]), "not BGR"),
        (lambda frame: replace(frame, intrinsics=replace(frame.intrinsics, cx=0.5)), "real lens"),
        (lambda frame: replace(frame, intrinsics=np.eye(3)), "tutee.Intrinsics("),
        (posed(lambda _: None), "no pose"),
        (posed(invert), "inverted"),
        (posed(np.transpose), "transposed"),
        (posed(lambda pose: pose * (1, -1, -1, 1)), "OpenGL"),
        (posed(lambda pose: pose * (-1, -1, 1, 1)), "180 degrees"),
        (posed(lambda pose: pose[:, [2, 0, 1, 3]] * (1, -1, -1, 1)), "camera's body"),
        (posed(lambda pose: pose + 999 * np.eye(4, k=3) * pose), "Give metres"),
        (posed(lambda pose: pose + 0.08 * np.eye(4, k=3)), "Check the camera's pose"),
    ],
)
def test_a_cameras_mistake_is_named_before_anything_moves(at_rest, mistake, words):
    frame, arm = at_rest

    class Camera:
        def capture(self):
            return mistake(frame)

    found = faults(tutee.check_cell([Camera()], arm, confirm=lambda _: False, color="red"))
    assert "not confirmed" in found.pop("motion") and arm.started == 0
    assert len(found) == 1 and words in found.popitem()[1]


def reporting(change):
    class Arm(MyArm):
        def state(self):
            return change(super().state())

    return Arm


class Lacking(tutee.Arm):
    def __init__(self, _):
        pass

    def state(self):
        pass


class Deaf(MyArm):
    def halt(self):
        pass


class Blocking(MyArm):
    def start(self, trajectory):
        super().start(trajectory)
        self.simulate(trajectory.duration)


class Hasty(MyArm):
    def start(self, way):
        super().start(tutee.Trajectory(way.times / 3, way.positions, way.velocities * 3))


class Impatient(MyArm):
    def move_fingers(self, width):
        self.world.drive.start_fingers(width)


class Stuck(MyArm):
    def start(self, trajectory):
        pass


@pytest.mark.parametrize(
    ("arm", "check", "words"),
    [
        (Lacking, "arm", "lacks start, halt, move_fingers, grasp"),
        (reporting(lambda state: state.joints), "arm", "Return a tutee.ArmState"),
        (reporting(lambda s: replace(s, joints=np.degrees(s.joints))), "arm", "Give radians"),
        (reporting(lambda s: replace(s, joints=[*s.joints, 0.04, 0.04])), "arm", "has 9 joints"),
        (reporting(lambda s: replace(s, width=1000 * s.width)), "arm", "in metres"),
        (reporting(lambda s: replace(s, stamp=1000 * s.stamp)), "clock", "Give seconds"),
        (reporting(lambda s: replace(s, stamp=5.0)), "clock", "same stamp"),
        (reporting(lambda s: replace(s, width=s.width / 2)), "fingers", "whole gap"),
        (Impatient, "fingers", "returned before"),
        (Blocking, "following", "nothing could watch"),
        (Hasty, "following", "too early"),
        (Stuck, "following", "Joint 1 was sent"),
        (Deaf, "halting", "went on to the end"),
    ],
)
def test_an_arms_mistake_is_named(arm, check, words):
    found = faults(tutee.check_cell(arm=devices(arm=arm)[2]))
    assert list(found) == [check] and words in found[check], found


class Queued(MyCamera):
    def __init__(self, camera, length=4):
        super().__init__(camera)
        self.queue = deque([super().capture()] * length)

    def capture(self):
        self.queue.append(super().capture())
        return self.queue.popleft()


class Mirrored(MyCamera):
    def capture(self):
        frame = super().capture()
        return replace(frame, depth=frame.depth[:, ::-1], color=frame.color[:, ::-1])


@pytest.mark.parametrize(
    ("camera", "words"),
    [(Queued, "queue"), (lambda camera: Queued(camera, 99), "new frame"), (Mirrored, "mirrored")],
)
def test_what_only_a_motion_shows_of_a_camera(camera, words):
    _, camera, arm = devices(camera=camera)
    found = faults(tutee.check_cell([camera], arm))
    assert len(found) == 1 and words in found.popitem()[1]


def test_a_wrist_camera_is_checked_through_the_joints():
    _, camera, arm = devices(wrist=True)
    assert (report := tutee.check_cell([camera], arm)).ok and "is unchecked." not in str(report)
    frame = camera.capture()
    camera.capture = lambda: replace(
        frame, hand_from_camera=frame.hand_from_camera * (1, -1, -1, 1)
    )
    assert (
        "OpenGL" in faults(tutee.check_cell([camera], arm, confirm=lambda _: False))["camera pose"]
    )


def test_a_camera_is_located_from_views_of_the_arm():
    simulation, _, _ = devices()
    views = [(one.frame, one.state) for one in posed_sightings(simulation, 5)]
    found = tutee.locate_camera(views).world_from_camera
    assert np.allclose(found, simulation.camera.world_from_camera, atol=0.006)
