import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from tutee.cli import main as front

LARGEST = {"torch", "open3d", "mujoco"}
HEAVY = LARGEST | {"embreex", "numba", "sklearn", "scipy", "matplotlib", "onnxruntime"}
LISTS = [f"{kind} list" for kind in ("concept", "object", "affordance", "grasp", "region", "task")]
STACKING = Path(__file__).parents[2] / "examples/tasks/stacking"
SIM = "--sim tutee-output/demo-2/scene.yaml"


@pytest.fixture(scope="module")
def demo_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "tutee-output/demo").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as monkeypatch, redirect_stdout(io.StringIO()) as printed:
        monkeypatch.chdir(folder)
        assert front.main(["demo", "--memory", "memory", "--json"]) == 0
        reply = json.loads(printed.getvalue())
        assert front.main(["record", "frame", *SIM.split()]) == 0
    return folder, reply


@pytest.fixture
def demo(demo_run, tmp_path):
    """The demo's reply. Its files, its memory and a frame of its table are in this folder."""
    shutil.copytree(demo_run[0], tmp_path, dirs_exist_ok=True)
    return demo_run[1]


def test_a_command_imports_no_heavy_library_that_it_does_not_use(demo):
    shutil.copytree(STACKING, "pddl")
    on_recordings = [
        "region teach mat 0.5,0,0.2,0.2",
        "look --frame frame",
        "object teach 1 can --frame frame",
        "concept show near",
        "concept ask can near 3 --frame frame",
        "grasp try can --frame frame",
        "place can near 3 --frame frame",
        "task learn towers --domain pddl/domain.pddl --problem pddl/experience.pddl "
        "--plan pddl/experience.plan",
        "task plan towers --problem pddl/experience.pddl",
        "memory export all.tutee",
        "--memory other memory import all.tutee",
        "undo",
        "redo",
        "profile init",
    ]
    barred = {
        **dict.fromkeys(["--help", *LISTS], HEAVY),
        **dict.fromkeys(on_recordings, LARGEST),
        f"place can near 3 {SIM} --plan-only": {"torch"},
        "concept teach up --teacher builtin:upright --queries 12": {"torch"},
    }
    script = f"""import sys
from tutee.cli.main import main
for command, barred in {barred!r}.items():
    assert main(command.split()) == 0, command
    assert not barred & set(sys.modules), (command, barred & set(sys.modules))"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_help_lists_every_command(capsys):
    assert front.main(["--help"]) == 0
    shown = capsys.readouterr().out
    assert [name for name in front.tutee.commands if f"\n  {name} " not in shown] == []


@pytest.mark.parametrize(
    "command", ["", "nonsense", "concept teach", "look", "concept teach x --queries many"]
)
def test_bad_usage_is_one_json_object(cli, command):
    assert cli(*command.split(), status=2)["reason"] == "bad_usage"


def test_a_fault_is_one_json_object_too(monkeypatch, capsys):
    monkeypatch.setattr("tutee.memory.store.Memory.undo", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        front.main(["undo", "--json"])
    assert json.loads(capsys.readouterr().out)["reason"] == "internal_error"


_WORDS = ["1", "3", "near", "at", "not", "and", "(", "yes", "-0.1", "0.5,", "@0.5,0.2", "nan,1", ""]
_VERBS = [
    "place",
    "concept ask",
    "concept correct",
    "object ask",
    "affordance teach",
    "grasp teach 1 --pose",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.sampled_from(_VERBS), st.lists(st.sampled_from(_WORDS) | st.text(), max_size=6))
def test_any_words_get_an_answer(demo, verb, words):
    assert front.main([*verb.split(), *words, "--frame", "frame"]) in (0, 1, 2)


@pytest.mark.parametrize(("shell", "first"), [("bash", "plain,teach"), ("zsh", "plain\nteach")])
def test_the_shell_completes_commands(shell, first):
    asking = {
        "_TUTEE_COMPLETE": f"{shell}_complete",
        "COMP_WORDS": "tutee concept te",
        "COMP_CWORD": "2",
    }
    printed = subprocess.check_output(
        [Path(sys.executable).with_name("tutee")], env=os.environ | asking, text=True
    )
    assert printed.startswith(first)


def test_a_relation_needs_no_quotes(demo, cli):
    def asked(*words):
        return cli("concept", "ask", 1, *words, 3, "--frame", "frame")["score"]

    assert asked("not", "near") == asked("not near") == pytest.approx(1 - asked("near"))
    reply = cli("place", 1, "at", "0.5,", "-0.1", "--frame", "frame")
    assert reply["message"].startswith("Object 1 would go to 0.50,-0.10")


def test_look_leaves_out_a_relation_that_it_cannot_tell(demo, cli, monkeypatch):
    for score, count in ((0.55, 0), (0.95, 6)):
        judge = "tutee.concepts.bootstrapped.BootstrappedConcept.judge_all"
        monkeypatch.setattr(judge, lambda _, views, s=score: [s] * len(views))
        assert len(cli("look", "--frame", "frame")["relations"]) == count


def test_forgetting_names_the_task_that_needs_it(demo, cli):
    cli("task", "teach", "serve", "--step", "1 near 3", *SIM.split(), "--animation", "new/a.gif")
    assert Image.open("new/a.gif").n_frames > 20
    reply = cli("concept", "forget", "near", status=2)
    assert (reply["reason"], reply["tasks"]) == ("name_in_use", ["serve"])


def test_the_demo_does_the_main_job_and_its_advice_works(demo, cli):
    reply = demo
    mug, can = (np.array(reply["true_poses"][name])[:3, 3] for name in ("mug", "can"))
    assert np.linalg.norm(mug - can) < 0.15 and reply["kept"]
    assert len(reply["steps"]) == 4 and np.linalg.norm(can[:2] - (0.66, 0.02)) < 0.03
    assert reply["animation"] == "tutee-output/demo-2/demo.gif"
    assert Image.open(reply["animation"]).n_frames > 20
    advice = [
        shlex.split(line)[1:]
        for line in reply["message"].splitlines()
        if line.startswith("  tutee") and "#" not in line
    ]
    assert [cli(*words) for words in advice][-1]["moved"]
