"""Sharing what was taught: what goes into an export, and how one joins a memory."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tutee.errors import BadInput, Unknown
from tutee.memory.consistency import REFERABLE
from tutee.memory.export_file import LOCAL, Parts, digest, read_export, read_spellings, write_export
from tutee.memory.records import ALSO, KINDS, NEEDS, Item, Payload
from tutee.memory.store import Memory
from tutee.names import canonical_name, folded

CLASH_POLICIES = ("refuse", "skip", "replace")


def export_items(memory: Memory, path: Path, names: Sequence[str] = ()) -> list[Item]:
    """Everything, or the named things and all that their records list under `needs`."""
    if str(path.resolve()).startswith(str(memory.file.resolve())):
        raise BadInput("bad_path", f"{path} is the memory itself. Name another file.")
    chosen = {canonical_name(name) for name in ([names] if isinstance(names, str) else names)}
    items: dict[Item, Parts] = {}
    with memory.snapshot():
        known = [(kind, name) for kind in KINDS for name in memory.counts(kind)]
        for name in sorted(chosen - {name for _, name in known}):
            raise Unknown("name", name, {name for _, name in known})
        waiting = [item for item in known if not chosen or item[1] in chosen]
        while waiting:
            item = waiting.pop()
            if item not in items and (parts := _parts(memory, item)):
                items[item] = parts
                waiting += [tuple(need) for _, part in parts for need in part.data.get(NEEDS, ())]
    spellings = memory.spellings()
    write_export(path, items, sorted({spellings[name] for _, name in items if name in spellings}))
    return sorted(items)


def import_items(
    memory: Memory, path: Path, on_clash: str, check: Callable[[list[Item]], None]
) -> list[Item]:
    """All or nothing, as one step of `undo`. `check` reads the new items back, or raises."""
    if on_clash not in CLASH_POLICIES:
        raise Unknown("clash_policy", on_clash, CLASH_POLICIES)
    items = read_export(path)
    spellings = {folded(typed): typed for typed in read_spellings(path)}
    with memory.change(f"import {path.name}") as change:
        taken, clashes = [], []
        for item, parts in items.items():
            held = _parts(memory, item)
            if _digests(held) == _digests(parts):
                continue
            in_the_way = [item] * bool(held) + _rivals(memory, item, parts)
            clashes += in_the_way
            if not in_the_way or on_clash == "replace":
                taken.append(item)
        if clashes and on_clash == "refuse":
            raise BadInput(
                "name_clash",
                f"Already taught otherwise: {describe_items(clashes)}. Nothing was imported. "
                "Rename yours, or give --on-clash skip or --on-clash replace.",
                clashes=clashes,
            )
        # What only shares a second name is not replaced: the change is then refused as a whole.
        for item in dict.fromkeys(clashes) if on_clash == "replace" else ():
            if any(name == item[1] for _, name in taken):
                change.forget(*item)
        for item in taken:
            for part, payload in items[item]:
                change.add(*item, part, payload)
            if item[1] in spellings:
                memory.keep_spelling(spellings[item[1]])
        check(taken)
    return taken


def describe_items(items: Iterable[Item]) -> str:
    return ", ".join(f"{kind} {name!r}" for kind, name in items) or "nothing"


def _rivals(memory: Memory, item: Item, parts: Parts) -> list[Item]:
    """What else one of its names means here."""
    second = (part.data.get(ALSO, ()) for _, part in parts)
    names = {item[1]}.union(*second) if item[0] in REFERABLE else ()
    return sorted({other for name in names for other in memory.meanings(name)} - {item})


def _parts(memory: Memory, item: Item) -> Parts:
    return [
        (record.part, Payload({k: v for k, v in record.data.items() if k != LOCAL}, record.arrays))
        for record in memory.records(*item)
    ]


def _digests(parts: Parts) -> list[str]:
    return [
        digest(json.dumps([part, each.data], sort_keys=True), each.arrays) for part, each in parts
    ]
