"""Several cameras and fixtures, as scene files, profiles and bags give them."""

import numpy as np
import pytest
from formats_messages import LENS, image, info, record, shift

import tutee
from tutee.formats.config import read_config
from tutee.formats.frames import read_views
from tutee.formats.profile import read_profile
from tutee.formats.scene_file import SceneFile, write_scene_file
from tutee.sim.simulation import Simulation

BIN = "{name: bin, kind: bin, size: [0.3, 0.3, 0.1], at: %s}"


def test_a_saved_scene_keeps_its_cameras_and_fixtures(tmp_path):
    (file := tmp_path / "a.yaml").write_text(
        f"objects: []\nfixtures: [{BIN % [0.5, 0]}]\ncameras: [{{}}, {{wrist: yes, fov_deg: 60}}]"
    )
    write_scene_file(tmp_path / "b.yaml", scene := read_config(file, SceneFile))
    assert read_config(tmp_path / "b.yaml", SceneFile) == scene and scene.cameras[1].wrist


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("camera: {}\ncameras: [{}]", "either"),
        ("cameras: [{wrist: true}, {wrist: true}]", "only one"),
        ("cameras: [{wrist: true, at: [0.9, 0, 0.9]}]", "from the fingertips"),
        (f"fixtures: [{BIN % [0.1, 0]}]", "overlaps the robot"),
        (f"fixtures: [{BIN % [0.67, 0]}]", "'can' overlaps 'bin'"),
        ("fixtures: [{name: a, kind: bin, at: [0.5, 0], size: [30, 30, 10]}]", "size"),
    ],
)
def test_a_scene_that_cannot_be_built_is_refused(tmp_path, text, words):
    (file := tmp_path / "a.yaml").write_text(
        f"objects: [{{name: can, category: can, at: [0.5, 0]}}]\n{text}"
    )
    with pytest.raises(tutee.BadInput, match=words):
        Simulation.load(file)


def test_each_camera_of_a_profile_has_its_own_topics_and_calibration(tmp_path):
    (file := tmp_path / "cell.yaml").write_text(
        "robot: fr3\ncameras:\n  - {namespace: /camera/front}\n"
        "  - {model: azure_kinect, namespace: side, calibration: side.calib}\n"
    )
    given = read_profile(file).parameters()
    assert given["camera.depth"] == "/camera/front/aligned_depth_to_color/image_raw"
    assert given["other_cameras.color"] == ["/side/rgb/image_raw"]
    assert given["other_cameras.calibration"] == [str(tmp_path / "side.calib")]
    for text in ("cameras: [{}, {}]", "cameras: [{}]\ncalibration: a.calib"):
        file.write_text(f"robot: fr3\n{text}")
        with pytest.raises(tutee.BadInput, match="`cameras`"):
            read_profile(file)


def test_a_bag_gives_a_view_for_each_camera_whose_pose_it_has(tmp_path):
    depth, messages = np.full((LENS.height, LENS.width), 700, "<u2"), []
    for name, topic in (("a", "/a/aligned_depth_to_color"), ("a", "/a/depth"), ("b", "/b/depth")):
        messages += [(f"{topic}/camera_info", info())]
        messages += [(f"{topic}/image", image(depth, "16UC1", frame_id=name))]
    poses = [("/tf_static", shift(0, "panda_link0", name, x)) for name, x in (("a", 1), ("b", 2))]
    views = read_views(record(tmp_path / "whole", messages + poses))
    assert [view.world_from_camera[0, 3] for view in views] == [1, 2]
    with pytest.raises(tutee.BadInput, match="several cameras"):
        read_views(record(tmp_path / "bare", messages))
