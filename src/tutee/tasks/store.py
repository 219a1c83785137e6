"""Tasks in the memory. Only what was shown is stored: a schema is learned anew in milliseconds."""

from __future__ import annotations

from dataclasses import dataclass

from tutee.errors import BadInput, Unknown
from tutee.memory.records import Record
from tutee.memory.store import Memory

KIND = "task"
EXPERIENCE = "experience"  # from PDDL files
DEMONSTRATION = "demonstration"  # on the robot
WATCHED = "watched"  # a key of one that a person showed by hand

_USE = {
    EXPERIENCE: "was learned from PDDL files, and goes with `task learn` and `task plan`",
    DEMONSTRATION: "was taught on the robot, and goes with `task teach` and `task do`",
}


@dataclass(frozen=True)
class Task:
    name: str
    schemata: int
    on_robot: bool
    watched: bool = False


def list_tasks(memory: Memory) -> list[Task]:
    shown = memory.counts(KIND, DEMONSTRATION)
    watched = {one.name for one in memory.records(KIND, part=DEMONSTRATION) if WATCHED in one.data}
    counts = memory.counts(KIND).items()
    return [Task(name, count, name in shown, name in watched) for name, count in counts]


def read_task(memory: Memory, name: str, part: str | None = None) -> list[Record]:
    check_part(memory, name, part, "")
    records = memory.records(KIND, name)
    if not records:
        advice = "Teach it with `tutee task watch`, `tutee task teach` or `tutee task learn`."
        raise Unknown(KIND, name, memory.counts(KIND), advice)
    return records


def check_part(
    memory: Memory, name: str, part: str | None, advice: str = " Use another name."
) -> None:
    for other, use in _USE.items():
        if part not in (None, other) and name in memory.counts(KIND, other):
            raise BadInput("other_kind_of_task", f"The task {name!r} {use}.{advice}")
