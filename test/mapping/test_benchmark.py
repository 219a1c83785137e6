from pathlib import Path


def test_the_quick_benchmark_ranks_the_methods_and_draws_the_figures(cli):
    reply = cli("bench", "mapping", "--quick")
    hints = reply["results"]["paper, 20"]["hints"]
    assert hints["ours"] < hints["published"] < hints["pruning only"]
    assert (Path(reply["out"]) / "hints.png").exists()
