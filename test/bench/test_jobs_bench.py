import json

import pytest
from job_tables import cube, thing

import tutee
from tutee.bench.jobs import truth
from tutee.bench.jobs.baseline import do_in_order
from tutee.bench.jobs.families import FAMILIES, Order
from tutee.bench.jobs.trials import MOST_OBJECTS, Trial, draw_trial, run_trial
from tutee.bench.jobs.truth import Wanted
from tutee.sim.physics import Physics


def test_the_true_poses_judge_each_word():
    world = Physics(
        [
            thing("blue", "tray", 0.5, 0.25, seed=7),
            cube("red", 0.5, 0.25, 0.01),
            cube("green", 0.5, 0.0),
            cube("black", 0.5, 0.0, 0.042),
            cube("pink", 0.5, -0.1),
            cube("yellow", 0.5, -0.2),
        ]
    )
    pairs = [  # true, and false
        (Wanted("in", "red", ("blue",)), Wanted("in", "black", ("green",))),
        (Wanted("on", "black", ("green",)), Wanted("on", "green", ("black",))),
        (Wanted("at", "green", spot=(0.51, 0)), Wanted("at", "black", spot=(0.5, 0))),
        (Wanted("left of", "pink", ("green",)), Wanted("right of", "pink", ("green",))),
        (Wanted("next to", "pink", ("green",)), Wanted("next to", "yellow", ("green",))),
        (
            Wanted("between", "pink", ("green", "yellow")),
            Wanted("between", "green", ("pink", "yellow")),
        ),
        (
            Wanted("in a row", "pink", ("green", "yellow")),
            Wanted("in a row", "pink", ("green", "red")),
        ),
        (Wanted("on the table", "pink"), Wanted("on the table", "red")),
    ]
    for pair in pairs:
        assert [truth.holds(world, wanted) for wanted in pair] == [True, False], pair


@pytest.mark.parametrize("number", range(len(FAMILIES)))
def test_each_family_gives_a_sentence_that_can_be_read(number):
    trial = draw_trial([], 0, number)
    assert 2 <= len(trial.props) <= MOST_OBJECTS and trial.order.fewest > 0
    assert tutee.Agent().reading.read(trial.order.sentence)


def test_a_claim_is_checked_and_the_baseline_does_not_clear_a_spot():
    order = Order("Put the red one at 0.5,0.15.", [Wanted("at", "red", spot=(0.5, 0.15))], 2)
    trial = Trial("taken spot", order, [cube("red", 0.45, -0.15), cube("green", 0.5, 0.15)], 1)
    idle = run_trial(tutee.Agent(), trial, lambda *_: None)
    assert idle.false_success and idle.cause == "does_not_hold"
    baseline = run_trial(tutee.Agent(), trial, do_in_order)
    assert baseline.cause and not baseline.false_success and baseline.moves == 0


def test_a_run_is_resumed_from_its_log(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("tutee.bench.jobs.report.scans", lambda *_: [])  # blocks alone are quicker
    command = "bench", "jobs", "--quick", "--trials", 1, "--out", tmp_path, "--resume"
    cli(*command, "--method", "tutee")
    summary = cli(*command)["results"]["summary"]
    rows = [json.loads(line) for line in (tmp_path / "jobs/jobs-0.jsonl").read_text().splitlines()]
    assert [row["method"] for row in rows] == ["tutee", "baseline"]
    assert (summary["tutee"]["failures"], summary["baseline"]["failures"]) == (0, 1)
    assert rows[0]["result"]["moves"] == 2
