"""Starts franka-sim with its motion limits enforced. Run it with `.venv/franka-sim/bin/python`.

It takes franka-sim's own options. A busy machine cannot promise a real-time kernel's millisecond,
so here the robot's time waits for each command, and no packet is ever late.
"""

import os
import socket
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from franka_sim import FrankaSimServer, run_server_main
from franka_sim.mujoco_franka_sim import MujocoFrankaSim

PATIENCE = 0.8  # seconds; libfranka gives up on a robot that is silent for one
wait_for_the_command = FrankaSimServer._drain_gate


def in_lockstep(server, answer_deadline=0.0):
    patience = PATIENCE if server._motion_has_commands else 0.0
    waited = wait_for_the_command(server, time.perf_counter() + patience)
    server.physics_sim.step()
    return waited


def stand_by(physics):
    while physics.running:
        time.sleep(0.1)


def write_model(path):
    """Without the visual meshes, which take seconds to load."""
    assets = Path(find_spec("franky_sim").origin).with_name("assets")
    model = ElementTree.parse(assets / "fr3.xml")
    model.find("compiler").set("meshdir", str(assets / "meshes"))
    for body in list(model.iter("body")):
        for geom in body.findall("geom[@class='visual']"):
            body.remove(geom)
    used = {geom.get("mesh") for geom in model.iter("geom")}
    for mesh in model.findall("asset/mesh"):
        if mesh.get("name") not in used:
            model.find("asset").remove(mesh)
    model.write(path)


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("franka-sim listens on every address. Run it under scripts/isolated.sh.")
    FrankaSimServer._drain_gate, FrankaSimServer._DRAIN_GATE_TIMEOUT = in_lockstep, PATIENCE
    MujocoFrankaSim.run_simulation = stand_by
    with tempfile.NamedTemporaryFile(suffix=".xml") as file:
        write_model(file.name)
        os.environ["FR3_MJCF"] = file.name
        sys.argv.append("--enforce-motion-limits")
        run_server_main()
