"""Exporting and importing what was taught."""

import os
from collections.abc import Sequence

from tutee.agent.base import Context, Part
from tutee.agent.tasks import Tasks
from tutee.formats.files import typed_path
from tutee.memory.records import Item


class Sharing(Part):
    def __init__(self, context: Context, tasks: Tasks) -> None:
        super().__init__(context)
        self._tasks = tasks

    def export_memory(self, path: str | os.PathLike[str], names: Sequence[str] = ()) -> list[Item]:
        """Everything, or the named things with what they depend on. Returns kinds and names."""
        from tutee.memory.exchange import export_items

        return export_items(self.memory, typed_path(path), names)

    def import_memory(self, path: str | os.PathLike[str], on_clash: str = "refuse") -> list[Item]:
        """All or nothing. A name that is taught otherwise here: `refuse`, `skip` or `replace`."""
        from tutee.agent.vetting import vet
        from tutee.memory.exchange import import_items

        file = typed_path(path)
        return import_items(
            self.memory, file, on_clash, lambda items: vet(self._tasks, file, items)
        )
