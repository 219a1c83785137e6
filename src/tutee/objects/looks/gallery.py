"""The looks of a learner's lessons, each worked out when it is first needed."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from tutee.errors import BadInput
from tutee.memory.records import Payload, Record
from tutee.memory.store import Memory
from tutee.objects.description import description_version
from tutee.objects.looks import look, model
from tutee.objects.looks.look import Look, has_texture, look_at
from tutee.objects.view import View, view_of


class Gallery:
    """A lesson without colour has no look."""

    def __init__(self) -> None:
        self.views: dict[int, View] = {}
        self._looks: dict[int, Look | None] = {}
        self.textured: set[int] = set()  # of the keys that `looks` was asked for

    def looks(self, keys: Collection[int]) -> dict[int, Look]:
        self._find([key for key in keys if key not in self._looks])
        return {key: found for key in keys if (found := self._looks.get(key))}

    def _find(self, keys: Collection[int]) -> None:
        for key in keys:
            self._hang(key, self.views[key])

    def _hang(self, key: int, view: View) -> None:
        self._looks[key] = _look(view)
        self.textured |= {key} if view.by(has_texture) else set()


class StoredGallery(Gallery):
    """Looks are models, and no part of a lesson: a memory suits machines with and without them."""

    def __init__(
        self, memory: Memory, kind: str, records: Callable[[Collection[int]], Iterator[Record]]
    ) -> None:
        super().__init__()
        self._memory, self._kind, self._records = memory, kind, records
        self._version = f"{model.VERSION}-{look.VERSION}-{description_version()}"

    def _find(self, keys: Collection[int]) -> None:
        for key in keys:
            if kept := self._memory.model(self._kind, _name(key), self._version):
                self._looks[key] = Look(**kept.arrays) if kept.arrays else None
                self.textured |= {key} if kept.data["textured"] else set()
        for record in self._records([key for key in keys if key not in self._looks]):
            with suppress(BadInput):  # one useless view must not silence all the others
                self._hang(record.id, view := view_of(record))
                self.keep(record.id, view)

    def keep(self, key: int, view: View) -> None:
        """In the memory alone: if the lesson's change fails, another may get its key."""
        found = _look(view)
        kept = Payload({"textured": view.by(has_texture)}, found._asdict() if found else {})
        self._memory.keep_model(self._kind, _name(key), self._version, kept)


def _look(view: View) -> Look | None:
    return view.by(look_at) if view.photo or view.raw.colors is not None else None


def _name(key: int) -> str:
    return f"@look {key}"  # which no category can have
