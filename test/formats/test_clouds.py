import io
import struct
import zipfile

import numpy as np
import open3d
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypcd4 import Encoding, PointCloud

import tutee

RNG = np.random.default_rng(0)
POINTS = (RNG.uniform(-0.05, 0.05, (60, 3)) + np.array([0, 0, 0.8])).astype(np.float32)
RGB = RNG.integers(0, 256, (60, 3))
PACKED = (RGB @ (1 << 16, 1 << 8, 1)).astype(np.uint32)


def write_pcd(path, encoding, name="rgb", column=PACKED):
    columns = [*POINTS.T, column]
    cloud = PointCloud.from_points(columns, ("x", "y", "z", name), [c.dtype for c in columns])
    cloud.save(path, Encoding(encoding))


def write_open3d(path, **options):
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(POINTS.astype(float)))
    cloud.colors = open3d.utility.Vector3dVector(RGB / 255)
    open3d.io.write_point_cloud(str(path), cloud, **options)


def write_text_pcd(path, colors, separator=" ", newline="\n", start=""):
    header = f"FIELDS x y z rgb|SIZE 4 4 4 4|TYPE F F F F|WIDTH {len(POINTS)}|DATA ascii"
    rows = [separator.join(map(str, [*p, c])) + " " for p, c in zip(POINTS, colors, strict=True)]
    path.write_bytes((start + newline.join([*header.split("|"), *rows, "", ""])).encode())


OPAQUE = PACKED | np.uint32(0xFF000000)
WRITERS = {
    "ascii.pcd": lambda path: write_open3d(path, write_ascii=True),
    "binary.pcd": write_open3d,
    "compressed.pcd": lambda path: write_open3d(path, compressed=True),
    "integer.pcd": lambda path: write_pcd(path, "ascii"),
    "rgba.pcd": lambda path: write_pcd(path, "binary_compressed", "rgba", OPAQUE),
    "nan_color.pcd": lambda path: write_pcd(path, "binary", "rgb", OPAQUE.view(np.float32)),
    "integer_as_float.pcd": lambda path: write_text_pcd(path, OPAQUE),
    "windows.PCD": lambda path: write_text_pcd(path, PACKED.view("f4"), "\t", "\r\n", "\ufeff"),
    "ascii.ply": lambda path: write_open3d(path, write_ascii=True),
    "binary.ply": write_open3d,
    "columns.npy": lambda path: np.save(path, np.hstack([POINTS, RGB])),
    "named.npz": lambda path: np.savez_compressed(path, points=POINTS, colors=RGB / 255),
    "millimetres.npz": lambda path: np.savez(path, xyz=POINTS * 1000, rgb=RGB.astype(np.uint8)),
}


def refusal(path, **options):
    with pytest.raises(tutee.BadInput) as caught:
        tutee.read_cloud(path, **options)
    assert path.name in caught.value.message
    return caught.value.reason


@pytest.mark.parametrize("name", WRITERS)
def test_every_encoding_gives_the_same_cloud(tmp_path, name):
    WRITERS[name](tmp_path / name)
    cloud = tutee.read_cloud(tmp_path / name)
    np.testing.assert_allclose(cloud.points, POINTS, atol=1e-5)
    np.testing.assert_array_equal(np.rint(cloud.colors * 255), RGB)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(share=st.floats(0, 1))
def test_a_cut_off_file_is_refused(tmp_path, name, share):
    path = tmp_path / name
    WRITERS[name](path)
    whole = path.read_bytes()
    # A cut within the very last number of a text file leaves a valid file.
    last = len(whole.rsplit(None, 1)[0]) if whole.isascii() or "windows" in name else len(whole) - 1
    path.write_bytes(whole[: int(share * last)])
    assert refusal(path) in ("empty_file", "truncated_file", "bad_file")


def test_invalid_points_are_dropped_with_their_colors(tmp_path):
    invalid = [[np.nan, 0, 1, 9, 9, 9], [0, np.inf, 1, 9, 9, 9], [0, 0, 0, 9, 9, 9]]
    np.save(tmp_path / "a.npy", np.vstack([invalid, np.hstack([POINTS, RGB])]))
    cloud = tutee.read_cloud(tmp_path / "a.npy")
    np.testing.assert_array_equal(cloud.points, POINTS)
    np.testing.assert_allclose(cloud.colors * 255, RGB)


def test_a_unit_that_cannot_be_told_is_asked_for(tmp_path):
    np.save(tmp_path / "a.npy", POINTS * 100)
    assert refusal(tmp_path / "a.npy") == "unknown_unit"
    cloud = tutee.read_cloud(tmp_path / "a.npy", unit="cm")
    np.testing.assert_allclose(cloud.points, POINTS, atol=1e-6)


def test_normals_are_not_taken_for_colors(tmp_path):
    np.save(tmp_path / "a.npy", np.hstack([POINTS, np.tile([0, 0.6, -0.8], (60, 1))]))
    assert tutee.read_cloud(tmp_path / "a.npy").colors is None


def promising(suffix, count):
    if suffix == ".pcd":
        header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {count}\nDATA binary_compressed\n"
        return header.encode() + struct.pack("<II", 40, 12 * count % 2**32) + bytes(40)
    if suffix == ".ply":
        columns = "".join(f"property float {axis}\n" for axis in "xyz")
        start = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n"
        return f"{start}{columns}end_header\n".encode() + bytes(48)
    array, archive = io.BytesIO(), io.BytesIO()
    header = {"descr": "<f4", "fortran_order": False, "shape": (count, 3)}
    np.lib.format.write_array_header_1_0(array, header)
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("points.npy", array.getvalue())
    return (array if suffix == ".npy" else archive).getvalue()


@pytest.mark.parametrize("suffix", [".pcd", ".ply", ".npy", ".npz"])
@pytest.mark.parametrize(("count", "reason"), [(10**7, "truncated_file"), (10**12, "too_large")])
def test_a_header_that_promises_too_much(tmp_path, suffix, count, reason):
    (tmp_path / f"a{suffix}").write_bytes(promising(suffix, count))
    assert refusal(tmp_path / f"a{suffix}") == reason


def test_other_refusals_name_their_cause(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}], object))
    np.save(tmp_path / "columns.npy", np.ones((20, 5)))
    np.save(tmp_path / "invalid.npy", np.full((20, 3), np.nan))
    np.savez(tmp_path / "colors.npz", points=POINTS, colors=RGB[1:])
    (tmp_path / "a.las").write_text("LASF")
    expected = {
        "objects.npy": "bad_file",
        "columns.npy": "bad_cloud",
        "invalid.npy": "empty_cloud",
        "colors.npz": "size_mismatch",
        "a.las": "unsupported_format",
        "missing.pcd": "no_such_file",
    }
    assert {name: refusal(tmp_path / name) for name in expected} == expected


def test_the_shared_clouds_agree_with_open3d(data):
    paths = sorted((data / "formats").glob("*.p*"))
    assert paths
    for path in paths:
        ours = tutee.read_cloud(path)
        theirs = open3d.io.read_point_cloud(str(path), remove_nan_points=True)
        np.testing.assert_allclose(ours.points, theirs.points, atol=1e-6, err_msg=path.name)
        if theirs.has_colors():
            np.testing.assert_allclose(ours.colors, theirs.colors, atol=1e-6, err_msg=path.name)


def test_a_centred_view_has_no_viewpoint(data):
    assert tutee.read_cloud(min((data / "views_simulated").glob("*/*.pcd"))).viewpoint is None
    assert tutee.read_cloud(min((data / "views_osd").glob("*/*.pcd"))).viewpoint is not None
