"""These tests speak a robot's protocol, so they run only under `scripts/isolated.sh`."""

import socket
from pathlib import Path

import pytest

if [name for _, name in socket.if_nameindex()] != ["lo"]:
    collect_ignore_glob = ["*.py"]


@pytest.fixture(autouse=True)
def examples_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "devices")
