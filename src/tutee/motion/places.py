"""Goal generation: the cross-entropy method over places where the object can be left."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Mask, length, unit
from tutee.geometry.cem import cem
from tutee.geometry.poses import (
    motion_about,
    rotation_angle,
    rotation_from_vector,
    transform,
)
from tutee.goals.facts import Region, Spot
from tutee.goals.judging import Objective
from tutee.motion.dropping import places_below, rim_to_drop_in
from tutee.motion.resting import Face, Rest
from tutee.motion.space import AMPLE, within_bounds
from tutee.motion.stages import Places
from tutee.motion.step import Step
from tutee.robot.settings import Settings
from tutee.world.marks import table_marks
from tutee.world.sight import Sight
from tutee.world.terrain import Terrain
from tutee.world.world import World

POSSIBLE = 0.15  # a goal scored lower is not worth a try
_LONG_SHOT = 0.3  # nor is one below this, if the relation plainly asks for the air
_TIPPING_GAIN = 0.12  # an object is tipped over only to gain this much in score
STEADY, _PRECARIOUS = 0.17, 0.06  # radians of tilt that topple it
_MOST_GOALS = 48
_FROM_EDGE = 0.04  # metres from an object's centre to the table's edge, at least
_STRETCH = 0.07  # metres past the usual reach, allowed for a goal on another object
_FAULTY = 1000.0  # a cost above this cannot be carried out
_FAULTY_IN_SEARCH = 6.0  # so that the search is still drawn to a narrow place that fits
MARGIN_WORTH = 6.0  # weight of how well the relation holds
# Costs: of table that no camera sees, of a place that a later step needs, and of each metre from
# the place that a job planned.
_UNSEEN_COST, _RESERVED_COST, _PER_METRE_OFF_PLAN = 2.0, 3.5, 60.0
# Costs off the middle: of a dish that it shares, of one that it has to itself, and of furniture.
_PER_METRE_OFF_MIDDLE, _PER_METRE_ALONE, _PER_METRE_ON_FURNITURE = 15.0, 45.0, 4.0
_MARKED_COST = 1.0  # for covering a patch of the table that has another colour
# The cost of a place under a shelf, where few grasps fit, and the metres of room to carry it in.
_ROOFED_COST, _HEADROOM = 2.5, 0.025
PER_METRE, PER_RADIAN = 1.5, 0.08  # cost of carrying and of turning the object


class PlaceSearch:
    """It stays on the table, unless the facts ask for `support` to bear or contain it."""

    def __init__(
        self,
        world: World,
        step: Step,
        objective: Objective,
        settings: Settings,
        support: int | None = None,
    ) -> None:
        entity, terrain = world.entity(step.moving), world.terrain
        self._world, self._step, self._shape = world, step, entity.shape
        # Its own axes, as columns: it may be stood on any side of their box.
        self._axes = None if step.spot else entity.estimate.best.pose[:3, :3]
        self._objective, self._settings = objective, settings
        self._terrain = terrain.without(step.moving, *world.contents_of(step.moving))
        self._support, self._others = terrain.only(support), self._terrain.without(support)
        if support is None:
            self._others = self._others.for_height(self._shape.top - self._shape.base + _HEADROOM)
        self._support_id = support
        shared = support is not None and {*world.carried_by(support)} - {step.moving}
        self._pull_to_middle = _PER_METRE_OFF_MIDDLE if shared else _PER_METRE_ALONE
        self._sight = Sight(world, step.moving)
        self._rng = np.random.default_rng(0)
        self._focus, self._centre = _focus(world, step), self._shape.centre
        self._reserved, self._marks = (
            terrain.only(None).including(0, points * (1, 1, 0) + (0, 0, 0.01))
            for points in (step.reserved, table_marks(world))
        )

    def stops(self) -> Places:
        """Places to put it down on the way, on each side that it can stand on, or turned round."""
        turns = [np.eye(3), *([] if self._axes is None else turns_onto_sides(self._axes))]
        faces = [Face(self._shape, turn) for turn in turns]
        faces = faces[:1] + [face for face in faces[1:] if face.steadiness > STEADY]
        searches = [self._search_face(face) for face in faces]
        searches += [self._search_face(faces[0], yaw) for yaw in np.radians([90, 180, 270])]
        return Places.joined([self._ranked([tried], 12) for tried in searches])

    def places(self) -> Places:
        found = self._in_the_air() if self._step.hold else self._dropped_in() or self._at_rest()
        best, step = found.scores.max(initial=0), self._step
        # Alone, an object that looks the wrong way up may just be misjudged.
        enough = _LONG_SHOT if step.anchor is not None else 0
        if best <= enough and (refusal := self._no_room_inside()):
            raise refusal
        if (
            best <= enough
            and (self._support_id is not None or step.anchor is None)
            and not (step.hold or step.spot)
            and self._in_the_air().scores.max(initial=0) > SURE
        ):
            raise CannotDo(
                "needs_hold",
                "There is no place to leave the object where that holds, but it does in the air. "
                "Clear some room, or add --hold to keep it there in the hand.",
            )
        if len(found):
            return found
        if step.spot:
            raise CannotDo("no_reachable_goal", self._why_not(step.spot))
        raise CannotDo(
            "no_reachable_goal",
            "That holds at no free place on the table that is in view and within reach. "
            "Clear some room, or bring the objects nearer to the robot.",
        )

    def _no_room_inside(self) -> CannotDo | None:
        container, number = self._support_id, self._step.moving
        if container is None or self._step.hold or self._world.entity(container).hollow is None:
            return None
        if set(self._world.contents_of(container)) - {number}:
            return CannotDo(
                "container_full",
                f"Object {container} is full: object {number} has no room beside what is in it. "
                "Take something out.",
            )
        return CannotDo(
            "does_not_fit",
            f"Object {number} does not fit within the rim of object {container}, and is not "
            "left on a rim. Choose a larger container.",
        )

    def _why_not(self, spot: Spot) -> str:
        point, named = np.array([spot.x, spot.y, 0.0]), str(spot)
        reach = self._settings.model.reach.possible
        if self._world.calibrated and _beyond(length(point), reach) > 0:
            return "{} is out of reach. Pick a spot {} to {} m from the base.".format(named, *reach)
        if _off_the_table(self._world, point, _FROM_EDGE) > 0:
            return f"{named} is not well within the table that the camera sees. Pick another spot."
        return f"Object {self._step.moving} has no room at {named}. Clear it, or pick another spot."

    def _dropped_in(self) -> Places | None:
        container = self._support_id
        if container is None or rim_to_drop_in(self._world, container, self._settings) is None:
            return None
        motions, costs = places_below(self._world, self._step.moving, container)
        found = self._ranked([(motions, costs)]) if np.isfinite(costs).any() else None
        return found and found.select(found.scores > SURE)

    def _at_rest(self) -> Places:
        as_it_stands = self._search_face(Face(self._shape, np.eye(3)))
        level = self._ranked([as_it_stands])
        wanted = level.scores.max(initial=0) + _TIPPING_GAIN
        if self._step.anchor is not None:
            wanted = max(wanted, 0.5)
        if self._axes is None or wanted > 0.75:
            return level
        if self._objective.scores(as_it_stands[0][::3]).max() > SURE:
            return level  # it lacks only room, and nobody asked for it to be laid on its side
        faces = [Face(self._shape, turn) for turn in turns_onto_sides(self._axes)]
        # Better a doubtful side that it stands on than a likely one that it topples from.
        alone = self._step.anchor is None
        for least, most in [(STEADY, np.inf), *([(_PRECARIOUS, STEADY)] if alone else [])]:
            tried = [self._search_face(face) for face in faces if least < face.steadiness <= most]
            if tried and (tipped := self._ranked(tried)).scores.max(initial=0) > wanted:
                # The hand may be unable to tip it, and a level goal is still worth a try.
                return tipped if alone else Places.joined([tipped, level])
        return level

    def _search_face(self, face: Face, liked_yaw: float | None = None) -> tuple[Floats, Floats]:
        def evaluate(places: Floats) -> tuple[Floats, Floats]:
            rest = face.rest(places, self._support, self._others)
            return rest.motions, (
                self._cost(rest.motions, rest.outline, rest.fault)
                + 0.8 * rest.risk
                + (0 if liked_yaw is None else 2 - 2 * np.cos(places[:, 2] - liked_yaw))
                + _UNSEEN_COST * self._unseen(rest.outline) * ~rest.raised
                + _ROOFED_COST * self._terrain.roofed(rest.outline, 0.05).any(axis=1)
                + self._unliked(places, rest)
                + _MARKED_COST * _covers(self._marks, rest.outline) * ~rest.raised
            )

        rng, here = self._rng, self._shape.centre_of_mass[:2]
        spreads = np.repeat([0.0, 0.015, 0.06, 0.14, 0.3], [4, 40, 100, 250, 100])[:, None]
        positions = np.vstack(
            [
                self._focus[:2] + spreads * rng.normal(size=(len(spreads), 2)),
                np.tile(here, (24, 1)),
                rng.normal(here, 0.07, (80, 2)),
            ]
        )
        yaws = rng.uniform(-np.pi, np.pi, len(positions)) * (rng.random(len(positions)) < 0.7)
        if (liked := self._step.liked) is not None and len(liked) > 2:
            yaws[:44] = liked[2]
        places = self._minimise(evaluate, np.column_stack([positions, yaws]), (0.003, 0.003, 0.05))
        # The hand's room and reach depend on the yaw, so the best places come with every yaw.
        best = places[_apart(places[:150, :2], 0.04, 6)]
        turned = best[:, None] + np.arange(1, 12)[:, None] * (0, 0, np.pi / 6)
        return evaluate(np.vstack([places[:250], *turned]))

    def _unliked(self, places: Floats, rest: Rest) -> Floats:
        """A job's plan has left this object a place, and needs the rest for later ones."""
        liked, cost = self._step.liked, np.zeros(len(places))
        support = None if self._support_id is None else self._world.entity(self._support_id)
        if liked is None and support:  # off its middle, a dish may tip; and furniture has edges
            middle = support.shape.centre_of_mass
            per_metre = _PER_METRE_ON_FURNITURE if support.fixed else self._pull_to_middle
            cost += per_metre * length(places[:, :2] - middle[:2])
        if liked is not None:
            centres = transform(rest.motions, self._centre[None])[:, 0, :2]
            cost += np.minimum(_PER_METRE_OFF_PLAN * length(centres - liked[:2]), 2.0)
            if len(liked) > 2:
                cost += np.abs(np.sin(places[:, 2] - liked[2])) * (len(self._step.reserved) > 0)
        return cost + _RESERVED_COST * _covers(self._reserved, rest.outline)

    def _in_the_air(self) -> Places:
        shape, rng = self._shape, self._rng
        skin = shape.skin[:: len(shape.skin) // 150 + 1]

        def evaluate(poses: Floats) -> tuple[Floats, Floats]:
            turns = rotation_from_vector(poses[:, 3:])
            motions = motion_about(shape.centre_of_mass, turns, poses[:, :3])
            points = transform(motions, skin)
            fault = np.maximum(-self._terrain.gaps(points, *AMPLE).min(axis=1), 0)
            fault += np.maximum(poses[:, 2] - 0.6, 0)
            tilt = np.arccos(np.clip(turns[:, 2, 2], -1, 1))  # it may hold something that spills
            return motions, self._cost(motions, points[:, ::8], fault) + 0.4 * tilt

        positions = rng.normal(self._focus + np.array([0, 0, 0.1]), 0.1, (900, 3))
        turns = rng.normal(size=(900, 3)) * np.tile([[0, 0, 0], [0, 0, 1.5], [1, 1, 1]], (300, 1))
        poses = self._minimise(evaluate, np.hstack([positions, turns]), (0.004,) * 3 + (0.02,) * 3)
        return self._ranked([evaluate(poses[:400])])

    def _minimise(
        self,
        evaluate: Callable[[Floats], tuple[Floats, Floats]],
        population: Floats,
        spread: tuple[float, ...],
    ) -> Floats:
        def search_cost(samples: Floats) -> Floats:
            costs = evaluate(samples)[1]
            return np.where(costs > _FAULTY, costs - _FAULTY + _FAULTY_IN_SEARCH, costs)

        tried, _ = cem(
            search_cost,
            population,
            self._rng,
            iterations=5,
            samples=70,
            elites=8,
            extra_spread=np.array(spread),
        )
        # Near copies of the best would crowd out the alternatives.
        return tried[np.sort(np.unique(np.rint(tried / spread / 3), axis=0, return_index=True)[1])]

    def _cost(self, motions: Floats, outline: Floats, fault: Floats) -> Floats:
        start = self._shape.centre_of_mass
        centres = transform(motions, start[None])[:, 0]
        cost = -MARGIN_WORTH * self._objective.merit(motions)
        cost += PER_METRE * length(centres - start) + PER_RADIAN * rotation_angle(motions)
        beyond, awkward = out_of_bounds(
            self._world, self._settings, centres, outline, raised=self._support_id is not None
        )
        fault, cost = fault + beyond, cost + awkward
        total: Floats = cost + np.where(fault > 0, _FAULTY + 20 * fault, 0)
        return total

    def _unseen(self, outline: Floats) -> Floats:
        """The share of it where something may hide, and where it could not be seen afterwards."""
        behind, pixels = self._sight.look_up(outline + np.array([0, 0, 0.012]))
        share: Floats = (~(behind < 0) & ~self._sight.on_object(pixels)).mean(axis=1)
        return share

    def _ranked(self, tried: list[tuple[Floats, Floats]], count: int = _MOST_GOALS) -> Places:
        motions, costs = (np.concatenate(part) for part in zip(*tried, strict=True))
        order = np.argsort(costs)
        order = order[costs[order] < min(_FAULTY, costs.min() + 3)]
        probes = self._shape.centre_of_mass + 0.04 * np.eye(3)
        keys = transform(motions[order], probes).reshape(len(order), 9)
        order = order[_apart(keys, 0.028, count)]
        if not len(order):
            return Places(motions[:0], costs[:0], costs[:0])
        scores = self._objective.scores(motions[order])
        costs = costs[order] + MARGIN_WORTH * (1 - scores)
        kept = np.argsort(costs)
        kept = kept[scores[kept] >= max(POSSIBLE, scores.max() - 0.25)]
        return Places(motions[order[kept]], scores[kept], costs[kept])


def furniture_under(world: World, step: Step) -> int | None:
    """The fixed thing that the step's spot lies on, or that its anchor stands on or in."""
    if spot := step.spot:
        point = np.array([spot.x, spot.y, 0.0])
        fixed = [one.id for one in world.entities.values() if one.fixed]
        return next((one for one in fixed if world.terrain.only(one).gaps(point) < 0), None)
    support = None if step.anchor is None else world.support_of(step.anchor)
    return support if support is not None and world.entity(support).fixed else None


def out_of_bounds(
    world: World, settings: Settings, centres: Floats, outline: Floats, *, raised: bool
) -> tuple[Floats, Floats]:
    """A fault in metres and a cost, for Nx3 centres with Nx?x3 outlines: table's edge and reach."""
    fault = _off_the_table(world, centres, _FROM_EDGE)
    fault += _off_the_table(world, outline, 0.0).max(axis=1)
    if not world.calibrated:
        return fault, np.zeros(len(centres))
    radii = length(centres[:, :2])
    reach = settings.model.reach
    # A support leaves no choice of place, so there the arm's kinematics have the last word.
    possible = reach.possible[0], reach.possible[1] + _STRETCH * raised
    fault += _beyond(radii, possible) + 0.01 * ~within_bounds(outline, settings)
    return fault, 8 * _beyond(radii, reach.easy) * (not raised)


def _off_the_table(world: World, points: Floats, margin: float) -> Floats:
    corners = world.table_outline
    outward = unit((np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1))
    outside = points[..., :2] @ outward.T - (corners * outward).sum(axis=1)
    distances: Floats = np.maximum(outside.max(axis=-1) + margin, 0)
    return distances


def _covers(patches: Terrain, outline: Floats) -> Mask:
    if not len(patches.bodies[0]):
        return np.zeros(len(outline), bool)
    heights = patches.layer(0.015, 0.0, -1.0).take(patches.cells(outline))
    return np.asarray((heights > 0).any(axis=1))


def _focus(world: World, step: Step) -> Floats:
    """Around where the search begins."""
    shape = world.entity(step.moving).shape
    offset: Floats = (shape.centre_of_mass - shape.centre) * (1, 1, 0)
    if step.liked is not None:
        return np.asarray(offset + np.append(step.liked[:2], 0))
    for anchor in (anchor for fact in step.facts for anchor in fact.anchors):
        if isinstance(anchor, Spot | Region):
            return np.asarray(offset + np.array([anchor.x, anchor.y, 0.0]))
    return shape.centre_of_mass if step.anchor is None else world.entity(step.anchor).centre


def turns_onto_sides(axes: Floats) -> list[Floats]:
    """The least turn that brings each side of a box to the bottom, but for the one there now."""
    sides = [side for side in (*axes.T, *-axes.T) if side[2] > -0.95]
    hinges = [np.cross(side, (0, 0, -1.0)) + 1e-9 * axes[:, 0] for side in sides]
    return [
        rotation_from_vector(hinge / length(hinge) * np.arccos(np.clip(-side[2], -1, 1)))
        for side, hinge in zip(sides, hinges, strict=True)
    ]


def _beyond(values: Floats, bounds: tuple[float, float]) -> Floats:
    beyond: Floats = np.abs(values - np.clip(values, *bounds))
    return beyond


def _apart(keys: Floats, distance: float, count: int) -> list[int]:
    """The first rows that are no nearer than this to an earlier one of them."""
    left, chosen = np.arange(len(keys)), list[int]()
    while len(left) and len(chosen) < count:
        chosen.append(int(left[0]))
        left = left[length(keys[left] - keys[left[0]]) >= distance]
    return chosen
