"""The six nodes, attached to a running driver and camera, as `tutee up --robot` starts them."""

import runpy
from pathlib import Path


def generate_launch_description():
    description = runpy.run_path(str(Path(__file__).with_name("stack.py")))["description"]
    arguments = {
        "robot": "The cell's profile, from `tutee profile init`; or panda or fr3.",
        "scene": "With a scene file, the simulator plays the profile's drivers.",
    }
    return description(arguments, required=["robot"])
