import json
import os
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tutee.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("searching", deadline=None, max_examples=400, database=None)
# Hypothesis also draws the constants of whichever modules are loaded, which would undo the seed.
providers.is_local_module_file = lambda _: False
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))
# Whether the image model is on this machine changes no test but those that ask for it.
os.environ["TUTEE_IMAGE_MODEL"] = "none"


@pytest.fixture(scope="session")
def data():
    """The folder of real scenes, views and meshes, which is not part of the project."""
    folder = os.environ.get("TUTEE_TEST_DATA")
    if not folder:
        pytest.skip("TUTEE_TEST_DATA names no data folder")
    return Path(folder).resolve()


@pytest.fixture
def image_model(monkeypatch):
    """The real one, fetched once."""
    from tutee.objects.looks.model import required_model

    monkeypatch.delenv("TUTEE_IMAGE_MODEL")
    return required_model()


@pytest.fixture(autouse=True)
def own_memory(tmp_path, monkeypatch):
    """No test touches the user's memory or leaves files in the checkout."""
    monkeypatch.setenv("TUTEE_MEMORY", str(tmp_path / "memory"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "memory"


@pytest.fixture
def cli(capsys):
    """Runs `tutee ... --json`, checks the exit status and returns the reply."""

    def run(*arguments, status=0):
        capsys.readouterr()
        actual = main([*map(str, arguments), "--json"])
        reply = json.loads(capsys.readouterr().out)
        assert actual == status, reply
        assert reply["ok"] == (status == 0)
        return reply

    return run
