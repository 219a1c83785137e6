import runpy
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import Item, Mapper
from tutee.bench.mapping.problems import TRUTHS, paper_trials
from tutee.mapping.published import PublishedMapper
from tutee.mapping.regret import assign
from tutee.mapping.similarity import FEATURE_SETS, Comparison

CASES = runpy.run_path(str(Path(__file__).parents[2] / "examples/mapping/cases.py"))


def test_there_are_127_feature_sets_and_26_ground_truths():
    assert (len(set(FEATURE_SETS)), len(set(TRUTHS))) == (127, 26)


@pytest.mark.parametrize("hints", [0, 1, 3])
def test_an_assignment_finds_the_best_of_all_mappings(hints):
    trial = next(paper_trials(5, np.random.default_rng(hints)))
    given = list(trial.truth.items())[:hints]
    mapper = PublishedMapper(trial.sources, trial.targets)
    for pair in given:
        mapper.hint(*pair)
    comparison = Comparison(trial.sources, trial.targets)
    orders = np.array([p for p in permutations(range(5)) if all(p[s] == t for s, t in given)])
    evaluated = mapper.evaluate()
    assert len(evaluated) > 100
    for features, (score, mapping) in evaluated.items():
        scores = comparison.similarity(features, *comparison.shifts(given))
        assert score == pytest.approx(scores[range(5), orders].mean(axis=1).max())
        assert score == pytest.approx(np.mean([scores[pair] for pair in mapping.items()]))


def test_a_feature_that_no_longer_varies_is_pruned():
    items = [Item(60 * at, 0.01, (at, 0), {"cut" if at == 0 else "pour"}) for at in range(4)]
    mapper = PublishedMapper(items, items)
    assert ("affordances",) in mapper.evaluate()
    mapper.hint(0, 0)
    assert ("affordances",) not in mapper.evaluate()


def test_shifts_are_measured_round_the_colour_circle():
    sources = [Item(350, 0.01, (0, 0)), Item(100, 0.02, (1, 0))]
    targets = [Item(30, 0.02, (0, 0)), Item(140, 0.04, (1, 0))]
    comparison = Comparison(sources, targets)
    shifts = comparison.shifts([(0, 0), (1, 1)])
    assert shifts == pytest.approx((40, 1))
    assert np.diag(comparison.similarity(("hue_shift", "size_shift"), *shifts)) == pytest.approx(1)


@pytest.mark.parametrize("mapper", [PublishedMapper, Mapper])
@pytest.mark.parametrize(("case", "most"), [("sorting", 1), ("assembly", 3)])
def test_the_papers_cases_take_no_more_hints_than_there(mapper, case, most):
    assert CASES["hints_needed"](CASES[case], mapper) <= most


@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 1000))
def test_regret_is_the_loss_from_insisting_on_a_pair(sources, targets, seed):
    scores = np.random.default_rng(seed).integers(0, 4, (sources, targets)).astype(float)
    side = max(sources, targets)
    square = np.pad(scores, ((0, side - sources), (0, side - targets)))
    orders = np.array(list(permutations(range(side))))
    totals = square[range(side), orders].sum(axis=1)
    regrets = assign(scores[None])[1][0]
    for pair in np.ndindex(regrets.shape):
        best = totals[orders[:, pair[0]] == pair[1]].max()
        assert regrets[pair] == pytest.approx(totals.max() - best, abs=1e-4)
