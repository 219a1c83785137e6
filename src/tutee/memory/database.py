"""Opening the database file, and its transactions."""

import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tutee.errors import BadInput, CannotDo

FORMAT = 1
_APPLICATION_ID = 0x74757465  # "tute"
_PATIENCE_S = 30.0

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
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class Database:
    """One connection, shared by threads. Other processes may have the same file open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                path, timeout=_PATIENCE_S, isolation_level=None, check_same_thread=False
            )
        weakref.finalize(self, self._connection.close)  # which folds the log into the one file
        with self.transaction() as connection:
            blank = self._is_blank(connection)
        with self._explained():
            self._connection.execute("PRAGMA synchronous = FULL")
            self._use_write_ahead_log()
        if blank:
            with self.transaction(write=True) as connection:
                if self._is_blank(connection):  # another process may have been quicker
                    for statement in _SCHEMA:
                        connection.execute(statement)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. Inside another transaction, it is part of that one."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield self._connection

    def close(self) -> None:
        self._connection.close()

    def _use_write_ahead_log(self) -> None:
        """One sync a commit, and readers never wait. This pragma ignores the busy timeout."""
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _is_blank(self, connection: sqlite3.Connection) -> bool:
        """Raises unless the file is empty or a memory that this version reads."""
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            return True
        if application != _APPLICATION_ID:
            raise BadInput("bad_memory", f"{self.path} is not a tutee memory. Name another one.")
        if version > FORMAT:
            raise BadInput(
                "newer_memory",
                f"{self.path} has format {version}, and this tutee reads up to {FORMAT}. "
                "Upgrade tutee; the memory is untouched.",
            )
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise CannotDo(
                "memory_unavailable",
                f"Cannot use {self.path}: {error}. Check its permissions and the free disk "
                "space, then try again; all that was acknowledged is kept.",
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise BadInput(
                "damaged_memory",
                f"{self.path} is damaged ({error}). Restore a copy of it, or name another memory.",
            ) from error
