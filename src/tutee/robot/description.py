"""The Panda's joints and collision shapes, read from its URDF. The FR3 has the same chain."""

from __future__ import annotations

from functools import cache
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from tutee.formats.meshes import read_mesh
from tutee.geometry.arrays import Floats
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_vector, transform
from tutee.robot.parts_cache import cached_parts

LINKS = (*(f"panda_link{number}" for number in range(8)), "panda_hand")
FINGERS = ("panda_leftfinger", "panda_rightfinger")
_URDF = Path(__file__).with_name("panda") / "panda.urdf"


def urdf() -> ElementTree.Element:
    """A copy to edit, with the paths of its meshes resolved."""
    robot = ElementTree.parse(_URDF).getroot()
    for mesh in robot.iter("mesh"):
        mesh.set("filename", str(_URDF.parent / mesh.attrib["filename"]))
    return robot


_read_only_urdf = cache(urdf)


@cache
def joint_origin(name: str) -> Floats:
    """`parent_from_child` with the joint at zero."""
    return _origin(_read_only_urdf().findall(f"joint[@name='panda_{name}']")[0])


@cache
def convex_pieces(link: str) -> tuple[Floats, ...]:
    """The vertices of each convex piece of a link, in the link's frame."""
    return tuple(cached_parts(_key(link), lambda: _read_pieces(link)))  # spares importing trimesh


def _read_pieces(link: str) -> list[Floats]:
    pieces = []
    for collision in _read_only_urdf().findall(f"link[@name='{link}']/collision"):
        shape = collision.findall("geometry/*")[0]
        if shape.tag == "mesh":
            vertices = read_mesh(Path(shape.attrib["filename"])).vertices
        else:
            vertices = np.array(list(product((-0.5, 0.5), repeat=3))) * _numbers(shape, "size")
        pieces.append(transform(_origin(collision), vertices))
    return pieces


@cache
def skin(link: str) -> Mesh:
    """The link as a camera sees it, in the link's frame. Its convex pieces are far fuller."""
    vertices, faces = cached_parts(_key(f"skin of {link}"), lambda: _read_skin(link))
    return Mesh(vertices, faces.astype(int))


def _read_skin(link: str) -> list[Floats]:
    visual = _read_only_urdf().findall(f"link[@name='{link}']/visual")[0]
    shell = read_mesh(visual.findall("geometry/mesh")[0].attrib["filename"], unit="m")
    return [transform(_origin(visual), shell.vertices), shell.faces.astype(float)]


def _key(part: str) -> bytes:
    return part.encode() + _URDF.read_bytes()


def _origin(element: ElementTree.Element) -> Floats:
    origin = element.find("origin")
    if origin is None:
        return np.eye(4)
    roll, pitch, yaw = rotation_from_vector(np.diag(_numbers(origin, "rpy")))
    return make_pose(yaw @ pitch @ roll, _numbers(origin, "xyz"))


def _numbers(element: ElementTree.Element, key: str) -> Floats:
    return np.array(element.attrib[key].split(), float)
