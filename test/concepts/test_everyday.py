import numpy as np
import pytest

import tutee
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_vector
from tutee.perception.shape.estimate import estimate_shape
from tutee.shapes.library import generate
from tutee.shapes.render import Item
from tutee.shapes.views import view_together


def seen(*placed, seed=0):
    """Each is a mesh or a category, and where the middle of its bottom is."""
    items = []
    for mesh, (x, y, z) in placed:
        mesh = generate(mesh) if isinstance(mesh, str) else mesh
        items.append(Item(mesh, make_pose(None, (x, y, z + mesh.size[2] / 2))))
    rng, clouds = np.random.default_rng(seed), [[]]
    while min(map(len, clouds)) < 200:
        clouds = view_together(items, rng, tutee.Intrinsics.from_fov())
    return [estimate_shape(cloud, on_table=True) for cloud in clouds]


def score(word, *shapes, **options):
    return tutee.Agent().relation(word).bind(*shapes, **options).score()


@pytest.mark.parametrize("seed", [0, 1, 4, 5])
def test_in_and_on_are_measured_on_real_shapes(seed):
    bowl, lemon = generate("bowl", seed), generate("lemon")
    radius, height = bowl.size[1] / 2, bowl.size[2]
    # The lemon stands within the corner of the bowl's box.
    beside = np.array([1, 1, 0]) * (radius + 0.03) / np.sqrt(2)
    cases = [
        ("in", (lemon, beside), bowl, False),
        ("in", ("mug", (0, radius - 0.01, height)), bowl, False),
        ("in", (lemon, (0, 0, 0.015)), generate("pan", seed), True),
        ("in", ("bottle", (0.02, 0, 0.005)), generate("tray", seed), True),
        ("in", ("apple", (0, 0, generate("book").size[2])), "book", False),
        ("on", ("apple", (0, 0, generate("book").size[2])), "book", True),
        ("on", ("can", (0.01, 0, 0.005)), generate("plate", seed), True),
        ("on", ("can", (0.19, 0, 0)), generate("plate", seed), False),
    ]
    for word, moving, anchor, holds in cases:
        shapes = seen(moving, (anchor, (0, 0, 0)), seed=seed)
        assert abs(score(word, *shapes) - holds) < 0.2, (word, moving)
        assert score(word, *shapes[::-1]) < 0.2, (word, moving)


def test_a_mug_that_lies_across_a_rim_is_not_in_the_bowl():
    mug = generate("mug").transformed(make_pose(rotation_from_vector((np.pi / 2, 0, 0))))
    bowl = generate("bowl")
    at = (0, bowl.size[1] / 2 - 0.02, bowl.size[2] - 0.003)
    assert score("in", *seen((Mesh.centred(mug), at), (bowl, (0, 0, 0)))) < 0.2


@pytest.mark.parametrize(
    ("viewer", "word"),
    [
        ((1.2, 0), "left of"),
        ((-1, 0), "right of"),
        ((0.5, 1), "behind"),
        ((0.5, -1), "in front of"),
    ],
)
def test_directions_are_the_viewers(viewer, word):
    shapes = seen(("can", (0.5, -0.15, 0)), ("mug", (0.5, 0, 0)))
    words = "left of", "right of", "behind", "in front of"
    assert [each for each in words if score(each, *shapes, viewer=viewer) > 0.5] == [word]


def test_the_best_place_is_beside_the_anchor_whichever_object_moves():
    shapes = seen(("can", (0.5, 0.3, 0)), ("apple", (0.5, 0, 0)))
    shifts = np.random.default_rng(0).uniform(-0.8, 0.8, (4000, 3)) * (0.5, 1, 0)
    bound = tutee.Agent().relation("left of").bind(*shapes)
    for role, sign in ((0, 1), (1, -1)):
        merit = bound.merit(make_pose(None, shifts), role)
        best = shifts[np.argmax(merit)]
        x, y, _ = sign * best + (0, 0.3, 0)
        assert abs(x) < 0.04 and -0.2 < y < -0.05
        assert bound.scores(make_pose(None, best[None]), role) > 0.9


def test_between_takes_two_anchors():
    can, mug, apple = seen(("can", (0, 0.02, 0)), ("mug", (0.2, 0, 0)), ("apple", (-0.2, 0, 0)))
    assert score("between", can, mug, apple) > 0.9 > 0.1 > score("between", mug, can, apple)
    with pytest.raises(tutee.BadInput, match="third"):
        score("between", can, mug)


def test_only_what_cannot_hold_on_the_table_needs_support():
    texts = "in", "on", "on and upright", "near", "next to", "not on", "in or near", "between"
    needing = [text for text in texts if tutee.Agent().relation(text).needs_support]
    assert needing == ["in", "on", "on and upright"]


@pytest.mark.parametrize("text", ["near and not near", "left of and right of", "in and behind"])
def test_a_relation_that_can_never_hold_is_refused(text):
    with pytest.raises(tutee.BadInput) as refusal:
        tutee.Agent().relation(text)
    assert refusal.value.reason == "never_holds"


def test_a_taught_word_takes_the_everyday_ones_place(agent):
    assert agent.concept("near").words != tutee.Agent("empty").concept("near").words
    assert "left of" not in agent.concept_names()
