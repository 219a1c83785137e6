"""Queries and examples as pictures that a person can judge."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tutee.concepts.answers import Query
from tutee.concepts.concept import Concept
from tutee.concepts.scenes import Stage, on_table
from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.bodies import Body
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, look_at, make_pose, rotation_from_axes, transform
from tutee.shapes.generators.solids import lathe, to_mesh
from tutee.shapes.library import Library
from tutee.shapes.render import Item
from tutee.shapes.renderers import view_renderer

MOVING_COLOR, ANCHOR_COLOR = (0.98, 0.6, 0.15), (0.3, 0.55, 0.95)
_ARROWS = {"front": (0, (0.85, 0.1, 0.1)), "top": (2, (0.1, 0.62, 0.2))}
_FIELD_OF_VIEW = 28.0
_GRID = 0.1
_INK = (40, 40, 40)
_BAR = 30
_EXAMPLES = 5


def query_items(query: Query, library: Library) -> list[Item]:
    """The two objects, then the arrows that mark their fronts and tops."""
    bodies = query.state.moving, query.state.anchor
    items = [
        Item(library.mesh(body.category, variant), body.pose, color)
        for body, variant, color in zip(
            bodies, query.variants, (MOVING_COLOR, ANCHOR_COLOR), strict=True
        )
    ]
    return items + [
        Item(_arrow(), _arrow_pose(body, axis), color)
        for body in bodies
        for axis, color in _ARROWS.values()
    ]


def draw_query(query: Query, library: Library, title: str) -> Image.Image:
    """From the side and from above, over a table with a 10 cm grid."""
    items, state = query_items(query, library), query.state
    views = [_view(items, query, elevation, 440) for elevation in (16, 89)]
    picture = _sheet(
        [views],
        title,
        ["from the side", "from above, with the robot below this picture"],
        footer=True,
    )
    legend = [
        (f"it ({state.moving.category})", MOVING_COLOR),
        (f"anchor ({state.anchor.category})", ANCHOR_COLOR),
        *((f"{side} arrow", color) for side, (_, color) in _ARROWS.items()),
        (f"grid {_GRID * 100:.0f} cm", (0.6, 0.6, 0.6)),
    ]
    pen, x, y = ImageDraw.Draw(picture), 10.0, picture.height - _BAR + 7
    for words, color in legend:
        pen.rectangle((x, y, x + 15, y + 15), tuple(int(255 * part) for part in color))
        pen.text((x + 21, y - 2), words, _INK, _font())
        x += 44 + pen.textlength(words, _font())
    return picture


def draw_examples(concept: Concept, stage: Stage) -> Image.Image:
    """A row where the concept holds and a row where it does not."""
    scenes = stage.plausible(np.random.default_rng(0), 4000)
    scores = concept.score_arrangements(scenes.states)
    ease = 0.01 * on_table(scenes.states)
    picks = [
        np.argsort(-side * scores.round(1) - ease, kind="stable")[:_EXAMPLES] for side in (1, -1)
    ]
    queries = [[stage.query(scenes, index) for index in row] for row in picks]
    rows = [
        [_view(query_items(query, stage.library), query, 25, 240) for query in row]
        for row in queries
    ]
    captions = ["yes" if scores[index] > 0.5 else "no" for index in np.concatenate(picks)]
    return _sheet(
        rows, f"{concept.name} (orange, to blue): {concept.words}", captions, footer=False
    )


def _sheet(
    rows: Sequence[Sequence[Image.Image]], title: str, captions: Sequence[str], *, footer: bool
) -> Image.Image:
    tiles = [(row, column, tile) for row, own in enumerate(rows) for column, tile in enumerate(own)]
    side = tiles[0][2].width + 4
    sheet = Image.new(
        "RGB", (side * max(map(len, rows)), side * len(rows) + _BAR * (1 + footer)), "white"
    )
    pen = ImageDraw.Draw(sheet)
    pen.text((10, 5), title, _INK, _font())
    for (row, column, tile), caption in zip(tiles, captions, strict=True):
        sheet.paste(tile, (column * side + 2, row * side + _BAR))
        pen.text((column * side + 10, row * side + _BAR + 5), caption, _INK, _font())
    return sheet


def _view(items: Sequence[Item], query: Query, elevation_deg: float, side: int) -> Image.Image:
    bodies = query.state.moving, query.state.anchor
    centres = np.array([body.pose[:3, 3] for body in bodies])
    middle, offset = centres.mean(axis=0), centres[0] - centres[1]
    radius = length(offset) / 2 + max(0.42 * length(body.size) for body in bodies) + 0.05
    # From the side, neither hides the other. From above, the robot is always at the bottom.
    across = unit(np.cross(offset + np.array([0, 1e-6, 0]), (0, 0, 1)))
    across = np.array([-1.0, 0, 0]) if elevation_deg > 80 else -np.copysign(1, across[0]) * across
    elevation = np.radians(elevation_deg)
    toward = np.cos(elevation) * across + (0, 0, np.sin(elevation))
    world_from_camera = look_at(
        middle + toward * radius / np.tan(np.radians(_FIELD_OF_VIEW / 2)), middle
    )
    intrinsics = Intrinsics.from_fov(side, side, _FIELD_OF_VIEW)
    rendering = view_renderer()(items, intrinsics, world_from_camera)

    def pixels(points: Floats) -> list[float]:
        return list(intrinsics.project(transform(invert(world_from_camera), points)).ravel())

    backdrop = Image.new("RGB", (side, side), (243, 241, 236))
    pen = ImageDraw.Draw(backdrop)
    steps = _GRID * np.arange(-6, 7)
    corner = (middle * (1, 1, 0) / _GRID).round() * _GRID
    for step in steps:
        for ends in (
            [(step, steps[0], 0), (step, steps[-1], 0)],
            [(steps[0], step, 0), (steps[-1], step, 0)],
        ):
            line = corner + np.linspace(ends[0], ends[1], 13)
            pen.line(
                pixels(line[transform(invert(world_from_camera), line)[:, 2] > 0.05]),
                (195, 192, 185),
            )
    for centre in centres:
        pen.line(pixels(np.array([centre, centre * (1, 1, 0)])), (130, 130, 130))
    return Image.composite(
        Image.fromarray(rendering.color), backdrop, Image.fromarray(rendering.ids >= 0)
    )


def _arrow_pose(body: Body, axis: int) -> Floats:
    along = np.eye(3)[axis]
    return body.pose @ make_pose(
        rotation_from_axes(along, np.ones(3)), along * (body.size[axis] / 2 - 0.003)
    )


@cache
def _arrow() -> Mesh:
    return to_mesh(lathe([(0, 0), (0.002, 0), (0.002, 0.026), (0.007, 0.026), (0, 0.045)]))


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(16)
