"""Categories whose lessons live in the memory, where other processes may change them too.

A record holds the teacher's view in its arrays and the view's description in its data, so that
the descriptions load without the views.
"""

from __future__ import annotations

import base64
import threading
from collections.abc import Sequence

import numpy as np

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
_FEW_NAMES = 20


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
        with self._lock:
            self._follow_memory()
            return self._learner.ask(view)

    def replay(self, learner: Learner) -> Learner:
        """Give another learner every stored lesson, in the order that they were taught."""
        for record in self._memory.records(self._kind, part=_PART):
            learner.teach(record.name, View(Cloud(**record.arrays)))
        return learner

    def _describe(self, view: View) -> Floats:
        extra = [view.by(self._extra)] if self._extra else []
        return np.concatenate([view.by(describe), *extra], dtype=np.float32)

    def _store(self, name: str, view: View, *, correcting: bool) -> int:
        description = base64.b64encode(view.by(self._describe).astype("<f4").tobytes()).decode()
        data = {"version": self._version, "description": description}
        with self._lock:
            mistaken = []
            if correcting:
                self._follow_memory()
                label = self._learner.labels.get(name)
                mistaken = [
                    key for key, was in self._learner.same_views(view).items() if was != label
                ]
            with self._memory.change(f"a view of the {self._kind} {name}") as change:
                change.remove(mistaken)
                change.add(self._kind, name, _PART, Payload(data, view.raw.to_arrays()))
                return self._memory.counts(self._kind, _PART)[name]

    def _follow_memory(self) -> None:
        revision = self._memory.revision(self._kind)
        if revision == self._revision:
            return
        added = self._records(after=self._latest)
        self._learn(added)
        # Each write is one revision, so any surplus means that something else has changed.
        if revision - self._revision != len(added):
            live = self._memory.ids(self._kind, _PART)
            held = set(self._learner.keys.tolist())
            self._learner.remove(held - live.keys())
            restored = live.keys() - held
            names = {live[key] for key in restored}
            for name in names if len(names) < _FEW_NAMES else [None]:
                self._learn([record for record in self._records(name) if record.id in restored])
        self._revision = revision

    def _records(self, name: str | None = None, after: int = 0) -> list[Record]:
        return self._memory.records(self._kind, name, _PART, after=after, arrays=False)

    def _learn(self, records: Sequence[Record]) -> None:
        outdated = [record for record in records if record.data.get("version") != self._version]
        redescribed = self._redescribe(outdated) if outdated else {}
        labels = self._learner.labels
        for record in records:
            if record.data.get("version") == self._version:
                description = np.frombuffer(base64.b64decode(record.data["description"]), "<f4")
            elif record.id in redescribed:
                description = redescribed[record.id]
            else:
                continue  # another process has just removed it
            self._learner.add(record.id, labels.setdefault(record.name, len(labels)), description)
            self._latest = max(self._latest, record.id)

    def _redescribe(self, outdated: Sequence[Record]) -> dict[int, Floats]:
        """From the stored views, once for each version."""
        kept = self._memory.model(self._kind, _REDESCRIBED, self._version)
        known = dict(zip(kept.data["ids"], kept.arrays["rows"], strict=True)) if kept else {}
        missing = {record.id: record.name for record in outdated if record.id not in known}
        for name in set(missing.values()):
            for record in self._memory.records(self._kind, name, _PART):
                if record.id in missing:
                    known[record.id] = self._describe(View(Cloud(**record.arrays)))
        if missing:
            model = Payload({"ids": list(known)}, {"rows": np.array(list(known.values()))})
            self._memory.keep_model(self._kind, _REDESCRIBED, self._version, model)
        return known
