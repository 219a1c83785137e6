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
