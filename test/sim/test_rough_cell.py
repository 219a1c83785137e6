from threading import Event

import numpy as np
import pytest
from placing_tables import block, centre, shaped

from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry, EventEntry, Rough
from tutee.geometry.camera import glimpse
from tutee.geometry.poses import invert, make_pose, rotation_angle, rotation_from_vector, transform
from tutee.motion.timing import along
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.shapes.render import render
from tutee.sim.devices import SimArm
from tutee.sim.simulation import Simulation

DOWN = np.diag([1.0, -1.0, -1.0])
ON_ITS_SIDE = rotation_from_vector((0, np.pi / 2, 0))


class Script:
    """Moves the simulated arm by hand, with no planner and no eyes."""

    def __init__(self, *props, speed=0.4, **options):
        self.simulation = Simulation.of(props, Settings(speed=speed), **options)
        self.world, self.arm = self.simulation.world, SimArm(self.simulation.world)
        self.kinematics = Kinematics(self.world.settings)
        self.ruling = self.simulation.referee.ruling

    def joints(self, at, turn=DOWN):
        return self.kinematics.solutions(make_pose(turn, at), self.arm.state().joints)[0]

    def go(self, at, turn=DOWN, **options):
        ends = np.array([self.arm.state().joints, self.joints(at, turn)])
        self.arm.follow(along(ends, self.world.settings), **options)

    def shift(self, by, seconds=0.0, **options):
        line = self.kinematics.line(self.arm.state().joints, np.array(by))
        self.arm.follow(along(line, self.world.settings, least_duration=seconds), **options)

    def pick(self, at, turn=DOWN, lift=0.1):
        self.world.drive.put(self.joints(at, turn))
        self.arm.grasp(60)
        self.shift((0, 0, lift))

    def let_go(self):
        self.arm.move_fingers(0.08)
        self.world.settle()

    def lower_until_felt(self):
        weight = self.arm.state().force[2]
        self.shift((0, 0, -0.13), 9, watch=lambda: self.arm.state().force[2] > weight + 5)

    def force(self):
        return np.mean([self.arm.wait(0.01) or self.arm.state().force for _ in range(20)], axis=0)


@pytest.mark.parametrize("friction", [0, 2.5])
def test_a_load_and_its_support_are_felt_through_the_bias(friction):
    script = Script(block("cube", (0.5, 0), mass=0.5), rough=Rough(seed=1, friction=friction))
    script.world.drive.put(script.joints((0.5, 0, 0.14)))
    bias = script.force()
    assert 0.5 < np.linalg.norm(bias) < 6
    script.pick((0.5, 0, 0.04))
    assert script.force() - bias == pytest.approx((0, 0, -4.9), abs=0.4)
    script.lower_until_felt()
    script.let_go()
    assert script.ruling() | {"seconds": 0} == {
        "fall_mm": pytest.approx(0, abs=1.5),
        "person_n": 0,
        "toppled": [],
        "reflexes": 0,
        "seconds": 0,
    }


def test_joint_friction_leaves_the_soft_arm_short_of_its_target():
    misses = []
    for friction in (0, 2.5):
        script = Script(rough=Rough(friction=friction))
        script.go((0.5, 0.2, 0.2))
        script.arm.wait(0.5)
        reached = script.kinematics.tcp(script.arm.state().joints)[:3, 3]
        misses.append(np.linalg.norm(reached - (0.5, 0.2, 0.2)))
    assert misses[0] < 0.0005 < 0.001 < misses[1] < 0.01


def test_the_reflex_trips_at_twenty_newtons():
    script, forces = Script(), []
    script.world.drive.put(script.joints((0.4, 0, 0.02)))
    with pytest.raises(CannotDo, match="unexpected force"):
        script.shift((0, 0, -0.04), 3, watch=lambda: forces.append(script.arm.state().force[2]))
    assert 18 < max(forces) < 21 and script.ruling()["reflexes"] == 1


