"""Descriptions that no object fits strictly, and the parts of furniture."""

import numpy as np
import pytest
from sentence_tables import reading_of, relation, seen, surveyed

import tutee
from tutee.formats.scene_file import SceneFile
from tutee.geometry.poses import make_pose
from tutee.language.parser import read_command
from tutee.language.survey import Survey
from tutee.language.understanding import understand
from tutee.language.vocabulary import TaughtWords
from tutee.objects.learner import Answer


def with_cups_at(red, blue):
    world, numbers = seen()
    for name, at in (("redcup", red), ("bluecup", blue)):
        shift = np.append(at - world.entity(numbers[name]).shape.centre[:2], 0)
        world = world.moved(numbers[name], make_pose(position=shift))
    return surveyed(world)


@pytest.mark.parametrize(
    ("where", "red", "blue", "meant"),
    [
        ("next to the tray", (0.71, 0.52), (0.71, 0.75), "hold redcup"),  # neither is
        ("next to the tray", (0.71, 0.39), (0.71, -0.03), "hold redcup"),  # both are
        ("next to the tray", (0.71, 0.39), (0.71, 0.035), "!ambiguous_object"),
        ("next to the tray", (0.71, 0.65), (0.71, 0.9), "!no_such_object"),
        ("between the tray and the bowl", (0.5, 0.41), (0.3, 0.6), "hold redcup"),
        ("not between the tray and the bowl", (0.5, 0.41), (0.3, 0.6), "hold bluecup"),
    ],
)
def test_the_one_that_clearly_fits_best_is_meant(where, red, blue, meant):
    assert reading_of(f"pick up the cup {where}", survey=with_cups_at(red, blue)) == meant


def test_a_drawer_is_named_as_part_of_its_cabinet():
    chest = {"name": "chest", "kind": "drawer", "at": (0.4, 0), "size": (0.25, 0.3, 0.2)}
    cube = {"category": "apple"}
    objects = [
        {"name": "in", "at": (0.6, 0, 0.012), **cube},
        {"name": "on", "at": (0.4, 0, 0.202), **cube},
    ]
    scene = SceneFile.model_validate({"fixtures": [{**chest, "open": 0.2}], "objects": objects})
    world = tutee.open_sim(scene).look()
    tallest = max(world.objects, key=lambda one: one.size[2])

    def recognise(entity):
        name = "cabinet" if entity is tallest else "cube" if entity.size[0] < 0.11 else None
        return Answer(name, name, 1.0)

    def height_of(phrase):
        taught = TaughtWords({name: name for name in ("cabinet", "cube")})
        meaning = understand(Survey(world, recognise, relation), read_command(phrase, taught))
        return world.entity(meaning.stages[0](world).held).centre[2]

    assert height_of("pick up the cube in the bottom drawer of the cabinet") < 0.1
    assert height_of("pick up the cube on the top of the cabinet") > 0.2
    with pytest.raises(tutee.CannotDo, match="No object is 'the top drawer of the cabinet'"):
        height_of("pick up the cube in the top drawer of the cabinet")
