"""Names across cameras and rooms: taught in eight frames of one source, asked in all the others."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from tutee.errors import TuteeError
from tutee.formats.frames import read_frame
from tutee.formats.photos import Photo
from tutee.objects.learners import make_learner
from tutee.objects.rivals import among_rivals
from tutee.objects.view import View
from tutee.perception.scene import Scene
from tutee.perception.segmentation import segment

TAUGHT = "sixdof_*"
# Where the taught products reappear, as shares of the image's width and height. Model-labelled.
_PLACES = {
    "uoc_0": {
        "mustard": (0.44, 0.22),
        "blue_mug": (0.32, 0.42),
        "pepper": (0.27, 0.55),
        "cheezit": (0.78, 0.51),
        "green_bowl": (0.37, 0.78),
        "white_bowl": (0.62, 0.79),
    },
    "uoc_2": {
        "cheezit": (0.41, 0.14),
        "mustard": (0.3, 0.26),
        "blue_mug": (0.75, 0.28),
        "green_bowl": (0.42, 0.44),
        "pepper": (0.485, 0.44),
        "white_bowl": (0.73, 0.6),
    },
    "m2t2_0": {"cheezit": (0.14, 0.59), "mustard": (0.485, 0.64)},
    "thinkgrasp_3": {"sugar": (0.25, 0.31), "cheezit": (0.36, 0.94)},
    "zerograsp_4": {"mustard": (0.525, 0.41)},
}


def across_rooms(folder: Path) -> dict[str, dict[str, Any]]:
    scenes: dict[str, Scene] = {}
    for path in sorted(folder.glob("*/")):
        with suppress(TuteeError):
            scenes[path.name] = segment(read_frame(path))
    shown = {path.name.partition("_")[2]: scenes.pop(path.name) for path in folder.glob(TAUGHT)}
    clouds = {
        name: View(min(scene.objects, key=lambda one: _off_centre(scene, one.id)).cloud)
        for name, scene in sorted(shown.items())
    }
    photos = {name: View(Photo(np.asarray(shown[name].frame.color))) for name in clouds}
    tables = {
        name: {one.id: View(one.cloud) for one in scene.objects if not one.fixed}
        for name, scene in scenes.items()
    }
    rows = {}
    for title, kind, lessons in (
        ("default", "default", clouds),
        ("default, taught from photos", "default", photos),
        ("shape", "shape", clouds),
    ):
        learner = make_learner(kind)
        for name, view in lessons.items():
            learner.teach(name, view)
        right, untaught, named = 0, 0, 0
        for frame, views in tables.items():
            answers = among_rivals({number: learner.ask(view) for number, view in views.items()})
            truth = {_at(scenes[frame], *at): name for name, at in _PLACES.get(frame, {}).items()}
            right += sum(answer.category == truth.get(key, "") for key, answer in answers.items())
            others = [answer for key, answer in answers.items() if key not in truth]
            untaught, named = untaught + len(others), named + sum(bool(a.category) for a in others)
        rows[title] = {
            "taught: named rightly": f"{right} of {sum(map(len, _PLACES.values()))}",
            "untaught: named": f"{named} of {untaught}",
        }
    return rows


def _at(scene: Scene, across: float, down: float) -> int:
    height, width = scene.labels.shape
    row, column = int(down * height), int(across * width)
    around = scene.labels[row - 4 : row + 5, column - 4 : column + 5]
    return int(np.bincount(around[around > 0], minlength=1).argmax())


def _off_centre(scene: Scene, number: int) -> float:
    """The shown object stands just below the middle of its frame."""
    middle = np.argwhere(scene.labels == number).mean(axis=0) / scene.labels.shape
    return float(np.hypot(*(middle - (0.6, 0.6))))
