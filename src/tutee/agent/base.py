"""What every part of the agent shares."""

import os
from collections.abc import Callable

from tutee.memory.store import Memory


class Context:
    def __init__(
        self,
        memory: str | os.PathLike[str] | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.memory = Memory(memory)
        self.progress = progress


class Part:
    """One group of the agent's verbs. It is handed the other parts that it uses."""

    def __init__(self, context: Context) -> None:
        self.memory, self._context = context.memory, context

    def progress(self, words: str) -> None:
        self._context.progress(words)
