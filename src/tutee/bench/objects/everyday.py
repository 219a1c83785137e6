"""The everyday case: teach a mug and a can on one table, and find them on the next."""

from collections.abc import Sequence

import numpy as np

from tutee.bench.objects.data import Meshes
from tutee.bench.segmentation.scenes import photograph
from tutee.bench.tables import Specimen, scatter
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.poses import look_at, make_pose
from tutee.objects.default import DefaultLearner
from tutee.objects.view import View
from tutee.perception.segmentation import segment
from tutee.shapes.render import Item

TAUGHT = ("mug", "can")
_OTHERS = 3
_MIDDLE = np.array([0.5, 0, 0])  # of the robot's table; the photographed one lies about the origin


def next_table(meshes: Meshes, trials: int, seed: int) -> dict[str, dict[str, float]]:
    """Through the camera and segmentation. Places and yaws change; all things have one colour."""
    rng = np.random.default_rng(seed)

    def draw(category: str) -> Specimen:
        return Specimen(
            category, category, meshes[category][int(rng.integers(len(meshes[category])))]
        )

    others = sorted(set(meshes) - set(TAUGHT))
    outcomes: dict[str, list[tuple[str, str | None]]] = {"1 view": [], "2 views": []}
    for _ in range(trials):
        pair, learner = [draw(category) for category in TAUGHT], DefaultLearner()
        later = _views([*pair, *map(draw, rng.permutation(others)[:_OTHERS])], rng)
        for answers in outcomes.values():
            for category, view in _views(pair, rng):
                learner.teach(category, view)
            answers += [(category, learner.ask(view).category) for category, view in later]
    return {
        lessons: {
            "taught: named rightly": sum(a == b for a, b in answers) / (len(TAUGHT) * trials),
            "untaught: unknown": float(np.mean([b is None for a, b in answers if a not in TAUGHT])),
        }
        for lessons, answers in outcomes.items()
    }


def _views(things: Sequence[Specimen], rng: np.random.Generator) -> list[tuple[str, View]]:
    """For each thing that is found, the segment that covers most of it."""
    camera, centring = CameraEntry.model_validate({}), make_pose(position=-_MIDDLE)
    items = [Item(prop.mesh, centring @ prop.pose) for prop in scatter(things, rng)]
    photo = photograph(items, centring @ look_at(camera.at, camera.look_at), rng)
    scene = segment(photo.frame)
    clouds = {thing.id: thing.cloud for thing in scene.objects}
    found = [
        (thing.category, np.bincount(scene.labels[photo.truth == number], minlength=1).argmax())
        for number, thing in enumerate(things, 1)
    ]
    return [(category, View(clouds[int(number)])) for category, number in found if number]
