import json
from dataclasses import astuple, replace

import numpy as np
import open3d
import OpenEXR
import pytest
from perception_rooms import TABLE, camera, shoot, three_things
from PIL import Image
from pypcd4 import Encoding, PointCloud

import tutee
from tutee.formats.frames import write_frame
from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import transform

LENS = Intrinsics(320, 240, 280.0, 284.0, 158.0, 121.5)
MATRIX = [280.0, 0.0, 158.0, 0.0, 284.0, 121.5, 0.0, 0.0, 1.0]


@pytest.fixture(scope="module")
def frame():
    shot = shoot(three_things(), room=[TABLE], intrinsics=LENS).frame
    return replace(shot, depth=shot.depth.round(3))


@pytest.fixture
def folder(tmp_path, frame):
    write_frame(tmp_path / "frame", frame)
    return tmp_path / "frame"


def assert_same(read, frame):
    np.testing.assert_allclose(read.depth, frame.depth, atol=1e-5)
    np.testing.assert_array_equal(read.color, frame.color)
    np.testing.assert_allclose(astuple(read.intrinsics), astuple(frame.intrinsics), atol=0.01)


def reason_for(path):
    with pytest.raises(tutee.BadInput) as caught:
        tutee.read_frame(path)
    return caught.value.reason


def edit_intrinsics(folder, **changes):
    path = folder / "intrinsics.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_written_frame_keeps_its_calibration_and_is_not_overwritten(tmp_path, frame):
    write_frame(tmp_path / "a", replace(frame, world_from_camera=camera(), stamp=12.5))
    with pytest.raises(tutee.BadInput, match="not empty"):
        write_frame(tmp_path / "a", frame)
    read = tutee.read_frame(tmp_path / "a")
    assert_same(read, frame)
    np.testing.assert_allclose(read.world_from_camera, camera())
    assert read.stamp == 12.5
    assert len(tutee.read_cloud(tmp_path / "a")) == np.count_nonzero(frame.depth)


@pytest.mark.parametrize("kind", ["calibration", "echo", "open3d"])
def test_other_peoples_intrinsics(folder, frame, kind):
    (folder / "intrinsics.json").unlink()
    if kind == "open3d":
        theirs = open3d.camera.PinholeCameraIntrinsic(*astuple(LENS))
        open3d.io.write_pinhole_camera_intrinsic(str(folder / "camera.json"), theirs)
    elif kind == "echo":
        text = f"height: 240\nwidth: 320\ndistortion_model: plumb_bob\nd: []\nk: {MATRIX}\n---\n"
        (folder / "camera_info.yaml").write_text(text)
    else:
        matrix = f"camera_matrix: {{rows: 3, cols: 3, data: {MATRIX}}}"
        (folder / "ost.yaml").write_text(f"image_width: 320\nimage_height: 240\n{matrix}")
    assert_same(tutee.read_frame(folder), frame)


OST = """image_width: 320
image_height: 240
camera_name: narrow_stereo
camera_matrix:
  rows: 3
  cols: 3
  data: [280.     ,   0.     , 158.     ,
           0.     , 284.     , 121.5    ,
           0.     ,   0.     ,   1.     ]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [0.000000, 0.000000, 1e-09, 0.000000, 0.000000]
rectification_matrix:
  rows: 3
  cols: 3
  data: [1., 0., 0.,
         0., 1., 0.,
         0., 0., 1.]
"""
SENSOR = """height: 480
width: 800
k: [560, 0, 416, 0, 568, 243, 0, 0, 1]
binning_x: 2
binning_y: 2
roi: {x_offset: 100, y_offset: 0, height: 480, width: 640, do_rectify: false}
"""


@pytest.mark.parametrize("text", [OST, SENSOR])
def test_the_files_of_ros_as_it_writes_them(folder, frame, text):
    (folder / "intrinsics.json").unlink()
    (folder / "head_camera.yaml").write_text(text)
    assert_same(tutee.read_frame(folder), frame)


def save_depth(path, frame, unit):
    Image.fromarray(np.rint(np.minimum(frame.depth / unit, 65535)).astype(np.uint16)).save(path)


