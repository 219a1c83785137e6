"""Categories whose lessons live in the memory, where other processes may change them too.

A record holds the teacher's view in its arrays and the view's description in its data, so that
the descriptions load without the views. A photo has none. A correction removes other names'
lessons of the very same sight. Those that only look like the same object stay, overruled for as
long as the correction does.
"""

from __future__ import annotations

import base64
import threading
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from tutee.errors import BadInput
from tutee.formats.photos import Photo
from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud
from tutee.memory.records import Payload, Record
from tutee.memory.store import Change, Memory
from tutee.names import canonical_name
from tutee.objects.corrections import by_looks, may_be_recaptures, show_same_object, sides_with
from tutee.objects.default import DefaultLearner
from tutee.objects.description import describe, description_version
from tutee.objects.learner import SHAPE, Answer, Learner
from tutee.objects.looks.gallery import StoredGallery
from tutee.objects.looks.look import has_texture, look_at
from tutee.objects.looks.model import NAME, fetch_model_if_possible, required_model
from tutee.objects.traits import KIND, keep_name_if_needed
from tutee.objects.view import Descriptor, View, single_views, view_of

_PART = "view"
_REDESCRIBED = "@descriptions"  # a model's name, which no category can have
# Keys of a view's data. A mark, unlike a record's id, outlasts a rename and an export.
_MARK, _OVERRULES = "mark", "overrules"
_PHOTO = "photo"  # in place of a description's version
_MOST_RECAPTURES = 12
# The share of an object's length that a second camera must show for its view to be taught.
_WORTH_KEEPING = (
    0.7  # of an object's length, that a second camera must show for its view to be taught
)

_Names = dict[int, str]  # of records, by id


