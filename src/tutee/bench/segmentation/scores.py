"""Overlap and boundary F (Xie et al.): objects are matched one to one, then pixels counted."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.geometry.arrays import Ints, Mask


@dataclass(frozen=True)
class Scores:
    overlap: float
    boundary: float
    found: float  # the share of true objects whose own F is at least 0.75


def score(predicted: Ints, truth: Ints, seen: Mask) -> Scores:
    """Labels are 0 for no object. Only pixels that are `seen` count."""
    predicted, truth = predicted * seen, truth * seen
    shared = np.zeros((predicted.max() + 1, truth.max() + 1))
    np.add.at(shared, (predicted, truth), 1)
    ours, theirs = shared.sum(axis=1)[1:], shared.sum(axis=0)[1:]
    if not ours.sum() or not theirs.sum():
        return Scores(*3 * [float(ours.sum() == theirs.sum())])
    each = 2 * shared[1:, 1:] / np.maximum(ours[:, None] + theirs, 1)
    rows, columns = linear_sum_assignment(each, maximize=True)
    overlap = 2 * shared[rows + 1, columns + 1].sum() / (ours.sum() + theirs.sum())
    found = float(np.count_nonzero(each[rows, columns] >= 0.75) / np.count_nonzero(theirs))
    return Scores(float(overlap), _boundary(predicted, truth, rows + 1, columns + 1), found)


def tally(predicted: Ints, count: int | None, foreground: Mask | None) -> dict[str, float]:
    """How many objects there are, and the share of their pixels that lie on real ones."""
    found: dict[str, float] = {"counted": len(np.unique(predicted[predicted > 0]))}
    if count is not None:
        found["count"] = count
    if foreground is not None and predicted.any():
        found["on_objects"] = float(foreground[predicted > 0].mean())
    return found


def _boundary(predicted: Ints, truth: Ints, ours: Ints, theirs: Ints) -> float:
    reach = int(np.ceil(0.003 * np.hypot(*truth.shape)))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    our_edges, their_edges = _edges(predicted), _edges(truth)
    precise = recalled = 0
    for our, their in zip(ours, theirs, strict=True):
        a, b = (our_edges == our).astype(np.uint8), (their_edges == their).astype(np.uint8)
        precise += cv2.countNonZero(a & cv2.dilate(b, disc))
        recalled += cv2.countNonZero(b & cv2.dilate(a, disc))
    precision = precise / max(int(np.count_nonzero(our_edges)), 1)
    recall = recalled / max(int(np.count_nonzero(their_edges)), 1)
    return float(2 * precision * recall / max(precision + recall, 1e-9))


def _edges(labels: Ints) -> Ints:
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    edges: Ints = labels * (
        cv2.morphologyEx(labels.astype(np.uint16), cv2.MORPH_GRADIENT, cross) > 0
    )
    return edges
