import numpy as np
import pytest
from PIL import Image
from placing_tables import block, centre, shaped
from scipy.spatial import Delaunay

from tutee.errors import CannotDo
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose
from tutee.motion.timing import along
from tutee.robot.kinematics import Kinematics
from tutee.shapes.library import generate
from tutee.sim import convex
from tutee.sim.devices import SimArm
from tutee.sim.physics import Physics
from tutee.sim.recorder import Recorder
from tutee.sim.trials import try_grasp

FROM_ABOVE = make_pose(np.diag([1.0, -1.0, -1.0]), (0.5, 0.0, 0.04))


@pytest.mark.parametrize(("mass", "held"), [(0.05, True), (1.5, True), (20.0, False)])
def test_only_friction_holds_an_object(mass, held):
    world = Physics([block("cube", (0.5, 0), mass=mass)])
    assert try_grasp(world, "cube", FROM_ABOVE, 0.08).held == held
    assert centre(world, "cube")[2] == pytest.approx(0.03, abs=1e-3)


@pytest.mark.parametrize("damage", ["none", "holes", "inside out"])
def test_convex_parts_cover_a_cup_and_leave_it_hollow(damage):
    cup = generate("cup", 0)
    faces = {
        "none": cup.faces,
        "holes": np.delete(cup.faces, np.s_[::25], 0),
        "inside out": cup.faces[:, ::-1],
    }
    parts = convex.decompose(Mesh(cup.vertices, faces[damage]))
    axis = np.linspace((0, 0, -0.2), (0, 0, 0.5), 10) * cup.size
    assert all((Delaunay(part, qhull_options="QJ").find_simplex(axis) < 0).all() for part in parts)
    assert np.allclose(np.ptp(np.concatenate(parts), axis=0), cup.size, atol=0.002)


def test_parts_are_cached_and_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    mesh = generate("banana", 0)
    first = convex.convex_parts(mesh)
    (stored,) = tmp_path.glob("tutee/convex/*")
    written = stored.read_bytes()
    assert all(map(np.array_equal, first, convex.convex_parts(mesh)))
    stored.write_bytes(written[:50])
    assert len(convex.convex_parts(mesh)) == len(first)
    assert stored.read_bytes() == written


def test_a_small_block_falls_into_a_mug():
    mug = shaped("mug", (0.5, 0))
    opening = mug.mesh.vertices[mug.mesh.vertices[:, 2] > mug.mesh.size[2] / 2 - 0.002].mean(axis=0)
    world = Physics([mug, block("cube", (0.5 + opening[0], 0, 0.2), (0.02,) * 3)])
    assert 0.011 < centre(world, "cube")[2] < 0.04


def test_pressing_on_the_table_trips_a_reflex_until_recovery():
    world = Physics([])
    arm, kinematics = SimArm(world), Kinematics(world.settings)
    start = kinematics.solutions(FROM_ABOVE, arm.state().joints)[0]
    world.drive.put(start)
    down = along(kinematics.line(start, np.array([0, 0, -0.08])), world.settings, least_duration=1)
    for _ in range(2):
        with pytest.raises(CannotDo) as failure:
            arm.follow(down)
        assert failure.value.reason == "reflex"
    arm.recover()
    arm.follow(along(np.array([arm.state().joints, start]), world.settings))
    assert np.allclose(arm.state().joints, start, atol=0.005)


def test_the_recorder_writes_an_animation_of_what_moved(tmp_path):
    world = Physics([block("cube", (0.5, 0))])
    recorder = Recorder(world)
    world.put("cube", make_pose(position=(0.5, 0, 0.5)))
    world.step(0.3)
    recorder.save(tmp_path / "new" / "run.gif")
    assert Image.open(tmp_path / "new" / "run.gif").n_frames >= 3


def test_a_cut_that_would_leave_one_triangle_is_not_made():
    assert len(convex.decompose(shaped("can", (0.5, 0), 106).mesh)) > 1
