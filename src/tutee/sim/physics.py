"""A simulated table with a Panda. Only teachers and scoring may read its true poses."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product

import mujoco
import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import Body
from tutee.geometry.hulls import convex_hull
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose, transform
from tutee.robot.description import FINGERS, LINKS, convex_pieces
from tutee.robot.settings import Box, Settings
from tutee.shapes.render import Item
from tutee.sim.drive import Drive
from tutee.sim.model import TIMESTEP, build_model
from tutee.sim.props import Prop

SIM_SETTINGS = Settings(speed=0.6)
TABLE = Box((-0.3, -0.8, -0.04), (1.0, 0.8, 0.0))
TICK = 0.01
_TOUCHING = 0.004  # overlap that a scene file may have, since positions are typed by eye


class Physics:
    """Time passes only in `step`. Hold `lock` to use it from several threads."""

    def __init__(self, props: Sequence[Prop], settings: Settings = SIM_SETTINGS) -> None:
        self.props = tuple(props)
        self.settings = settings
        self.lock = threading.RLock()
        self.watchers: list[Callable[[], None]] = []  # called after each tick
        self._model = build_model(props, settings)
        self._data = mujoco.MjData(self._model)
        self._bodies = {prop.name: self._model.body(f"prop{i}").id for i, prop in enumerate(props)}
        self._fixtures = [
            Item(_box_mesh(box), np.eye(4), (0.76, 0.68, 0.56))
            for box in (TABLE, *settings.obstacles)
        ]
        self.drive = Drive(self._model, self._data, settings.limits)
        self.drive.put(np.array(settings.look_joints))
        self._separate()
        self.settle()

    @property
    def time(self) -> float:
        return float(self._data.time)

    def step(self, seconds: float = TICK) -> None:
        for _ in range(max(round(seconds / TICK), 1)):
            with self.lock:
                for _ in range(round(TICK / TIMESTEP)):
                    self.drive.before_step()
                    mujoco.mj_step(self._model, self._data)
                self.drive.after_tick()
            for watcher in self.watchers:
                watcher()

    def at_rest(self) -> bool:
        speeds = np.abs(self._data.qvel[9:]).reshape(-1, 6)
        return bool((speeds < (0.003, 0.003, 0.003, 0.06, 0.06, 0.06)).all())

    def settle(self, longest: float = 3.0) -> None:
        """Step until every prop has stayed at rest for a moment."""
        deadline, calm = self.time + longest, 0
        while calm < 4 and self.time < deadline:
            self.step(0.03)
            calm = calm + 1 if self.at_rest() else 0

    def true_poses(self) -> dict[str, Floats]:
        """Physics from mesh file, by the props' names."""
        return {name: self._pose(body) for name, body in self._bodies.items()}

    def true_bodies(self) -> dict[str, Body]:
        poses = self.true_poses()
        return {
            prop.name: Body(
                poses[prop.name] @ make_pose(position=prop.mesh.centre),
                prop.mesh.size,
                prop.category,
            )
            for prop in self.props
        }

    def put(self, name: str, pose: Floats) -> None:
        """Move a prop as a person's hand would."""
        with self.lock:
            start = self._model.jnt_qposadr[self._model.body_jntadr[self._bodies[name]]]
            self._data.qpos[start : start + 3] = pose[:3, 3]
            mujoco.mju_mat2Quat(self._data.qpos[start + 3 : start + 7], pose[:3, :3].ravel())
            mujoco.mj_forward(self._model, self._data)

    def items(self) -> list[Item]:
        """What a camera could see: the props in order, then the table and the robot."""
        with self.lock:
            poses = self.true_poses()
            items = [Item(prop.mesh, poses[prop.name], prop.color) for prop in self.props]
            items += self._fixtures
            for link in (*LINKS, *FINGERS):
                shade = 0.25 if link in FINGERS else 0.95
                pose = self._pose(self._model.body(link).id)
                items.append(Item(_link_mesh(link), pose, (shade,) * 3))
        return items

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Whatever happens inside is undone afterwards."""
        data, drive = copy.copy(self._data), dict(vars(self.drive))
        forces = self._model.actuator_forcerange.copy()
        try:
            yield
        finally:
            mujoco.mj_copyData(self._data, self._model, data)
            self._model.actuator_forcerange[:] = forces
            vars(self.drive).update(drive)

    def _pose(self, body: int) -> Floats:
        return make_pose(self._data.xmat[body].reshape(3, 3), self._data.xpos[body])

    def _separate(self) -> None:
        """Stack a prop that is given over an earlier one, and refuse any other overlap."""
        mujoco.mj_forward(self._model, self._data)
        for prop in self.props:
            if not TABLE.contains(transform(prop.pose, prop.mesh.centre) * (1, 1, 0)):
                raise BadInput(
                    "bad_scene",
                    f"{prop.name!r} is off the table, which spans x {TABLE.low[0]} to "
                    f"{TABLE.high[0]} and y {TABLE.low[1]} to {TABLE.high[1]}. `at` is in metres.",
                )
        names = {body: name for name, body in self._bodies.items()}
        step_up = make_pose(position=(0, 0, 0.002))
        for name, body in self._bodies.items():
            # MuJoCo 3.17 finds no contact between shapes that coincide exactly.
            if any(np.allclose(self._pose(body), self._pose(one)) for one in names if one < body):
                self.put(name, step_up @ self._pose(body))
            depth = _TOUCHING
            while (other := self._overlapped(body, depth)) is not None:
                if other not in names or not (depth == 0 or self._stands_over(name, names[other])):
                    what = repr(names[other]) if other in names else "the robot or the table"
                    raise BadInput("bad_scene", f"{name!r} overlaps {what}. Change its `at`.")
                self.put(name, step_up @ self._pose(body))
                depth = 0

    def _overlapped(self, body: int, depth: float) -> int | None:
        """An earlier body that this one sinks into."""
        contacts = self._data.contact
        pairs = np.sort(self._model.geom_bodyid[contacts.geom[contacts.dist < -depth]], axis=1)
        return next((int(first) for first, second in pairs if second == body), None)

    def _stands_over(self, upper: str, lower: str) -> bool:
        bodies = self.true_bodies()
        level = np.append(bodies[upper].pose[:2, 3], bodies[lower].pose[2, 3])
        inside = np.abs(transform(invert(bodies[lower].pose), level)) < bodies[lower].size / 2
        return bool(inside.all())


@cache
def _link_mesh(link: str) -> Mesh:
    hulls = [convex_hull(piece) for piece in convex_pieces(link)]
    starts = np.cumsum([0, *(len(hull.vertices) for hull in hulls)])
    faces = [hull.faces + start for hull, start in zip(hulls, starts, strict=False)]
    return Mesh(np.concatenate([hull.vertices for hull in hulls]), np.concatenate(faces))


@cache
def _box_mesh(box: Box) -> Mesh:
    return convex_hull(np.array(list(product(*zip(box.low, box.high, strict=True)))))