def test_a_watcher_halts_the_arm_by_saying_so_or_by_failing():
    script = Script()
    due = script.world.time + 0.5
    script.go((0.5, 0.4, 0.3), watch=lambda: script.arm.state().stamp > due)
    with pytest.raises(ZeroDivisionError):
        script.go((0.5, 0.4, 0.3), watch=lambda: script.world.time > due + 1 and 1 / 0)
    assert script.world.hand_pose()[1, 3] < 0.3 and abs(script.world.drive.velocities).max() < 0.01


def test_a_stop_acts_while_the_watcher_waits():
    script, stop = Script(), Event()

    def watch():
        stop.set()
        script.arm.wait(2)

    with pytest.raises(CannotDo, match="stopped"):
        script.go((0.5, 0.4, 0.3), stop=stop, watch=watch)
    assert script.world.hand_pose()[1, 3] < 0.01


@pytest.mark.parametrize("depth", ["stereo", "kinect"])
def test_a_glimpse_is_a_coarse_capture_and_takes_time(depth):
    props = block("cube", (0.5, 0.2)), block("glass", (0.5, -0.2), depth=False)
    simulation = Simulation.of(props, rough=Rough(depth=depth))
    camera, world = simulation.camera, simulation.world

    class OwnCamera:
        capture = camera.capture

    full, quick = glimpse(OwnCamera()), glimpse(camera)
    assert world.time - quick.stamp == pytest.approx(0.06)
    assert quick.intrinsics == full.intrinsics and quick.depth.shape == (120, 160)
    truth = render(world.items(), quick.intrinsics, camera.world_from_camera)
    errors = []
    for frame in (full, quick):
        assert (truth.ids == 1).sum() > 20 and not frame.depth[truth.ids == 1].any()
        seen = (frame.depth > 0) & (truth.depth > 0)
        assert seen.sum() > 0.93 * (truth.depth > 0).sum()
        errors.append(np.median(np.abs(frame.depth - truth.depth)[seen]))
    assert 0.0007 < errors[0] < 0.003 and errors[1] == pytest.approx(errors[0], rel=0.2)


def test_the_calibration_is_off_by_what_was_asked_against_a_leaning_base():
    simulation = Simulation.of([], rough=Rough(seed=4, calibration_mm=10, tilt_deg=1))
    world, camera = simulation.world, simulation.camera
    believed = Kinematics(world.settings).links(world.drive.state().joints)[-1]
    assert np.degrees(rotation_angle(invert(believed) @ world.hand_pose())) == pytest.approx(
        1, abs=0.01
    )
    hand_from_camera = invert(believed) @ camera.capture().world_from_camera
    error = invert(camera.world_from_camera) @ world.hand_pose() @ hand_from_camera
    assert np.linalg.norm(error[:3, 3]) == pytest.approx(0.01, abs=1e-4)
    assert np.degrees(rotation_angle(error)) == pytest.approx(0.5, abs=0.01)


def test_a_fall_is_measured_downwards_though_a_wall_is_near():
    script = Script(block("cube", (0.5, 0)), block("wall", (0.543, 0), (0.04, 0.1, 0.06)))
    script.pick((0.5, 0, 0.052), lift=0.03)
    gap = 1000 * (centre(script.world, "cube")[2] - 0.03)
    script.let_go()
    assert gap > 25 and script.ruling()["fall_mm"] == pytest.approx(gap, abs=1)
    script.simulation.referee.restart()
    assert script.ruling()["fall_mm"] == script.ruling()["seconds"] == 0


def test_what_is_knocked_over_has_toppled_but_not_what_rolls():
    tower = block("tower", (0.5, 0), (0.03, 0.03, 0.15))
    script = Script(tower, shaped("can", (0.5, 0.2), rotation=ON_ITS_SIDE))
    script.world.drive.put(script.joints((0.44, 0, 0.12)), 0)
    script.shift((0.1, 0, 0))
    rolled = script.world.true_poses()["can"]
    script.world.data.qvel[-5] = 0.3
    script.world.settle(1)
    assert rolled[2, :3] @ script.world.true_poses()["can"][2, :3] < 0.7
    assert script.ruling()["toppled"] == ["tower"]


