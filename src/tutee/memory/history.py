"""Taking changes back, and making them again. Each function runs within a transaction."""

from __future__ import annotations

import json
from sqlite3 import Connection
from typing import NamedTuple

from tutee.errors import CannotDo
from tutee.memory.records import ALSO, NEEDS

UNDO_DEPTH = 1000

# They exist only from an undo until the next change, so a memory needs no migration for them.
_UNDONE = (
    """CREATE TABLE IF NOT EXISTS undone_change (
        turn INTEGER PRIMARY KEY, id INTEGER NOT NULL, summary TEXT NOT NULL,
        made_at TEXT NOT NULL, latest_left INTEGER NOT NULL)""",
    "CREATE TABLE IF NOT EXISTS undone_record AS SELECT * FROM record WHERE 0",
    "CREATE TABLE IF NOT EXISTS undone_removal (record INTEGER NOT NULL, change INTEGER NOT NULL)",
)
_LATEST = "(SELECT coalesce(max(id), 0) FROM change)"


class Entry(NamedTuple):
    """One change, as `undo` and `redo` know it."""

    number: int  # never used again
    summary: str


def begin(connection: Connection, summary: str) -> int:
    """Enter a new change. Nothing can be redone after it, and the oldest change expires."""
    for table in ("undone_change", "undone_record", "undone_removal"):
        connection.execute(f"DROP TABLE IF EXISTS {table}")
    text = summary.encode(errors="replace").decode()
    number = connection.execute("INSERT INTO change (summary) VALUES (?)", [text]).lastrowid
    query = "SELECT id FROM change ORDER BY id DESC LIMIT 1 OFFSET ?"
    if expired := connection.execute(query, [UNDO_DEPTH]).fetchone():
        connection.execute("DELETE FROM record WHERE removed_by <= ?", expired)
        connection.execute("DELETE FROM change WHERE id <= ?", expired)
    return number or 0


def to_undo(connection: Connection, number: int | None) -> Entry:
    """That very change, or else the latest."""
    query = f"SELECT id, summary FROM change WHERE id = coalesce(?, {_LATEST})"
    row = connection.execute(query, [number]).fetchone() if abs(number or 0) < 2**63 else None
    if row is None:
        gone = "That change was undone already, or is too old."
        raise CannotDo("nothing_to_undo", "There is nothing to undo." if number is None else gone)
    entry = Entry(*row)
    if later := _built_on(connection, entry.number):
        raise CannotDo(
            "changed_since",
            f"Nothing was undone: after {entry.summary} came {later}, which depends on it. "
            "Undo that first.",
        )
    return entry


def to_redo(connection: Connection) -> Entry:
    row = None
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'undone_change'").fetchone():
        # An older tutee knows nothing of these tables, and may have made a change since.
        row = connection.execute(
            "SELECT id, summary FROM undone_change WHERE turn = (SELECT max(turn) FROM "
            f"undone_change) AND latest_left = {_LATEST}"
        ).fetchone()
    if row is None:
        raise CannotDo("nothing_to_redo", "Nothing was undone since the latest change.")
    return Entry(*row)


def undo(connection: Connection, number: int) -> None:
    for statement in _UNDONE:
        connection.execute(statement)
    for statement in (
        "INSERT INTO undone_record SELECT * FROM record WHERE added_by = :n",
        "DELETE FROM record WHERE added_by = :n",
        "INSERT INTO undone_removal SELECT id, :n FROM record WHERE removed_by = :n",
        "UPDATE record SET removed_by = NULL WHERE removed_by = :n",
        "INSERT INTO undone_change SELECT NULL, id, summary, made_at, "
        "(SELECT coalesce(max(id), 0) FROM change WHERE id != :n) FROM change WHERE id = :n",
        "DELETE FROM change WHERE id = :n",
    ):
        connection.execute(statement, {"n": number})


def redo(connection: Connection, number: int) -> None:
    """Records come back with their ids, and so in their old order."""
    for statement in (
        "INSERT INTO change SELECT id, summary, made_at FROM undone_change WHERE id = :n",
        "DELETE FROM undone_change WHERE id = :n",
        "INSERT INTO record SELECT * FROM undone_record WHERE added_by = :n",
        "DELETE FROM undone_record WHERE added_by = :n",
        "UPDATE record SET removed_by = :n "
        "WHERE id IN (SELECT record FROM undone_removal WHERE change = :n)",
        "DELETE FROM undone_removal WHERE change = :n",
    ):
        connection.execute(statement, {"n": number})


class _Touch(NamedTuple):
    """A record that a change added or removed."""

    change: int
    item: tuple[str, str]
    adds_view: bool
    names: set[str]
    needs: set[str]


def _built_on(connection: Connection, number: int) -> str | None:
    """The latest later change that concerns a name of this one. One more view does not."""
    later = dict(connection.execute("SELECT id, summary FROM change WHERE id > ?", [number]))
    if not later:
        return None
    touches = [
        _Touch(
            change,
            (kind, name),
            column == "added_by" and part == "view",
            {name, *(data := json.loads(text)).get(ALSO, ())},
            {needed for _, needed in data.get(NEEDS, ())},
        )
        for column in ("added_by", "removed_by")
        for change, kind, name, part, text in connection.execute(
            f"SELECT {column}, kind, name, part, data FROM record WHERE {column} >= ?", [number]
        )
    ]
    own = [touch for touch in touches if touch.change == number]
    items = {touch.item for touch in own}
    names = {name for touch in own for name in touch.names}
    concerned = names.union(*(touch.needs for touch in own))
    dependent = [
        touch.change
        for touch in touches
        if touch.change > number and not (touch.adds_view and touch.item in items)
        if touch.names & concerned or touch.needs & names
    ]
    return later[max(dependent)] if dependent else None
