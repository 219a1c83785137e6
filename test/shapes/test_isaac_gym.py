import ast
import inspect
import os
import shutil
import subprocess
import sys
import time
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest

from tutee.agent.health import check_renderer
from tutee.errors import CannotDo
from tutee.geometry.camera import Intrinsics
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import look_at, make_pose, random_rotations
from tutee.shapes import isaac_gym_worker, renderers
from tutee.shapes.isaac_gym import IsaacGym
from tutee.shapes.library import generate
from tutee.shapes.render import Item, render
from tutee.shapes.views import imperfect_view

DOUBLE = Path(__file__).parents[1] / "doubles" / "isaac"
TINY = Intrinsics.from_fov(16, 12, 20)
FROM_THE_SIDE = look_at((1, 0, 0.3), (0, 0, 0))


def pebble(seed=0):
    return Item(convex_hull(np.random.default_rng(seed).normal(0, 0.07, (12, 3))), np.eye(4))


@pytest.fixture(scope="session")
def python38():
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    named = os.environ.get("TUTEE_TEST_PYTHON38"), shutil.which("python3.8")
    for python in filter(None, (*named, *pyenv.glob("versions/3.8*/bin/python"))):
        if subprocess.run([python, "-V"], capture_output=True).stdout.startswith(b"Python 3.8"):
            return python
    return pytest.skip("no Python 3.8 on PATH, in pyenv or in TUTEE_TEST_PYTHON38")


