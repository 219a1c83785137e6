"""Made-up sets of categories, as different teachers would draw them.

Shapes and paints are described apart, so any shape takes any paint without being rendered again.
"""

import colorsys
from collections.abc import Iterator

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.description import COLOR, DETAIL, FAMILY, IDENTITY, WHOLE, color_histogram

VIEWS_EACH = 12

_PIXELS = 200
_BATCHES = 3  # an object's views, split among the paints that it comes in


def random_paint(rng: np.random.Generator) -> Floats:
    """The colours of a plain or printed thing, seen from several sides in changing light."""

    def color() -> tuple[float, float, float]:
        hue = rng.random() if rng.random() < 0.6 else rng.uniform(-0.05, 0.17) % 1
        saturation = rng.uniform(0, 0.12) if rng.random() < 0.4 else rng.uniform(0.25, 1)
        return colorsys.hsv_to_rgb(hue, saturation, rng.uniform(0.1, 1))

    palette = np.array([color() for _ in range(1 if rng.random() < 0.35 else rng.integers(2, 8))])
    evenness = np.exp(rng.uniform(1, 4)) * rng.dirichlet(np.ones(len(palette))) + 0.05
    flicker = rng.uniform(0, 1.2)

    def side() -> Floats:
        own, beside = palette[rng.choice(len(palette), (2, _PIXELS), p=rng.dirichlet(evenness))]
        pixels = own + (beside - own) * rng.random((_PIXELS, 1)) ** 4
        light = np.exp(flicker * (rng.normal(0, 0.2) + rng.normal(0, 0.05, 3)))
        pixels *= light * rng.uniform(0.55, 1, (_PIXELS, 1))
        pixels += flicker * rng.normal(0, 0.015, pixels.shape)
        table = rng.uniform(0.2, 0.8) * rng.uniform(0.75, 1, 3)
        pixels[: int(flicker * rng.uniform(0, 12))] = table
        return color_histogram(pixels.clip(0, 1))

    return np.array([side() for _ in range(VIEWS_EACH)])


class World:
    """One lab: its camera, its clutter, and how finely its teacher tells things apart."""

    def __init__(self, paints: Floats, rng: np.random.Generator) -> None:
        self._rng = rng
        self._colored = rng.random() < 0.7
        self._paints = paints if self._colored else np.zeros_like(paints[:1])
        self._common_paint = rng.integers(len(self._paints))
        self._uniformity = rng.choice([0, 0.5])
        self._tidiness = rng.choice([0, 0.6, 1])
        self._fine_grained = rng.random() < 0.4
        self._view_spread = rng.uniform(0.45, 1) if rng.random() < 0.5 else 1  # a fixed camera
        # Real things are unlike generated ones: each part of a description is off in its own way.
        self._scale, self._oddness = np.ones(COLOR.stop), np.zeros(COLOR.start)
        overall = rng.normal(-0.05, 0.15)
        for part in (DETAIL, IDENTITY, FAMILY, WHOLE):
            self._scale[part] = np.exp(rng.normal(overall, 0.1))
            self._oddness[part] = rng.uniform(0, 0.6) / (part.stop - part.start) ** 0.5

    def categories(self, shapes: Floats) -> list[Floats]:
        """Each category's descriptions, from `shapes`: sorts x objects x views x numbers."""
        rng = self._rng
        kinds = (self._single_objects, self._whole_sort, self._models, self._brands)
        odds = rng.dirichlet([1, 1, 0.6, 0.5])
        found: list[Floats] = []
        for sort in rng.permutation(len(shapes))[: int(np.exp(rng.uniform(1, 3.3)))]:
            objects = rng.permutation(shapes[sort])
            centres = objects[:, ::2].mean(axis=1, keepdims=True)
            sides = (objects - centres) * self._view_spread
            centres = centres + self._oddness * rng.normal(size=centres.shape)
            if self._fine_grained:
                centres = centres[0] + (centres - centres[0]) * rng.uniform(0.4, 1)
            found += kinds[rng.choice(len(kinds), p=odds)](centres, sides)
        return [found[index] for index in rng.permutation(len(found)) if len(found[index]) > 1]

    def _single_objects(self, centres: Floats, sides: Floats) -> Iterator[Floats]:
        count = self._rng.integers(1, 5) if self._fine_grained else self._rng.choice([1, 1, 1, 2])
        for views in (centres + sides)[:count]:
            yield self._painted(views[None], self._some_paints(1))

    def _whole_sort(self, centres: Floats, sides: Floats) -> Iterator[Floats]:
        count = int(self._rng.integers(2, 9))
        yield self._painted((centres + sides)[:count], self._some_paints(count))

    def _models(self, centres: Floats, sides: Floats) -> Iterator[Floats]:
        """A few similar objects, which come in several colours."""
        rng = self._rng
        for _ in range(rng.integers(1, 5 if self._fine_grained else 3)):
            by_likeness = np.argsort(((centres - centres[0]) ** 2).sum(axis=(1, 2)))
            taken, left = np.split(by_likeness, [rng.integers(1, 4)])
            batches = np.concatenate(np.split((centres + sides)[taken], _BATCHES, axis=1))
            paints = self._some_paints(int(rng.integers(1, 6)))
            yield self._painted(batches, rng.choice(paints, len(batches)))
            centres, sides = centres[left], sides[left]

    def _brands(self, centres: Floats, sides: Floats) -> Iterator[Floats]:
        """Only their prints tell them apart."""
        rng = self._rng
        sizes = centres[: rng.integers(1, 3)]
        for own in sides[: rng.integers(2, 5) if self._colored else 0]:
            paints = rng.integers(len(self._paints), size=rng.integers(1, 5))
            batches = rng.choice(sizes, _BATCHES) + np.split(own, _BATCHES)
            yield self._painted(batches, rng.choice(paints, _BATCHES))

    def _some_paints(self, count: int) -> Ints:
        own = self._rng.integers(len(self._paints), size=count)
        return np.where(self._rng.random(count) < self._uniformity, self._common_paint, own)

    def _painted(self, batches: Floats, paints: Ints) -> Floats:
        """`batches` is paints x views x numbers. A tidy lab has few of the odd, cluttered views."""
        size = batches.shape[:2]
        colors = self._paints[paints[:, None], self._rng.integers(VIEWS_EACH, size=size)]
        kept = (np.arange(size[1]) % 2 == 0) | (self._rng.random(size) >= self._tidiness)
        described: Floats = np.concatenate([batches, colors], axis=-1)[kept] * self._scale
        return described
