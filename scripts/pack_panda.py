"""Remakes src/tutee/robot/panda from Franka's description: its figures and its bare surfaces.

    python scripts/pack_panda.py FOLDER

FOLDER has urdf/panda.urdf and meshes/, as `robots/panda_description` of example-robot-data 6 does.
Reading its Collada files needs pycollada.
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

import trimesh

source, packed = Path(sys.argv[1]), Path(__file__).parents[1] / "src/tutee/robot/panda"
robot = ElementTree.parse(source / "urdf/panda.urdf").getroot()
for joint in robot.iter("joint"):
    for unused in joint.findall("safety_controller"):
        joint.remove(unused)
# MuJoCo reads STL, and PLY holds the finer surfaces in a third of the space.
for kind, suffix in (("collision", ".stl"), ("visual", ".ply")):
    (packed / kind).mkdir(parents=True, exist_ok=True)
    for mesh in robot.iterfind(f"link/{kind}/geometry/mesh"):
        name = Path(kind, Path(mesh.attrib["filename"]).name)
        surface = trimesh.load_mesh(source / "meshes" / name, process=kind == "visual")
        if kind == "visual":
            surface.merge_vertices(merge_tex=True, merge_norm=True)
        bare = trimesh.Trimesh(surface.vertices, surface.faces, process=False)
        bare.export(packed / name.with_suffix(suffix))
        mesh.set("filename", str(name.with_suffix(suffix)))
for visual in robot.iter("visual"):
    paint = ElementTree.SubElement(visual, "material", name="white")
    ElementTree.SubElement(paint, "color", rgba="0.95 0.95 0.95 1")
ElementTree.indent(robot)
ElementTree.ElementTree(robot).write(packed / "panda.urdf")
