"""Anchoring: each new view is folded into the world, and objects keep their numbers and shapes.

1. Each remembered shape is laid onto the view by iterated closest points, from where it was, or
   from where `Tracker.moved` says that the arm put it. So a pose is one that was seen. Several that
   have left their places may be found again as the levels of a tower.
2. Those shapes put the segments right: they part two objects that look like one, and join pieces.
3. What is left is matched to the missing objects by size, colour and place, as in the RACE
   architecture, or gets a new number. Numbers are never reused.
4. An object whose place is hidden stays. One whose place is seen empty goes, and the last 40 of
   those get their numbers back if they return.

An object keeps its shape while that explains the view, so a glimpse never replaces a full view. It
is guessed again when a view adds to it, or once it was tipped over.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import make_pose
from tutee.perception.scene import Scene, SceneObject, upright_box
from tutee.world.belief import Belief
from tutee.world.entity import Entity
from tutee.world.finding import ON_SHAPE, Fit, Readings, find, spread
from tutee.world.likeness import Missing, match
from tutee.world.registration import Model, tilt_of
from tutee.world.regrouping import regroup
from tutee.world.segments import area, renumbered, together
from tutee.world.sight import Views
from tutee.world.towers import stacked
from tutee.world.world import World

_MOST_GONE = 40  # objects that get their old number if they return
_MOSTLY_SHOWN = 0.75  # share of an object that a view must show to stand for all of it
_NEWS = 0.08  # the share of a view, off the known shape, that is worth guessing again for
_MISFIT = 0.4  # share of a view, off a placed object's shape, at which that shape is dropped
_TIPPED = np.radians(20)  # an object that has tilted more is seen afresh


@dataclass(frozen=True, eq=False)
class _Gone:
    entity: Entity
    when: int  # the look that found its place empty


class Tracker:
    """A number is never reused."""

    def __init__(self, after: int = 0) -> None:
        self._world: World | None = None
        self._before: Views | None = None
        self._placed: set[int] = set()  # moved, and not seen by the main camera since
        self._gone: dict[int, _Gone] = {}  # the longest gone first; a held object is among them
        self._last_seen: dict[int, int] = {}
        self._looks, self._last_number = 0, after

    @property
    def world(self) -> World | None:
        """As last seen, with what the arm has moved since."""
        return self._world

    def moved(self, number: int, motion: Floats) -> None:
        """Say that the arm moved an object, and all in and on it, by this world-frame motion."""
        world = self._world
        if world is None or number not in self._last_seen:
            return
        with_it = world
        for gone in self._gone.values():
            if gone.when > self._last_seen[number]:
                with_it = with_it.including(gone.entity)
        for one in (number, *with_it.carried_by(number)):
            world = world.including(with_it.entity(one).moved(motion))
            self._gone.pop(one, None)
            self._placed.add(one)
        self._world = world

    def update(
        self, scene: Scene, new_from_old: Floats | None = None, *, holding: bool = False
    ) -> World:
        """`new_from_old` says that the world's frame has shifted since the last view."""
        old = self._world or World.of(scene, ())
        earlier = self._world.surroundings.memory(new_from_old) if self._world else None
        if new_from_old is not None:
            old = self._shifted(old, new_from_old)
        readings = Readings(scene)
        known = list(old.entities.values())
        fits = find(readings, known, self._placed)
        for one in stacked(readings, known, fits):
            assert isinstance(one.belief, Belief)
            old, fits[one.id] = old.including(one), Fit(one.belief, one.motion, True, readings)
        views = regroup(readings, fits, self._before)
        things = {thing.id: thing for thing in together(views).objects}
        numbers = self._number(things, old, fits, holding)
        scene = together([renumbered(view, numbers) for view in views])

        found = {number: fit for number, fit in fits.items() if number in things}
        entities = [self._entity(scene, one, found.get(one.id)) for one in scene.objects]
        hidden = self._hidden(old, {one.id: one for one in entities}, fits, readings)
        world = replace(World.of(scene, entities, hidden), earlier=earlier)
        self._remember(old, world, readings.view)
        return world

    def _shifted(self, old: World, new_from_old: Floats) -> World:
        if before := self._before:
            self._before = before.shifted(new_from_old)
        for number, gone in self._gone.items():
            self._gone[number] = replace(gone, entity=gone.entity.moved(new_from_old))
        moved = tuple(one.moved(new_from_old) for one in old.entities.values())
        return replace(old, objects=(), hidden=moved)

    def _number(
        self, things: Mapping[int, SceneObject], old: World, fits: Mapping[int, Fit], holding: bool
    ) -> dict[int, int]:
        """The number for each label."""
        strangers = [things[label] for label in sorted(things, reverse=True) if label < 0]
        # What is merely hidden has most likely stayed, and what left may be in the hand.
        missing = [
            Missing(one, 0.3 if stays else 0.0, stays or holding)
            for one in old.entities.values()
            if one.id not in things
            for stays in [one.id in fits and one.id not in self._placed]
        ]
        missing += [Missing(gone.entity, 0.08, holding) for gone in self._gone.values()]
        arrived = [
            self._before is not None
            and self._before.sees_through(spread(one.cloud, 200).points).mean() > 0.15
            for one in strangers
        ]
        matches = match(strangers, arrived, missing)
        numbers = {label: label for label in things if label > 0}
        for index, stranger in enumerate(strangers):
            self._last_number += index not in matches
            numbers[stranger.id] = matches.get(index, self._last_number)
        return numbers

    def _entity(self, scene: Scene, thing: SceneObject, fit: Fit | None) -> Entity:
        """It keeps its belief while that explains the view. Otherwise the view is added to it."""
        fresh = Entity.seen(scene, thing)
        if fit is None:
            return replace(fresh, evidence=self._share_of_former(thing))
        shown = fit.share_shown(scene, thing.id)
        news = np.isinf(fit.distances_of(spread(thing.cloud, 400).points, ON_SHAPE)).mean()
        tipped = tilt_of(fit.matrix) > _TIPPED and self._share_of_former(thing) > _MOSTLY_SHOWN
        # On another side it is better seen afresh, as is a shape that hardly fits.
        if tipped or (fit.placed and news > _MISFIT):
            return replace(fresh, evidence=self._share_of_former(thing))
        fullest = fit.belief.cloud.transformed(fit.matrix)
        is_fuller = shown > _MOSTLY_SHOWN or area(thing.cloud) > area(fullest)
        cloud = thing.cloud if is_fuller else fullest
        belief, pose = fit.belief, fit.pose
        if news > _NEWS:
            known = belief.seen_sparsely.transformed(fit.matrix)
            apart = Model(thing.cloud.points).distances(known.points, ON_SHAPE) > ON_SHAPE
            known = known.select(apart & ~fit.readings.refute(known.points))
            others = known if is_fuller else Cloud.joined([known, thing.cloud])
            belief, pose = Belief(scene, thing.id, cloud, others), None
        parts = thing.id, cloud, *upright_box(cloud.points)
        former = self._world.entities.get(thing.id) if self._world else None
        # One look's slip must not free a bin, nor fix what the arm has moved.
        furniture = not fit.placed and (former.furniture if former else thing.furniture)
        return Entity(*parts, belief, pose, True, shown, furniture=furniture)

    def _share_of_former(self, thing: SceneObject) -> float:
        """How much of an object is seen, if it does not lie as it did."""
        former = self._world.entities.get(thing.id) if self._world else None
        return min(1.0, area(thing.cloud) / (0.7 * area(former.cloud))) if former else 1.0

    def _hidden(
        self, old: World, seen: Mapping[int, Entity], fits: Mapping[int, Fit], readings: Readings
    ) -> list[Entity]:
        hidden = []
        for number, one in old.entities.items():
            if number in seen:
                continue
            if len(seen) and (holder := old.container_of(number)) in seen:
                assert holder is not None and isinstance(one.belief, Belief)
                shift = seen[holder].centre - old.entity(holder).centre
                along = one.moved(make_pose(position=shift))
                if length(shift) > 0.02 and Fit(one.belief, along.motion, True, readings).stands:
                    hidden.append(along)
                    self._placed.add(number)
                    continue
            if number in fits:
                hidden.append(one.out_of_view())
        return hidden

    def _remember(self, old: World, world: World, view: Views) -> None:
        self._looks += 1
        for number, one in old.entities.items():
            self._gone[number] = _Gone(one.out_of_view(), self._looks)
        gone = [item for item in self._gone.items() if item[0] not in world.entities]
        self._gone = dict(gone[-_MOST_GONE:])
        self._last_seen |= {one.id: self._looks for one in world.objects}
        self._last_seen = {n: self._last_seen[n] for n in (*world.entities, *self._gone)}
        # What only a passing look from the wrist has shown is no surer than when it was let go.
        self._placed -= {*np.flatnonzero(np.bincount(world.labels[::2, ::2].ravel())).tolist()}
        self._placed &= world.entities.keys()
        self._world, self._before = world, view
