import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee.errors import BadInput, CannotDo
from tutee.geometry.history import TransformHistory
from tutee.geometry.poses import invert, make_pose, yaw_rotation

MOUNT = make_pose(yaw_rotation(0.3), (0.05, 0, 0.02))


def hand_at(time):
    return make_pose(yaw_rotation(2 * time), (0.4 * time, 0, 0.5))


def wrist_camera(stamps):
    history = TransformHistory()
    history.add("hand", "camera", MOUNT)
    for stamp in stamps:
        history.add("base", "hand", hand_at(stamp), stamp)
    return history


@given(st.permutations([step / 4 for step in range(9)]), st.floats(0, 2))
def test_the_pose_is_that_at_the_stamp_in_whatever_order_samples_came(stamps, time):
    history, expected = wrist_camera(stamps), hand_at(time) @ MOUNT
    np.testing.assert_allclose(history.lookup("base", "camera", time), expected, atol=1e-9)
    np.testing.assert_allclose(history.lookup("camera", "base", time), invert(expected), atol=1e-9)


@pytest.mark.parametrize(
    ("stamps", "time", "words"),
    [
        ([0, 0.1], 0.2, "joint states"),
        ([1, 1.1], 0.9, "joint states"),
        ([0, 0.1], 1.7e9, "simulation time"),
        ([0, 1], 0.5, "gap"),
        ([0, 0.1, 40, 40.1], 0.05, "outside"),
    ],
)
def test_it_never_guesses(stamps, time, words):
    with pytest.raises(CannotDo, match=words) as caught:
        wrist_camera(stamps).lookup("base", "camera", time)
    assert caught.value.reason == "stale_transform"


def test_a_fixed_camera_needs_no_joint_states():
    history = wrist_camera([0])
    history.add("base", "tripod", MOUNT)
    np.testing.assert_allclose(history.lookup("base", "tripod", 99), MOUNT)


def test_a_clock_that_starts_again_is_followed():
    history = wrist_camera([100, 100.1, 0, 0.1])
    np.testing.assert_allclose(history.lookup("base", "hand", 0.05), hand_at(0.05), atol=1e-9)


def test_a_lookup_waits_for_the_sample_after_its_stamp():
    history = wrist_camera([0])
    threading.Timer(0.05, history.add, ("base", "hand", hand_at(0.2), 0.2)).start()
    np.testing.assert_allclose(
        history.lookup("base", "hand", 0.1, wait=60), hand_at(0.1), atol=1e-9
    )


def test_unlinked_frames_and_loops_are_refused():
    history = wrist_camera([0])
    with pytest.raises(CannotDo, match="No transform links"):
        history.lookup("base", "elsewhere", 0)
    with pytest.raises(BadInput, match="loop"):
        history.add("camera", "base", MOUNT)
