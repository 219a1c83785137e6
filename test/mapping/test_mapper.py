from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import BadInput, Item, Mapper
from tutee.bench.mapping import SIMULATIONS, ask, tell
from tutee.mapping.published import PublishedMapper


def rainbow(count, seed, turn=0):
    rng = np.random.default_rng(seed)
    return [
        Item(turn + 360 * at / count, rng.uniform(0.002, 0.02), rng.random(2))
        for at in range(count)
    ]


def until_sure(mapper, truth):
    while not mapper.sure:
        source = mapper.next_question()
        mapper.hint(source, truth.get(source))
    return len(mapper.hints)


@pytest.mark.parametrize("simulation", SIMULATIONS)
def test_it_is_right_when_sure_and_needs_fewer_hints(simulation):
    rng = np.random.default_rng(5)
    trials = [trial for _ in range(2) for trial in SIMULATIONS[simulation](7, rng)]
    askings = [ask(trial, Mapper(trial.sources, trial.targets)) for trial in trials]
    published = [tell(t, PublishedMapper(t.sources, t.targets), rng.permutation(7)) for t in trials]
    assert np.mean([asking.right_when_sure for asking in askings]) >= 0.95
    most_hints = 3 if simulation in ("analogues", "one feature") else 5.2
    assert np.mean([asking.until_sure for asking in askings]) < most_hints
    assert np.mean([asking.until_right for asking in askings]) < 0.7 * np.mean(published)


def test_twenty_analogues_take_a_hint_only_where_noise_could_have_swapped_two():
    rng = np.random.default_rng(0)
    hues = [*np.cumsum(rng.uniform(12, 22, 19)), 0]
    hues[-1] = hues[5] + 0.3
    sources = [replace(item, hue=hue) for item, hue in zip(rainbow(20, 0), hues, strict=True)]
    seen = [*(hues + rng.normal(0, 1, 20))]
    targets = [replace(item, hue=hue) for item, hue in zip(rainbow(20, 1), seen, strict=True)]
    for swapped in ({}, {5: 19, 19: 5}):
        mapper, truth = Mapper(sources, targets), {at: at for at in range(20)} | swapped
        assert until_sure(mapper, truth) <= 3 and mapper.predict() == truth
        assert {5, 19} & mapper.hints.keys()


def test_objects_with_different_roles_are_asked_about_though_they_are_alike():
    def table(seed):
        kinds = [f"kind {max(at, 1)}" for at in range(10)]
        items = rainbow(10, seed)
        return [replace(i, hue=None, affordances=k) for i, k in zip(items, kinds, strict=True)]

    mapper = Mapper(table(0), table(1), roles=list(range(10)))
    until_sure(mapper, {at: at for at in range(10)})
    assert {0, 1} & mapper.hints.keys()


def test_a_teacher_without_a_rule_is_not_second_guessed():
    rng = np.random.default_rng(0)
    right = []
    for seed in range(40):
        mapper = Mapper(rainbow(8, seed), rainbow(8, seed + 100))
        truth = dict(enumerate(rng.permutation(8).tolist()))
        until_sure(mapper, truth)
        right.append(mapper.predict() == truth)
    assert np.mean(right) >= 0.95


def test_it_says_which_features_the_teacher_goes_by():
    mapper = Mapper(rainbow(12, 0), rainbow(12, 1))
    assert not mapper.sure
    assert until_sure(mapper, {at: (at + 4) % 12 for at in range(12)}) < 6
    assert mapper.predict() == {at: (at + 4) % 12 for at in range(12)}
    assert next(iter(mapper.feature_sets())) == ("hue_shift",)


def test_distractors_are_left_out_and_so_are_sources_without_a_counterpart():
    few, many = rainbow(5, 0), rainbow(10, 1)
    truth = {at: 2 * at for at in range(5)}
    mapper = Mapper(few, many)
    assert until_sure(mapper, truth) < 5 and mapper.predict() == truth
    back = {target: source for source, target in truth.items()}
    mapper = Mapper(many, few)
    assert until_sure(mapper, back) < 6 and mapper.predict() == back


