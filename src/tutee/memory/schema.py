"""The tables of the database file, and whether a file has them, undamaged."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tutee.errors import BadInput
from tutee.memory.records import Damaged, check_encoded

FORMAT = 1
_APPLICATION_ID = 0x74757465  # "tute"
_MOST_BYTES_CHECKED_WHOLE = 16_000_000  # since every command opens the memory

# A record that is removed stays, marked, for as long as its removal can be undone.
_SCHEMA = (
    """CREATE TABLE change (
        id INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT NOT NULL,
        made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP)""",
    """CREATE TABLE record (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, name TEXT NOT NULL,
        part TEXT NOT NULL, data TEXT NOT NULL, added_by INTEGER NOT NULL, removed_by INTEGER,
        arrays BLOB NOT NULL)""",
    "CREATE INDEX live_record ON record (kind, name, part, removed_by) WHERE removed_by IS NULL",
    "CREATE INDEX record_added ON record (added_by)",
    "CREATE INDEX record_removed ON record (removed_by) WHERE removed_by IS NOT NULL",
    """CREATE TABLE model (
        kind TEXT NOT NULL, name TEXT NOT NULL, built_from TEXT NOT NULL, data TEXT NOT NULL,
        arrays BLOB NOT NULL, PRIMARY KEY (kind, name))""",
    "CREATE TABLE revision (kind TEXT PRIMARY KEY, number INTEGER NOT NULL)",
    *(
        f"""CREATE TRIGGER after_{event} AFTER {event} ON record BEGIN
            INSERT INTO revision VALUES ({row}.kind, 1)
            ON CONFLICT (kind) DO UPDATE SET number = number + 1; END"""
        for event, row in (("insert", "NEW"), ("update", "NEW"), ("delete", "OLD"))
    ),
)


def create_tables(connection: sqlite3.Connection) -> None:
    marks = f"PRAGMA application_id = {_APPLICATION_ID}", f"PRAGMA user_version = {FORMAT}"
    connection.executescript(";".join(["BEGIN", *_SCHEMA, *marks, "COMMIT"]))


def check_format(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise BadInput(
            "newer_memory",
            f"{path} has format {version}, and this tutee reads up to {FORMAT}. "
            "Upgrade tutee; the memory is untouched.",
        )


def check_file(connection: sqlite3.Connection, path: Path) -> None:
    """Raises unless this version can read it. The records of a large one are checked as read."""
    with closing(connection.cursor()) as cursor:  # an open one would keep the file open
        if cursor.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise BadInput("bad_memory", f"{path} is not a tutee memory. Name another folder.")
        check_format(connection, path)
        cursor.execute("SELECT CAST(sql AS TEXT) FROM sqlite_master WHERE sql NOT NULL")
        if not {_words(sql) for (sql,) in cursor}.issuperset(map(_words, _SCHEMA)):
            raise Damaged("its tables were altered")
        if path.stat().st_size > _MOST_BYTES_CHECKED_WHOLE:
            return
        if cursor.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise Damaged("its pages are inconsistent")
        for table in ("record", "model"):
            for data, arrays in cursor.execute(f"SELECT data, arrays FROM {table}"):
                check_encoded(data, arrays)


def _words(statement: str) -> str:
    return " ".join(statement.split())
