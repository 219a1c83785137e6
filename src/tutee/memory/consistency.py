"""What no change may bring about: a task without what it needs, or a name with two meanings."""

from __future__ import annotations

import json
from sqlite3 import Connection

from tutee.errors import BadInput
from tutee.memory.records import ALSO, NEEDS, Item

# A reference could mean either of these kinds, so they share their names.
REFERABLE = ("category", "region")
# A concept whose lesson is unfinished is of no use to a task.
_USABLE = "(kind != 'concept' OR part = 'finished')"


def check_change(connection: Connection, number: int) -> None:
    _check_needs(connection, number)
    _check_names(connection, number)


def tasks_needing(connection: Connection, item: Item) -> list[str]:
    tasks = connection.execute(
        "SELECT name, data FROM record WHERE kind = 'task' AND removed_by IS NULL"
    )
    return sorted({name for name, data in tasks if [*item] in json.loads(data).get(NEEDS, ())})


def meanings(connection: Connection, name: str) -> set[Item]:
    """The categories and regions that have it as their name, or as a second name."""
    query = "SELECT 1 FROM record WHERE kind = ? AND name = ? AND removed_by IS NULL"
    named = {
        (kind, name) for kind in REFERABLE if connection.execute(query, (kind, name)).fetchone()
    }
    traits = connection.execute(
        "SELECT name, data FROM record "
        "WHERE kind = 'category' AND part = 'traits' AND removed_by IS NULL"
    )
    return named | {
        ("category", owner) for owner, data in traits if name in json.loads(data).get(ALSO, ())
    }


def _check_needs(connection: Connection, number: int) -> None:
    removed = f"SELECT DISTINCT kind, name FROM record WHERE removed_by = ? AND {_USABLE}"
    left = f"SELECT 1 FROM record WHERE kind = ? AND name = ? AND removed_by IS NULL AND {_USABLE}"
    for item in connection.execute(removed, [number]).fetchall():
        if not connection.execute(left, item).fetchone() and (
            tasks := tasks_needing(connection, item)
        ):
            raise BadInput(
                "name_in_use",
                f"The task {tasks[0]!r} uses the {item[0]} {item[1]!r}. Forget that task first.",
                tasks=tasks,
            )


def _check_names(connection: Connection, number: int) -> None:
    added = connection.execute(
        "SELECT DISTINCT kind, name, CASE part WHEN 'traits' THEN data ELSE '{}' END FROM record "
        "WHERE added_by = ? AND +removed_by IS NULL AND +kind IN (?, ?)",
        [number, *REFERABLE],
    )
    for kind, name, data in added.fetchall():
        for word in (name, *json.loads(data).get(ALSO, ())):
            for other_kind, other in sorted(meanings(connection, word) - {(kind, name)}):
                meaning = f"a {other_kind}" if other == word else f"a second name of {other!r}"
                raise BadInput("name_taken", f"{word!r} is {meaning}. Pick another name.")
