"""The ufuncs' methods and keywords, the elementwise functions that are not ufuncs, and windows."""

import numpy as np
import pytest
from comparing import as_in_numpy, assert_same, check_code, has_float64, lines
from function_checks import cases_of, check_case

import anycl.numpy as anp
from anycl.array._on_demand import ufuncs

CORE_AXES = """
    np.matmul(T, T, axes=[(0, 2), (2, 0), (2, 0)])
    np.matmul(M, v[:3], axes=[(1, 0), 0, 0])
    np.matmul(M, M, axes=[(0, 1), (1, 0)]) -> ValueError
    np.matmul(M, M, axes=[0, (1, 0), (0, 1)]) -> IndexError
    np.matmul(S, S, keepdims=True) -> TypeError
    np.vecdot(M, M.T, axes=[0, 1])
    np.vecdot(M, M, axis=0, keepdims=True)
"""


@cases_of("ufunc methods", "ufunc keywords", quick_step=5)
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


@pytest.mark.parametrize("case", lines(CORE_AXES))
def test_the_core_axes_can_be_anywhere(queue, case):
    if "vecdot" in case and not hasattr(np, "vecdot"):
        pytest.skip("this NumPy has no vecdot")
    check_code(queue, case)


@pytest.mark.parametrize("name", ["bartlett", "blackman", "hamming", "hanning", "kaiser"])
def test_a_window_is_numpys(queue, name):
    arguments = [8.6] if name == "kaiser" else []
    for points in (-1, 0, 1, 2, 7.5, 51):
        with as_in_numpy(queue.device), anp.default_device(queue):
            window = getattr(ufuncs, name)(points, *arguments)
            expected = getattr(np, name)(points, *arguments)
        assert isinstance(window, anp.ndarray)
        assert window.shape == expected.shape
        tolerance = 1e-14 if has_float64(queue.device) else 1e-5
        np.testing.assert_allclose(window.get(), expected, rtol=0, atol=tolerance)
    assert_same(window[::-1], window.get(), ulps=0)
    assert window.get()[25] == 1
