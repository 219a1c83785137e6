"""Whatever a file or message holds, the outcome is a sound result or a `TuteeError`."""

import copy
import json
import shutil
from contextlib import suppress
from dataclasses import astuple, is_dataclass
from pathlib import Path

import numpy as np
import pytest
import trimesh
from formats_messages import DEPTH, INFO, cloud, compressed, image, info, millimetres, record, shift
from fuzzing import altered, altered_array, damaged, rounds
from PIL import Image
from pypcd4 import Encoding, PointCloud
from rosbags.rosbag2 import StoragePlugin

import tutee
from tutee.formats.config import read_config, read_mapping, write_yaml
from tutee.formats.frames import write_frame
from tutee.formats.handeye import read_mounting, write_mounting
from tutee.formats.meshes import read_mesh
from tutee.formats.messages import frame_from_cloud, frame_from_images
from tutee.formats.profile import read_profile
from tutee.formats.scene_file import SceneFile
from tutee.geometry.poses import is_rigid, look_at

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LENS = tutee.Intrinsics.from_fov(16, 12)
MATRIX = [LENS.fx, 0, LENS.cx, 0, LENS.fy, LENS.cy, 0, 0, 1]
FRAME = tutee.Frame(
    np.random.default_rng(0).uniform(0.7, 0.9, (12, 16)).astype(np.float32),
    LENS,
    np.random.default_rng(0).integers(256, size=(12, 16, 3), dtype=np.uint8),
    look_at((1, 0, 1), (0.5, 0, 0)),
)
POINTS, COLORS = FRAME.points(), FRAME.color
ARRAYS = {
    "cloud": {"points": POINTS.reshape(-1, 3), "colors": COLORS.reshape(-1, 3) / 255},
    "grid": {"xyz": POINTS, "rgb": COLORS, "viewpoint": np.array([0, 0, 0.01])},
    "depth": {"depth": FRAME.depth, "rgb": COLORS, "K": np.reshape(MATRIX, (3, 3))},
}
BOX = {"low": [0.2, -0.4, 0], "high": [0.7, 0.4, 0.6]}
LENS_FIELDS = {"distortion_model": "plumb_bob", "d": [0.1, 0, 0, 0, 0], "k": MATRIX}
SETTINGS = {
    "scene.yaml": {
        "objects": [
            {"name": "a", "mesh": "a.ply", "at": [0.5, 0.1], "color": [255, 0, 0], "mass": 0.2},
            {"name": "b", "category": "can", "at": [0.4, 0], "rpy_deg": [0, 90, 0], "seed": 1},
        ],
        "camera": {"at": [1, 0, 1], "width": 320},
    },
    "profile.yaml": {
        "robot": "fr3",
        "calibration": "a.calib",
        "workspace": BOX,
        "obstacles": [dict(BOX)],
        "look_joints": [0.0] * 7,
        "speed": 0.2,
    },
    "echo/camera_info.yaml": {"width": 16, "height": 12, **LENS_FIELDS},
    "ros/camera.yaml": {
        "image_width": 16,
        "image_height": 12,
        "camera_matrix": {"data": MATRIX},
        "distortion_coefficients": {"data": LENS_FIELDS["d"]},
    },
    "open3d/intrinsics.json": {
        "width": 16,
        "height": 12,
        "depth_scale": 1000,
        "intrinsic_matrix": np.reshape(MATRIX, (3, 3)).T.ravel().tolist(),
    },
}
TYPED = [*SETTINGS, "ours/intrinsics.json", "hand-eye.calib"]
ENCODINGS = ("ascii", "binary", "binary_compressed")
MESHES = ("a.ply", "ascii.ply", "a.stl", "ascii.stl", "a.obj", "a.glb")
FILES = [
    *TYPED,
    *(f"{encoding}.pcd" for encoding in ENCODINGS),
    *(f"meshes/{name}" for name in MESHES),
    *(f"{name}.npz" for name in ARRAYS),
    *("ascii.ply", "binary.ply", "points.npy", "ours/depth.png", "ours/color.png"),
    *("tiff/depth.tiff", "tiff/color.jpg", "pfm/depth.pfm", "npy/depth.npy", "npy/color.npy"),
    *("mcap/mcap.mcap", "sqlite3/sqlite3.db3", "sqlite3/metadata.yaml"),
]


