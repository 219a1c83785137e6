"""Opening the database file, and its transactions."""

import fcntl
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tutee.errors import BadInput, CannotDo
from tutee.memory.records import Damaged
from tutee.memory.schema import check_file, check_format, create_tables

_PATIENCE_S = 30.0  # to wait for another process's lock; set by judgement
# SQLite's words for trouble outside the file. Python gives its error codes only from 3.11.
_NO_DAMAGE = (
    "attempt to write a readonly database",
    "database is locked",
    "database or disk is full",
    "disk I/O error",
    "locking protocol",
    "unable to open database file",
)


class Database:
    """One connection, shared by threads. Other processes may have the same file open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._log = path.with_name(f"{path.name}-wal")
        self._lock = threading.RLock()
        with self._explained():
            if not path.exists():
                self._create()
            self._read_only = not all(os.access(each, os.W_OK) for each in (path, path.parent))
            self._check()
            self._open()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. Inside another transaction, it is part of that one."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            if write and self._read_only:
                raise self._unavailable("it is read-only")
            with self._explained(), self._undisturbed(), self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                check_format(self._connection, self.path)  # a newer tutee may have come meanwhile
                yield self._connection

    def close(self) -> None:
        self._close()

    def _open(self) -> None:
        self._opened_at = self._stamps()
        self._unlocked = self._read_only and not self._is_in_use()
        self._connection = self._reader() if self._read_only else _connect(self.path, "rw")
        # Closing folds the log into the file.
        self._close = weakref.finalize(self, self._connection.close)
        self._connection.execute("PRAGMA synchronous = FULL")

    def _reader(self) -> sqlite3.Connection:
        """For a read-only memory, beside which SQLite cannot make the files that it locks with."""
        if self._is_in_use():
            return _connect(self.path, "ro")
        if not self._log.exists():
            return _connect(self.path, "ro&immutable=1")
        # The log has the latest lessons. An exclusive reader keeps its index of them in RAM.
        connection = _connect(self.path, "ro&vfs=unix-none")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection

    def _is_in_use(self) -> bool:
        return self._log.exists() and self.path.with_name(f"{self.path.name}-shm").exists()

    def _stamps(self) -> list[tuple[int, int]]:
        stamps = []
        for file in (self.path, self._log):
            with suppress(FileNotFoundError):
                status = file.stat()
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps

    @contextmanager
    def _undisturbed(self) -> Iterator[None]:
        """A reader without locks must notice by itself that the memory's owner writes."""
        if self._unlocked and self._stamps() != self._opened_at:
            self._close()
            self._open()
        try:
            yield
        finally:
            if self._unlocked and self._stamps() != self._opened_at:
                raise self._unavailable("it was changed while it was read")

    def _create(self) -> None:
        """The file appears whole or not at all, so an empty one is known to be damaged."""
        draft = self.path.with_name(f"{self.path.name}.new")
        try:
            with _only_user_of(self.path.parent):
                if self.path.exists():
                    return
                if self._log.exists():
                    raise Damaged(f"it is missing, though {self._log.name} is there")
                draft.unlink(missing_ok=True)
                with closing(_connect(draft, "rwc")) as connection:
                    connection.execute("PRAGMA journal_mode = MEMORY")
                    create_tables(connection)
                    # One sync a commit, and readers never wait.
                    connection.execute("PRAGMA journal_mode = WAL")
                draft.replace(self.path)
        except OSError as error:
            raise self._unavailable(error.strerror) from error

    def _check(self) -> None:
        """On closing, a connection that may write would fold a crash's log into a refused file."""
        if self.path.stat().st_size < 512:  # SQLite would start afresh, and delete the log
            raise Damaged("it is empty or cut off")
        mode = "ro" if self._log.exists() else "rw"
        with closing(
            self._reader() if self._read_only else _connect(self.path, mode)
        ) as connection:
            connection.execute("BEGIN")
            try:
                check_file(connection, self.path)
            except UnicodeDecodeError as error:  # from SQLite's quotation of the damage
                raise Damaged("its tables cannot be read") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, Damaged) as error:
            if str(error) in _NO_DAMAGE:
                raise self._unavailable(error) from error
            cause = str(error).partition("\n")[0][:60]
            raise BadInput(
                "damaged_memory",
                f"{self.path} is damaged ({cause}), and was left untouched. Restore a copy of "
                "its folder, or name another memory.",
            ) from error

    def _unavailable(self, cause: object) -> CannotDo:
        return CannotDo(
            "memory_unavailable",
            f"Cannot use {self.path}: {cause}. Check its permissions and the free disk space, "
            "then try again; all that was acknowledged is kept.",
        )


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        uri=True,
        timeout=_PATIENCE_S,
        isolation_level=None,
        check_same_thread=False,
    )


@contextmanager
def _only_user_of(folder: Path) -> Iterator[None]:
    """Processes take turns, and the folder's entries are on disk afterwards."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
        os.fsync(handle)
    finally:
        os.close(handle)
