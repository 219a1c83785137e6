import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HEAVY = {"torch", "open3d", "mujoco", "numba", "sklearn", "scipy", "matplotlib", "onnxruntime"}


@pytest.mark.parametrize(
    "command",
    ["--help", *(f"{group} list" for group in ("concept", "object", "grasp", "region", "task"))],
)
def test_help_and_lists_import_nothing_heavy(command):
    script = "import sys; from tutee.cli.main import main; assert main() == 0; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, *command.split()], text=True)
    assert not HEAVY & set(printed.split())


@pytest.mark.parametrize(
    "command", ["", "nonsense", "concept teach", "look", "concept teach x --queries many"]
)
def test_bad_usage_is_one_json_object(cli, command):
    assert cli(*command.split(), status=2)["reason"] == "bad_usage"


def test_the_shell_completes_commands():
    asking = {
        "_TUTEE_COMPLETE": "bash_complete",
        "COMP_WORDS": "tutee concept te",
        "COMP_CWORD": "2",
    }
    printed = subprocess.check_output(
        [Path(sys.executable).with_name("tutee")], env=os.environ | asking, text=True
    )
    assert printed.split() == ["plain,teach"]


def test_the_demo_does_the_main_job_and_its_advice_works(cli):
    Path("tutee-output/demo").mkdir(parents=True)
    reply = cli("demo")
    mug, can = (np.array(reply["true_poses"][name])[:3, 3] for name in ("mug", "can"))
    assert np.linalg.norm(mug - can) < 0.15 and reply["kept"]
    assert reply["animation"] == "tutee-output/demo-2/demo.gif"
    assert Image.open(reply["animation"]).n_frames > 20
    advice = [
        line.split()[1:]
        for line in reply["message"].splitlines()
        if line.startswith("  tutee") and "#" not in line
    ]
    assert [cli(*words) for words in advice][-1]["moved"]