def messages():
    inverse = np.array([0, 10100, -100], "<f4").tobytes()
    levels = np.rint(10100 / FRAME.depth - 100).astype(np.uint16)
    return {
        "raw": [image(millimetres(FRAME), "16UC1"), info(LENS), image(COLORS, "rgb8")],
        "compressed": [
            compressed(levels, "32FC1; compressedDepth png", inverse),
            info(LENS),
            compressed(COLORS, "png"),
        ],
        "cloud": [cloud(POINTS, COLORS)],
    }


def write_samples(folder):
    for name in ("ours", "tiff", "pfm", "npy", "echo", "ros", "open3d"):
        write_frame(folder / name, FRAME)
        if name in ("echo", "ros"):
            (folder / name / "intrinsics.json").unlink()
        elif name in ("tiff", "pfm", "npy"):
            for picture in (folder / name).glob("*.png"):
                picture.unlink()
    for name in ("tiff/depth.tiff", "pfm/depth.pfm"):
        Image.fromarray(FRAME.depth * 1000).save(folder / name)
    Image.fromarray(COLORS).save(folder / "tiff/color.jpg")
    np.save(folder / "npy/depth.npy", millimetres(FRAME))
    np.save(folder / "npy/color.npy", COLORS)
    np.save(folder / "points.npy", np.dstack([POINTS, COLORS]))
    for name, arrays in ARRAYS.items():
        np.savez(folder / name, **arrays)
    for name, content in SETTINGS.items():
        write_settings(folder / name, content)
    write_mounting(folder / "hand-eye.calib", "base", "camera", FRAME.world_from_camera)
    points, colors = POINTS.reshape(-1, 3), COLORS.reshape(-1, 3)
    pcd = PointCloud.from_xyzrgb_points(np.column_stack([points, PointCloud.encode_rgb(colors)]))
    pcd.metadata.width, pcd.metadata.height = 16, 12
    for encoding in ENCODINGS:
        pcd.save(folder / f"{encoding}.pcd", Encoding(encoding))
    for encoding in ENCODINGS[:2]:
        trimesh.PointCloud(points, colors).export(folder / f"{encoding}.ply", encoding=encoding)
    (folder / "meshes").mkdir()
    options = {"ascii.ply": {"encoding": "ascii"}, "ascii.stl": {"file_type": "stl_ascii"}}
    for name in MESHES:
        trimesh.creation.box((0.1, 0.2, 0.3)).export(
            folder / "meshes" / name, **options.get(name, {})
        )
    recorded = [*zip((DEPTH, INFO, "/color"), messages()["raw"], strict=True)]
    recorded.append(("/tf", shift(10, "panda_link0", "optical", 0.5)))
    for storage in StoragePlugin:
        record(folder / storage.name.lower(), recorded, storage)


def write_settings(path, content):
    if path.suffix == ".json":
        path.write_text(json.dumps(content))
    else:
        write_yaml(path, content)


def check_frame(frame):
    lens = frame.intrinsics
    assert frame.depth.shape == (lens.height, lens.width) and frame.depth.min() >= 0
    assert np.isfinite(frame.points()).all() and np.isfinite([*astuple(lens), frame.stamp]).all()
    assert frame.color is None or frame.color.shape == (*frame.depth.shape, 3)
    assert frame.world_from_camera is None or is_rigid(frame.world_from_camera)


def read(folder, name):
    path = folder / name
    if name == "scene.yaml":
        read_config(path, SceneFile)
    elif name == "profile.yaml":
        json.dumps(read_profile(path).parameters(), allow_nan=False)
    elif name == "hand-eye.calib":
        assert is_rigid(read_mounting(path).parent_from_child)
    elif name.startswith("meshes"):
        mesh = read_mesh(path)
        assert mesh.vertices[mesh.faces].shape[1:] == (3, 3) and 0 < mesh.size.max() <= 2.5
    elif "/" in name:
        check_frame(tutee.read_frame(path.parent))
    else:
        if name != "depth.npz":
            assert len(tutee.read_cloud(path))
        check_frame(tutee.read_frame(path))


