"""Setting props out as a scene gives them: one over another is stacked, other overlaps refused."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import mujoco
import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, make_pose, transform
from tutee.robot.settings import Box
from tutee.sim.fixtures import Fixture
from tutee.sim.props import Prop

TABLE = Box((-0.3, -0.8, -0.04), (1.0, 0.8, 0.0))
MOST_ON_ONE_SPOT = 12
_TOUCHING = 0.004  # overlap that a scene file may have, since positions are typed by eye
_BASE = 0.1  # its half width; MuJoCo finds no contact between two things that never move
_LEAST_LIFT = 0.002  # metres, of each step by which a prop is lifted clear
_ARM = 9  # entries of `qpos` before the props' seven each


def check_layout(props: Sequence[Prop], fixtures: Sequence[Fixture]) -> None:
    """What can be refused before the slow work of building a model."""
    spans = np.array([_heights(prop) for prop in props])
    for fixture in fixtures:
        _require_on_table(fixture.name, fixture.pose[:3, 3])
    for index, prop in enumerate(props):
        _require_on_table(prop.name, transform(prop.pose, prop.mesh.centre))
        level = (spans[:index, 0] < spans[index].mean()) & (spans[:index, 1] > spans[index, 0])
        below = [other for other in compress(props, level) if is_over(prop, other)]
        if len(below) >= MOST_ON_ONE_SPOT:
            raise BadInput(
                "bad_scene",
                f"More than {MOST_ON_ONE_SPOT} objects, from {below[0].name!r} to {prop.name!r}, "
                "are given on one spot. Change their `at`.",
            )


def _require_on_table(name: str, centre: Floats) -> None:
    if not TABLE.contains(centre * (1, 1, 0)):
        raise BadInput(
            "bad_scene",
            f"{name!r} is off the table, which spans x {TABLE.low[0]} to "
            f"{TABLE.high[0]} and y {TABLE.low[1]} to {TABLE.high[1]}. `at` is in metres.",
        )


def stack(
    model: Any, data: Any, props: Sequence[Prop], bodies: Sequence[int], fixtures: Sequence[Fixture]
) -> None:
    """Lift each prop in `data.qpos` until it is clear of the fixtures and of those before it."""
    places = data.qpos[_ARM:].reshape(-1, 7)[:, :3]
    given = places.copy()
    places[:] = np.outer(np.arange(len(props)) + 1, (0, 0, 100))  # each waits its turn far away
    by_body = dict(zip(bodies, props, strict=True))
    fixed = {model.body(f"fixture{index}").id: one for index, one in enumerate(fixtures)}
    for body, fixture in fixed.items():
        if fixture.is_under(np.zeros(3), _BASE) or _deepest_overlap(model, data, body)[1] > 0:
            raise BadInput("bad_scene", f"{fixture.name!r} overlaps the robot. Change its `at`.")
    for index, (body, prop) in enumerate(by_body.items()):
        places[index], allowed = given[index], _TOUCHING
        while True:
            other, depth = _deepest_overlap(model, data, body)
            # MuJoCo 3.17 finds no contact between shapes that coincide exactly.
            coincides = (np.abs(places[:index] - places[index]).max(axis=1) < 1e-6).any()
            if depth > allowed and other in fixed:
                if not fixed[other].is_under(transform(prop.pose, prop.mesh.centre)):
                    words = f"{prop.name!r} overlaps {fixed[other].name!r}. Change its `at`."
                    raise BadInput("bad_scene", words)
                depth, allowed = _LEAST_LIFT, 0  # a longer step could pass through a board
            elif depth > allowed:
                if other not in by_body or (allowed and not is_over(prop, by_body[other])):
                    what = (
                        repr(by_body[other].name) if other in by_body else "the robot or the table"
                    )
                    raise BadInput("bad_scene", f"{prop.name!r} overlaps {what}. Change its `at`.")
                allowed = 0
            elif not coincides:
                break
            places[index, 2] += max(depth, _LEAST_LIFT)


def _deepest_overlap(model: Any, data: Any, body: int) -> tuple[int, float]:
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    pairs = model.geom_bodyid[data.contact.geom]
    own = (pairs == body).any(axis=1)
    overlaps = zip((pairs[own].sum(axis=1) - body).tolist(), -data.contact.dist[own], strict=True)
    return max(overlaps, key=lambda overlap: overlap[1], default=(0, 0.0))


def _heights(prop: Prop) -> Floats:
    heights = transform(prop.pose, prop.mesh.vertices)[:, 2]
    return np.array([heights.min(), heights.max()])


def is_over(upper: Prop, lower: Prop) -> bool:
    box = lower.pose @ make_pose(position=lower.mesh.centre)
    level = np.append(transform(upper.pose, upper.mesh.centre)[:2], box[2, 3])
    return bool((np.abs(transform(invert(box), level)) < lower.mesh.size / 2).all())
