"""From positions to flat indices, and back."""

import numpy as np
import pytest

import anycl.array as cla

POSITIONS = np.array([[1, 7, -1], [2, 9, 0]])


@pytest.mark.parametrize("order", "CFcf")
def test_both_ways_heed_the_order(queue, order):
    flat = np.ravel_multi_index(tuple(cla.to_device(queue, POSITIONS)), (3, 4), "wrap", order)
    assert flat.tolist() == np.ravel_multi_index(POSITIONS, (3, 4), "wrap", order).tolist()
    np.testing.assert_array_equal(
        [each.get() for each in np.unravel_index(flat, (3, 4), order)], POSITIONS % [[3], [4]]
    )


@pytest.mark.parametrize(
    "convert",
    [np.unravel_index, lambda x, shape, order: np.ravel_multi_index((x, x), shape, order=order)],
    ids=["unravel", "ravel"],
)
@pytest.mark.parametrize(
    ("index", "shape", "order", "error"),
    [
        (1, (3, 4), "K", ValueError),
        (1, (2**40, 2**40), "C", ValueError),
        (12, (3, 4), "C", ValueError),
        (np.float32(1.5), (3, 4), "C", TypeError),
    ],
)
def test_what_numpy_refuses_is_refused(queue, convert, index, shape, order, error):
    host = np.array([index])
    for indices in (host, cla.to_device(queue, host)):
        with pytest.raises(error):
            convert(indices, shape, order)