def test_twins_need_no_hints_of_their_own():
    def table(seed):
        spots = np.random.default_rng(seed).random((12, 2))
        return [Item(120 * (at % 3), 0.004 * (1 + at % 3), spots[at]) for at in range(12)]

    mapper = Mapper(table(0), table(1))
    assert until_sure(mapper, {at: (at + 3) % 12 for at in range(12)}) <= 4
    assert all(source % 3 == target % 3 for source, target in mapper.predict().items())


def test_sources_with_one_role_are_interchangeable():
    mapper = Mapper(rainbow(4, 0), rainbow(4, 1, 45), roles=["cup", "cup", "cup", "tray"])
    assert not mapper.sure
    mapper.hint(3, 1)
    assert mapper.confidence == pytest.approx(1, abs=1e-3)


def test_a_hint_taken_back_leaves_no_trace():
    sides = rainbow(8, 0), rainbow(8, 1)
    mapper, fresh = Mapper(*sides), Mapper(*sides)
    for pair in ((0, 5), (1, 1), (2, 2)):
        mapper.hint(*pair)
        assert mapper.predict()[pair[0]] == pair[1]
    mapper.retract(0)
    mapper.retract()
    fresh.hint(1, 1)
    assert (mapper.predict(), mapper.confidence) == (fresh.predict(), fresh.confidence)
    with pytest.raises(BadInput, match="no hint about source 0"):
        mapper.retract(0)


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ((0, 2), "contradicts the earlier hint that source 0 is target 1"),
        ((2, 1), "contradicts the earlier hint that source 0 is target 1"),
        ((0, None), "contradicts"),
        ((3, 0), "no source 3"),
        ((1, -1), "no target -1"),
        ((1.5, 0), "no source 1.5"),
    ],
)
def test_a_bad_hint_is_refused_and_changes_nothing(pair, message):
    mapper = Mapper(rainbow(3, 0), rainbow(3, 1))
    mapper.hint(0, 1)
    mapper.hint(np.int64(0), 1)
    with pytest.raises(BadInput, match=message):
        mapper.hint(*pair)
    assert mapper.hints == {0: 1}


@pytest.mark.parametrize(
    "fault", [{"size": 0}, {"hue": float("nan")}, {"position": (1,)}, {"size": "big"}]
)
def test_a_bad_item_is_refused(fault):
    with pytest.raises(BadInput):
        replace(Item(0, 1, (0, 0)), **fault)


def test_too_many_items_are_refused():
    with pytest.raises(BadInput, match="1 to 100"):
        Mapper(rainbow(101, 0), rainbow(3, 0))


items = st.lists(
    st.builds(
        Item,
        st.sampled_from([None, 0, 1, 120, 720]),
        st.sampled_from([1e-6, 0.01, 0.0101, 3]),
        st.sampled_from([(0, 0), (0, 1), (1, 0.5)]),
        st.sets(st.sampled_from(["pour", "Pour", "cut"])),
    ),
    min_size=1,
    max_size=5,
)


@pytest.mark.filterwarnings("error")
@given(items, items, st.randoms())
def test_any_hints_give_a_mapping_that_keeps_them(sources, targets, random):
    mapper = Mapper(sources, targets)
    while (source := mapper.next_question()) is not None:
        free = [at for at in range(len(targets)) if at not in mapper.hints.values()]
        mapper.hint(source, random.choice([*free, None]))
        mapping = mapper.predict()
        assert len(set(mapping.values())) == len(mapping)
        assert all(mapping.get(one) == other for one, other in mapper.hints.items())
        assert 0 <= mapper.confidence <= 1
    assert len(mapper.hints) == len(sources) and mapper.sure
