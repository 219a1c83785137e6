import shlex

import click

from tutee.bench.speed import time_python
from tutee.bench.speed.features import FEATURES
from tutee.bench.speed.workload import prepare
from tutee.cli.main import main
from tutee.cli.reply import Command


def test_each_quick_feature_works_in_python_on_the_usual_inputs(tmp_path):
    quick = [feature for feature in FEATURES if feature.python and not feature.slow]
    timings = time_python(prepare(tmp_path / "work", 1, 0), quick, 1)
    assert len(timings) == len(quick)
    assert {name: end for name, end in timings.items() if isinstance(end, str)} == {}


def test_each_feature_is_a_real_command(monkeypatch):
    monkeypatch.setattr(Command, "invoke", lambda *_: None)
    monkeypatch.setattr(click.Path, "convert", lambda _, value, *__: value)
    for feature in FEATURES:
        assert main(shlex.split(feature.command.format(labels=50, grasp="0"))) == 0, feature.name
