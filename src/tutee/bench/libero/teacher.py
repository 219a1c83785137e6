"""A simulated teacher, who names objects before the robot is asked to do anything."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tutee.agent.agent import Agent
from tutee.bench.libero.devices import FRONT, HEIGHT, WIDTH, LiberoArm, cell_around
from tutee.bench.libero.process import Libero
from tutee.geometry.cloud import Cloud
from tutee.perception.scene import Scene

MOST_VIEWS = 3
# LIBERO's name for a thing, and those that its sentences use. Others are called as it calls them.
NAMES = {
    "akita_black_bowl": ("akita black bowl", "black bowl"),
    "black_book": ("book",),
    "cookies": ("cookie box", "cookies box"),
    "cream_cheese": ("cream cheese", "cream cheese box"),
    "desk_caddy": ("caddy",),
    "flat_stove": ("stove",),
    "glazed_rim_porcelain_ramekin": ("ramekin",),
    "porcelain_mug": ("white mug",),
    "white_yellow_mug": ("yellow and white mug",),
    "wine_rack": ("rack",),
    "wooden_cabinet": ("wooden cabinet", "drawer"),
}
REGIONS = {"libero_spatial": {"table center": (0.6, 0.0, 0.2, 0.2)}}
_MOSTLY = 0.7  # of an object's pixels show the thing that it is named after


def teach(agent: Agent, libero: Libero, suite: str) -> None:
    """In the front camera, from the first initial state of each task of an unchanged suite."""
    views: dict[str, list[Cloud]] = defaultdict(list)
    for task in range(libero("tasks", suite)):
        libero("load", suite, task)
        libero("begin", 0)
        front = cell_around(libero, LiberoArm(libero)).look().views[0]
        for kind, cloud in _true_views(libero, front):
            views[kind].append(cloud)
    _name_objects(agent, views)
    for name, patch in REGIONS.get(suite, {}).items():
        agent.teach_region(name, *patch)


def _name_objects(agent: Agent, views: dict[str, list[Cloud]]) -> None:
    """First the fullest view of each, and then those that the robot is least sure of."""

    def sureness(name: str, cloud: Cloud) -> float:
        answer = agent.ask_object(cloud)
        return answer.confidence * (1 if answer.best == name else -1)

    left = {kind: sorted(clouds, key=len, reverse=True) for kind, clouds in views.items()}
    for lesson in range(MOST_VIEWS):
        for kind, clouds in left.items():
            name, *also = NAMES.get(kind, (kind.replace("_", " "),))
            if clouds:
                row = np.argmin([sureness(name, cloud) for cloud in clouds]) if lesson else 0
                agent.teach_object(name, clouds.pop(row))
            if also and not lesson:
                agent.set_object(name, also=also)


def _true_views(libero: Libero, front: Scene) -> Iterator[tuple[str, Cloud]]:
    """The kind of each thing that the robot sees, and the largest part of it that is an object."""
    labels, names = libero("labels", FRONT, WIDTH, HEIGHT)
    clouds = {one.id: one.cloud for one in front.objects}
    for thing in libero("places"):
        pixels = np.bincount(front.labels[labels == names.index(thing)], minlength=2)
        number = int(pixels[1:].argmax()) + 1
        if pixels[number] > _MOSTLY * np.count_nonzero(front.labels == number):
            yield thing.rpartition("_")[0], clouds[number]