def test_a_scene_of_bop(tmp_path, frame):
    for part in ("depth", "rgb"):
        (tmp_path / "scene" / part).mkdir(parents=True)
    save_depth(tmp_path / "scene/depth/000007.png", frame, 0.0001)
    Image.fromarray(frame.color).save(tmp_path / "scene/rgb/000007.png")
    entry = {"cam_K": MATRIX, "depth_scale": 0.1, "cam_t_w2c": [0, 0, 900]}
    listing = {"0": entry | {"depth_scale": 1.0}, "7": entry}
    (tmp_path / "scene/scene_camera.json").write_text(json.dumps(listing))
    (tmp_path / "scene/scene_gt.json").write_text("{}")
    for path in ("scene", "scene/depth/000007.png"):
        assert_same(tutee.read_frame(path), frame)
    (tmp_path / "scene/depth/000007.png").rename("scene/depth/000008.png")
    assert reason_for("scene") == "ambiguous_intrinsics"


@pytest.mark.parametrize("depth_scale", [0.25, 0.00025, 4000])
def test_a_finer_unit_is_refused_until_it_is_stated(folder, frame, depth_scale):
    save_depth(folder / "depth.png", frame, 0.00025)
    edit_intrinsics(folder, depth_unit_m=None)
    with pytest.raises(tutee.BadInput, match="quarter millimetres"):
        tutee.read_frame(folder)
    edit_intrinsics(folder, depth_scale=depth_scale)
    assert_same(tutee.read_frame(folder), frame)


@pytest.mark.parametrize("same, other", [("RGB", "A"), ("Y", ""), ("Z", "RGB")])
def test_exr_depth(folder, frame, same, other):
    (folder / "depth.png").unlink()
    edit_intrinsics(folder, depth_unit_m=None)
    depth = np.where(frame.depth > 0, frame.depth, 1e10).astype(np.float32)
    channels = dict.fromkeys(same, depth) | dict.fromkeys(other, np.ones_like(depth))
    OpenEXR.File({}, channels).write(str(folder / "depth.exr"))
    assert_same(tutee.read_frame(folder), frame)
    (folder / "depth.exr").write_bytes((folder / "depth.exr").read_bytes()[:2000])
    assert reason_for(folder) == "bad_file"
    OpenEXR.File({}, {"R": depth, "G": depth / 2}).write(str(folder / "depth.exr"))
    assert reason_for(folder) == "bad_depth"


@pytest.mark.parametrize("scale, kind", [(1000, "u2"), (1000, "i4"), (1000, "f4"), (1, "f4")])
def test_saturated_readings_are_missing_ones(folder, frame, scale, kind):
    (folder / "depth.png").unlink()
    edit_intrinsics(folder, depth_unit_m=None)
    steps = np.where(frame.depth > 0, np.rint(frame.depth * 1000), 65535)
    np.save(folder / "depth.npy", (steps / (1000 / scale)).astype(kind))
    assert not frame.depth.all()
    assert_same(tutee.read_frame(folder), frame)


def test_a_lens_distortion_is_undone(folder, frame):
    (folder / "intrinsics.json").unlink()
    (folder / "a.yaml").write_text(f"height: 240\nwidth: 320\nd: [0.2, 0, 0, 0, 0]\nk: {MATRIX}")
    x = (298 - LENS.cx) / LENS.fx
    depth = np.full((240, 320), 1000, np.uint16)
    depth[:, round(x * (1 + 0.2 * x * x) * LENS.fx + LENS.cx)] = 500
    Image.fromarray(depth).save(folder / "depth.png")
    assert tutee.read_frame(folder).depth[121, 297:300].tolist() == [1, 0.5, 1]


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize("suffix", [".tiff", ".npy"])
def test_float_depth_in_metres_or_millimetres(folder, frame, suffix, scale):
    (folder / "depth.png").unlink()
    edit_intrinsics(folder, depth_unit_m=None)
    depth = np.where(frame.depth > 0, frame.depth * scale, np.nan).astype(np.float32)
    path = folder / f"depth{suffix}"
    np.save(path, depth) if suffix == ".npy" else Image.fromarray(depth).save(path)
    assert_same(tutee.read_frame(folder), frame)


def test_an_npz_with_depth_color_and_matrix(tmp_path, frame):
    np.savez(tmp_path / "a.npz", depth=frame.depth, rgb=frame.color, K=np.reshape(MATRIX, (3, 3)))
    assert_same(tutee.read_frame(tmp_path / "a.npz"), frame)


