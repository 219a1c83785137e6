"""Affordance categories and the grasps filed under them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, angle_between, length
from tutee.geometry.cloud import Cloud
from tutee.grasping.judge import Judge
from tutee.grasping.records import AFFORDANCE, GRASP, TaughtGrasp
from tutee.grasping.templates import Outline, Template, Transfer, transfer
from tutee.memory.records import Payload, Record
from tutee.memory.store import Memory
from tutee.names import canonical_name
from tutee.objects.catalogue import Catalogue
from tutee.objects.learner import Answer
from tutee.objects.view import View
from tutee.world.grid import thinned

_MOST_TEMPLATES = 8  # of one affordance, the newest; this bounds the time to match
_WORST_BORROWED_SCORE = 0.35  # least score, of 1, of a grasp from another affordance


@dataclass(frozen=True, eq=False)
class Recalled:
    affordance: str | None  # whose templates were tried
    transfers: list[Transfer]


def stance(view: View) -> Floats:
    """How the object rests, which the object learner is built to ignore."""
    points = thinned(view.cloud.points, 0.005)
    top = np.quantile(points[:, 2], 0.99) + 0.005
    low, high = np.quantile(points[:, :2], [0.02, 0.98], axis=0)
    radii = length(points[:, :2] - (low + high) / 2)
    reach = np.quantile(radii, 0.98) + 0.005
    # An opening that faces up leaves the middle low or unseen.
    middle = points[radii < 0.3 * reach, 2].max(initial=0.0)
    return np.array([2.0 * np.log(top / reach), 1.5 * middle / top])


class Repertoire:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._catalogue = Catalogue(memory, AFFORDANCE, stance)

    def teach_affordance(self, name: str, cloud: Cloud) -> int:
        return self._catalogue.teach(name, _colorless(cloud)).views

    def correct_affordance(self, name: str, cloud: Cloud) -> int:
        return self._catalogue.correct(name, _colorless(cloud)).views

    def ask_affordance(self, cloud: Cloud) -> Answer:
        return self._catalogue.ask(_colorless(cloud))

    def teach_grasp(
        self, template: Template, cloud: Cloud, affordance: str | None, new_name: Callable[[], str]
    ) -> TaughtGrasp:
        """Under the given, the recognised or a new affordance, which learns the view too."""
        recognised = self.ask_affordance(cloud).category
        name = canonical_name(affordance if affordance is not None else recognised or new_name())
        tilt = np.degrees(angle_between(template.world_from_tcp[:3, 2], np.array([0.0, 0.0, -1.0])))
        facts = {"width": round(template.width, 4), "tilt_deg": round(float(tilt), 1)}
        outline = template.outline
        arrays = {
            "seen": outline.seen,
            "surface": outline.surface,
            "centre": outline.centre,
            "world_from_tcp": template.world_from_tcp,
            "keypoint": template.keypoint,
        }
        with self._memory.change(f"a grasp for the affordance {name}") as change:
            change.add(AFFORDANCE, name, "view", Payload({}, _colorless(cloud).to_arrays()))
            data = {**facts, "needs": [[AFFORDANCE, name]]}
            number = change.add(GRASP, name, "template", Payload(data, arrays))
        return TaughtGrasp(number, name, **facts)

    def templates(self, affordance: str) -> list[Template]:
        """The newest first."""
        records = self._memory.records(GRASP, affordance)[::-1][:_MOST_TEMPLATES]
        return [_template(record) for record in records]

    def recall(self, cloud: Cloud, judge: Judge, seed: int = 0) -> Recalled:
        """An object of no known affordance borrows from the nearest, but only sound grasps."""
        answer = self.ask_affordance(cloud)
        if answer.best is None:
            return Recalled(None, [])
        worst = 0.0 if answer.category else _WORST_BORROWED_SCORE
        found = transfer(self.templates(answer.best), judge, seed=seed)
        return Recalled(answer.best, [one for one in found if one.grasp.score >= worst])


def _colorless(cloud: Cloud) -> Cloud:
    """Colour says nothing about how to hold a thing."""
    if not isinstance(cloud, Cloud):
        raise BadInput("bad_usage", "An affordance needs the object's shape, which a photo lacks.")
    fullest = cloud.views[0]
    return Cloud(fullest.points, None, fullest.viewpoint)


def _template(record: Record) -> Template:
    arrays = record.arrays
    outline = Outline(arrays["seen"], arrays["surface"], arrays["centre"])
    return Template(outline, arrays["world_from_tcp"], arrays["keypoint"], record.data["width"])
