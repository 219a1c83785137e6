"""What the teacher has said of a category as a whole: affordances, properties, second names."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tutee.errors import BadInput, Unknown
from tutee.memory.records import ALSO, Payload
from tutee.memory.store import Change, Memory
from tutee.names import canonical_name

KIND = "category"
_TRAITS = ("affordances", "properties", ALSO)


@dataclass(frozen=True)
class Category:
    name: str
    views: int
    affordances: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    also: tuple[str, ...] = ()  # its second names

    def in_words(self) -> list[str]:
        """All that was said of it."""
        return [*(f"also called {name}" for name in self.also), *self.affordances, *self.properties]


def list_categories(memory: Memory) -> list[Category]:
    """One has no views if corrections took them all, and it has traits or a task needs it."""
    with memory.snapshot():
        views, described = memory.counts(KIND, "view"), _traits(memory)
    return [
        Category(name, views.get(name, 0), **described.get(name, {}))
        for name in sorted({*views, *described})
    ]


def category_names(memory: Memory) -> dict[str, str]:
    """Every name and second name, with the category that it means."""
    return {word: one.name for one in list_categories(memory) for word in (one.name, *one.also)}


def first_name(memory: Memory, typed: str) -> str:
    """The category's own name for a second name, and any other name as it is."""
    name = canonical_name(typed)
    return next((owner for kind, owner in memory.meanings(name) if kind == KIND), name)


def set_traits(
    memory: Memory,
    name: str,
    affordances: Iterable[str],
    properties: Iterable[str],
    also: Iterable[str],
    remove: Iterable[str],
) -> Category:
    """Add to those that the category has, and take away those in `remove`."""
    name = first_name(memory, name)
    added = dict(zip(_TRAITS, map(_names, (affordances, properties, also)), strict=True))
    removed = _names(remove)
    if not (removed or any(added.values())):
        message = "Name an affordance, a property or a second name to add or to remove."
        raise BadInput("bad_usage", message)
    with memory.change(f"the affordances, properties and names of {name}") as change:
        known = {category.name: category for category in list_categories(memory)}
        if name not in known:
            raise Unknown(KIND, name, known, "Teach it first, with `tutee object teach`.")
        before = known[name]
        held = {*before.affordances, *before.properties, *before.also}
        if removed - held:
            raise Unknown("trait", min(removed - held), held)
        added[ALSO].discard(name)
        traits = {
            key: tuple(sorted({*getattr(before, key), *added[key]} - removed)) for key in added
        }
        after = Category(name, before.views, **traits)
        write_traits(memory, change, after)
    return after


def merge_categories(memory: Memory, old: str, into: str) -> None:
    old, into = canonical_name(old), first_name(memory, into)
    with memory.change(f"merging the category {old} into {into}") as change:
        known = {category.name: category for category in list_categories(memory)}
        for name in {old, into} - known.keys():
            raise Unknown(KIND, name, known)
        if old == into:
            return
        for record in memory.records(KIND, old):
            if record.part != "traits":
                change.add(KIND, into, record.part, Payload(record.data, record.arrays))
        change.forget(KIND, old)
        if known[old].in_words():
            both = [vars(known[name]) for name in (old, into)]
            traits = {key: tuple(sorted({*both[0][key], *both[1][key]})) for key in _TRAITS}
            write_traits(memory, change, Category(into, 0, **traits))


def write_traits(memory: Memory, change: Change, category: Category) -> None:
    change.remove(record.id for record in memory.records(KIND, category.name, "traits"))
    data = {key: getattr(category, key) for key in _TRAITS if key != ALSO or category.also}
    change.add(KIND, category.name, "traits", Payload(data))


def drop_own_name(memory: Memory, change: Change, name: str) -> None:
    """After a rename to one of its second names."""
    for category in list_categories(memory):
        if category.name == name and name in category.also:
            others = tuple(other for other in category.also if other != name)
            write_traits(memory, change, replace(category, also=others))


def keep_name_if_needed(memory: Memory, change: Change, kind: str, name: str) -> None:
    """A correction is never refused, though it may take the last view of what a task needs."""
    if kind == KIND and name not in memory.counts(KIND) and memory.tasks_needing(KIND, name):
        write_traits(memory, change, Category(name, 0))


def _traits(memory: Memory) -> dict[str, dict[str, tuple[str, ...]]]:
    return {
        record.name: {key: tuple(record.data.get(key, ())) for key in _TRAITS}
        for record in memory.records(KIND, part="traits", arrays=False)
    }


def _names(typed: Iterable[str]) -> set[str]:
    return set(map(canonical_name, [typed] if isinstance(typed, str) else typed))
