"""franka-sim, joined to the table whose socket is the first argument. Its own Python runs this.

franka-sim has no objects and feels no force. So its hand is the table's, it reports the force that
the table's arm feels, and it has a collision reflex when that arm does.

The driver goes by the wall's clock, and two cores cannot run it and the stack at 1 kHz. So the
robot keeps to that clock, and takes a command only every few milliseconds. But the
driver limits the change of torque by the command, so while that limit bites, each step gets one.
"""

import runpy
import sys
import threading
import time
from multiprocessing.managers import BaseManager
from pathlib import Path

import numpy as np
from franka_sim import FrankaSimServer
from franka_sim.gripper.backend import FrankaHandSim
from franka_sim.mujoco_franka_sim import MujocoFrankaSim

CARTESIAN_REFLEX = 7  # of libfranka's errors
GUIDING_SPEED, GUIDING_FIRMNESS = 0.5, np.array([30, 30, 30, 30, 8, 8, 5])  # rad/s, Nm for each
STEP, FEWEST_STEPS, MOST_STEPS = 0.001, 4, 6  # seconds, and steps for each command
MOST_BEHIND, STEEP = 0.2, 0.9  # seconds, and Nm from one command to the next

BaseManager.register("table")
manager = BaseManager(sys.argv.pop(1), authkey=b"")
manager.connect()
table, pulled_to = manager.table(), None
build, own_torque = FrankaSimServer.__init__, MujocoFrankaSim.arm_control_torque
step, reached, torques = MujocoFrankaSim.step, 0.0, np.zeros(7)


class TablesHand(FrankaHandSim):
    def move(self, width, speed):
        self.width = table.fingers(width, None)
        return abs(self.width - width) < 0.002

    def grasp(self, width, epsilon_inner, epsilon_outer, speed, force):
        self.width = table.fingers(width, force)
        return -epsilon_inner < self.width - width < epsilon_outer


def feel(server, hand):
    global pulled_to
    reflexes = 0
    while True:
        earlier = reflexes
        hand.width, force, reflexes, pulled_to = table.senses()
        server.robot_state.state["O_F_ext_hat_K"] = [*(-one for one in force), 0.0, 0.0, 0.0]
        if reflexes > earlier:
            server._abort_with_error(CARTESIAN_REFLEX, "a collision")
        time.sleep(0.02)


def build_at_table(server, *arguments, **options):
    hand = TablesHand()
    build(server, *arguments, **options | {"gripper_backend": hand})
    threading.Thread(target=feel, args=(server, hand), daemon=True).start()


def with_a_persons_pull(physics):
    if (goal := pulled_to) is None:
        return own_torque(physics)
    joints, speeds = physics.data.qpos[:7], physics.data.qvel[:7]
    wanted = np.clip(4 * (goal - joints), -GUIDING_SPEED, GUIDING_SPEED)
    return own_torque(physics) + GUIDING_FIRMNESS * (wanted - speeds)


def step_by_the_clock(physics):
    global reached, torques
    earlier, torques = torques, np.array(physics.latest_torques)
    reached = max(reached, time.monotonic() - MOST_BEHIND)
    steps = 1
    if np.abs(torques - earlier).max() < STEEP:
        time.sleep(max(reached + FEWEST_STEPS * STEP - time.monotonic(), 0))
        steps = min(round((time.monotonic() - reached) / STEP), MOST_STEPS)
    step(physics, steps)
    reached += steps * STEP


MujocoFrankaSim.step = step_by_the_clock
FrankaSimServer.__init__, MujocoFrankaSim.arm_control_torque = build_at_table, with_a_persons_pull
runpy.run_path(Path(__file__).parents[1] / "examples" / "franka_sim_server.py", run_name="__main__")
