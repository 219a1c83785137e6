"""The file of an export: one safetensors file, which holds numbers and JSON and no code."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import safetensors
from pydantic import TypeAdapter

from tutee.errors import BadInput
from tutee.formats.files import reading, write_whole
from tutee.geometry.arrays import Floats
from tutee.memory.records import ALSO, KINDS, NEEDS, Item, Payload, save_arrays
from tutee.memory.schema import FORMAT
from tutee.names import canonical_name

LOCAL = "local"  # the key under which a record keeps paths of this machine
_SPELLINGS = "spellings"
_MOST_BYTES = 4_000_000_000
_MOST_HEADER_BYTES = 90_000_000  # safetensors takes 100 MB

Parts = list[tuple[str, Payload]]
# Unlike `json`, this refuses endless nesting and text that could not be printed.
_LISTING = TypeAdapter(list[tuple[str, str, str, dict[str, Any]]])
_NEEDS, _NAMES = TypeAdapter(list[Item]), TypeAdapter(list[str])


def write_export(path: Path, items: Mapping[Item, Parts], spellings: Sequence[str] = ()) -> None:
    """It replaces an earlier export, but no other file."""
    if path.is_file() and path.stat().st_size and not _is_export(path):
        raise BadInput("already_exists", f"{path} exists, and is no export. Name another file.")
    rows = [(item, part, payload) for item in sorted(items) for part, payload in items[item]]
    arrays = {
        f"{row}/{key}": array
        for row, (*_, payload) in enumerate(rows)
        for key, array in payload.arrays.items()
    }
    listing = json.dumps([[*item, part, payload.data] for item, part, payload in rows])
    header_bytes = len(json.dumps(listing)) + 120 * len(arrays)
    size = header_bytes + sum(array.nbytes for array in arrays.values())
    if size > _MOST_BYTES or header_bytes > _MOST_HEADER_BYTES:
        raise _too_large(path)
    header = {"tutee": str(FORMAT), "records": listing, "sha256": digest(listing, arrays)}
    header |= {_SPELLINGS: json.dumps(spellings)} if spellings else {}
    write_whole(path, save_arrays(arrays, header))


def read_export(path: Path) -> dict[Item, Parts]:
    with reading(path, "an export"):
        if path.stat().st_size > _MOST_BYTES:
            raise _too_large(path)
        path.open("rb").close()  # safetensors calls a file that it may not read missing
        try:
            return _read(path)
        except (safetensors.SafetensorError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, BadInput) and error.reason in ("newer_memory", "bad_export"):
                raise
            raise bad_export(path, "it is cut off, or no file of `tutee memory export`") from error


def read_spellings(path: Path) -> list[str]:
    """Of an export that `read_export` has accepted: its names, as they were typed."""
    with safetensors.safe_open(path, "numpy") as file:
        try:
            return _NAMES.validate_json(file.metadata().get(_SPELLINGS, "[]"))
        except ValueError as error:
            raise bad_export(path, "its spellings cannot be read") from error


def digest(text: str, arrays: Mapping[str, Floats]) -> str:
    """Of the values alone, so that it does not depend on how a library lays them out."""
    running = hashlib.sha256(text.encode())
    for name in sorted(arrays):
        running.update(json.dumps([name, arrays[name].dtype.str, arrays[name].shape]).encode())
        running.update(arrays[name].tobytes())
    return running.hexdigest()


def bad_export(path: Path, cause: str) -> BadInput:
    return BadInput("bad_export", f"Nothing was imported from {path}: {cause}. Export it again.")


def _read(path: Path) -> dict[Item, Parts]:
    with safetensors.safe_open(path, "numpy") as file:
        header, names = file.metadata(), file.keys()
        if int(header["tutee"]) > FORMAT:
            raise BadInput("newer_memory", f"A newer tutee wrote {path}. Upgrade tutee.")
        arrays = {name: file.get_tensor(name) for name in names}
    if header["sha256"] != digest(header["records"], arrays):
        raise bad_export(path, "its checksum is wrong")
    by_row: dict[int, dict[str, Floats]] = defaultdict(dict)
    for name, array in arrays.items():
        row, key = name.split("/", 1)
        by_row[int(row)][key] = array
    items: dict[Item, Parts] = defaultdict(list)
    for row, (kind, name, part, data) in enumerate(_LISTING.validate_json(header["records"])):
        if kind not in KINDS or canonical_name(name) != name or LOCAL in data:
            raise bad_export(path, f"record {row + 1} is of no known kind")
        _NEEDS.validate_python(data.get(NEEDS, []))
        if any(
            canonical_name(other) != other for other in _NAMES.validate_python(data.get(ALSO, []))
        ):
            raise bad_export(path, f"record {row + 1} has a malformed name")
        items[kind, name].append((part, Payload(data, by_row[row])))
    json.loads(header["records"], parse_float=_check, parse_int=_check, parse_constant=_check)
    return items


def _check(number: str) -> None:
    if not abs(float(number)) < 1e100:
        raise ValueError("a number would overflow when it is squared")


def _is_export(path: Path) -> bool:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return "tutee" in (file.metadata() or ())
    except (safetensors.SafetensorError, OSError):
        return False


def _too_large(path: Path) -> BadInput:
    return BadInput("too_large", f"{path} exceeds 4 GB, or 90 MB of JSON. Export fewer names.")
