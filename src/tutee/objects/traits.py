"""What the teacher has said of a category as a whole: its affordances and properties."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tutee.errors import BadInput, Unknown
from tutee.memory.records import Payload
from tutee.memory.store import Memory
from tutee.names import canonical_name

KIND = "category"


@dataclass(frozen=True)
class Category:
    name: str
    views: int
    affordances: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()


def list_categories(memory: Memory) -> list[Category]:
    traits = {
        record.name: {key: tuple(record.data[key]) for key in ("affordances", "properties")}
        for record in memory.records(KIND, part="traits", arrays=False)
    }
    return [
        Category(name, views, **traits.get(name, {}))
        for name, views in memory.counts(KIND, "view").items()
    ]


def set_traits(
    memory: Memory,
    name: str,
    affordances: Iterable[str],
    properties: Iterable[str],
    remove: Iterable[str],
) -> Category:
    """Add to those that the category has, and take away those in `remove`."""
    name = canonical_name(name)
    added = {"affordances": _names(affordances), "properties": _names(properties)}
    removed = _names(remove)
    if not (removed or any(added.values())):
        raise BadInput("bad_usage", "Name an affordance or a property to add or to remove.")
    with memory.change(f"the affordances and properties of {name}") as change:
        known = {category.name: category for category in list_categories(memory)}
        if name not in known:
            raise Unknown(KIND, name, known, "Teach it first, with `tutee object teach`.")
        before = known[name]
        held = {*before.affordances, *before.properties}
        if removed - held:
            raise Unknown("trait", min(removed - held), held)
        traits = {
            key: tuple(sorted({*getattr(before, key), *added[key]} - removed)) for key in added
        }
        change.remove(record.id for record in memory.records(KIND, name, "traits"))
        change.add(KIND, name, "traits", Payload(traits))
    return Category(name, before.views, **traits)


def _names(typed: Iterable[str]) -> set[str]:
    return set(map(canonical_name, [typed] if isinstance(typed, str) else typed))
