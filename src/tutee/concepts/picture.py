"""Queries and examples as pictures, always from where the person stands."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tutee.concepts.answers import Query
from tutee.concepts.concept import Concept
from tutee.concepts.floating_scenes import floating_scenes
from tutee.concepts.resting_scenes import ELEVATION_DEG, resting_scenes
from tutee.concepts.scenes import TABLE, Scenes, Stage
from tutee.geometry.arrays import Floats, length
from tutee.geometry.bodies import Body
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, look_at, make_pose, rotation_from_axes, transform
from tutee.geometry.viewer import VIEWER, viewer_from_world
from tutee.shapes.generators.solids import lathe, to_mesh
from tutee.shapes.render import Item
from tutee.shapes.renderers import view_renderer

MOVING_COLOR, ANCHOR_COLOR, SECOND_COLOR = (0.98, 0.6, 0.15), (0.3, 0.55, 0.95), (0.72, 0.4, 0.8)
COLORS = MOVING_COLOR, ANCHOR_COLOR, SECOND_COLOR
SIDE = 480  # pixels of each of a query's two views
_ARROWS = {"front": (0, (0.85, 0.1, 0.1)), "top": (2, (0.1, 0.62, 0.2))}
_ARROW_LENGTH = 0.045
_EDGES = TABLE + np.array([(-0.2, -0.15), (0.15, 0.15)])  # of the table as it is drawn
_DISTANCE = 3.0  # so far off that a thing's height hardly shifts it sideways
_NARROWEST = 0.2
_GRID = 0.1
_INK, _FAINT = (40, 40, 40), (110, 110, 110)
_BAR = 30
_EXAMPLES = 5


def body_items(query: Query, stage: Stage) -> list[tuple[Item, dict[str, Item]]]:
    """Each object that is shown, with arrows for its front and top if it has them."""
    return [
        (
            Item(prop.mesh, body.pose, color),
            {
                side: Item(_arrow(), _arrow_pose(body, axis), ink)
                for side, (axis, ink) in _ARROWS.items()
                if getattr(prop, f"has_{side}")
            },
        )
        for body, prop, color in zip(
            query.state.bodies, stage.props_of(query), COLORS, strict=False
        )
    ]


def query_items(query: Query, stage: Stage) -> list[Item]:
    return [item for own, arrows in body_items(query, stage) for item in (own, *arrows.values())]


def extent_of(bodies: Sequence[Body]) -> Floats:
    """Points that a picture must hold: the objects, their arrows, and the spots below them."""
    signs = np.array([*product((-0.5, 0.5), repeat=3)])
    own = [
        np.vstack([signs * body.size, np.diag(body.size / 2 + _ARROW_LENGTH)]) for body in bodies
    ]
    points = [transform(body.pose, each) for body, each in zip(bodies, own, strict=True)]
    return np.vstack([*points, *(body.pose[:3, 3] * (1, 1, 0) for body in bodies)])


def table_outline() -> Floats:
    (near, left), (far, right) = _EDGES
    return np.array([(near, left, 0), (far, left, 0), (far, right, 0), (near, right, 0)])


def robot_spot(viewer: tuple[float, float]) -> Floats:
    return viewer_from_world(viewer)[:3, 3]


def draw_query(
    query: Query, stage: Stage, title: str, viewer: tuple[float, float] = VIEWER
) -> Image.Image:
    """Close up, and the whole table from above. Both have the person's left on the left."""
    items, bodies = query_items(query, stage), query.state.bodies[: stage.shown]
    views = [
        _view(items, bodies, extent_of(bodies), ELEVATION_DEG, SIDE, viewer),
        _view(items, bodies, table_outline(), 89.9, SIDE, viewer),
    ]
    for view in views:
        pen = ImageDraw.Draw(view)
        for words, place, align in (
            ("your left", (6, SIDE - 6), "ld"),
            ("you are here", (SIDE / 2, SIDE - 6), "md"),
            ("your right", (SIDE - 6, SIDE - 6), "rd"),
        ):
            pen.text(place, words, _INK, _font(), align)
    picture = _sheet([views], title, ["as you see it", "the table from above"], footer=True)
    legend = [
        *(
            (f"{role} ({body.category.replace('_', ' ')})", color)
            for role, body, color in zip(("it", "anchor", "second"), bodies, COLORS, strict=False)
        ),
        *((f"{side} arrow", color) for side, (_, color) in _ARROWS.items()),
        (f"grid {_GRID * 100:.0f} cm", (0.6, 0.6, 0.6)),
    ]
    pen, x, y = ImageDraw.Draw(picture), 10.0, picture.height - _BAR + 7
    for words, color in legend:
        pen.rectangle((x, y + 4, x + 8, y + 12), tuple(int(255 * part) for part in color))
        pen.text((x + 14, y - 2), words, _INK, _font())
        x += 36 + pen.textlength(words, _font())
    return picture


