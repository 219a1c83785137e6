"""Exporting and importing what was taught."""

import os
from collections.abc import Sequence
from pathlib import Path

from tutee.agent.tasks import TaskVerbs
from tutee.geometry.cloud import Cloud
from tutee.grasping.records import GRASP, list_grasps
from tutee.memory.exchange import Item, export_items, import_items


class SharingVerbs(TaskVerbs):
    def export_memory(self, path: str | os.PathLike[str], names: Sequence[str] = ()) -> list[Item]:
        """Everything, or the named things with what they depend on. Returns kinds and names."""
        return export_items(self.memory, Path(path), names)

    def import_memory(self, path: str | os.PathLike[str], on_clash: str = "refuse") -> list[Item]:
        """All or nothing. A name that is taught otherwise here: `refuse`, `skip` or `replace`."""
        return import_items(self.memory, Path(path), on_clash, self._read_back)

    def _read_back(self, item: Item) -> None:
        from tutee.agent.regions import Region
        from tutee.concepts.pairs import Pairs
        from tutee.concepts.records import read_lessons

        kind, name = item
        if kind == "concept":
            for lesson in read_lessons(self.memory, name):
                for answer in lesson.answers:
                    Pairs.of([answer.query.state])
                if lesson.finished and len(set(lesson.labels)) != 2:
                    raise ValueError("a concept needs a yes and a no")
        elif kind == "task":
            self.show_task(name)
        elif kind == GRASP:
            list_grasps(self.memory)
        for record in self.memory.records(kind, name):
            if record.part == "view":
                Cloud(**record.arrays)
            elif kind == "region":
                Region(name, **record.data)
