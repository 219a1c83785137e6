"""How lessons are kept in the memory. A concept is its latest finished lesson."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from tutee.concepts.answers import Answer, Features, LessonSettings, OwnObject, Query, TableExample
from tutee.geometry.bodies import Body, State
from tutee.geometry.cloud import Cloud
from tutee.memory.records import Payload, Record
from tutee.memory.store import Change, Memory

KIND = "concept"
_ROLES = ("moving", "anchor", "second")
_Part = LessonSettings | Answer | TableExample | OwnObject | str


@dataclass
class StoredLesson:
    name: str
    number: int
    settings: LessonSettings
    finished: bool = False
    answers: list[Answer] = field(default_factory=list)
    examples: list[TableExample] = field(default_factory=list)
    objects: list[OwnObject] = field(default_factory=list)
    record_ids: list[int] = field(default_factory=list)
    answer_ids: list[int] = field(default_factory=list)

    @property
    def labels(self) -> list[bool]:
        given = [
            *(answer.label for answer in self.answers),
            *(each.label for each in self.examples),
        ]
        return [label for label in given if label is not None]

    @property
    def can_teach(self) -> bool:
        """A yes and a no do, and so does one arrangement that the teacher chose to show."""
        shown = any(example.label for example in self.examples)
        return shown or len(set(self.labels)) == 2 or bool(self.labels and self.settings.everyday)

    @property
    def only_shown(self) -> bool:
        """Taught by examples alone, so that its questions are still to be asked."""
        return not (self.answers or self.settings.everyday)

    def write(self, change: Change) -> None:
        """All of it, as new records."""
        settings = asdict(self.settings)
        settings["local"] = {"meshes": settings.pop("meshes")}
        self._add(change, "lesson", Payload(settings))
        for thing in self.objects:
            self._add(change, "object", Payload({"name": thing.name}, thing.cloud.to_arrays()))
        for answer in self.answers:
            self.write_answer(change, answer)
        for example in self.examples:
            self.write_example(change, example)

    def write_answer(self, change: Change, answer: Answer) -> None:
        bodies = dict(zip(_ROLES, answer.query.state.bodies, strict=False))
        data: dict[str, Any] = {"label": answer.label, "variants": answer.query.variants}
        data |= {role: bodies[role].category for role in bodies}
        arrays = {
            f"{role}.{part}": getattr(bodies[role], part)
            for role in bodies
            for part in ("pose", "size")
        }
        self._add(change, "answer", Payload(data, arrays))

    def write_example(self, change: Change, example: TableExample) -> None:
        clouds = {role: getattr(example, role) for role in _ROLES}
        arrays = {
            f"{role}.{part}": array
            for role, cloud in clouds.items()
            if cloud is not None
            for part, array in cloud.to_arrays().items()
        }
        self._add(change, "example", Payload({"label": example.label}, arrays))

    def write_finished(self, change: Change) -> None:
        self._add(change, "finished", Payload())

    def _add(self, change: Change, part: str, payload: Payload) -> None:
        change.add(
            KIND, self.name, part, Payload({**payload.data, "lesson": self.number}, payload.arrays)
        )


class LessonReader:
    """Decodes each record once, so that an answer takes no longer for all those before it."""

    def __init__(self, memory: Memory, name: str) -> None:
        self._memory, self._name = memory, name
        self._parts: dict[int, tuple[int, _Part]] = {}  # by record, with its lesson's number

    def lessons(self) -> list[StoredLesson]:
        """Oldest first: at most one that is finished, and one under way."""
        with self._memory.snapshot():
            live = sorted(one for one, name in self._memory.ids(KIND).items() if name == self._name)
            if new := [one for one in live if one not in self._parts]:
                for record in self._memory.records(KIND, self._name, after=new[0] - 1):
                    self._parts[record.id] = record.data["lesson"], _part_of(record)
        lessons: dict[int, StoredLesson] = {}
        for record_id in live:
            number, part = self._parts[record_id]
            if isinstance(part, LessonSettings):
                lessons[number] = StoredLesson(self._name, number, part)
            lesson = lessons[number]
            lesson.record_ids.append(record_id)
            lesson.finished |= part == "finished"
            if isinstance(part, Answer):
                lesson.answers.append(part)
                lesson.answer_ids.append(record_id)
            elif isinstance(part, TableExample):
                lesson.examples.append(part)
            elif isinstance(part, OwnObject):
                lesson.objects.append(part)
        return list(lessons.values())

    def find(self, *, finished: bool) -> StoredLesson | None:
        return next((each for each in self.lessons() if each.finished == finished), None)


def _part_of(record: Record) -> _Part:
    data = {key: value for key, value in record.data.items() if key != "lesson"}
    if record.part == "lesson":
        data |= {role: data[role] and tuple(data[role]) for role in _ROLES[:2]}
        data |= {"features": Features(**data["features"]), **data.pop("local", {})}
        return LessonSettings(**data)
    if record.part == "answer":
        roles = [role for role in _ROLES if role in data]
        bodies = (Body(**_arrays_of(record, role), category=data[role]) for role in roles)
        return Answer(Query(State(*bodies), tuple(data["variants"])), data["label"])
    if record.part == "example":
        moving, *anchors = (_arrays_of(record, role) for role in _ROLES)
        anchor, second = (Cloud(**each) if each else None for each in anchors)
        return TableExample(Cloud(**moving), anchor, data["label"], second)
    if record.part == "object":
        return OwnObject(data["name"], Cloud(**record.arrays))
    return record.part


def read_lessons(memory: Memory, name: str) -> list[StoredLesson]:
    return LessonReader(memory, name).lessons()


def find_lesson(memory: Memory, name: str, *, finished: bool) -> StoredLesson | None:
    return LessonReader(memory, name).find(finished=finished)


def concept_names(memory: Memory) -> list[str]:
    return list(memory.counts(KIND, "finished"))


def unfinished_names(memory: Memory) -> list[str]:
    finished = memory.counts(KIND, "finished")
    return [
        name
        for name, count in memory.counts(KIND, "lesson").items()
        if count > finished.get(name, 0)
    ]


def _arrays_of(record: Record, role: str) -> dict[str, Any]:
    return {
        key.split(".")[1]: array for key, array in record.arrays.items() if key.startswith(role)
    }