def draw_examples(concept: Concept, stage: Stage) -> Image.Image:
    """A row where the concept holds and a row where it does not."""
    rng = np.random.default_rng(0)
    scenes = resting_scenes(stage, rng, 2000)
    if stage.shown < 3:
        scenes = Scenes.join(scenes, floating_scenes(stage, rng, 2000))
    scores = concept.score_arrangements(scenes.states)
    ease = 0.01 * scenes.at_rest
    picks = [
        np.argsort(-side * scores.round(1) - ease, kind="stable")[:_EXAMPLES] for side in (1, -1)
    ]

    def tile(index: int) -> Image.Image:
        query = stage.query(scenes, index)
        bodies = query.state.bodies[: stage.shown]
        return _view(query_items(query, stage), bodies, extent_of(bodies), ELEVATION_DEG, 240)

    captions = ["yes" if scores[index] > 0.5 else "no" for index in np.concatenate(picks)]
    title = f"{concept.name} (the orange one): {concept.words}"
    return _sheet([[*map(tile, row)] for row in picks], title, captions, footer=False)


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


def _view(
    items: Sequence[Item],
    bodies: Sequence[Body],
    held: Floats,
    elevation_deg: float,
    side: int,
    viewer: tuple[float, float] = VIEWER,
) -> Image.Image:
    """With all of the `held` points in it."""
    elevation = np.radians(elevation_deg)
    toward = np.array([np.cos(elevation), 0, np.sin(elevation)])
    axes = look_at(toward, (0, 0, 0))[:3, :3]
    middle = axes @ ((held @ axes).min(axis=0) + (held @ axes).max(axis=0)) / 2
    world_from_camera = make_pose(axes, middle + _DISTANCE * toward)
    local = transform(invert(world_from_camera), held)
    slope = max(1.12 * np.abs(local[:, :2] / local[:, 2:]).max(), _NARROWEST / _DISTANCE)
    intrinsics = Intrinsics.from_fov(side, side, 2 * np.degrees(np.arctan(slope)))
    rendering = view_renderer()(items, intrinsics, world_from_camera)

    def pixels(points: Floats) -> list[float]:
        return list(intrinsics.project(transform(invert(world_from_camera), points)).ravel())

    backdrop = _table(side, pixels, viewer)
    pen = ImageDraw.Draw(backdrop)
    for body in bodies:
        centre, turns = body.pose[:3, 3], np.linspace(0, 2 * np.pi, 24)
        if centre[2] > length(body.size) / 2:
            circle = 0.012 * np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
            pen.polygon(pixels(centre * (1, 1, 0) + circle), (170, 168, 162))
            pen.line(pixels(np.array([centre, centre * (1, 1, 0)])), _FAINT)
    return Image.composite(
        Image.fromarray(rendering.color), backdrop, Image.fromarray(rendering.ids >= 0)
    )


def _table(
    side: int, pixels: Callable[[Floats], list[float]], viewer: tuple[float, float]
) -> Image.Image:
    picture = Image.new("RGB", (side, side), (252, 252, 252))
    pen = ImageDraw.Draw(picture)
    pen.polygon(pixels(table_outline()), (240, 238, 233), _FAINT)
    for axis in (0, 1):
        for step in np.arange(_EDGES[0, axis] + _GRID, _EDGES[1, axis] - 0.01, _GRID):
            ends = np.column_stack([_EDGES, (0, 0)])
            ends[:, axis] = step
            pen.line(pixels(ends), (200, 198, 192))
    turns = np.linspace(0, 2 * np.pi, 24)
    base = robot_spot(viewer) + 0.08 * np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    pen.polygon(pixels(base), (190, 190, 190), _FAINT)
    x, y = pixels(robot_spot(viewer)[None])
    pen.text((x, y), "robot", _INK, _font(), "mm")
    return picture


def _arrow_pose(body: Body, axis: int) -> Floats:
    along = np.eye(3)[axis]
    return body.pose @ make_pose(
        rotation_from_axes(along, np.ones(3)), along * (body.size[axis] / 2 - 0.003)
    )


@cache
def _arrow() -> Mesh:
    return to_mesh(lathe([(0, 0), (0.002, 0), (0.002, 0.026), (0.007, 0.026), (0, _ARROW_LENGTH)]))


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(16)