class Stored(NamedTuple):
    views: int  # that the category has now
    instead_of: tuple[str, ...]  # the names that a correction took from this object
    seen_by: str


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
        self._gallery = StoredGallery(memory, kind, self._lessons) if kind == KIND else None
        self._learner = DefaultLearner(self._describe, self._gallery)
        self._revision = 0
        self._latest = 0
        self._marks: dict[int, str] = {}
        self._overrules: dict[int, set[str]] = {}
        self._lock = threading.RLock()

    def teach(self, name: str, seen: Cloud | Photo) -> Stored:
        return self._store(canonical_name(name), seen, correcting=False)

    def correct(self, name: str, seen: Cloud | Photo) -> Stored:
        """Teach the view, over the lessons that gave another name to this object."""
        return self._store(canonical_name(name), seen, correcting=True)

    def ask(self, seen: Cloud | Photo) -> Answer:
        views, shares = single_views(seen)
        if views[0].photo and self._gallery:
            required_model()
        else:
            views[0].by(self._describe)  # refuses a useless cloud, even while nothing is taught
        with self._lock:
            self._follow_memory()
            return self._learner.ask_of_all(views, shares)

    def replay(self, learner: Learner) -> Learner:
        """Give another learner every stored lesson, in the order that they were taught."""
        records = self._memory.records(self._kind, part=_PART)
        overruled = {mark for record in records for mark in record.data.get(_OVERRULES, ())}
        for record in records:
            usable = learner.takes_photos or record.data.get("version") != _PHOTO
            if usable and record.data.get(_MARK) not in overruled:
                learner.teach(record.name, view_of(record))
        return learner

    def _describe(self, view: View) -> Floats:
        extra = [view.by(self._extra)] if self._extra else []
        return np.concatenate([view.by(describe), *extra], dtype=np.float32)

    def _store(self, name: str, seen: Cloud | Photo, *, correcting: bool) -> Stored:
        views = [
            view for view, share in zip(*single_views(seen), strict=True) if share > _WORTH_KEEPING
        ]
        data = [self._data(view) for view in views]
        # Before the change begins, since it takes a while and may fail.
        pictured = [view for view in views if self._gallery and view.by(has_texture)]
        get_model = required_model if views[0].photo else fetch_model_if_possible
        if pictured and not get_model():
            pictured = []
        for view in pictured:
            view.by(look_at)
        with self._lock:
            found = [self._contradicted(name, view) for view in views if correcting]
            retracted, overruled, mistaken = (
                {key: other for each in found for key, other in each[part].items()}
                for part in range(3)
            )
            overruled = {key: other for key, other in overruled.items() if key not in retracted}
            with self._memory.change(f"a view of the {self._kind} {name}") as change:
                for record in self._records(mistaken, arrays=True):
                    _rewrite(change, record, {_OVERRULES: []})
                marks = [_marked(change, each) for each in self._records(overruled, arrays=True)]
                change.remove(retracted)
                for view, own in zip(views, data, strict=True):
                    own |= {_OVERRULES: marks} if marks else {}
                    key = change.add(self._kind, name, _PART, Payload(own, view.to_arrays()))
                    if self._gallery and view in pictured:
                        self._gallery.keep(key, view)
                for emptied in {*retracted.values()}:
                    keep_name_if_needed(self._memory, change, self._kind, emptied)
                count = self._memory.counts(self._kind, _PART)[name]
        instead_of = tuple(sorted({*retracted.values(), *overruled.values()}))
        return Stored(count, instead_of, NAME if pictured else SHAPE)

    def _data(self, view: View) -> dict[str, Any]:
        if view.photo:
            return {"version": _PHOTO}
        description = base64.b64encode(view.by(self._describe).astype("<f4").tobytes()).decode()
        return {"version": self._version, "description": description}

    def _contradicted(self, name: str, view: View) -> tuple[_Names, _Names, _Names]:
        """Lessons that gave another name to this very sight, and to this object elsewhere; and
        corrections that took a lookalike for one object with it.
        """
        self._follow_memory()
        retracted, overruled, mistaken = ({}, {}, {}) if view.photo else self._by_shape(name, view)
        if self._gallery and self._learner.goes_by_looks(view):
            names = self._names(self._learner.lookalikes(view, np.empty(0, int)))
            looks = self._gallery.looks([key for key in names if names[key] != name])
            same_sight, same_object = by_looks(view.by(look_at), looks)
            retracted |= {key: names[key] for key in same_sight}
            overruled |= {key: names[key] for key in same_object if key not in self._overrules}
        return retracted, overruled, mistaken

    def _by_shape(self, name: str, view: View) -> tuple[_Names, _Names, _Names]:
        query = view.by(self._describe)
        keys, _, rows = self._learner.shapes.neighbours(view)
        names = self._names(keys.tolist())
        listed = [*names.values()]
        own = np.array([each == name for each in listed], bool)
        suspects = keys[may_be_recaptures(query, rows) & ~own][-_MOST_RECAPTURES:].tolist()
        retracted = {
            record.id: record.name
            for record in self._records({key: names[key] for key in suspects}, arrays=True)
            if view.coincides_with(view_of(record))
        }
        mistaken = {}
        for row, key in enumerate(names):
            if key in self._overrules and key not in retracted:
                silenced = [self._marks.get(other) in self._overrules[key] for other in names]
                if sides_with(query, rows[own & silenced], rows[row]):
                    mistaken[key] = names[key]
        overruled: _Names = {}
        for other in {*listed} - {name, *mistaken.values()}:
            its = np.array(listed) == other
            alike = keys[its][show_same_object(query, rows[its])].tolist()
            overruled |= {key: other for key in alike if key not in retracted}
        return retracted, overruled, mistaken

    def _follow_memory(self) -> None:
        revision = self._memory.revision(self._kind)
        if revision == self._revision:
            return
        added = self._memory.records(self._kind, part=_PART, after=self._latest, arrays=False)
        self._learn(added)
        # Each write is one revision, so any surplus means that something else has changed.
        if revision - self._revision != len(added):
            live = self._memory.ids(self._kind, _PART)
            held = set(self._learner.lessons)
            self._learner.remove(held - live.keys())
            restored = {key: live[key] for key in live.keys() - held}
            self._learn(list(self._records(restored, arrays=False)))
        held = set(self._learner.lessons) if self._marks or self._overrules else set()
        self._marks = {key: mark for key, mark in self._marks.items() if key in held}
        self._overrules = {key: marks for key, marks in self._overrules.items() if key in held}
        marks = set[str]().union(*self._overrules.values())
        self._learner.overruled = [key for key, mark in self._marks.items() if mark in marks]
        self._revision = revision

    def _names(self, keys: Collection[int]) -> _Names:
        names = list(self._learner.labels)
        return {key: names[self._learner.lessons[key]] for key in keys}

    def _lessons(self, keys: Collection[int]) -> Iterator[Record]:
        return self._records(self._names(keys), arrays=True)

    def _records(self, names: Mapping[int, str], *, arrays: bool) -> Iterator[Record]:
        """By id, a category at a time, since all the views may not fit in RAM."""
        before = min(names, default=1) - 1
        for name in set(names.values()):
            records = self._memory.records(self._kind, name, _PART, after=before, arrays=arrays)
            yield from (record for record in records if record.id in names)

    def _learn(self, records: Sequence[Record]) -> None:
        current = (self._version, _PHOTO)
        outdated = [record for record in records if record.data.get("version") not in current]
        redescribed = self._redescribe(outdated) if outdated else {}
        labels = self._learner.labels
        for record in records:
            self._latest = max(self._latest, record.id)
            description: Floats | None
            if record.data.get("version") == _PHOTO:
                description = None
            elif record.data.get("version") == self._version:
                description = np.frombuffer(base64.b64decode(record.data["description"]), "<f4")
            elif record.id in redescribed:
                description = redescribed[record.id]
            else:
                continue  # it cannot be described, or another process has just removed it
            if _MARK in record.data:
                self._marks[record.id] = record.data[_MARK]
            if record.data.get(_OVERRULES):
                self._overrules[record.id] = set(record.data[_OVERRULES])
            self._learner.add(record.id, labels.setdefault(record.name, len(labels)), description)

    def _redescribe(self, outdated: Sequence[Record]) -> dict[int, Floats]:
        """From the stored views, once for each version."""
        kept = self._memory.model(self._kind, _REDESCRIBED, self._version)
        known = dict(zip(kept.data["ids"], kept.arrays["rows"], strict=True)) if kept else {}
        missing = {record.id: record.name for record in outdated if record.id not in known}
        for record in self._records(missing, arrays=True):
            with suppress(BadInput):  # one useless view must not silence all the others
                known[record.id] = self._describe(view_of(record))
        if known.keys() & missing.keys():
            model = Payload({"ids": list(known)}, {"rows": np.array(list(known.values()))})
            self._memory.keep_model(self._kind, _REDESCRIBED, self._version, model)
        return known


def _marked(change: Change, record: Record) -> str:
    """Its mark, which it gets when it is first overruled."""
    if _MARK in record.data:
        return str(record.data[_MARK])
    seen = record.arrays["photo" if "photo" in record.arrays else "points"]
    mark = f"{record.id}-{zlib.crc32(seen.tobytes()):08x}"
    _rewrite(change, record, {_MARK: mark})
    return mark


def _rewrite(change: Change, record: Record, news: Mapping[str, Any]) -> None:
    change.remove([record.id])
    change.add(record.kind, record.name, _PART, Payload({**record.data, **news}, record.arrays))