@pytest.fixture
def gym_python(python38, tmp_path, monkeypatch):
    """A Python 3.8 in which the double is installed."""
    script = tmp_path / "gym-python"
    script.write_text(f'#!/bin/sh\nPYTHONPATH="{DOUBLE}" exec "{python38}" -B "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("TUTEE_ISAAC_GYM_PYTHON", str(script))
    return script


@pytest.fixture
def chosen(monkeypatch):
    monkeypatch.setenv("TUTEE_RENDERER", "isaac_gym")
    started, start = [], IsaacGym._start_worker
    monkeypatch.setattr(IsaacGym, "_start_worker", lambda one: (started.append(one), start(one)))
    yield
    for renderer in started:
        renderer.close()
    renderers._isaac_gym.cache_clear()


def assert_same(ours, theirs):
    same = (ours.ids == theirs.ids) & (np.abs(ours.depth - theirs.depth) < 1e-4)
    assert (ours.ids >= 0).sum() > 10
    assert (~same).sum() <= 0.005 * (ours.ids >= 0).sum()


@pytest.mark.parametrize("quirk", ["", "local_view"])
def test_each_offset_environment_gives_the_cpu_renderers_view(
    gym_python, chosen, monkeypatch, quirk
):
    monkeypatch.setenv("GYM_QUIRK", quirk)
    rng = np.random.default_rng(0)
    meshes = generate("mug", 0), generate("box", 0)
    lenses = [Intrinsics.from_fov(96, 72, 25), Intrinsics(61, 80, 170, 170, 20.5, 47)]
    rolled = FROM_THE_SIDE @ make_pose([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
    for turn, camera in enumerate([FROM_THE_SIDE, look_at((0, 0, 1), (0, 0, 0)), rolled]):
        poses = make_pose(random_rotations(rng, 2), rng.normal(0, 0.04, (2, 3)))
        items = [Item(mesh, pose) for mesh, pose in zip(meshes, poses, strict=True)]
        ours, theirs = (
            draw(items, lenses[turn % 2], camera) for draw in (render, renderers.view_renderer())
        )
        assert_same(ours, theirs)
        shades = np.abs(ours.color.astype(int) - theirs.color)[ours.ids >= 0]
        assert np.median(shades) < 4


def test_bodies_are_moved_in_and_out_of_a_stage_that_is_built(gym_python, chosen):
    one, other = pebble(1), pebble(2)
    twin = Item(one.mesh, make_pose(position=(0, 0.1, 0)))
    for items in ([one], [other, one], [twin, one], [other], [twin]):
        views = (draw(items, TINY, FROM_THE_SIDE) for draw in (render, renderers.view_renderer()))
        assert_same(*views)


def test_a_training_view_is_the_same_cloud(gym_python, chosen, monkeypatch):
    mesh = generate("hammer", 0)
    theirs, _ = imperfect_view(mesh, np.random.default_rng(1), resting=False)
    monkeypatch.setenv("TUTEE_RENDERER", "cpu")
    ours, _ = imperfect_view(mesh, np.random.default_rng(1), resting=False)
    np.testing.assert_allclose(theirs.points, ours.points, atol=1e-4)


def test_a_worker_in_a_shared_folder_outlasts_its_restart(gym_python, tmp_path, monkeypatch):
    folder = tmp_path / "exchange"
    monkeypatch.setenv("TUTEE_ISAAC_GYM_FOLDER", str(folder))
    with pytest.raises(CannotDo, match="No worker serves"):
        IsaacGym()
    with subprocess.Popen([gym_python, isaac_gym_worker.__file__, folder]) as worker:
        try:
            while not (folder / "worker.lock").exists() and worker.poll() is None:
                time.sleep(0.05)
            time.sleep(0.5)
            renderer, items = IsaacGym(), [pebble()]
            for view in range(260):
                lens = Intrinsics.from_fov(16 + view % 2, 12, 20)  # so each needs a new stage
                assert_same(*(draw(items, lens, FROM_THE_SIDE) for draw in (render, renderer)))
        finally:
            worker.kill()
    with pytest.raises(CannotDo, match="No worker serves"):
        renderer(items, TINY, FROM_THE_SIDE)
    assert {file.suffix for file in folder.iterdir()} == {".lock", ".obj", ".urdf"}


@pytest.mark.parametrize(
    ("quirk", "words"), [("headless", "Vulkan"), ("crash", "139"), ("other_lens", "not the one")]
)
def test_a_failure_is_named(gym_python, chosen, monkeypatch, quirk, words):
    monkeypatch.setenv("GYM_QUIRK", quirk)
    with pytest.raises(CannotDo, match=words) as failure:
        renderers.view_renderer()([pebble()], TINY, FROM_THE_SIDE)
    assert failure.value.reason == "isaac_gym_failed"


def test_doctors_second_view_shows_a_body_that_does_not_move(gym_python, chosen, monkeypatch):
    assert check_renderer().startswith("isaac_gym draws")
    monkeypatch.setenv("GYM_QUIRK", "frozen")
    renderers._isaac_gym.cache_clear()
    with pytest.raises(CannotDo, match="wrongly"):
        check_renderer()


def test_without_isaac_gym_nothing_falls_back(cli, chosen, monkeypatch):
    monkeypatch.setenv("TUTEE_ISAAC_GYM_PYTHON", "no-such-python")
    with pytest.raises(CannotDo, match="There is no no-such-python"):
        renderers.view_renderer()
    monkeypatch.setenv("TUTEE_RENDERER", "cpu")
    monkeypatch.setenv("TUTEE_ISAAC_GYM_PYTHON", sys.executable)
    teach = "concept", "teach", "upright", "--teacher", "builtin:upright"
    reply = cli("--renderer", "isaac_gym", *teach, status=1)
    assert reply["reason"] == "no_isaac_gym"
    assert "developer.nvidia.com/isaac-gym" in reply["message"]
    assert cli("concept", "list")["concepts"] == []


def test_the_worker_agrees_with_the_published_stubs(tmp_path):
    stubs = distribution("isaacgym-stubs").locate_file("isaacgym-stubs/gymapi.pyi").read_text()
    package = tmp_path / "isaacgym"
    package.mkdir()
    (package / "__init__.pyi").touch()
    # As shipped they have a property named `lambda`; and numpy's own stubs are slow to check.
    stubs = stubs.replace("def lambda(", "def lambda_(").replace("import numpy\n", "numpy: Any\n")
    (package / "gymapi.pyi").write_text(f"# mypy: ignore-errors\n{stubs}")
    source = inspect.getsource(isaac_gym_worker)
    ast.parse(source, feature_version=(3, 8))
    (tmp_path / "worker.py").write_text(source)
    (tmp_path / "wrong.py").write_text(
        source.replace("fetch_results(sim, True)", "fetch_results()")
    )
    command = [sys.executable, "-m", "mypy", "--no-site-packages", "--cache-dir", os.devnull]
    found = subprocess.run([*command, "worker.py", "wrong.py"], capture_output=True, text=True)
    assert {line.partition(":")[0] for line in found.stdout.splitlines()[:-1]} == {"wrong.py"}
