"""PLY files. The header is checked against the file's size before any data is read."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tutee.formats.files import check_complete, check_count
from tutee.formats.points import RawPoints, from_fields

_MOST_HEADER_LINES = 1000
_BYTES = {"char": 1, "int8": 1, "short": 2, "int16": 2, "double": 8, "float64": 8, "int64": 8}


def load_ply(path: Path) -> dict[str, Any]:
    """The arguments of a trimesh geometry."""
    from trimesh.exchange import ply

    content: dict[str, Any] = ply.load_ply(_checked(path), fix_texture=False, skip_materials=True)
    return content


def read_ply_points(path: Path) -> RawPoints:
    content = load_ply(path)
    vertex = content["metadata"]["_ply_raw"].get("vertex", {})
    if not vertex.get("length"):
        return RawPoints(np.empty((0, 3)))
    fields = {name: np.ravel(vertex["data"][name]) for name in vertex["properties"]}
    return replace(from_fields(path, fields), from_sensor=content.get("faces") is None)


def _checked(path: Path) -> io.BytesIO:
    lines: list[list[str]] = []
    with path.open("rb") as file:
        while lines[-1:] != [["end_header"]]:
            line = file.readline(4096)
            if not line or len(lines) > _MOST_HEADER_LINES:
                raise ValueError("its header has no end")
            lines.append(line.decode("utf-8-sig", "replace").split())
        lines = [words for words in lines if words and words[0] not in ("comment", "obj_info")]
        is_text = "ascii" in lines[1]
        rows = least_bytes = count = 0
        for words in lines:
            if words[0] == "element":
                count = int(words[2])
                check_count(path, count, f"{words[1]} elements")
                rows += count
            elif words[0] == "property":
                kind = words[2] if words[1] == "list" else words[1]
                least_bytes += count * (2 if is_text else _BYTES.get(kind.removeprefix("u"), 4))
        check_complete(
            path, least_bytes - is_text, path.stat().st_size - file.tell(), "bytes or more"
        )
        body = file.read()
    if is_text:
        filled = [row for row in body.splitlines() if row.strip()]
        check_complete(path, rows, len(filled), "rows")
        if len(filled) > rows:
            raise ValueError(f"it holds more than the {rows} rows that its header declares")
        body = b"\n".join(filled)
    return io.BytesIO("".join(" ".join(words) + "\n" for words in lines).encode() + body)
