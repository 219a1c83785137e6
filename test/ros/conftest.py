"""These tests speak real DDS. Run them as `scripts/isolated.sh .venv/bin/pytest test/ros`."""

import socket
from importlib.util import find_spec

import pytest

pytest.register_assert_rewrite("planner_contract")

ISOLATED = [name for _, name in socket.if_nameindex()] == ["lo"]
if not (find_spec("rclpy") and find_spec("tutee_ros") and ISOLATED):
    collect_ignore_glob = ["*.py"]


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    from ros_graph import Graph

    with Graph.started(tmp_path_factory.mktemp("graph")) as graph:
        yield graph


@pytest.fixture
def graph(running):
    """The one running graph, with its table as it began and its hand empty."""
    running.reset()
    return running


@pytest.fixture
def near(graph):
    """Taught with the command line, into the stack's memory, unless a test did so already."""
    if "near" not in graph.call("teacher/list", "List").concepts:
        graph.tutee("concept", "teach", "near", "--teacher", "builtin:near", "--ros")
