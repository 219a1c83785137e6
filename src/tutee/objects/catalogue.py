"""Categories whose lessons live in the memory, where other processes may change them too.

A record holds the teacher's view in its arrays and the view's description in its data, so that
the descriptions load without the views.
"""

from __future__ import annotations

import base64
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud
from tutee.memory.records import Payload, Record
from tutee.memory.store import Memory
from tutee.names import canonical_name
from tutee.objects.default import DefaultLearner
from tutee.objects.description import describe, description_version
from tutee.objects.learner import Answer, Learner
from tutee.objects.view import Descriptor, View

_PART = "view"
_REDESCRIBED = "@descriptions"  # a model's name, which no category can have


class Catalogue:
    """The categories of one kind of record, such as `category` or `affordance`.

    `extra` adds numbers to each description, scaled so that views of one category differ by under
    1 and others by over 3. Its name is its version: rename it when its numbers change.
    """

    def __init__(self, memory: Memory, kind: str, extra: Descriptor | None = None) -> None:
        self._memory = memory
        self._kind = kind
        self._extra = extra
        self._version = description_version() + (f"-{extra.__name__}" if extra else "")
        self._learner = DefaultLearner(self._describe)
        self._revision = 0
        self._latest = 0
        self._lock = threading.RLock()

    def teach(self, name: str, cloud: Cloud) -> int:
        """Store the view, and return how many the category has."""
        return self._store(canonical_name(name), View(cloud), correcting=False)

    def correct(self, name: str, cloud: Cloud) -> int:
        """Teach the view, and take it from any other category that it was taught as."""
        return self._store(canonical_name(name), View(cloud), correcting=True)

    def ask(self, cloud: Cloud) -> Answer:
        view = View(cloud)
        view.by(self._describe)  # refuses a useless cloud, even while nothing is taught
        with self._lock:
            self._follow_memory()
            return self._learner.ask(view)

    def replay(self, learner: Learner) -> Learner:
        """Give another learner every stored lesson, in the order that they were taught."""
        for record in self._memory.records(self._kind, part=_PART):
            learner.teach(record.name, _view_of(record))
        return learner

    def _describe(self, view: View) -> Floats:
        extra = [view.by(self._extra)] if self._extra else []
        return np.concatenate([view.by(describe), *extra], dtype=np.float32)

    def _store(self, name: str, view: View, *, correcting: bool) -> int:
        description = base64.b64encode(view.by(self._describe).astype("<f4").tobytes()).decode()
        data = {"version": self._version, "description": description}
        with self._lock:
            mistaken = self._taught_otherwise(name, view) if correcting else []
            with self._memory.change(f"a view of the {self._kind} {name}") as change:
                change.remove(mistaken)
                change.add(self._kind, name, _PART, Payload(data, view.raw.to_arrays()))
                return self._memory.counts(self._kind, _PART)[name]

    def _taught_otherwise(self, name: str, view: View) -> list[int]:
        """The lessons that gave another name to this very sight: one object in one place."""
        self._follow_memory()
        suspects = {key: was for key, was in self._learner.lookalikes(view).items() if was != name}
        return [
            record.id
            for record in self._records(suspects, arrays=True)
            if view.coincides_with(_view_of(record))
        ]

    def _follow_memory(self) -> None:
        revision = self._memory.revision(self._kind)
        if revision == self._revision:
            return
        added = self._memory.records(self._kind, part=_PART, after=self._latest, arrays=False)
        self._learn(added)
        # Each write is one revision, so any surplus means that something else has changed.
        if revision - self._revision != len(added):
            live = self._memory.ids(self._kind, _PART)
            held = set(self._learner.keys.tolist())
            self._learner.remove(held - live.keys())
            restored = {key: live[key] for key in live.keys() - held}
            self._learn(list(self._records(restored, arrays=False)))
        self._revision = revision

    def _records(self, names: Mapping[int, str], *, arrays: bool) -> Iterator[Record]:
        """By id, a category at a time, since all the views may not fit in RAM."""
        before = min(names, default=1) - 1
        for name in set(names.values()):
            records = self._memory.records(self._kind, name, _PART, after=before, arrays=arrays)
            yield from (record for record in records if record.id in names)

    def _learn(self, records: Sequence[Record]) -> None:
        outdated = [record for record in records if record.data.get("version") != self._version]
        redescribed = self._redescribe(outdated) if outdated else {}
        labels = self._learner.labels
        for record in records:
            self._latest = max(self._latest, record.id)
            if record.data.get("version") == self._version:
                description = np.frombuffer(base64.b64decode(record.data["description"]), "<f4")
            elif record.id in redescribed:
                description = redescribed[record.id]
            else:
                continue  # it cannot be described, or another process has just removed it
            self._learner.add(record.id, labels.setdefault(record.name, len(labels)), description)

    def _redescribe(self, outdated: Sequence[Record]) -> dict[int, Floats]:
        """From the stored views, once for each version."""
        kept = self._memory.model(self._kind, _REDESCRIBED, self._version)
        known = dict(zip(kept.data["ids"], kept.arrays["rows"], strict=True)) if kept else {}
        missing = {record.id: record.name for record in outdated if record.id not in known}
        for record in self._records(missing, arrays=True):
            with suppress(BadInput):  # one useless view must not silence all the others
                known[record.id] = self._describe(_view_of(record))
        if known.keys() & missing.keys():
            model = Payload({"ids": list(known)}, {"rows": np.array(list(known.values()))})
            self._memory.keep_model(self._kind, _REDESCRIBED, self._version, model)
        return known


def _view_of(record: Record) -> View:
    return View(Cloud(**record.arrays))
