"""Where a person would leave an object. These only plan."""

import numpy as np
import pytest
from placing_tables import block, reason_of, shaped, table

import tutee
from tutee.formats.scene_file import Rough
from tutee.geometry.hulls import convex_hull
from tutee.sim.props import make_prop

THERE = (0.5, -0.1)


def lathed(name, profile):
    """A convex solid from (radius, height) pairs."""
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    rings = [np.c_[r * np.cos(turns), r * np.sin(turns), np.full(32, z)] for r, z in profile]
    return make_prop(name, convex_hull(np.vstack(rings)), THERE)


def plan(relation, *others, size=(0.05, 0.05, 0.05)):
    cell, _, _ = table(block("load", (0.5, 0.3), size), *others, rough=Rough(seed=5))
    return tutee.Agent().plan_place(cell, "@0.5,0.3", relation, "@0.5,-0.1")


@pytest.mark.parametrize("category", ["bowl", "plate", "box"])
def test_near_is_on_the_table(category):
    made = plan("near", shaped(category, THERE))
    assert made.rests_on == "on the table"
    assert abs(made.shape.moved(made.goal).base) < 0.002


def test_a_plan_names_its_support():
    box = plan("on", block("box", THERE, (0.12, 0.1, 0.06)))
    assert box.rests_on == f"on object {box.step.anchor}"
    bowl = plan("in", shaped("bowl", THERE), size=(0.03, 0.03, 0.1))
    assert bowl.rests_on == f"in object {bowl.step.anchor}"


@pytest.mark.parametrize(
    "support",
    [
        lathed("dome", [(0.06 * np.cos(a), 0.06 * np.sin(a)) for a in np.linspace(0, 1.55, 12)]),
        lathed("bottle", [(0.035, 0), (0.035, 0.12), (0.014, 0.2)]),
        shaped("cup", THERE),
    ],
    ids=lambda prop: prop.name,
)
def test_nothing_is_balanced_on_a_dome_a_narrow_top_or_a_rim(support):
    reason = reason_of(plan, "on", support, size=(0.13, 0.07, 0.04))
    assert reason in ("no_reachable_goal", "needs_hold", "does_not_fit")


def test_a_full_container_is_said_to_be_full():
    bowl = shaped("bowl", THERE)
    side = 0.45 * bowl.mesh.size[0]
    filling = block("filling", THERE, (side, side, 0.05), color=(0.1, 0.2, 0.9))
    cell, _, _ = table(block("load", (0.5, 0.3)), bowl, filling)
    world = cell.look()
    widest = max(world.objects, key=lambda one: one.size[0]).id
    assert reason_of(tutee.Agent().place, cell, "@0.5,0.3", "in", widest) == "container_full"
