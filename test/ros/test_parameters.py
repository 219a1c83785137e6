"""A typed parameter is refused with a reason, or reaches the nodes as it was meant."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tutee.errors import BadInput, TuteeError
from tutee.ros.graph import Graph, describe
from tutee.ros.parameters import SPECS, check, defaults, typed_parameter
from tutee.ros.runtime import NodeRuntime
from tutee.ros.workspace import STACK, namespace_from

PIECES = [
    *"[]{},:=-.&*!'\"\\ \n#/",
    "0",
    "1",
    "0.5",
    "1e-2",
    "true",
    "no",
    "null",
    ".nan",
    "é",
    "a",
]
values = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8)


@settings(max_examples=400)
@given(st.sampled_from([*SPECS, "sped", ""]), values)
@example("obstacles", "{1: 2}")
@example("look_joints", "2020-01-01")
def test_any_value_gets_a_verdict(name, value):
    with suppress(TuteeError):
        name, parsed = typed_parameter(f"{name}={value}")
        checked = check(name, parsed)
        assert type(checked) is type(defaults()[name]) and checked == (
            [] if parsed is None else parsed
        )


def test_ros_reads_each_value_as_it_was_checked():
    typed = {
        "memory": "/a b/é: 'no' \"x\" \\ #1",
        "base_frame": "on",
        "gripper.joint": "12",
        "camera.color": "",
        "table_height": "-1e-5",
        "speed": "1",
        "obstacles": "[0, 0, 0, 1, 1, 1e-1]",
        "arm.joint_states": "[y, 'true']",
    }
    meant = {name: check(*typed_parameter(f"{name}={text}")) for name, text in typed.items()}
    graph = Graph([], "/", meant, [], {})
    runtime = NodeRuntime("reader", ["--ros-args", *graph.ros_arguments()])
    try:
        assert {name: runtime.parameters[name] for name in meant} == meant
    finally:
        runtime.close()


@pytest.mark.parametrize(
    "text",
    [
        "speed: 0.5",
        "- speed",
        "/**: {ros__parameters: {speed: 0.1, speed: 0.9}}",
        "/**: {ros__parameters: {speed: fast}}",
        "executor: {ros__parameters: {speed: 0.1}}",
        "/**: {ros__parameters: {1: 2}}",
    ],
)
def test_a_doubtful_file_starts_nothing(text, tmp_path):
    (file := tmp_path / "params.yaml").write_text(text)
    with pytest.raises(BadInput):
        describe(files=[file])


@given(values)
def test_an_accepted_namespace_is_one_to_ros_too(typed):
    from rclpy.validate_namespace import validate_namespace

    with suppress(BadInput):
        assert validate_namespace(namespace_from(typed))


@pytest.fixture
def profile(tmp_path):
    (file := tmp_path / "cell.yaml").write_text(
        "robot: panda\nspeed: 0.1\ntable_height: -0.02\nviewer: [0.5, 1]\n"
        "obstacles: [{low: [0.9, 0, 0], high: [1, 0.1, 0.9]}]\n"
    )
    return str(file)


def filed(node, settings):
    (file := Path("params.yaml")).write_text(f"{node}: {{ros__parameters: {{{settings}}}}}")
    return [file]


@pytest.mark.parametrize(
    "typed",
    [
        "speed=0.11",
        "confirm=false",
        "arm.driver=generic",
        "arm.model=fr3",
        "grip_force=70.0",
        "table_height=0.0",
        "finger_extension=0.01",
        "plan_lifetime=600.0",
        "arm.max_age=5.0",
        "workspace=[-0.55, -0.85, 0.0, 1.01, 0.85, 1.3]",
    ],
)
def test_nothing_loosens_a_profile(profile, typed):
    setting = typed.replace("=", ": ")
    with pytest.raises(BadInput, match="loosen"):
        describe(STACK, robot=profile, parameters=dict([typed_parameter(typed)]))
    for node in ("/**", "execution", "/*/execution"):
        with pytest.raises(BadInput, match="loosen"):
            describe(STACK, robot=profile, namespace="left", files=filed(node, setting))


def test_a_file_tightens_only_the_node_that_it_names(profile):
    files = filed("teacher", "speed: 0.05, obstacles: [0, 0, 0, 1, 1, 1]")
    own = describe(STACK, robot=profile, files=files).own
    assert [own[node]["speed"] for node in ("teacher", "execution")] == [0.05, 0.1]
    assert own["execution"]["obstacles"] == [0.9, 0, 0, 1, 0.1, 0.9]
    assert own["teacher"]["obstacles"] == [0.9, 0, 0, 1, 0.1, 0.9, 0, 0, 0, 1, 1, 1]
    assert own["segmentation"]["viewer"] == [0.5, 1]
    elsewhere = describe(STACK, robot=profile, files=filed("/left/execution", "speed: 0.05"))
    assert elsewhere.own["execution"]["speed"] == 0.1
