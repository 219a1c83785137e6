"""What a person does to a simulated table by hand: move, add and take away objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import count, product

import numpy as np
from scipy.spatial import KDTree

from tutee.errors import CannotDo
from tutee.formats.scene_file import MOST_OBJECTS, ObjectEntry, Triple
from tutee.geometry.arrays import Floats, length
from tutee.geometry.hulls import surface_points
from tutee.geometry.poses import make_pose, transform
from tutee.geometry.viewer import TABLE_MIDDLE
from tutee.perception.colors import color_word
from tutee.sim.layout import TABLE, is_over
from tutee.sim.props import Prop, color_of, prop_from_entry
from tutee.sim.simulation import Simulation

_STEP = 0.003  # metres by which an object is lifted, or held back, until it is clear
_TOUCHING = 0.001  # metres of overlap that are only contact
_COLORS = ("red", "green", "gold", "purple", "deeppink", "blue", "darkorange")
# Within easy reach, and in the default camera's view.
_SPOTS = np.array([*product(np.linspace(0.42, 0.68, 14), np.linspace(-0.33, 0.33, 34))])
_ELBOW_ROOM, _LEAST_ROOM = 0.07, 0.01  # metres around a new object: ample, and the least


class Arranger:
    """The arm must be empty and at rest. The robot learns of a change only by looking."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._world = simulation, simulation.world
        self._first = self._props()  # each as it was when it came onto the table
        self._own = {*self._first}
        scene = simulation.scene
        self._entries = {entry.name: entry for entry in scene.objects} if scene else {}

    def name_at(self, points: Floats) -> str:
        """Of the object on which these points of a view lie."""

        def gap(prop: Prop) -> float:
            surface = transform(prop.pose, surface_points(prop.mesh, 0.006))
            return float(np.median(KDTree(surface).query(points[:: len(points) // 100 + 1])[0]))

        return min(self._props().values(), key=gap).name

    def move(self, name: str, by: tuple[float, float]) -> None:
        """With all that it carries. It lands on what is under its middle, and stops at the rest."""
        world, props, going = self._world, self._props(), self._with_its_load(name)
        lowest = transform(props[name].pose, props[name].mesh.vertices)[:, 2].min()
        others = [prop for prop in props.values() if prop.name not in going]

        def put(shift: Floats) -> Prop:
            for one in going:
                world.put(one, make_pose(position=shift) @ props[one].pose)
            return replace(props[name], pose=make_pose(position=shift) @ props[name].pose)

        with world.lock:
            for share in np.linspace(1, 0, int(np.hypot(*by) / _STEP) + 2)[:-1]:
                shift = np.array([share * by[0], share * by[1], -lowest])
                there = put(shift)
                if not TABLE.contains(transform(there.pose, there.mesh.centre) * (1, 1, 0)):
                    continue
                while self._is_stuck(going) and any(is_over(there, one) for one in others):
                    shift[2] += _STEP
                    put(shift)
                if not self._is_stuck(going):
                    break
            else:
                put(np.zeros(3))
        world.settle()

    def add(self, category: str) -> None:
        """On a free spot near the table's middle, in a colour of its own."""
        props = self._props()
        taken = {_color_word(entry.color) for entry in self._entries.values()}
        name = next(name for n in count(1) if (name := f"{category} {n}") not in self._first)
        color = next((color for color in _COLORS if _color_word(color) not in taken), None)
        entry = ObjectEntry(name=name, category=category, at=[0, 0], color=color)
        room = np.full(len(_SPOTS), np.inf)
        for prop in props.values():
            apart = length(_SPOTS - transform(prop.pose, prop.mesh.centre)[:2])
            room = np.minimum(room, apart - _radius(prop))
        room -= _radius(prop_from_entry(entry, self._simulation.folder))
        if room.max() < _LEAST_ROOM or len(props) >= MOST_OBJECTS:
            raise CannotDo("no_room", "There is no room for it. Move or take away an object first.")
        merit = 10 * np.minimum(room, _ELBOW_ROOM) - length(_SPOTS - TABLE_MIDDLE[:2])
        entry = entry.model_copy(update={"at": _SPOTS[merit.argmax()].tolist()})
        prop = prop_from_entry(entry, self._simulation.folder)
        self._entries[name], self._first[name] = entry, prop
        self._set({**props, name: prop})
        self._world.settle()

    def remove(self, name: str) -> None:
        self._set({other: prop for other, prop in self._props().items() if other != name})
        self._world.settle()

    def put_back(self) -> None:
        """The scene's own objects return if they were taken away. Added ones go where they came."""
        world, kept = self._world, self._own | self._world.bodies.keys()
        props = {name: prop for name, prop in self._first.items() if name in kept}
        if kept != world.bodies.keys():
            self._set(props)
        for name, prop in props.items():
            world.put(name, prop.pose)
        for name in reversed(props):
            while name not in self._own and self._is_stuck({name}):  # its place is taken
                world.put(name, make_pose(position=(0, 0, _STEP)) @ world.true_poses()[name])
        world.settle()

    def _props(self) -> dict[str, Prop]:
        poses = self._world.true_poses()
        return {prop.name: replace(prop, pose=poses[prop.name]) for prop in self._world.props}

    def _set(self, props: Mapping[str, Prop]) -> None:
        simulation = self._simulation
        self._world.set_props(list(props.values()))
        if scene := simulation.scene:
            entries = [self._entries[name] for name in props]
            events = [event for event in scene.events if event.move in (None, *props)]
            simulation.scene = scene.model_copy(update={"objects": entries, "events": events})
        pending = simulation.events.pending
        pending[:] = [event for event in pending if event.move in (None, *props)]

    def _with_its_load(self, name: str) -> set[str]:
        bearers = {other: self._world.footing(other)[1] for other in self._world.bodies}
        going = {name}
        while more := {one for one, its in bearers.items() if its and its <= going} - going:
            going |= more
        return going

    def _is_stuck(self, names: set[str]) -> bool:
        """Whether one of them cuts into anything but the others and the table."""
        world = self._world
        contacts, own = world.data.contact, [world.bodies[name] for name in names]
        pairs = world.model.geom_bodyid[contacts.geom]
        foreign = (np.isin(pairs, own).sum(axis=1) == 1) & (contacts.geom.min(axis=1) > 0)
        return bool((contacts.dist[foreign] < -_TOUCHING).any())


def _color_word(color: str | Triple | None) -> str | None:
    """What a sentence would call it: crimson is "red" too."""
    return color_word(np.array([rgb])) if (rgb := color_of(color)) else None


def _radius(prop: Prop) -> float:
    corners = transform(prop.pose, prop.mesh.vertices)[:, :2]
    return float(length(corners - transform(prop.pose, prop.mesh.centre)[:2]).max())
