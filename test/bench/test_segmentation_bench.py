import numpy as np
import pytest

from tutee.bench.segmentation.scores import score, tally


def test_overlap_matches_objects_one_to_one():
    truth = np.zeros((40, 40), int)
    truth[5:15, 5:35], truth[15:25, 5:15] = 1, 2
    seen = np.ones_like(truth, bool)
    assert vars(score(3 * truth, truth, seen)) == {"overlap": 1, "boundary": 1, "found": 1}
    merged = score(np.minimum(truth, 1), truth, seen)
    assert (merged.overlap, merged.found) == (pytest.approx(0.75), 0.5)
    assert score(np.minimum(truth, 1), truth, truth != 2).overlap == 1
    assert score(0 * truth, truth, seen).overlap == 0


def test_a_tally_counts_objects_and_the_share_of_them_that_is_real():
    labels = np.array([[0, 4, 4, 9, 9]])
    real = np.array([[True, True, True, True, False]])
    assert tally(labels, 3, real) == {"counted": 2, "count": 3, "on_objects": 0.75}
    assert tally(0 * labels, None, real) == {"counted": 0}


def test_the_quick_benchmark_beats_its_baseline(cli, tmp_path):
    (methods,) = cli("bench", "segmentation", "--trials", "6", "--out", tmp_path)[
        "results"
    ].values()
    ours, *others = (np.mean([frame["overlap"] for frame in runs]) for runs in methods.values())
    assert len(others) == 2 and 1 - ours < (1 - max(others)) / 2
    assert (tmp_path / "segmentation" / "overlap.png").exists()


def test_a_folder_without_data_is_refused(cli, tmp_path):
    assert cli("bench", "segmentation", "--data", tmp_path, status=2)["reason"] == "no_data"
