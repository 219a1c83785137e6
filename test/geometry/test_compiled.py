import numpy as np
import pytest

from tutee.geometry.compiled import side_by_side


@pytest.mark.parametrize("count", [0, 1, 129, 1001])
def test_rows_that_are_shared_out_come_back_in_order(count):
    first, second = np.random.default_rng(0).random((2, count, 3))
    assert np.array_equal(side_by_side(np.subtract, first, second), first - second)
