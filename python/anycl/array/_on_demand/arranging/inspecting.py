"""NumPy's functions that answer a question about arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl.array._math_functions import array_equal
from anycl.array._registry import implements
from anycl.array._shapes import broadcast_arrays, find_overlap, shape


@implements(np.array_equiv)
def array_equiv(a1: Any, a2: Any) -> bool:
    """Returns whether the arrays are equal once they are broadcast. It waits for the device."""
    try:
        np.broadcast_shapes(shape(a1), shape(a2))
    except ValueError:
        return False
    first, second = broadcast_arrays(a1, a2)
    return array_equal(first, second)


@implements(np.shares_memory)
def shares_memory(a: Any, b: Any, /, max_work: int | None = -1) -> bool:
    """Returns whether some byte belongs to an element of each array.

    It raises numpy.exceptions.TooHardError after `max_work` steps, unless that is -1.
    """
    answer = find_overlap(a, b, -1 if max_work is None else max_work)
    if answer is None:
        raise np.exceptions.TooHardError(f"the answer takes more than max_work={max_work} steps")
    return answer


def isfortran(a: Any) -> bool:
    """Returns whether the array is contiguous in Fortran's order, and not also in C's."""
    return bool(a.flags.f_contiguous and not a.flags.c_contiguous)


@implements(np.common_type)
def common_type(*arrays: Any) -> Any:
    """Returns the float or complex scalar type that holds all elements. Integers need float64."""
    return np.common_type(*(np.empty(0, each.dtype) for each in arrays))
