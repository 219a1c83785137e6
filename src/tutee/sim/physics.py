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

from tutee.formats.scene_file import HIGHEST, Rough
from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.bodies import Body
from tutee.geometry.hulls import convex_hull
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose
from tutee.robot.description import FINGERS, LINKS, skin
from tutee.robot.settings import Box, Settings
from tutee.shapes.render import Item
from tutee.sim.drive import Drive
from tutee.sim.fixtures import Fixture
from tutee.sim.layout import TABLE, check_layout, stack
from tutee.sim.model import TICK, TIMESTEP, build_model
from tutee.sim.person import Person
from tutee.sim.props import Prop
from tutee.sim.roughness import base_lean

__all__ = ["SIM_SETTINGS", "TABLE", "TICK", "Physics"]

SIM_SETTINGS = Settings(speed=0.6)  # a share of the joints' full speed
_BEARS = 0.3  # the least upward part of a contact's normal that can carry an object
_PROBE = 0.0007  # metres, of each step by which a prop is sunk to find its support
_TURNING = 0.06  # rad/s, above which a prop is not at rest


class Physics:
    """Time passes only in `step`. Hold `lock` to use it from several threads."""

    def __init__(
        self,
        props: Sequence[Prop],
        settings: Settings = SIM_SETTINGS,
        rough: Rough | None = None,
        seed: int = 0,
        fixtures: Sequence[Fixture] = (),
    ) -> None:
        check_layout(props, fixtures)
        self.settings, self.rough, self.fixtures = settings, rough, tuple(fixtures)
        # The robot takes its base to stand level. This is where its frame truly lies.
        pivot = make_pose(position=(0, 0, settings.base_height))
        self.world_from_nominal = pivot @ make_pose(base_lean(rough)) @ invert(pivot)
        self.lock = threading.RLock()
        self.watchers: list[Callable[[], None]] = []  # called after each tick
        self.put_watchers: list[Callable[[str], None]] = []
        self._seed = rough.seed if rough else seed
        self._build(props)
        self._fixtures = [
            Item(_box_mesh(box), np.eye(4), (0.76, 0.68, 0.56))
            for box in (TABLE, *settings.obstacles)
        ]
        self._fixtures += [Item(one.mesh(), one.pose, one.color) for one in fixtures]
        camera = settings.model.hand.camera_corners
        self._camera = None if camera is None else convex_hull(camera)
        self.drive.put(np.array(settings.look_joints))
        stack(self.model, self.data, props, list(self.bodies.values()), fixtures)
        self.settle()

    def set_props(self, props: Sequence[Prop]) -> None:
        """Have these on the table from now on, each at its `pose`. The arm must be at rest."""
        with self.lock:
            arm, reflexes = self.drive.state(), self.drive.reflexes
            self._build(props)
            self.drive.put(arm.joints, arm.width)
            self.data.time, self.drive.error, self.drive.reflexes = arm.stamp, arm.error, reflexes
            mujoco.mj_forward(self.model, self.data)
            for prop in props:
                self.put(prop.name, prop.pose)

    def _build(self, props: Sequence[Prop]) -> None:
        self.model = build_model(props, self.settings, self.rough, self.fixtures)
        self.props = tuple(props)
        self.data = mujoco.MjData(self.model)
        self._imagined = mujoco.MjData(self.model)  # never stepped, so nothing in it sleeps
        self.bodies = {prop.name: self.model.body(f"prop{i}").id for i, prop in enumerate(props)}
        self._links = {link: self.model.body(link).id for link in (*LINKS, *FINGERS)}
        self.is_robot = self.model.body_rootid == self._links[LINKS[0]]
        self.person = Person(self.model, self.data)
        self.drive = Drive(self.model, self.data, self._seed)

    @property
    def time(self) -> float:
        return float(self.data.time)

    def step(self, seconds: float = TICK) -> None:
        for _ in range(max(round(seconds / TICK), 1)):
            with self.lock:
                for _ in range(round(TICK / TIMESTEP)):
                    self.drive.before_step()
                    mujoco.mj_step(self.model, self.data)
                    self.drive.force.after_step()
                self.drive.after_tick()
            for watcher in self.watchers:
                watcher()

    def at_rest(self) -> bool:
        speeds = np.abs(self.data.qvel[9:]).reshape(-1, 6)
        return bool((speeds < (0.003,) * 3 + (_TURNING,) * 3).all())

    def settle(self, longest: float = 3.0) -> None:
        """Step until every prop has stayed at rest for a moment."""
        deadline, calm = self.time + longest, 0
        while calm < 4 and self.time < deadline:
            self.step(0.03)
            calm = calm + 1 if self.at_rest() else 0

    def true_poses(self) -> dict[str, Floats]:
        """World from mesh file, by the props' names."""
        return {name: self._pose(body) for name, body in self.bodies.items()}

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

    def hand_pose(self) -> Floats:
        return self._pose(self._links[LINKS[-1]])

    def tcp_pose(self) -> Floats:
        pose: Floats = self.hand_pose() @ self.settings.model.hand.hand_from_tcp
        return pose

    def touched(self) -> set[str]:
        """The props that the robot touches."""
        touching = self._touching(self.is_robot)
        return {name for name, body in self.bodies.items() if body in touching}

    def held(self) -> str | None:
        """The prop that both fingers press."""
        if not self.drive.gripping:
            return None
        bodies = np.arange(len(self.is_robot))
        left, right = (self._touching(bodies == self._links[finger]) for finger in FINGERS)
        return next((name for name, body in self.bodies.items() if body in left & right), None)

    def footing(self, name: str) -> tuple[float, set[str | None]]:
        """How far a prop would sink, and what would then bear it, with None for the table.

        A wall beside it bears nothing, and nor does the robot.
        """
        model, body, data = self.model, self.bodies[name], self._imagined
        height = model.jnt_qposadr[model.body_jntadr[body]] + 2
        with self.lock:
            data.qpos[:], data.mocap_pos[:] = self.data.qpos, (0, 0, -10)
            for sunk in np.arange(_PROBE, HIGHEST, _PROBE):
                data.qpos[height] -= _PROBE
                mujoco.mj_kinematics(model, data)
                mujoco.mj_collision(model, data)
                pairs = model.geom_bodyid[data.contact.geom]
                upward = data.contact.frame[:, 2] * np.where(pairs[:, 1] == body, 1, -1)
                own = (pairs == body).any(axis=1) & ~self.is_robot[pairs].any(axis=1)
                if (bearing := own & (upward > _BEARS)).any():
                    gap = sunk + (data.contact.dist[bearing] / upward[bearing]).min()
                    names = {body: name for name, body in self.bodies.items()}
                    others = set(pairs[bearing].ravel().tolist()) - {body}
                    return max(float(gap), 0.0), set(map(names.get, others))
        return HIGHEST, set()

    def robot_and_load(self) -> Mask:
        """Over MuJoCo's bodies."""
        bodies: Mask = self.is_robot.copy()
        bodies[[self.bodies[name] for name in self.touched()]] = True
        return bodies

    def turning(self) -> list[str]:
        spins = np.abs(self.data.qvel[9:]).reshape(-1, 6)[:, 3:].max(axis=1)
        return [self.props[index].name for index in np.flatnonzero(spins > _TURNING)]

    def put(self, name: str, pose: Floats) -> None:
        """Move a prop as a person's hand would."""
        with self.lock:
            start = self.model.jnt_qposadr[self.model.body_jntadr[self.bodies[name]]]
            self.data.qpos[start : start + 3] = pose[:3, 3]
            mujoco.mju_mat2Quat(self.data.qpos[start + 3 : start + 7], pose[:3, :3].ravel())
            mujoco.mj_forward(self.model, self.data)
            for watcher in self.put_watchers:
                watcher(name)

    def items(self, *, from_wrist: bool = False) -> list[Item]:
        """What a camera could see: the props in order, then the table, a person and the robot."""
        with self.lock:
            poses = self.true_poses()
            items = [Item(prop.mesh, poses[prop.name], prop.color) for prop in self.props]
            items += self._fixtures + self.person.items
            if self._camera and not from_wrist:
                items.append(Item(self._camera, self.tcp_pose(), (0.6, 0.6, 0.62)))
            for link, body in self._links.items():
                shade = 0.25 if link in FINGERS else 0.95
                items.append(Item(skin(link), self._pose(body), (shade,) * 3))
        return items

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Whatever happens inside is undone afterwards, and no watcher sees it."""
        data, drive = copy.copy(self.data), dict(vars(self.drive))
        forces, estimate = self.model.actuator_forcerange.copy(), copy.copy(self.drive.force)
        watchers = self.watchers, self.put_watchers
        self.watchers, self.put_watchers = [], []
        try:
            yield
        finally:
            mujoco.mj_copyData(self.data, self.model, data)
            self.model.actuator_forcerange[:] = forces
            vars(self.drive).update(drive, force=estimate)
            self.watchers, self.put_watchers = watchers

    def _touching(self, bodies: Mask) -> set[int]:
        pairs = self.model.geom_bodyid[self.data.contact.geom]
        return set(pairs[bodies[pairs][:, ::-1]].tolist())

    def _pose(self, body: int) -> Floats:
        return make_pose(self.data.xmat[body].reshape(3, 3), self.data.xpos[body])


@cache
def _box_mesh(box: Box) -> Mesh:
    return convex_hull(np.array(list(product(*zip(box.low, box.high, strict=True)))))
