"""The stack, with Isaac Gym drawing the queries and the training views."""

import runpy
from pathlib import Path


def generate_launch_description():
    description = runpy.run_path(str(Path(__file__).with_name("stack.py")))["description"]
    arguments = {
        "python": "The Python 3.8 that has Isaac Gym. Default: $TUTEE_ISAAC_GYM_PYTHON.",
        "folder": "Or the folder that a running worker serves. Default: $TUTEE_ISAAC_GYM_FOLDER.",
        "robot": "A real cell's profile. Default: the simulator.",
        "scene": "The simulator's scene file.",
    }
    return description(arguments, renderer="isaac_gym")
