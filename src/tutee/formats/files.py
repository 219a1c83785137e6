"""What all readers and writers share: limits, and failures that name the file and the cause."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tutee.errors import BadInput, TuteeError

MOST_POINTS = 20_000_000  # also pixels, vertices and faces


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Refuse a missing or empty file, and turn a parser's failure into a `BadInput`."""
    with parsing(path, kind):
        if path.stat().st_size == 0 and not path.is_dir():
            raise BadInput("empty_file", f"{path} is empty. Save or copy it again.")
        yield


@contextmanager
def parsing(source: Path | str, kind: str) -> Iterator[None]:
    try:
        yield
    except (TuteeError, ImportError):
        raise
    except FileNotFoundError as error:
        raise BadInput("no_such_file", f"{error.filename or source} does not exist.") from error
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise BadInput("unreadable_file", f"{source} cannot be read: {error.strerror}.") from error
    except MemoryError as error:
        raise BadInput(
            "bad_file", f"{source} is damaged, or declares more data than fits in memory."
        ) from error
    except Exception as error:  # Parsers raise anything at all on damaged input.
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        raise BadInput(
            "bad_file", f"{source} is damaged, cut off or not {kind} ({detail})."
        ) from error


def typed_path(typed: str | os.PathLike[str]) -> Path:
    """With `~` expanded, as a shell would have."""
    if "\0" in str(typed):
        raise BadInput("bad_path", f"The path {str(typed)!r} holds a control character. Retype it.")
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises on an unknown user)


def write_whole(path: Path, content: bytes) -> None:
    """After a crash or a full disk, the file is as it was or as it should be."""
    target = path.resolve()
    draft = target.parent / f".tutee-{os.getpid()}-{threading.get_ident()}"
    try:
        if target.exists() and not target.is_file():
            raise BadInput("cannot_write", f"{path} is not a plain file. Name another.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise BadInput("cannot_write", f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_count(source: Path | str, count: int, what: str = "points") -> None:
    if count > MOST_POINTS:
        raise BadInput(
            "too_large",
            f"{source} declares {count:,} {what}; the limit is {MOST_POINTS:,}. Downsample it.",
        )


def check_complete(path: Path, promised: int, held: int, what: str = "bytes of data") -> None:
    if held < promised:
        raise BadInput(
            "truncated_file",
            f"{path} is cut off: its header promises {promised:,} {what}, but it holds "
            f"{held:,}. Save or copy it again.",
        )


def unsupported(path: Path, kind: str, formats: str) -> BadInput:
    return BadInput("unsupported_format", f"{path} is not {kind} that tutee reads. Use {formats}.")
