"""The six nodes and the simulator, as `tutee up` starts them."""

import runpy
from pathlib import Path


def generate_launch_description():
    description = runpy.run_path(str(Path(__file__).with_name("stack.py")))["description"]
    return description({"scene": "The scene file. Default: config/scene.yaml."})
