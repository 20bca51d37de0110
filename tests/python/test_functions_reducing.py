"""NumPy's functions and methods that reduce, accumulate and multiply."""

import numpy as np
import pytest
from function_checks import cases_of, check_case

import anycl.array as cla


@cases_of("reductions", "products")
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


@pytest.mark.parametrize("choose", [np.argmax, np.argmin])
def test_the_first_complex_nan_is_chosen(queue, choose):
    host = np.array([1, complex(0, np.nan), 2, complex(np.nan, 0), 0], np.complex64)
    assert choose(cla.to_device(queue, host)) == 1
