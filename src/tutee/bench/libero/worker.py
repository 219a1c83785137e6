"""Runs LIBERO in its own Python: `python worker.py DESCRIPTOR`. It imports nothing of tutee's.

Each message on that connection names a method of `Benchmark` and its arguments.
"""

from __future__ import annotations

import gc
import sys
import time
from multiprocessing.connection import Connection
from typing import Any

import mujoco
import numpy as np
from libero.libero import benchmark
from libero.libero.envs import OffScreenRenderEnv
from robosuite.environments import base
from robosuite.utils import camera_utils
from robosuite.utils.binding_utils import MjSim


class QuickSim(MjSim):  # type: ignore[misc]
    """The same physics at half the cost, and one model for the tasks that share it."""

    _latest: tuple[str, Any] = "", None

    @classmethod
    def from_xml_string(cls, xml: str) -> Any:
        if xml != cls._latest[0]:
            cls._latest = "", None
            gc.collect()  # freed any later, its graphics would take the new ones with them
            cls._latest = xml, super().from_xml_string(xml)
        return cls._latest[1]

    stepping = False

    def forward(self) -> None:
        """robosuite asks for this twice in each step, which has just done it."""
        if not self.stepping:
            super().forward()

    def step(self) -> None:
        mujoco.mj_step2(self.model._model, self.data._data)
        mujoco.mj_step1(self.model._model, self.data._data)


class Benchmark:
    def __init__(self) -> None:
        self._env: Any = None
        self._judge: Any = None  # what `env.check_success` calls
        self._states: Any = None
        self._frames: dict[tuple[str, int, int, bool], tuple[Any, Any]] = {}  # of this very step

    def tasks(self, suite: str) -> int:
        return int(benchmark.get_benchmark(suite)().n_tasks)

    def load(self, suite: str, task: int) -> str:
        """Returns the sentence of the task's own file; in `_task` suites the list's is stale."""
        self._env = self._judge = None
        tasks = benchmark.get_benchmark(suite)()
        self._states = tasks.get_task_init_states(task)
        self._env = OffScreenRenderEnv(
            bddl_file_name=tasks.get_task_bddl_file_path(task),
            controller="JOINT_POSITION",
            use_camera_obs=False,
            hard_reset=False,
            ignore_done=True,
        )
        for name in self._env.env.observation_names:  # they are computed 25 times a step
            self._env.env.modify_observable(name, "enabled", False)
            self._env.env.modify_observable(name, "active", name == "robot0_joint_pos")
        # Each step would ask the judge twice, which takes as long as the physics.
        self._judge, self._env.env._check_success = self._env.env._check_success, lambda: False
        return str(self._env.language_instruction)

    def begin(self, state: int) -> None:
        self._env.seed(state)  # furniture is placed by the reset, and is no part of a state
        self._env.reset()
        self._frames.clear()
        self._env.set_init_state(self._states[state])

    def step(self, action: list[float]) -> tuple[Any, float]:
        """Returns the joints, and how far the fingers' joints are apart."""
        self._frames.clear()
        self._env.sim.stepping = True
        self._env.step(np.array(action))
        self._env.sim.stepping = False
        robot, positions = self._env.robots[0], self._env.sim.data.qpos
        one, other = positions[robot._ref_gripper_joint_pos_indexes]
        return positions[robot._ref_joint_pos_indexes], float(one - other)

    def calibration(self, camera: str) -> tuple[Any, float]:
        """Its optical frame in that of the arm's base, and its vertical field of view."""
        sim = self._env.sim
        pose = camera_utils.get_camera_extrinsic_matrix(sim, camera)
        pose[:3, 3] -= sim.data.get_body_xpos("robot0_link0")
        return pose, float(sim.model.cam_fovy[sim.model.camera_name2id(camera)])

    def frame(self, camera: str, width: int, height: int, colored: bool) -> tuple[Any, Any]:
        """Depth in metres, and colour."""
        key = camera, width, height, colored
        if key not in self._frames:
            self._frames[key] = self._drawn(*key)
        return self._frames[key]

    def _drawn(self, camera: str, width: int, height: int, colored: bool) -> tuple[Any, Any]:
        sim = self._env.sim
        flags = sim._render_context_offscreen.scn.flags
        flags[mujoco.mjtRndFlag.mjRND_SHADOW] = flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = colored
        color, depth = sim.render(width, height, camera_name=camera, depth=True)
        metres = camera_utils.get_real_depth_map(sim, depth[::-1]).astype(np.float32)
        return metres, color[::-1].copy() if colored else None

    # The rest is for the teacher and the judge. The robot gets none of it.

    def labels(self, camera: str, width: int, height: int) -> tuple[Any, list[str]]:
        """For each pixel, the index of the thing that it shows; and the things' names."""
        sim = self._env.sim
        geoms = sim.render(width, height, camera_name=camera, segmentation=True)[::-1, :, 1]
        model = sim.model
        names = [str(model.body_id2name(body)).removesuffix("_main") for body in range(model.nbody)]
        return model.body_rootid[model.geom_bodyid[geoms]].astype(np.int16), names

    def places(self) -> dict[str, list[float]]:
        """Of each object and piece of furniture, from the arm's base."""
        data = self._env.sim.data
        base = data.get_body_xpos("robot0_link0")
        bodies = self._env.env.obj_body_id
        return {name: (data.body_xpos[body] - base).tolist() for name, body in bodies.items()}

    def goal(self) -> list[list[str]]:
        return [list(fact) for fact in self._env.env.parsed_problem["goal_state"]]

    def succeeded(self) -> bool:
        return bool(self._judge())

    def cpu_seconds(self) -> float:
        return time.process_time()


def main() -> None:
    base.MjSim = QuickSim
    connection, served = Connection(int(sys.argv[1])), Benchmark()
    while True:
        try:
            name, arguments = connection.recv()
        except EOFError:
            return
        connection.send(getattr(served, name)(*arguments))


if __name__ == "__main__":
    main()
