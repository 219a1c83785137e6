"""COMP: a picture of an object as a graph of coloured components, and the nearest stored graph.

The talk gives only the name. We take it for the component-based learner of the Aveiro group, in
which an object is its regions of one colour and how they lie to one another. The regions' features
and the matching are our own.
"""

from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from tutee.geometry.arrays import Floats, Mask
from tutee.objects.learner import Learner
from tutee.objects.looks.look import picture
from tutee.objects.looks.portrait import body_of
from tutee.objects.published.instances import distance_scores, least_by_label
from tutee.objects.view import View

_SIDE = 64  # pixels
_HUES, _GREYS = 6, 3
_COLORFUL = 60  # saturation, of 255
_SMALLEST = 0.04  # of the object's area
_UNMATCHED = 1.0  # the cost of a whole object's area that finds no counterpart


class Graph(NamedTuple):
    """The first component is the whole object."""

    features: Floats  # components x numbers
    areas: Floats  # as shares of the object's
    apart: Floats  # components x components, in the object's radii


class ComponentGraphs(Learner):
    takes_photos = True

    def __init__(self) -> None:
        super().__init__()
        self._graphs: list[Graph] = []
        self._graph_labels: list[int] = []

    def learn(self, label: int, view: View) -> None:
        self._graphs.append(view.by(component_graph))
        self._graph_labels.append(label)

    def scores(self, view: View) -> Floats:
        query = view.by(component_graph)
        distances = np.array([graph_distance(query, graph) for graph in self._graphs])
        return distance_scores(least_by_label(distances, self._graph_labels))


def component_graph(view: View) -> Graph:
    pixels = cv2.resize(view.by(picture), (_SIDE, _SIDE), interpolation=cv2.INTER_NEAREST)
    body, lab = body_of(pixels), cv2.cvtColor(pixels, cv2.COLOR_RGB2LAB)
    hue, saturation, value = cv2.split(cv2.cvtColor(cv2.medianBlur(pixels, 3), cv2.COLOR_RGB2HSV))
    hues = np.round(hue / 180 * _HUES) % _HUES
    colors = np.where(saturation > _COLORFUL, hues, _HUES + value // (256 / _GREYS))
    parts = [body]
    for color in np.unique(colors[body]):
        regions = ndimage.label(body & (colors == color))[0]
        sizes = np.bincount(regions.ravel())[1:]
        parts += [regions == at + 1 for at in np.flatnonzero(sizes > _SMALLEST * body.sum())]
    areas = np.array([part.sum() / body.sum() for part in parts])
    centres = np.array([np.argwhere(part).mean(axis=0) for part in parts]) / (_SIDE / 2)
    features = [
        [*lab[part].mean(axis=0) / (510, 255, 255), area**0.5, *_outline(part)]
        for part, area in zip(parts, areas, strict=True)
    ]
    return Graph(np.array(features), areas, cdist(centres, centres))


def graph_distance(first: Graph, second: Graph) -> float:
    """Components are paired by their features; then their distances to one another must agree."""
    costs = cdist(first.features, second.features, "cityblock")
    ours, theirs = (np.append(0, each + 1) for each in linear_sum_assignment(costs[1:, 1:]))
    weights = (first.areas[ours] + second.areas[theirs]) / 2
    layout = np.abs(first.apart[np.ix_(ours, ours)] - second.apart[np.ix_(theirs, theirs)])
    left_over = (first.areas.sum() + second.areas.sum()) / 2 - weights.sum()
    return float(weights @ (costs[ours, theirs] + layout @ weights / 2) + _UNMATCHED * left_over)


def outline_layers(view: View) -> Floats:
    """The shape alone, for the talk's other learners on photos."""
    return _outline(body_of(view.by(picture)))


def _outline(part: Mask) -> Floats:
    """Its breadth over its length, and how full each ring about its centre is."""
    offsets = np.argwhere(part) - np.argwhere(part).mean(axis=0)
    short, long = np.sqrt(np.linalg.eigvalsh(offsets.T @ offsets / len(offsets)).clip(0) + 0.1)
    radii = np.hypot(*offsets.T)
    counts, edges = np.histogram(radii, 5, (0, radii.max() + 0.5))
    return np.array([short / long, *(counts / np.diff(np.pi * edges**2)).clip(0, 1) / 2])
