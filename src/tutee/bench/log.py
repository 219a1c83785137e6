"""A file with one line of JSON for each run, so that a long benchmark can be resumed."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any


class RunLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text().splitlines(keepends=True) if path.exists() else []
        whole = [line for line in lines if line.endswith("\n")]  # the last may have been cut off
        self.rows: list[dict[str, Any]] = [json.loads(line) for line in whole]
        with path.open("a") as file:
            file.truncate(len("".join(whole)))

    def add(self, row: dict[str, Any]) -> None:
        self.rows.append(row)
        with self._path.open("a") as file:
            print(json.dumps(row), file=file)
