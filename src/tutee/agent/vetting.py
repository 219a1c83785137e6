"""Reading imported records back as their users will, so that none can spoil a memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from tutee.agent.regions import FARTHEST
from tutee.agent.tasks import Tasks
from tutee.errors import TuteeError
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import is_rigid
from tutee.goals.facts import Region
from tutee.grasping.records import AFFORDANCE, GRASP
from tutee.memory.exchange import describe_items
from tutee.memory.export_file import bad_export
from tutee.memory.records import Item, Record
from tutee.memory.store import Memory

_MOST_METRES = 1e7  # which also refuses NaN
_PARTS = {
    AFFORDANCE: {"view"},
    "category": {"view", "traits"},
    "concept": {"lesson", "answer", "example", "object", "finished"},
    GRASP: {"template"},
    "region": {"patch"},
    "task": {"experience", "demonstration"},
}


def vet(tasks: Tasks, path: Path, items: Sequence[Item]) -> None:
    """Called before the import is committed. Nothing read here may stay in the agent's caches."""
    memory = tasks.memory
    checks: dict[str, Callable[[str, list[Record]], None]] = {
        "category": lambda _, records: _vet_traits(records),
        "concept": lambda name, records: _vet_concept(memory, name, records),
        GRASP: lambda _, records: _vet_grasps(records),
        "region": _vet_region,
        "task": lambda name, records: _vet_task(tasks, name, records),
    }
    what = "views"
    try:
        for kind, name in items:
            what, records = describe_items([(kind, name)]), memory.records(kind, name)
            _require(all(record.part in _PARTS[kind] for record in records))
            for array in (array for record in records for array in record.arrays.values()):
                _require(array.dtype.kind in "fiu" and float(abs(array).max()) < _MOST_METRES)
            for record in records:
                if record.part == "view":
                    _vet_view(record)
                    _check_types(str, record.data.get("mark", ""))
                    _check_types(list[str], record.data.get("overrules", []))
            if kind in checks:
                checks[kind](name, records)
        what = "views"
        _vet_catalogues(memory, items)
    except (
        TuteeError,
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise bad_export(path, f"its {what} cannot be read") from error


def _vet_catalogues(memory: Memory, items: Sequence[Item]) -> None:
    from tutee.grasping.repertoire import Repertoire
    from tutee.objects.catalogue import Catalogue

    askers = {
        "category": Catalogue(memory, "category").ask,
        AFFORDANCE: Repertoire(memory).ask_affordance,
    }
    for kind, ask in askers.items():
        views = (
            view
            for each, name in items
            if each == kind
            for view in memory.records(kind, name, "view")
            if "photo" not in view.arrays
        )
        if view := next(views, None):
            _require(np.isfinite(ask(Cloud(**view.arrays)).confidence))


def _vet_view(record: Record) -> None:
    from tutee.objects.view import view_of

    view = view_of(record)
    _require(bool(view.photo) == (record.data.get("version") == "photo"))
    _require(record.kind == "category" if view.photo else len(view.raw))


def _vet_traits(records: list[Record]) -> None:
    for record in records:
        if record.part == "traits":
            _check_types(list[list[str]], [record.data["affordances"], record.data["properties"]])


def _vet_concept(memory: Memory, name: str, records: list[Record]) -> None:
    from tutee.concepts.answers import MOST_ANSWERS, MOST_OWN_OBJECTS, LessonSettings
    from tutee.concepts.arrangements import Arrangements
    from tutee.concepts.everyday import EVERYDAY
    from tutee.concepts.records import read_lessons
    from tutee.concepts.vocabulary import METHODS

    lessons = read_lessons(memory, name)
    parts = [record.part for record in records]
    _require(parts.count("lesson") == len({lesson.finished for lesson in lessons}))
    _require(parts.count("finished") == sum(lesson.finished for lesson in lessons))
    for lesson in lessons:
        settings = lesson.settings
        _check_types(LessonSettings, settings)
        _check_types(int, lesson.number)
        _require(set(lesson.labels) <= {False, True})
        _require(settings.meshes is None and settings.seed >= 0 and settings.method in METHODS)
        _require(len(lesson.answers) <= MOST_ANSWERS)
        _require(not lesson.finished or lesson.can_teach)
        _require(settings.anchors in (None, 0, 1, 2) and settings.everyday in (None, *EVERYDAY))
        _require(len(lesson.objects) <= MOST_OWN_OBJECTS)
        roles = max(settings.objects_shown, 2)
        for thing in lesson.objects:
            _check_types(str, thing.name)
            _vet_cloud(thing.cloud)
        for answer in lesson.answers:
            state, variants = answer.query.state, answer.query.variants
            Arrangements.of([state])
            _check_types(tuple[int, ...], variants)
            _require(len(variants) >= 2 and len(state.bodies) == roles and min(variants) >= 0)
            _check_types(list[str], [body.category for body in state.bodies])
        for example in lesson.examples:
            _require(example.label is not None)
            for cloud in example.clouds:
                _vet_cloud(cloud)


def _vet_grasps(records: list[Record]) -> None:
    for record in records:
        _check_types(list[float], [record.data["width"], record.data["tilt_deg"]])
        arrays = record.arrays
        _require(0 <= record.data["width"] < 1 and is_rigid(arrays["world_from_tcp"]))
        _require(arrays["centre"].shape == arrays["keypoint"].shape == (3,))
        for points in (arrays["seen"], arrays["surface"]):
            _vet_cloud(Cloud(points))


def _vet_region(name: str, records: list[Record]) -> None:
    (record,) = records
    region = Region(name, **record.data)
    _check_types(Region, region)
    _require(min(region.width, region.height) > 0)
    _require(max(abs(region.x), abs(region.y), region.width, region.height) <= FARTHEST)


def _vet_task(tasks: Tasks, name: str, records: list[Record]) -> None:
    from tutee.tasks.demonstration import Demonstration
    from tutee.tasks.experience import Experience
    from tutee.tasks.store import EXPERIENCE

    (part,) = {record.part for record in records}
    model = Experience if part == EXPERIENCE else Demonstration
    for record in records:
        _check_types(model, model.from_json(record.data))
    tasks.show_task(name)


def _vet_cloud(cloud: Cloud) -> None:
    _require(len(cloud) > 0)


def _check_types(annotation: Any, value: Any) -> None:
    """Dataclasses take anything, so the value goes through pydantic's writer and reader."""
    adapter = _adapter(annotation)
    adapter.validate_json(adapter.dump_json(value, warnings="error"), strict=True)


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("a record is not as tutee writes it")
