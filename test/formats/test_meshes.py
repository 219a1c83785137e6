import numpy as np
import pytest
import trimesh

from tutee.errors import BadInput
from tutee.formats.meshes import read_mesh

SIZE = np.array([0.04, 0.08, 0.12])
KINDS = [("a.ply", {}), ("a.ply", {"encoding": "ascii"}), ("a.stl", {}), ("a.glb", {})]
KINDS += [("a.stl", {"file_type": "stl_ascii"}), ("a.obj", {})]


def reason_for(path):
    with pytest.raises(BadInput) as caught:
        read_mesh(path)
    return caught.value.reason


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize(("name", "options"), KINDS)
def test_every_format_in_metres_or_millimetres(tmp_path, name, options, scale):
    trimesh.creation.box(SIZE * scale).export(tmp_path / name, **options)
    mesh = read_mesh(tmp_path / name)
    np.testing.assert_allclose(mesh.size, SIZE, atol=1e-6)
    assert trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).is_watertight


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.97])
@pytest.mark.parametrize(("name", "options"), KINDS[:-1])
def test_a_cut_off_mesh_is_refused(tmp_path, name, options, share):
    path = tmp_path / name
    trimesh.creation.icosphere(1, 0.05).export(path, **options)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    assert reason_for(path) in ("empty_file", "truncated_file", "bad_file")


def test_an_obj_cut_in_its_vertices_or_within_a_face_is_refused(tmp_path):
    path = tmp_path / "a.obj"
    path.write_text("v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\n")
    assert reason_for(path) == "empty_mesh"
    path.write_text("v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\nf 3 2")
    assert reason_for(path) == "bad_file"


def test_a_size_that_fits_two_units_needs_one_stated(tmp_path):
    trimesh.creation.box(SIZE * 100).export(tmp_path / "a.stl")
    assert reason_for(tmp_path / "a.stl") == "unknown_unit"
    np.testing.assert_allclose(read_mesh(tmp_path / "a.stl", unit="cm").size, SIZE)


def test_the_parts_of_a_glb_stay_where_its_nodes_put_them(tmp_path):
    scene = trimesh.Scene()
    for x in (0, 0.1):
        shift = trimesh.transformations.translation_matrix((x, 0, 0))
        scene.add_geometry(trimesh.creation.box(SIZE), transform=shift)
    scene.export(tmp_path / "a.glb")
    np.testing.assert_allclose(read_mesh(tmp_path / "a.glb").size, (0.14, 0.08, 0.12), atol=1e-6)


def test_a_textured_obj_of_quads_saved_on_windows(tmp_path):
    text = "\ufeffv 0 0 0|v 0.1 0 0|v 0.1 0.2 0|v 0 0.2 0|v 9 9 9|mtllib gone.mtl|vt 0 0|usemtl a|"
    (tmp_path / "a.obj").write_bytes((text + "f 1/1 2/1 3/1 4/1|").replace("|", "\r\n").encode())
    mesh = read_mesh(tmp_path / "a.obj")
    assert (len(mesh.faces), mesh.size.tolist()) == (2, [0.1, 0.2, 0])


def test_the_shared_meshes(data):
    faces = {path.stem: len(read_mesh(path).faces) for path in (data / "formats").glob("*.ply")}
    assert faces == {"book_1": 166, "cube": 12, "ycb_banana": 16384}
