from pathlib import Path


def test_the_quick_benchmark_solves_every_example(cli):
    reply = cli("bench", "tasks", "--quick")
    runs = reply["results"]["runs"]
    assert [run["domain"] for run in runs if run["length"]] == ["stacking", "clearing", "coffee"]
    assert (Path(reply["out"]) / "tasks.png").exists()
