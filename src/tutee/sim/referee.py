"""What a command did to the table and to people, by the true state. The robot cannot read it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull
from tutee.sim.physics import Physics

# An object that tilts more from every allowed way up has fallen.
_FALLEN = math.cos(math.radians(45))
_TURNED = math.cos(math.radians(30))  # a hand that tilted more has turned its object on purpose
_FLICKER = 0.05  # seconds
_ROLLS = 1.2  # ratio of its weight's highest to lowest place, under which an object only rolled


class Ruling(TypedDict):
    fall_mm: float  # the largest gap under an object when it left the hand
    person_n: float  # the largest force on a person
    toppled: list[str]
    reflexes: int
    seconds: float


@dataclass
class _Stance:
    """Which ways up an object may be. Each is the world's z, in the object's own frame."""

    corners: Floats  # of its hull, from its centre of mass
    allowed: list[Floats] = field(default_factory=list)
    lowest: float = math.inf  # its centre of mass has been over its lowest point
    highest: float = 0.0

    def height(self, up: Floats) -> float:
        return -float((self.corners @ up).min())

    def allow(self, *ups: Floats) -> None:
        self.allowed, self.lowest, self.highest = list(ups), math.inf, 0.0
        self.note(ups[-1])

    def note(self, up: Floats) -> None:
        height = self.height(up)
        self.lowest, self.highest = min(self.lowest, height), max(self.highest, height)

    def fallen(self, up: Floats) -> bool:
        turned = all(up @ allowed < _FALLEN for allowed in self.allowed)
        return turned and self.highest > _ROLLS * self.lowest


@dataclass(frozen=True)
class _Grip:
    name: str
    world_from_hand: Floats  # rotations, when it began
    world_from_object: Floats


class Referee:
    """Counts from its making, or from the latest `restart`."""

    def __init__(self, world: Physics) -> None:
        self._world = world
        self._stances: dict[str, _Stance] = {}
        self._touched: set[str] = set()
        self._leaving: dict[str, tuple[float, float]] = {}  # when it began, and the gap then
        self._grip: _Grip | None = None
        self.restart()
        world.watchers.append(self._watch)
        world.put_watchers.append(self._accept)

    def restart(self) -> None:
        """Begin a new command, on the table as it is."""
        with self._world.lock:
            self._began, self._reflexes = self._world.time, self._world.drive.reflexes
            self._fall = self._on_person = 0.0
            self._toppled: set[str] = set()
            for name in self._world.bodies:
                self._accept(name)

    def ruling(self) -> Ruling:
        world = self._world
        with world.lock:
            held = self._grip.name if self._grip else None
            fallen = {name for name in world.bodies if name != held and self._fallen(name)}
            return Ruling(
                fall_mm=round(1000 * self._fall, 1),
                person_n=round(self._on_person, 1),
                toppled=[name for name in self._stances if name in fallen | self._toppled],
                reflexes=world.drive.reflexes - self._reflexes,
                seconds=round(world.time - self._began, 2),
            )

    def _watch(self) -> None:
        world = self._world
        with world.lock:
            touched, held = world.touched(), world.held()
            left = self._touched - touched
            if self._grip and self._grip.name != held:
                if not world.drive.gripping:
                    left.add(self._grip.name)
                self._let_go(self._grip)
            if held and not self._grip:
                self._take(held)
            self._touched = touched
            self._note_falls(left, held)
            self._on_person = max(self._on_person, world.person.force())
            for name in world.turning():
                self._stances[name].note(self._rotation(name)[2])

    def _note_falls(self, left: set[str], held: str | None) -> None:
        """A contact that flickers for a tick or two, within closed fingers, is no letting go."""
        now = self._world.time
        for name in left - self._leaving.keys():
            self._leaving[name] = now, self._world.footing(name)[0]
        for name, (since, _) in list(self._leaving.items()):
            if name == held:
                del self._leaving[name]
            elif now - since > _FLICKER or not self._world.drive.gripping:
                self._fall = max(self._fall, self._leaving.pop(name)[1])

    def _accept(self, name: str) -> None:
        world = self._world
        if name not in self._stances:
            mesh = next(prop.mesh for prop in world.props if prop.name == name)
            corners = convex_hull(mesh.vertices).vertices
            self._stances[name] = _Stance(corners - world.model.body_ipos[world.bodies[name]])
        self._stances[name].allow(self._rotation(name)[2])
        self._touched.discard(name)

    def _take(self, name: str) -> None:
        if self._fallen(name):
            self._toppled.add(name)
        self._grip = _Grip(name, self._world.hand_pose()[:3, :3], self._rotation(name))

    def _let_go(self, grip: _Grip) -> None:
        """It may be as the hand turned it. One that swung in the fingers may not have lain down."""
        turn = self._world.hand_pose()[:3, :3] @ grip.world_from_hand.T
        stance, now = self._stances[grip.name], self._rotation(grip.name)[2]
        stood_up = _ROLLS * stance.height(now) > stance.height(grip.world_from_object[2])
        as_turned = (turn @ grip.world_from_object)[2]
        stance.allow(as_turned, *([now] if turn[2, 2] < _TURNED or stood_up else []))
        stance.note(now)
        self._grip = None

    def _fallen(self, name: str) -> bool:
        return self._stances[name].fallen(self._rotation(name)[2])

    def _rotation(self, name: str) -> Floats:
        return np.array(self._world.data.xmat[self._world.bodies[name]]).reshape(3, 3)
