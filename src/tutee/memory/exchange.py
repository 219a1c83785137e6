"""Sharing what was taught: one safetensors file, which holds numbers and JSON and no code."""

from __future__ import annotations

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import safetensors
import safetensors.numpy

from tutee.errors import BadInput, TuteeError, Unknown
from tutee.geometry.arrays import Floats
from tutee.memory.database import FORMAT
from tutee.memory.records import Payload
from tutee.memory.store import Memory
from tutee.names import canonical_name

# Only what a teacher gave travels. Models are rebuilt, and nothing about the cell is in a memory.
KINDS = ("affordance", "category", "concept", "grasp", "region", "task")
CLASH_POLICIES = ("refuse", "skip", "replace")
_LARGEST_FILE = 4_000_000_000

Item = tuple[str, str]  # kind and name
Parts = list[tuple[str, Payload]]


def export_items(memory: Memory, path: Path, names: Sequence[str] = ()) -> list[Item]:
    """Everything, or the named things and all that their records list under `needs`."""
    if path.resolve().parent == memory.folder.resolve() and path.name.startswith("memory.sqlite"):
        raise BadInput("bad_path", f"{path} is the memory itself. Name another file.")
    known = [(kind, name) for kind in KINDS for name in memory.counts(kind)]
    chosen = {canonical_name(name) for name in names}
    for name in chosen - {name for _, name in known}:
        raise Unknown("name", name, {name for _, name in known})
    waiting = [item for item in known if not chosen or item[1] in chosen]
    items: dict[Item, Parts] = {}
    while waiting:
        item = waiting.pop()
        if item not in items and (parts := _parts(memory, item)):
            items[item] = parts
            waiting += [
                (kind, name) for _, part in parts for kind, name in part.data.get("needs", ())
            ]

    rows = [(item, part, payload) for item in sorted(items) for part, payload in items[item]]
    arrays = {
        f"{row}/{key}": array
        for row, (*_, payload) in enumerate(rows)
        for key, array in payload.arrays.items()
    }
    listing = json.dumps([[*item, part, payload.data] for item, part, payload in rows])
    header = {
        "tutee": str(FORMAT),
        "records": listing,
        "sha256": _digest(Payload({"records": listing}, arrays)),
    }
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(safetensors.numpy.save(arrays, header))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return sorted(items)


def import_items(
    memory: Memory, path: Path, on_clash: str, check: Callable[[Item], None]
) -> list[Item]:
    """All or nothing, as one step of `undo`. `check` reads an item back, or raises."""
    if on_clash not in CLASH_POLICIES:
        raise Unknown("clash_policy", on_clash, CLASH_POLICIES)
    items = _read(path)
    with memory.change(f"import {path.name}") as change:
        present = {item: parts for item in items if (parts := _parts(memory, item))}
        clashes = [
            item for item, parts in present.items() if _digests(parts) != _digests(items[item])
        ]
        if clashes and on_clash == "refuse":
            raise BadInput(
                "name_clash",
                f"Already taught otherwise: {describe_items(clashes)}. Nothing was imported. "
                "Rename yours, or give --on-clash skip or --on-clash replace.",
                clashes=clashes,
            )
        taken = [
            item
            for item in items
            if item not in present or (item in clashes and on_clash == "replace")
        ]
        for item in taken:
            if item in present:
                change.forget(*item)
            for part, payload in items[item]:
                change.add(*item, part, payload)
        for item in taken:
            try:
                check(item)
            except (TuteeError, LookupError, TypeError, ValueError, AttributeError) as error:
                raise _damaged(path, f"its {describe_items([item])} cannot be read") from error
    return taken


def describe_items(items: Iterable[Item]) -> str:
    return ", ".join(f"{kind} {name!r}" for kind, name in items) or "nothing"


def _parts(memory: Memory, item: Item) -> Parts:
    """Without `local`, under which a record keeps paths of this machine."""
    return [
        (
            record.part,
            Payload(
                {key: value for key, value in record.data.items() if key != "local"}, record.arrays
            ),
        )
        for record in memory.records(*item)
    ]


def _read(path: Path) -> dict[Item, Parts]:
    if not path.is_file():
        raise BadInput("no_such_file", f"There is no file {path}.")
    if path.stat().st_size > _LARGEST_FILE:
        raise BadInput("too_large", f"{path} is over the limit of 4 GB. Export it in parts.")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header, names = file.metadata(), file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
        if int(header["tutee"]) > FORMAT:
            raise BadInput("newer_memory", f"A newer tutee wrote {path}. Upgrade tutee.")
        if header["sha256"] != _digest(Payload({"records": header["records"]}, arrays)):
            raise _damaged(path, "its checksum is wrong")
        by_row: dict[int, dict[str, Floats]] = defaultdict(dict)
        for name, array in arrays.items():
            row, key = name.split("/", 1)
            by_row[int(row)][key] = array
        items: dict[Item, Parts] = defaultdict(list)
        for number, (kind, name, part, data) in enumerate(json.loads(header["records"])):
            if (
                kind not in KINDS
                or canonical_name(name) != name
                or not isinstance(part, str)
                or "local" in data
            ):
                raise _damaged(path, f"record {number} is of no known kind")
            payload = Payload(dict(data), by_row[number])
            payload.encode()  # which refuses NaN
            items[kind, name].append((part, payload))
    except TuteeError:
        raise
    except (
        safetensors.SafetensorError,
        LookupError,
        TypeError,
        ValueError,
        RecursionError,
    ) as error:
        raise _damaged(path, "it is not a file of `tutee memory export`, or is cut off") from error
    return items


def _digest(payload: Payload) -> str:
    data, arrays = payload.encode()
    return hashlib.sha256(data.encode() + arrays).hexdigest()


def _digests(parts: Parts) -> list[tuple[str, str]]:
    return [(part, _digest(payload)) for part, payload in parts]


def _damaged(path: Path, cause: str) -> BadInput:
    return BadInput("bad_export", f"Nothing was imported from {path}: {cause}. Export it again.")
