import json

import numpy as np
import pytest
from placing_tables import block

import tutee
from tutee.bench.place import scoring, truth
from tutee.bench.place.report import run_trials, tables
from tutee.bench.place.trials import Trial, Trials
from tutee.bench.tables import Specimen
from tutee.geometry.poses import make_pose, rotation_from_vector
from tutee.shapes.library import generate
from tutee.sim.physics import Physics
from tutee.sim.props import make_prop


@pytest.mark.parametrize(
    ("anchor", "at", "holding"),
    [
        ("bowl", (0.5, 0, 0.03), {"in", "on"}),
        ("bowl", (0.5, 0.14), {"near", "upright"}),
        ("box", (0.5, 0, 0.3), {"on"}),
        ("box", (0.5, 0.35), {"upright", "at"}),
    ],
)
def test_the_true_geometry_judges_each_word(anchor, at, holding):
    mesh = generate(anchor, 0)
    at = (*at[:2], *np.minimum(at[2:], mesh.size[2]))
    world = Physics([make_prop("1", mesh, (0.5, 0)), block("0", at, (0.025,) * 3)])
    words = ("near", "at", "on", "in", "upright")
    assert {word for word in words if truth.holds(world, word, (0.51, 0.35))} == holding


def simple_trial():
    props = block("0", (0.5, -0.2), (0.04, 0.04, 0.09)), block("1", (0.4, 0.25))
    things = [Specimen(prop.name, "box", prop.mesh) for prop in props]
    return Trial(1, 1, "at", things, np.array([prop.pose for prop in props]), (0.55, 0.05))


def moving(name, *at, rotation=None):
    return lambda _, cell, *words: cell.simulation.world.put(name, make_pose(rotation, at))


def test_a_trial_is_scored_by_the_truth_and_not_by_the_claim(tmp_path):
    agent, trial = tutee.Agent(tmp_path), simple_trial()
    place, leaning = moving("0", 0.55, 0.05, 0.045), rotation_from_vector((0.6, 0, 0))
    methods = {
        "": scoring.METHODS["baseline"],
        "does_not_hold": lambda *_: None,
        "moved_another": lambda *given: (place(*given), moving("1", 0.42, 0.25, 0.03)(*given)),
        "topple": moving("0", 0.55, 0.09, 0.05, rotation=leaning),
    }
    for cause, method in methods.items():
        result = scoring.run_trial(agent, trial, method)
        assert result.cause == cause
        assert result.false_success == (cause in ("does_not_hold", "topple"))


def test_a_run_that_was_cut_off_goes_on_where_it_was(tmp_path, monkeypatch):
    ran, log, columns = [], tmp_path / "log.jsonl", [("idle", 0.0, "one"), ("idle", 2.5, "two")]
    monkeypatch.setitem(scoring.METHODS, "idle", lambda _, cell, *words: ran.append(cell))
    run_trials({1: simple_trial()}, [1], columns, log)
    log.write_text(log.read_text()[:-20])
    results = run_trials({1: simple_trial()}, [1], columns, log)
    assert [cell.simulation.world.rough.friction for cell in ran] == [0, 2.5, 2.5]
    assert [len(cell.simulation.cameras) for cell in ran] == [1, 2, 2]
    assert [json.loads(line)["friction"] for line in log.read_text().splitlines()] == [0, 2.5]
    assert ["false successes", 1, 1] in tables(results)[0].rows


def test_a_drawn_trial_is_false_at_first_and_is_kept(tmp_path, monkeypatch):
    import trimesh

    for category, size in (("box", (0.12, 0.1, 0.05)), ("cube", (0.04, 0.04, 0.05))):
        (tmp_path / category).mkdir()
        for half in "ab":
            trimesh.creation.box(size).export(tmp_path / category / f"{half}.ply")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    trial = Trials(tmp_path)[2]
    assert trial.relation == "on" and not truth.holds(trial.simulation().world, "on")
    monkeypatch.delattr(Trials, "_draw")
    assert np.array_equal(Trials(tmp_path)[2].poses, trial.poses)
    with pytest.raises(AttributeError):
        Trials(tmp_path, seed=1)[2]
