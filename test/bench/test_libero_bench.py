"""LIBERO itself takes 2 GB and stays out of the tests. These check what is around it."""

import json

import pytest

from tutee.bench.libero import run
from tutee.bench.run import Options
from tutee.errors import BadInput


def episode(task, cause="", state=20):
    outcome = {"success": not cause, "false_success": cause == "wrong_object", "cause": cause}
    words = {"sentence": f"task {task}", "said": "The arm cannot 'open': it only picks."}
    return {"suite": "libero_10", "task": task, "state": state, "steps": 600, **outcome, **words}


def options(out, **given):
    return Options("standard", None, 0, out, print, resume=True, **given)


def test_a_finished_run_is_reported_from_its_log_and_refusals_stand_apart(tmp_path):
    rows = [episode(0), episode(1, "wrong_object"), episode(2, "unsupported_verb")]
    lines = [json.dumps(row) + "\n" for row in (*rows, episode(0, "dropped", state=3))]
    (tmp_path / "episodes.jsonl").write_text("".join(lines))
    report = run(options(tmp_path, suites=("Long",), tasks=(0, 1, 2), episodes=1))
    assert report.summary["success"] == 0.5 and report.summary["episodes"] == 2
    assert report.summary["false_successes"] == 1
    assert report.results["not_attempted"] == ["task 2"]


@pytest.mark.parametrize("given", [{"suites": ("kitchen",)}, {"first": 49, "episodes": 2}])
def test_what_libero_lacks_is_refused_before_it_is_installed(tmp_path, given):
    with pytest.raises(BadInput):
        run(options(tmp_path, **given))
    assert not any(tmp_path.iterdir())
