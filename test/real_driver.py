"""The real franka_ros2, started as the manual says, with franka-sim for its robot."""

import os
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.managers import BaseManager
from pathlib import Path

import numpy as np
import pytest
from real_nodes import Launched
from real_table import Table
from ros_cells import apart, started
from ros_graph import eventually

from tutee.ros.graph import describe

FRANKA_SIM = Path(__file__).parents[1] / ".venv" / "franka-sim" / "bin" / "python"
_SERVER = Path(__file__).with_name("real") / "franka_sim_at_table.py"
_SCENE = """
objects: [{name: can, category: can, at: [0.5, -0.2]}]
camera: {at: [1.1, -0.45, 0.95], look_at: [0.42, 0, 0.15], width: 320, height: 240}
"""


class SensingTable(Table):
    """franka-sim calls `senses` and `fingers`."""

    pulled_to = None

    def senses(self):
        with self.world.lock:
            drive = self.world.drive
            drive.error = ""  # the robot keeps it until its recovery
            state = drive.state()
        return state.width, state.force.tolist(), drive.reflexes, self.pulled_to

    def fingers(self, width, force):
        with self.world.lock:
            self.world.drive.start_fingers(width, force)
        eventually(lambda: not self.world.drive.fingers_moving)
        return self.world.drive.state().width

    def pull(self, joints):
        """As a person does, until the arm is there or gives way no more. Returns how far it got."""
        start = now = np.array(self.reported)
        self.pulled_to, before = np.asarray(joints).tolist(), np.inf
        while np.abs(now - before).max() > 0.003:
            time.sleep(0.5)
            before, now = now, np.array(self.reported)
        self.pulled_to = None
        return np.abs(now - start).max()


@contextmanager
def franka_ros2(folder):
    """Yields the table."""
    (folder / "scene.yaml").write_text(_SCENE)
    with apart("built_in", folder), pytest.MonkeyPatch.context() as patch, ExitStack() as running:
        graph = describe([], robot="fr3", parameters={"simulator.scene": f"{folder}/scene.yaml"})
        for name, value in graph.environment.items():
            patch.setenv(name, value)
        table = running.enter_context(started("table", graph.ros_arguments(), SensingTable))
        running.enter_context(_franka_sim(folder, table))
        words = "franka_fr3_moveit_config", "moveit.launch.py", "robot_ip:=127.0.0.1"
        driver = running.enter_context(Launched(folder / "driver", *words))
        driver.wait_for(lambda: driver.log.count("Configured and activated") == 3)
        yield table


@contextmanager
def _franka_sim(folder, table):
    class Manager(BaseManager):
        pass

    Manager.register("table", lambda: table, exposed=("senses", "fingers"))
    server = Manager(authkey=b"").get_server()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    log = folder / "franka-sim.log"
    command = [FRANKA_SIM, "-I", _SERVER, server.address]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as robot:
        try:
            with suppress(PermissionError):  # a robot has a computer of its own
                os.sched_setscheduler(robot.pid, os.SCHED_FIFO, os.sched_param(60))
            eventually(lambda: "(headless)" in log.read_text() or robot.poll() is not None)
            assert robot.poll() is None
            yield
        finally:
            robot.kill()
            print(log.read_text()[-5000:])
