"""`tutee bench pointing`: simulated gestures among five objects that stand 10 cm apart."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass

import numpy as np

from tutee.agent.cell import open_recording
from tutee.bench.run import Options, Report, ResultTable
from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, look_at, make_pose, transform, yaw_rotation
from tutee.shapes.library import generate
from tutee.shapes.render import Item, render
from tutee.shapes.sensor import StereoSensor, add_sensor_noise
from tutee.sim.figure import arm_items
from tutee.world.world import World

_CATEGORIES = ("can", "cup", "apple", "box", "lemon", "bottle", "candle", "ball", "mug")
_APART, _WIDEST, _TALLEST = 0.1, 0.075, 0.12
_AIMING_ERROR = 0.006  # metres, along each axis
_MIDDLE = np.array([0.52, 0.0, 0.0])
_TABLE = Mesh(
    np.array([[-0.3, -0.8, 0], [1, -0.8, 0], [1, 0.8, 0], [-0.3, 0.8, 0]]),
    np.array([[0, 1, 2], [0, 2, 3]]),
)
_OUTCOMES = ("right", "asked", "no object", "no hand", "wrong")


@dataclass(frozen=True, eq=False)
class Gesture:
    frame: Frame
    meant: Floats  # the centre of one object, or of the two that it points between
    arm: Floats  # the arm's pixels
    tip: Floats
    aim: Floats
    flat: bool


def run(options: Options) -> Report:
    count = options.by_size(quick=20, standard=200, full=1000)
    kinds: dict[str, Counter[str]] = {}
    seconds, leaks = [], 0
    for number in range(count + count // 5):
        gesture = draw_gesture(options.seed, number, between=number >= count)
        began = time.process_time()
        world = open_recording(gesture.frame).look()
        seconds.append(time.process_time() - began)
        kind = "between two" if number >= count else "flat hand" if gesture.flat else "finger"
        kinds.setdefault(kind, Counter())[outcome(gesture, world)] += 1
        leaks += hand_in_an_object(gesture, world)
        if number < count:
            kinds.setdefault("baseline", Counter())[_nearest_to_the_tip(gesture, world)] += 1
    rows = [
        [kind, found.total(), *(found[each] for each in _OUTCOMES)] for kind, found in kinds.items()
    ]
    results = {"outcomes": kinds, "hand_in_an_object": leaks, "cpu_seconds": np.median(seconds)}
    title = f"Gestures. In {leaks}, some of the arm was taken for an object."
    return Report([ResultTable(title, ["", "gestures", *_OUTCOMES], rows)], results)


def draw_gesture(seed: int, number: int, between: bool = False) -> Gesture:
    """From any side, under a camera on any side. Fingertip, wrist and target are in view.

    Nobody points through another object.
    """
    rng, lens = np.random.default_rng([seed, number]), Intrinsics.from_fov()
    while True:
        things = _five_objects(rng)
        first = int(rng.integers(4 if between else 5))
        meant = np.array([one.pose[:3, 3] for one in things[first : first + 1 + between]])
        aim = meant.mean(axis=0) + rng.normal(0, _AIMING_ERROR, 3) * (not between)
        back, flat = _upward(rng, 25, 60), bool(rng.random() < 0.3)
        tip = aim + rng.uniform(0.11, 0.25) * back
        pose = look_at(_MIDDLE + rng.uniform(0.9, 1.2) * _upward(rng, 45, 85), _MIDDLE)
        arm = arm_items(tip, aim, flat, int(rng.integers(10**6)))
        items = [*things, Item(_TABLE, np.eye(4), (0.76, 0.68, 0.56)), *arm]
        rough = render(items, lens.decimated(4), pose).ids
        ends = transform(invert(pose), tip + np.outer((0.02, 0.2), back))
        (column, row), wrist = lens.project(ends)
        line_of_sight = Intrinsics(1, 1, lens.fx, lens.fy, lens.cx - column, lens.cy - row)
        tip_shows = render(items, line_of_sight, pose).depth[0, 0] > ends[0, 2] - 0.04
        alone = render(things[first : first + len(meant)], lens.decimated(4), pose).ids
        shown = min((rough[alone == at] == first + at).mean() for at in range(len(meant)))
        struck = render(things, Intrinsics(1, 1, 1, 1, 0, 0), look_at(tip, aim)).ids[0, 0]
        wrist_shows = (wrist > 0).all() and (wrist < (lens.width, lens.height)).all()
        if shown > 0.5 and tip_shows and wrist_shows and struck in (-1, -1 if between else first):
            break
    view = render(items, lens, pose)
    if number % 2:
        depth = StereoSensor(lens, rng, 1.0).read(view.depth)
    else:
        depth = add_sensor_noise(view.depth, rng)
    return Gesture(Frame(depth, lens, view.color, pose), meant, view.ids > 5, tip, aim, flat)


def outcome(gesture: Gesture, world: World) -> str:
    """Between two objects, it is right to ask about both."""
    if not world.hands:
        return "no hand"
    candidates = world.pointing.candidates if world.pointing else ()
    meant = {_nearest(world, centre) for centre in gesture.meant}
    if len(meant) == 1 and len(candidates) > 1:
        return "asked"
    return "right" if meant <= {*candidates} else "wrong" if candidates else "no object"


def hand_in_an_object(gesture: Gesture, world: World) -> bool:
    """By more pixels than a ragged edge has."""
    return bool(np.count_nonzero(world.labels[gesture.arm > 0]) > 100)


def _nearest_to_the_tip(gesture: Gesture, world: World) -> str:
    """The baseline is told where the fingertip truly is."""
    right = _nearest(world, gesture.tip) == _nearest(world, gesture.meant[0])
    return "right" if right else "wrong"


def _nearest(world: World, point: Floats) -> int:
    return min(world.objects, key=lambda one: float(length(one.centre - point))).id


def _upward(rng: np.random.Generator, lowest_deg: float, highest_deg: float) -> Floats:
    rise = np.radians(rng.uniform(lowest_deg, highest_deg))
    return np.append(np.cos(rise) * unit(rng.normal(size=2)), np.sin(rise))


def _five_objects(rng: np.random.Generator) -> list[Item]:
    """In a row, or in a cluster. Each is 10 cm from the next."""
    row = np.outer(np.arange(-2, 3), (1, 0, 0))
    cluster = np.array([(1, 0, 0), (0, 0, 0), (0, 1, 0), (-1, 1, 0), (-1, 0, 0)])
    places = _APART * (row if rng.random() < 0.5 else cluster) @ yaw_rotation(rng.uniform(0, 7)).T
    items = []
    for place in places + _MIDDLE:
        mesh = generate(str(rng.choice(_CATEGORIES)), int(rng.integers(4)))
        scale = min(1, _WIDEST / mesh.size[:2].max(), _TALLEST / mesh.size[2])
        mesh = Mesh(mesh.vertices * scale, mesh.faces)
        pose = make_pose(yaw_rotation(rng.uniform(0, 7)), (*place[:2], mesh.size[2] / 2))
        items.append(Item(mesh, pose, tuple(rng.uniform(0.1, 0.9, 3))))
    return items
