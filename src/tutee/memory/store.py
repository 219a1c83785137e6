"""The memory: what teachers gave (records) and what was built from it (models)."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import platformdirs

from tutee.errors import BadInput, CannotDo, Unknown
from tutee.formats.files import typed_path
from tutee.memory import consistency, history
from tutee.memory.database import Database
from tutee.memory.history import Entry
from tutee.memory.records import Item, Payload, Record
from tutee.names import as_typed, folded

_SPELLING = "spelling"  # a kind of model, which is built from the name as it was typed


def default_folder() -> Path:
    return Path(os.environ.get("TUTEE_MEMORY") or platformdirs.user_data_path("tutee"))


class Memory:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = typed_path(default_folder() if folder is None else folder)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(
                "bad_memory",
                f"Cannot keep a memory in {self.folder}: {error.strerror}. Name a writable folder.",
            ) from error
        self.file = self.folder / "memory.sqlite"
        self._database = Database(self.file)
        self.own_change: int | None = None  # the number of the latest that this object made

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def change(self, summary: str) -> Iterator[Change]:
        """One step of `undo`, on disk when the block ends. Reads inside it see no other writer."""
        with self._database.transaction(write=True) as connection:
            # Even if it writes nothing: else an `undo` meant for it would take the lesson before.
            number = history.begin(connection, summary)
            yield Change(self, connection, number)
            consistency.check_change(connection, number)
        self.own_change = number

    def snapshot(self) -> AbstractContextManager[object]:
        """Reads inside it see the memory of one moment."""
        return self._database.transaction()

    def undo(self, number: int | None = None, *, plan_only: bool = False) -> Entry:
        """Take back the latest change, or an earlier one on which no later change depends."""
        with self._database.transaction(write=not plan_only) as connection:
            entry = history.to_undo(connection, number)
            if not plan_only:
                history.undo(connection, entry.number)
            return entry

    def redo(self, *, plan_only: bool = False) -> Entry:
        """Take back the latest `undo`, unless a change has been made since."""
        with self._database.transaction(write=not plan_only) as connection:
            entry = history.to_redo(connection)
            if not plan_only:
                history.redo(connection, entry.number)
            return entry

    def tasks_needing(self, kind: str, name: str) -> list[str]:
        with self._database.transaction() as connection:
            return consistency.tasks_needing(connection, (kind, name))

    def meanings(self, name: str) -> set[Item]:
        """The category or region that has it as its name, or as a second name."""
        with self._database.transaction() as connection:
            return consistency.meanings(connection, name)

    def records(
        self,
        kind: str,
        name: str | None = None,
        part: str | None = None,
        *,
        after: int = 0,
        arrays: bool = True,
    ) -> list[Record]:
        """Oldest first. `after` is a record's id; `arrays=False` leaves the arrays on disk."""
        where, values = _live(kind, name, part)
        with self._database.transaction() as connection:
            rows = connection.execute(
                f"SELECT id, kind, name, part, data, {'arrays' if arrays else 'NULL'} FROM record "
                f"WHERE {where} AND id > ? ORDER BY id",
                (*values, after),
            ).fetchall()
            return [Record(*row[:4], **vars(Payload.decode(*row[4:]))) for row in rows]

    def counts(self, kind: str, part: str | None = None) -> dict[str, int]:
        """How many records each name has, in order of name."""
        where, values = _live(kind, None, part)
        with self._database.transaction() as connection:
            query = f"SELECT name, count(*) FROM record WHERE {where} GROUP BY name ORDER BY name"
            return dict(connection.execute(query, values))

    def ids(self, kind: str, part: str | None = None) -> dict[int, str]:
        """Each record's name by its id, from the index alone."""
        where, values = _live(kind, None, part)
        with self._database.transaction() as connection:
            return dict(connection.execute(f"SELECT id, name FROM record WHERE {where}", values))

    def revision(self, kind: str) -> int:
        """Grows whenever any process changes a record of this kind, by `undo` too."""
        with self._database.transaction() as connection:
            row = connection.execute("SELECT number FROM revision WHERE kind = ?", (kind,))
            return sum(number for (number,) in row)

    def model(self, kind: str, name: str, built_from: str) -> Payload | None:
        """The stored model, if it was built from what the fingerprint `built_from` names."""
        with self._database.transaction() as connection:
            row = connection.execute(
                "SELECT data, arrays FROM model WHERE kind = ? AND name = ? AND built_from = ?",
                (kind, name, built_from),
            ).fetchone()
            return None if row is None else Payload.decode(*row)

    def keep_model(self, kind: str, name: str, built_from: str, model: Payload) -> None:
        """Models can be rebuilt from records, so they are no part of `undo`, and may go unkept."""
        # Within a change, a failure passes through to that change, and ends it.
        with suppress(CannotDo), self._database.transaction(write=True) as connection:
            connection.execute(
                "INSERT OR REPLACE INTO model VALUES (?, ?, ?, ?, ?)",
                (kind, name, built_from, *model.encode()),
            )

    def spellings(self) -> dict[str, str]:
        """Names as they were typed, by their stored form."""
        with self._database.transaction() as connection:
            query = "SELECT name, built_from FROM model WHERE kind = ?"
            return dict(connection.execute(query, [_SPELLING]))

    def keep_spelling(self, typed: str) -> None:
        """It only changes how a name is shown, so it is no part of `undo`."""
        self.keep_model(_SPELLING, folded(typed), as_typed(typed), Payload())


class Change:
    """The writes of one `Memory.change`."""

    def __init__(self, memory: Memory, connection: sqlite3.Connection, number: int) -> None:
        self._memory = memory
        self._connection = connection
        self._number = number

    def add(self, kind: str, name: str, part: str, payload: Payload) -> int:
        cursor = self._connection.execute(
            "INSERT INTO record (kind, name, part, data, arrays, added_by) VALUES (?,?,?,?,?,?)",
            (kind, name, part, *payload.encode(), self._number),
        )
        return cursor.lastrowid or 0

    def remove(self, record_ids: Iterable[int]) -> None:
        self._connection.executemany(
            "UPDATE record SET removed_by = ? WHERE id = ? AND removed_by IS NULL",
            [(self._number, record_id) for record_id in record_ids],
        )

    def forget(self, kind: str, name: str) -> None:
        records = self._memory.records(kind, name, arrays=False)
        if not records:
            raise Unknown(kind, name, self._memory.counts(kind))
        self.remove(record.id for record in records)
        self._connection.execute("DELETE FROM model WHERE kind = ? AND name = ?", (kind, name))

    def rename(self, kind: str, old: str, new: str) -> None:
        if new in self._memory.counts(kind):
            raise BadInput("name_taken", f"The {kind} {new!r} exists. Forget it, or pick another.")
        for record in self._memory.records(kind, old):
            self.add(kind, new, record.part, Payload(record.data, record.arrays))
        self.forget(kind, old)


def _live(kind: str, name: str | None, part: str | None) -> tuple[str, list[str]]:
    wanted = {"kind": kind, "name": name, "part": part}
    given = {column: value for column, value in wanted.items() if value is not None}
    tests = [f"{column} = ?" for column in given]
    return " AND ".join([*tests, "removed_by IS NULL"]), list(given.values())
