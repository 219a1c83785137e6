from dataclasses import dataclass


@dataclass(kw_only=True, slots=True)
class SolidPrimitive:
    BOX = 1
    type: int
    dimensions: list


@dataclass(kw_only=True, slots=True)
class MeshTriangle:
    vertex_indices: list


@dataclass(kw_only=True, slots=True)
class Mesh:
    triangles: list
    vertices: list
