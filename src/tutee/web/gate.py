"""Where a request waits for the person's confirmation, and where a stop ends it."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tutee.agent.cell import Cell
from tutee.errors import CannotDo
from tutee.web.shapes import View

CALM_ENDS = ("cancelled", "stopped")  # the reasons that are the person's own doing
_PATIENCE = 300.0  # seconds, after which the arm is free for others again
_LISTS = "words", "warnings", "items", "goals", "path", "options"


class Gate:
    def __init__(self, cell: Cell | None) -> None:
        self._cell = cell
        self._changed = threading.Condition()
        self._proposed = 0
        self._verdict: bool | None = None
        self._choice: int | None = None
        self._stops_before = 0
        self.stops = 0
        self.proposal: View | None = None

    def stop(self) -> None:
        with self._changed:
            self.stops += 1
            if self._cell and self._cell.rig:
                self._cell.rig.stop()
            self._changed.notify_all()

    @contextmanager
    def request(self, cell: Cell, stops_before: int) -> Iterator[None]:
        """A stop that came after the person asked counts, even if the request had not begun."""
        try:
            with cell.request():
                self._stops_before = stops_before
                self._heed_stop()
                yield
        finally:
            self.proposal = None

    def ask(
        self, heading: str, words: Sequence[str] = (), *, runnable: bool = True, **drawing: Any
    ) -> None:
        """Returns only if the person confirms this very proposal."""
        with self._changed:
            shown = self._wait(
                {"heading": heading, "words": words, "runnable": runnable, **drawing}
            )
            if not runnable:
                raise CannotDo("cancelled", "Cancelled.")
            self.proposal = {**shown, "accepted": True}

    def choose(self, heading: str, options: Mapping[int, str], **drawing: Any) -> int:
        """The option that the person picks."""
        with self._changed:
            self._wait({"heading": heading, "options": list(options.items()), **drawing})
            self.proposal = None
            if self._choice is None or self._choice not in options:
                raise CannotDo("cancelled", "Cancelled.")
            return self._choice

    def decide(self, number: int, go: bool, choice: int | None = None) -> None:
        with self._changed:
            if number == self._proposed and self._verdict is None:
                self._verdict, self._choice = go, choice
                self._changed.notify_all()

    def _wait(self, shown: View) -> View:
        """Returns the proposal once the person has agreed to it."""
        self._proposed += 1
        self._verdict = None
        blank: View = {key: [] for key in _LISTS}
        blank["roles"] = {}
        self.proposal = proposal = blank | shown | {"number": self._proposed, "accepted": False}
        self._changed.wait_for(
            lambda: self._verdict is not None or self.stops != self._stops_before, _PATIENCE
        )
        self._heed_stop()
        if self._verdict is None:
            raise CannotDo("plan_expired", "Nobody confirmed the plan.")
        if not self._verdict:
            raise CannotDo("cancelled", "Cancelled.")
        return proposal

    def _heed_stop(self) -> None:
        if self.stops != self._stops_before:
            raise CannotDo("stopped", "The arm was stopped.")
