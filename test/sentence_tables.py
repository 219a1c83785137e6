"""A table with enough on it for any kind of description, and sentences checked against it."""

from functools import cache
from pathlib import Path

import numpy as np
from placing_tables import block

from tutee.agent.cell import open_sim
from tutee.concepts.bootstrapped import everyday_concept
from tutee.concepts.relation import Relation, chain_names
from tutee.errors import TuteeError
from tutee.geometry.mesh import Mesh
from tutee.goals.facts import Region, Spot
from tutee.language.chains import parse_chain
from tutee.language.parser import read_command
from tutee.language.survey import Survey
from tutee.language.understanding import understand
from tutee.language.vocabulary import TaughtWords
from tutee.objects.learner import Answer
from tutee.shapes.library import generate
from tutee.sim.physics import SIM_SETTINGS
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation

RED, GREEN, BLUE = (0.85, 0.1, 0.1), (0.1, 0.65, 0.15), (0.1, 0.2, 0.85)
YELLOW, BROWN, WHITE, GREY = (0.9, 0.85, 0.1), (0.45, 0.28, 0.12), (0.95,) * 3, (0.45,) * 3
# What the tests call it: its category, place, size and colour. The viewer stands at +x.
THINGS = {
    "red": ("block", (0.66, -0.36), (0.03, 0.03, 0.03), RED),
    "green": ("block", (0.68, -0.2), (0.05, 0.05, 0.05), GREEN),
    "blue": ("block", (0.7, -0.06), (0.062, 0.062, 0.062), BLUE),
    "box": ("box", (0.42, -0.4), (0.12, 0.1, 0.05), BROWN),
    "yellow": ("block", (0.42, -0.4, 0.051), (0.04, 0.04, 0.04), YELLOW),
    "plate": ("plate", (0.48, -0.03), (0.16, 0.16, 0.02), WHITE),
    "redcup": ("cup", (0.45, -0.2), (0.06, 0.06, 0.06), RED),
    "can": ("can", (0.45, 0.17), (0.055, 0.055, 0.1), GREY),
    "bluecup": ("cup", (0.48, 0.34), (0.085, 0.085, 0.09), BLUE),
    "bowl": ("bowl", (0.24, 0.28), (0.15, 0.15, 0.055), GREEN),
    "apple": ("apple", (0.24, 0.28, 0.012), (0.06, 0.06, 0.06), RED),
    "tray": ("tray", (0.71, 0.22), (0.18, 0.26, 0.035), WHITE),
    "carton": ("milk carton", (0.27, -0.2), (0.06, 0.06, 0.16), WHITE),
}
MAT = Region("mat", 0.3, 0.05, 0.12, 0.15)
CATEGORIES = {category for category, *_ in THINGS.values()}
TAUGHT = TaughtWords({name: name for name in CATEGORIES}, ["mat"])


@cache
def relation(text):
    chain = parse_chain(text)
    return Relation(text, chain, {name: everyday_concept(name) for name in chain_names(chain)})


def prop(name, category, at, size, color):
    if category in ("block", "box", "milk carton"):
        return block(name, at, size, color=color)
    mesh = generate(category)
    scaled = Mesh(mesh.vertices * size / np.ptp(mesh.vertices, axis=0), mesh.faces)
    return make_prop(name, scaled, at, color=color)


@cache
def seen():
    """The world, and each thing's number in it."""
    props = [prop(name, *thing) for name, thing in THINGS.items()]
    cell = open_sim(Simulation.of(props, SIM_SETTINGS))
    world, poses = cell.look(), cell.simulation.world.true_poses()
    numbers = {}
    for name, (_, _, size, _) in THINGS.items():
        numbers[name] = min(
            world.objects,
            key=lambda one: (
                np.linalg.norm(one.centre - poses[name][:3, 3]) + abs(one.size[0] - max(size[:2]))
            ),
        ).id
    assert len(set(numbers.values())) == len(world.objects) == len(THINGS)
    return world, numbers


def surveyed(world=None, renamed=()):
    """As if every name was taught. `renamed` gives some things another category, or none."""
    first, numbers = seen()
    categories = {name: thing[0] for name, thing in THINGS.items()} | dict(renamed)
    answers = {numbers[name]: Answer(kind, kind, 1.0) for name, kind in categories.items()}
    return Survey(world or first, lambda entity: answers[entity.id], relation, {"mat": MAT})


@cache
def _usual_survey():
    return surveyed()


def meaning_of(sentence, which=None, survey=None, taught=TAUGHT):
    return understand(survey or _usual_survey(), read_command(sentence, taught), which)


def reading_of(sentence, **options):
    """In the notation of commands.txt."""
    try:
        meaning = meaning_of(sentence, **options)
        return " | ".join(_written(stage(seen()[0])) for stage in meaning.stages)
    except TuteeError as refusal:
        return f"!{refusal.reason}"


def normal(reading):
    """Facts that hold together have no order."""
    return [sorted(stage.split("; ")) for stage in reading.split(" | ")]


def commands(path=Path(__file__).parent / "language" / "commands.txt"):
    lines = [line for line in Path(path).read_text().splitlines() if not line.startswith("#")]
    return [tuple(line.split(" => ")) for line in lines]


def _written(goal):
    world, numbers = seen()
    names = {number: name for name, number in numbers.items()}

    def anchor(one):
        if not isinstance(one, Spot):
            return names.get(one) or str(one).removesuffix(" of the table").removeprefix("the ")
        places = {name: world.entity(numbers[name]).shape.centre[:2] for name in THINGS}
        near = [name for name, xy in places.items() if np.hypot(*(xy - (one.x, one.y))) < 0.001]
        return (
            "middle"
            if one == Spot(0.5, 0)
            else near[0]
            if near
            else f"{one.x:.2g},{round(one.y, 2):g}"
        )

    parts = [
        " ".join([names[fact.subject], fact.relation, *map(anchor, fact.anchors)])
        for fact in goal.facts
    ]
    for choice in goal.choices:
        row = choice[0].facts
        if len(row) > 1 and all(fact.relation == "at" for fact in row):
            order = sorted(row, key=lambda fact: fact.anchors[0].y)
            parts.append(" ".join(["row", *(names[fact.subject] for fact in order)]))
        else:
            parts.append(" / ".join(map(_written, choice)))
    return "; ".join(parts + ([f"hold {names[goal.held]}"] if goal.held else []))
