"""The default learner: by the image model where it has a real picture, and else by shape."""

from collections.abc import Collection, Sequence

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.description import describe
from tutee.objects.evidence import NEIGHBOURS
from tutee.objects.learner import SHAPE, Answer, Learner
from tutee.objects.looks.gallery import Gallery
from tutee.objects.looks.look import has_texture, look_at
from tutee.objects.looks.model import NAME, installed_model
from tutee.objects.looks.naming import category_odds
from tutee.objects.shapes import Shapes
from tutee.objects.view import Descriptor, View

_GLIMPSED = 4.0  # log odds off for a camera that sees none of the object's length


class DefaultLearner(Learner):
    """Without a `gallery`, it goes by shape and colours alone."""

    takes_photos = True

    def __init__(self, descriptor: Descriptor = describe, gallery: Gallery | None = None) -> None:
        super().__init__()
        self.shapes, self.gallery = Shapes(descriptor), gallery
        self.lessons: dict[int, int] = {}  # each key's label
        self.overruled: Collection[int] = ()  # the keys of lessons that count for nothing
        self._descriptor = descriptor
        self._photos: set[int] = set()

    def learn(self, label: int, view: View) -> None:
        if self.gallery:
            self.gallery.views[len(self.lessons)] = view
        self.add(len(self.lessons), label, None if view.photo else view.by(self._descriptor))

    def add(self, key: int, label: int, description: Floats | None) -> None:
        """A later lesson has a greater key. A photo has no description."""
        self.lessons[key] = label
        if description is None:
            self._photos.add(key)
        else:
            self.shapes.add(key, label, description)

    def remove(self, keys: Collection[int]) -> None:
        self.shapes.remove(keys)
        self._photos -= set(keys)
        for key in keys:
            del self.lessons[key]

    def scores(self, view: View) -> Floats:
        odds = self._log_odds(view)[0]
        return np.array([odds.get(label, -np.inf) for label in self.labels.values()])

    def ask(self, view: View) -> Answer:
        return self.ask_of_all([view], [1.0])

    def ask_of_all(self, views: Sequence[View], shares: Sequence[float]) -> Answer:
        """Several cameras' views of one object, each with the share of it that it shows."""
        names, best, seen_by = list(self.labels), dict[str, float](), SHAPE
        for view, share in zip(views, shares, strict=True):
            odds, by_looks = self._log_odds(view)
            seen_by = NAME if by_looks else seen_by
            for label, each in odds.items():
                best[names[label]] = max(
                    best.get(names[label], -np.inf), each - _GLIMPSED * (1 - share)
                )
        return Answer.from_odds(best, seen_by)

    def goes_by_looks(self, view: View) -> bool:
        """Whether the image model has a say: renderings in one colour need it only for photos."""
        if self.gallery is None or not (view.photo or view.raw.colors is not None):
            return False
        return bool(view.photo or ((self._photos or view.by(has_texture)) and installed_model()))

    def lookalikes(self, view: View, clouds: Ints, without: Collection[int] = ()) -> list[int]:
        """The keys of the lessons to compare its look with, oldest first: of photos, and of those
        `clouds`. A photo has no shape to choose them by."""
        assert self.gallery is not None
        keys = self.lessons if view.photo else [*self._photos, *clouds.tolist()]
        looks = self.gallery.looks(sorted({*keys} - {*without}))
        query = view.by(look_at).embedding
        return sorted(sorted(looks, key=lambda key: -looks[key].embedding @ query)[:NEIGHBOURS])

    def _log_odds(self, view: View) -> tuple[dict[int, float], bool]:
        """For the likeliest labels, and whether looks had a say."""
        # Only an export that another program wrote could have every lesson overruled.
        without = self.overruled if len(self.overruled) < len(self.lessons) else ()
        none = np.empty(0, int)
        keys, labels, rows = (none,) * 3 if view.photo else self.shapes.neighbours(view, without)
        if not (self.gallery and self.lessons and self.goes_by_looks(view)):
            return self.shapes.log_odds(view, labels, rows), False
        textured = view.by(has_texture)
        alike = self.lookalikes(view, keys if textured else none, without)
        if not view.photo:
            alike = [key for key in alike if key in self.gallery.textured]
        odds = {}
        if looks := self.gallery.looks(alike):
            own = np.array([self.lessons[key] for key in looks])
            odds = category_odds(view.by(look_at), [*looks.values()], own)
        by_shape = {self.lessons[key] for key in keys.tolist() if key not in self.gallery.textured}
        if by_shape := by_shape if textured else set(labels.tolist()):
            for label, each in self.shapes.log_odds(view, labels, rows).items():
                if label in by_shape:
                    odds[label] = max(odds.get(label, each), each)
        return odds, bool(looks or view.photo)
