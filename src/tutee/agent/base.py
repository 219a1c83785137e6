"""What every group of verbs shares."""

import os
from collections.abc import Callable

from tutee.memory.store import Memory


class AgentBase:
    def __init__(
        self,
        memory: str | os.PathLike[str] | None = None,
        *,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`memory` is a folder, created on first use. `progress` hears of each slow step."""
        self.memory = Memory(memory)
        self.progress = progress

    def undo(self) -> str:
        """Take back the latest change to the memory, and say what it was."""
        return self.memory.undo()
