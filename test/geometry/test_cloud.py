import numpy as np
import pytest

from tutee import BadInput, Cloud


def test_missing_readings_go_with_their_colors():
    cloud = Cloud([(0, 0, 1), (np.nan, 0, 0), (1, np.inf, 0), (2, 0, 0)], np.eye(4, 3))
    assert cloud.points.tolist() == [[0, 0, 1], [2, 0, 0]]
    assert cloud.colors.tolist() == [[1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    "arguments",
    [
        (np.zeros((3, 5)),),
        ("points",),
        (np.zeros((2, 3)), np.full((2, 3), 255)),
        (np.zeros((2, 3)), np.zeros((3, 3))),
        (np.zeros((2, 3)), None, np.eye(4)),
    ],
)
def test_a_malformed_cloud_is_refused(arguments):
    with pytest.raises(BadInput) as refusal:
        Cloud(*arguments)
    assert refusal.value.reason == "bad_cloud"