def test_what_the_hand_laid_down_has_not_toppled():
    script = Script(block("tower", (0.5, 0), (0.04, 0.04, 0.1), mass=0.05))
    script.pick((0.5, 0, 0.06), rotation_from_vector((0, -np.pi / 4, 0)) @ DOWN)
    script.go((0.45, 0, 0.14), rotation_from_vector((0, np.pi / 4, 0)) @ DOWN)
    script.lower_until_felt()
    script.let_go()
    assert centre(script.world, "tower")[2] < 0.025 and script.ruling()["toppled"] == []


def pick_and_place(script, **options):
    script.go((0.5, -0.2, 0.14), **options)
    script.shift((0, 0, -0.1), 1, **options)
    script.arm.grasp(60)
    script.shift((0, 0, 0.1))
    script.go((0.5, 0.2, 0.14), **options)
    script.shift((0, 0, -0.1), 2, **options)


@pytest.mark.parametrize("where", ["path", "goal"])
@pytest.mark.parametrize("when", ["reaching", "carrying", "lowering"])
def test_a_person_is_struck_by_a_blind_robot_and_spared_by_one_that_watches(when, where):
    events = [EventEntry(when=when, person=where, seconds=8)]
    blind, wary = (Script(block("cube", (0.5, -0.2)), events=events) for _ in range(2))
    with pytest.raises(CannotDo):
        pick_and_place(blind)
    assert blind.ruling()["person_n"] > 10

    def watch():
        hand, frame = wary.world.person.pose, wary.simulation.camera.glimpse()
        wary.arm.wait(0.13)
        if hand is not None:
            wrist = transform(hand, np.array([0.2, 0, 0.09]))
            points = transform(frame.world_from_camera, frame.points().reshape(-1, 3))
            assert np.linalg.norm(points - wrist, axis=1).min() < 0.03
            raise InterruptedError

    with pytest.raises(InterruptedError):
        pick_and_place(wary, watch=watch)
    assert wary.ruling()["person_n"] == 0
    assert (wary.world.held() is None) == (when == "reaching")
    wary.arm.wait(8)
    assert wary.world.person.pose is None and not wary.simulation.events.pending


def test_an_object_is_moved_once_and_only_during_its_motion():
    events = [EventEntry(when="lowering", move="box", by=(0.15, 0))]
    box, lid = block("box", (0.35, 0)), block("lid", (0.35, 0, 0.06), (0.04, 0.04, 0.01))
    script = Script(block("cube", (0.5, -0.2)), box, lid, events=events)
    seen = []
    pick_and_place(
        script,
        watch=lambda: seen.append((centre(script.world, "box")[0], *centre(script.world, "cube"))),
    )
    _, _, y, z = next(moment for moment in seen if moment[0] > 0.4)
    assert y > 0.19 and 0.05 < z < 0.125
    script.shift((0, 0, 0.1))
    script.shift((0, 0, -0.05))
    assert centre(script.world, "box")[0] == pytest.approx(0.5, abs=0.002)
    assert centre(script.world, "lid") == pytest.approx((0.5, 0, 0.065), abs=0.002)


def test_a_camera_that_reuses_what_stood_still_sees_what_a_new_one_would():
    script = Script(block("cube", (0.5, 0)), shaped("mug", (0.6, 0.2)), camera=CameraEntry(noise=0))
    camera, world = script.simulation.camera, script.world
    camera.capture()
    script.pick((0.5, 0, 0.04))
    for _ in range(2):
        fresh, seen = (
            render(world.items(), camera.intrinsics, camera.world_from_camera),
            camera.capture(),
        )
        assert np.array_equal(seen.color, fresh.color)
        assert np.allclose(seen.depth, fresh.depth, atol=1e-4)
        camera.world_from_camera[0, 3] += 0.02
