import numpy as np
import pytest

from tutee.bench.segmentation.scores import score


def test_overlap_matches_objects_one_to_one():
    truth = np.zeros((40, 40), int)
    truth[5:15, 5:35], truth[15:25, 5:15] = 1, 2
    seen = np.ones_like(truth, bool)
    assert vars(score(3 * truth, truth, seen)) == {"overlap": 1, "boundary": 1, "found": 1}
    merged = score(np.minimum(truth, 1), truth, seen)
    assert (merged.overlap, merged.found) == (pytest.approx(0.75), 0.5)
    assert score(np.minimum(truth, 1), truth, truth != 2).overlap == 1
    assert score(0 * truth, truth, seen).overlap == 0


def test_the_quick_benchmark_beats_its_baseline(cli, tmp_path):
    (methods,) = cli("bench", "segmentation", "--quick", "--out", tmp_path)["results"].values()
    ours, baseline = (np.mean([frame["overlap"] for frame in runs]) for runs in methods.values())
    assert 1 - ours < (1 - baseline) / 2
    assert (tmp_path / "segmentation" / "overlap.png").exists()


def test_a_folder_without_data_is_refused(cli, tmp_path):
    assert cli("bench", "segmentation", "--data", tmp_path, status=2)["reason"] == "no_data"
