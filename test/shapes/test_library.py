import numpy as np
import pytest
import trimesh

from tutee import BadInput, Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose
from tutee.shapes.library import CATEGORIES, Library, generate
from tutee.shapes.render import Item, render
from tutee.shapes.resting import resting_rotations


@pytest.mark.parametrize("category", CATEGORIES)
def test_generated_objects_are_whole_varied_and_of_real_size(category):
    meshes = [generate(category, seed) for seed in range(8)]
    for mesh in meshes:
        solid = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
        assert solid.is_watertight and solid.volume > 0
        assert np.allclose(mesh.centre, 0) and 0.035 < mesh.size.max() < 0.5
    assert len({tuple(mesh.size.round(4)) for mesh in meshes}) == len(meshes)


@pytest.mark.parametrize("category", ["mug", "pan", "hammer", "spoon", "teapot"])
def test_the_handle_is_behind(category):
    def width(mesh, side):
        section = trimesh.Trimesh(mesh.vertices, mesh.faces).section(
            (1, 0, 0), (side * 0.42 * mesh.size[0], 0, 0)
        )
        return np.ptp(section.vertices[:, 1])

    meshes = [generate(category, seed) for seed in range(9)]
    assert np.median([width(mesh, 1) / width(mesh, -1) for mesh in meshes]) > 1.1


def test_a_mesh_folder_adds_categories_and_instances(tmp_path):
    for path in ("Mug/own.stl", "03001627/chair/models/model.obj"):
        (tmp_path / path).parent.mkdir(parents=True)
        trimesh.creation.box((0.11, 0.07, 0.05)).apply_translation((1, 0, 0)).export(
            tmp_path / path
        )
    library = Library(tmp_path)
    assert set(library.categories) == {*CATEGORIES, "03001627"}
    assert np.allclose(library.mesh("mug", 0).vertices.max(axis=0), (0.055, 0.035, 0.025))
    assert library.mesh("mug", 1) is generate("mug", 1)
    assert library.chosen([" Milk Carton", "mug"]) == ("milk_carton", "mug")
    with pytest.raises(BadInput, match="Did you mean 'mug'"):
        library.chosen(["mugg"])


def test_the_nearer_item_hides_the_farther_at_its_true_depth():
    cube = trimesh.creation.box((0.1, 0.1, 0.1))
    mesh = Mesh(cube.vertices, cube.faces)
    items = [Item(mesh, make_pose(None, at)) for at in ((0.5, 0, 0), (1, 0.1, 0), (-1, 0, 0))]
    image = render(items, Intrinsics.from_fov(64, 48), look_at((0, 0, 0), (1, 0, 0)))
    assert image.depth[24, 32] == pytest.approx(0.45)
    assert set(image.ids.ravel()) == {-1, 0, 1} and image.depth[0, 0] == 0


def test_a_book_rests_on_a_cover():
    rotations, odds = resting_rotations(generate("book"))
    assert odds[np.abs(rotations[:, 2, 2]) > 0.999].sum() > 0.8