FAULTS = {
    "missing_intrinsics": lambda f: (f / "intrinsics.json").unlink(),
    "size_mismatch": lambda f: Image.new("RGB", (640, 480)).save(f / "color.png"),
    "size_mismatch ": lambda f: edit_intrinsics(f, width=640, height=480),
    "bad_depth": lambda f: Image.new("L", (320, 240), 90).save(f / "depth.png"),
    "empty_frame": lambda f: Image.new("I;16", (320, 240)).save(f / "depth.png"),
    "empty_file": lambda f: (f / "depth.png").write_bytes(b""),
    "bad_file": lambda f: (f / "depth.png").write_bytes((f / "depth.png").read_bytes()[:3000]),
    "bad_intrinsics": lambda f: edit_intrinsics(f, fx=0.9),
    "unknown_unit": lambda f: edit_intrinsics(f, depth_unit_m=1000),
    "unknown_key": lambda f: edit_intrinsics(f, depth_unit=0.001),
    "bad_config": lambda f: edit_intrinsics(f, world_from_camera=camera().T.tolist()),
    "ambiguous_frame": lambda f: (f / "depth2.png").write_bytes((f / "depth.png").read_bytes()),
    "no_depth": lambda f: (f / "depth.png").unlink(),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_faulty_recording_is_refused_for_its_cause(folder, reason):
    FAULTS[reason](folder)
    assert reason_for(folder) == reason.strip()


@pytest.mark.parametrize("encoding", ["ascii", "binary", "binary_compressed"])
def test_labels_stay_on_their_pixels_in_an_organised_pcd_with_nan(tmp_path, frame, encoding):
    points = np.where(frame.depth[..., None] > 0, frame.points(), np.nan).reshape(-1, 3)
    cloud = PointCloud.from_xyz_points(points)
    cloud.metadata.width, cloud.metadata.height = 320, 240
    cloud.save(tmp_path / "a.pcd", Encoding(encoding))
    labels = tutee.segment(tutee.read_frame(tmp_path / "a.pcd")).labels
    np.testing.assert_array_equal(labels, tutee.segment(replace(frame, color=None)).labels)


def test_an_organised_cloud_in_another_frame_gives_its_camera_back(tmp_path, frame):
    points = np.where(frame.depth[..., None] > 0, transform(camera(), frame.points()), np.nan)
    np.savez(tmp_path / "a.npz", points=points, colors=frame.color)
    assert_same(tutee.read_frame(tmp_path / "a.npz"), frame)


@pytest.mark.parametrize("change", ["shuffled", "millimetres", "y up", "body axes", "voxels"])
def test_an_unorganised_cloud_gives_the_same_objects(tmp_path, frame, change):
    points = np.random.default_rng(0).permutation(frame.points()[frame.depth > 0]).astype(float)
    if change == "voxels":
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
        points = np.asarray(cloud.voxel_down_sample(0.005).points)
    turned = {
        "millimetres": np.rint(points * 1000),
        "y up": points * (1, -1, -1),
        "body axes": points[:, [2, 0, 1]] * (1, -1, -1),
    }
    np.save(tmp_path / "a.npy", turned.get(change, points))
    found, expected = (
        tutee.segment(f).objects for f in (tutee.read_frame(tmp_path / "a.npy"), frame)
    )
    np.testing.assert_allclose([o.centre for o in found], [o.centre for o in expected], atol=0.01)


def test_a_world_frame_cloud_needs_its_viewpoint(tmp_path, frame):
    points = transform(camera(), frame.points()[frame.depth > 0])
    np.savez(tmp_path / "a.npz", points=points + np.array([0.9, 0, 0]))
    assert reason_for(tmp_path / "a.npz") == "no_viewpoint"
    np.savez(tmp_path / "a.npz", points=points, viewpoint=camera()[:3, 3])
    assert len(tutee.segment(tutee.read_frame(tmp_path / "a.npz")).objects) == 3


def test_a_large_unorganised_cloud_returns_to_its_pixel_grid(tmp_path):
    lens = Intrinsics.from_fov(800, 600)
    np.save(tmp_path / "a.npy", lens.rays().reshape(-1, 3))
    read = tutee.read_frame(tmp_path / "a.npy")
    np.testing.assert_allclose(astuple(read.intrinsics), astuple(lens), atol=0.01)


def test_a_key_missing_from_another_programs_intrinsics_is_named(folder):
    content = {"image_width": 320, "camera_matrix": {"data": MATRIX}}
    (folder / "intrinsics.json").write_text(json.dumps(content))
    with pytest.raises(tutee.BadInput, match="image_height is missing"):
        tutee.read_frame(folder)
