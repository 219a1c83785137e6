from dataclasses import replace

import numpy as np
import pytest
from perception_rooms import block, put, shoot
from PIL import ImageColor

import tutee
from tutee.perception.colors import COLORS, color_word


@pytest.mark.parametrize("word", COLORS)
def test_a_colour_keeps_its_word_in_light_and_shade(word):
    paint = np.divide(ImageColor.getrgb({"brown": "saddlebrown"}.get(word, word)), 255)
    rng = np.random.default_rng(0)
    shaded = paint * rng.uniform(0.4, 1, (500, 1)) + rng.normal(0, 0.01, (500, 3))
    assert color_word(shaded.clip(0, 1)) == word


def test_objects_have_a_colour_and_a_bin_is_fixed():
    frame = shoot([put(block(0.3, 0.4, 0.2), -0.1, -0.15, (1, 1, 1)), put("mug", 0.1, 0.2)]).frame
    seen = [(one.color, one.fixed) for one in tutee.segment(frame).objects]
    assert seen == [("white", True), ("red", False)]
    assert tutee.segment(replace(frame, color=None)).objects[0].color is None


@pytest.mark.parametrize("yaw", [0, 0.5, 1.0])
def test_a_block_that_shows_only_its_shaded_sides_keeps_its_colour(yaw):
    paints = {"orange": (0.98, 0.5, 0.08), "brown": (0.45, 0.27, 0.12)}
    cube, items = block(0.04, 0.04, 0.04), []
    for y, paint in zip((-0.1, 0.1), paints.values(), strict=True):
        items += [put(cube, 0, y, paint, yaw=yaw), put(cube, 0, y, (0.1, 0.2, 0.8), 0.04, yaw)]
    lower = [one for one in tutee.segment(shoot(items).frame).objects if one.centre[2] < 0.04]
    assert [one.color for one in lower] == list(paints)