def spoil_bytes(samples, name, rng):
    Path(name).write_bytes(damaged((samples / name).read_bytes(), rng))


def spoil_values(samples, name, rng):
    if name in TYPED:
        write_settings(Path(name), altered(read_mapping(samples / name), rng))
    else:
        arrays = ARRAYS[Path(name).stem]
        key = rng.choice([*arrays])
        np.savez(name, **{**arrays, key: altered_array(arrays[key], rng)})


def spoil_field(message, rng):
    """To a value that its type in ROS allows."""
    name = rng.choice([name for name in vars(message) if not name.startswith("_")])
    value = getattr(message, name)
    if is_dataclass(value) or isinstance(value, list):
        return spoil_field(value if is_dataclass(value) else rng.choice(value), rng)
    if name == "data":
        value = np.frombuffer(damaged(value.tobytes(), rng), np.uint8)
    elif isinstance(value, np.ndarray):
        value = np.resize(value, rng.choice([1, 3, 8, 20])) if name == "d" else value.copy()
        value[rng.randrange(len(value))] = rng.choice([0, -1, 0.1, 1e300, np.nan, np.inf])
    elif isinstance(value, str):
        value = rng.choice(["", "x", "rgb", "mono8", "32FC1", "64FC1", "16UC1; compressedDepth"])
    else:
        value = rng.choice([0, 1, 2, 8, value + 1, 2 * value, 2**32 - 1])
    return setattr(message, name, value)


def decode(parts):
    is_cloud = len(parts) == 1
    check_frame(frame_from_cloud("/a", *parts)[0] if is_cloud else frame_from_images("/a", *parts))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    write_samples(folder := tmp_path_factory.mktemp("samples"))
    return folder


CASES = [(name, spoil_bytes) for name in FILES]
CASES += [(name, spoil_values) for name in FILES if name in TYPED or name.endswith(".npz")]


@pytest.mark.parametrize(("name", "spoil"), CASES)
def test_a_spoilt_file(samples, tmp_path, name, spoil):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    read(tmp_path, name)
    for rng in rounds(15):
        spoil(samples, name, rng)
        with suppress(tutee.TuteeError):
            read(tmp_path, name)


@pytest.mark.parametrize("kind", ["raw", "compressed", "cloud"])
def test_a_spoilt_message(kind):
    decode(sound := messages()[kind])
    for rng in rounds(100):
        parts = copy.deepcopy(sound)
        for _ in range(rng.randint(1, 2)):
            spoil_field(rng.choice(parts), rng)
        with suppress(tutee.TuteeError):
            decode(parts)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("echo/camera_info.yaml", {"d": [0.1, 0, 0]}),
        ("ours/intrinsics.json", {"width": 10**400}),
        ("grid.npz", {"viewpoint": np.zeros(2)}),
        ("cloud.npz", {"colors": np.zeros((192, 3), complex)}),
        ("meshes/a.obj", b"v 0 0\nv 1 0\nv 0 1\nf 1 2 3\n"),
        ("meshes/a.obj", b"v 0 0 0\nf 1 1 1\n"),
        ("mcap/mcap.mcap", b"\x89MCAP0\r\n\x01" + b"\xff" * 7 + b"\x0f" + b"\xff" * 80),
        ("ours/color.png", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 16 12\n"),
    ],
)
def test_what_longer_runs_found_is_refused(samples, tmp_path, name, changes):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    path = tmp_path / name
    if isinstance(changes, bytes):
        path.write_bytes(changes)
    elif name in TYPED:
        write_settings(path, read_mapping(path) | changes)
    else:
        np.savez(path, **ARRAYS[path.stem] | changes)
    with pytest.raises(tutee.BadInput):
        read(tmp_path, name)
