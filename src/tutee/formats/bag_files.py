"""Opening a ROS 2 bag, also one whose recorder was killed or lost its power."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from rosbags.rosbag2 import Reader

from tutee.errors import BadInput

_MOST_BYTES = 500_000_000  # that are saved of a cut-off bag; only its first seconds are wanted
# Of the MCAP format, in which a record is an opcode, a length and its content.
_MAGIC = b"\x89MCAP0\r\n"
_HEADER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = 1, 3, 4, 5, 6
_FOOTER_WITHOUT_INDEX = b"\x02" + (20).to_bytes(8, "little") + bytes(20)
_CHUNK_HEAD = 40  # bytes, if its compression has no name


@contextmanager
def open_bag(path: Path) -> Iterator[Reader]:
    """`path` is the bag's folder, or one of its .mcap or .db3 files."""
    file = min([*path.glob("*.mcap"), *path.glob("*.db3")], default=path) if path.is_dir() else path
    with ExitStack() as stack:
        # A folder's metadata.yaml may be missing, or be as `ros2 bag reindex` leaves it.
        for candidate in () if _log_of(file).exists() else dict.fromkeys([path, file]):
            try:
                reader = stack.enter_context(Reader(candidate))
            except Exception:  # a parser raises anything at all on damaged input
                if file.is_dir():
                    raise
            else:
                yield reader
                return
        whole = Path(stack.enter_context(TemporaryDirectory())) / f"whole{file.suffix}"
        (_save_mcap if file.suffix == ".mcap" else _save_sqlite)(file, whole)
        try:
            yield stack.enter_context(Reader(whole))
        except BadInput as error:
            if error.reason not in ("no_depth", "missing_intrinsics"):
                raise
            message = (
                f"{path} is cut off, and no whole frame comes before the cut. Record it again."
            )
            raise BadInput("bad_file", message) from error


def _log_of(file: Path) -> Path:
    return file.with_name(f"{file.name}-wal")


def _save_mcap(cut: Path, whole: Path) -> None:
    with cut.open("rb") as source, whole.open("wb") as copy:
        copy.write(source.read(len(_MAGIC)))
        copy.writelines(_whole_records(source, cut.stat().st_size))
        copy.write(_FOOTER_WITHOUT_INDEX + _MAGIC)


def _whole_records(source: BinaryIO, size: int) -> Iterator[bytes]:
    """A power failure may leave zeros in place of the last bytes; they are no opcode."""
    while len(head := source.read(9)) == 9 and head[0] and source.tell() < _MOST_BYTES:
        length = int.from_bytes(head[1:], "little")
        if head[0] == _CHUNK:
            start = source.tell()
            if source.read(_CHUNK_HEAD)[28:32] == bytes(4):
                continue  # uncompressed, so its records follow, and those before a cut are whole
            source.seek(start)
        if length > size - source.tell():
            return
        content = source.read(length)
        if head[0] in (_HEADER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK):
            yield head + content


def _save_sqlite(cut: Path, whole: Path) -> None:
    if _log_of(cut).exists():  # SQLite folds it in, which must not happen to the user's files
        shutil.copyfile(_log_of(cut), _log_of(whole))
        shutil.copyfile(cut, whole)
        with closing(sqlite3.connect(whole)) as copy:
            copy.execute("PRAGMA journal_mode = DELETE")
        return
    uri = f"{cut.absolute().as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as source, closing(sqlite3.connect(whole)) as copy:
        source.execute("PRAGMA writable_schema = ON")  # which lets it read a file that is too short
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
        for name, statement in source.execute(query).fetchall():
            if name in ("schema", "metadata", "topics", "message_definitions", "messages"):
                copy.execute(statement)
                with suppress(sqlite3.DatabaseError):  # at the cut
                    for row in _rows(source, name):
                        copy.execute(f"INSERT INTO {name} VALUES ({','.join('?' * len(row))})", row)
                        if whole.stat().st_size > _MOST_BYTES:
                            break
        copy.commit()


def _rows(source: sqlite3.Connection, table: str) -> Iterator[list[object]]:
    """One query each, since a cursor reads ahead, and would lose the last whole row."""
    last, query = -1, f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    while found := source.execute(query, [last]).fetchone():
        last, *row = found
        yield row
