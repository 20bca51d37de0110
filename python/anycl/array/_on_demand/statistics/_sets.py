"""NumPy's set operations. Each flattens its arrays, and returns a vector."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import convert, result_type
from anycl.array._dtypes import WEAK_TYPES
from anycl.array._host import as_arrays
from anycl.array._registry import implements
from anycl.array._typing import Array


def _weakened(value: Any, other: Any) -> Any:
    """Gives a Python number the other operand's precision, as NumPy does only in a union."""
    if type(value) in WEAK_TYPES and hasattr(other, "dtype"):
        return convert(value, result_type(other.dtype, value))
    return value


@implements(np.union1d)
def union1d(ar1: Any, ar2: Any) -> Array:
    """Returns the distinct elements that are in either array, in ascending order."""
    first, second = as_arrays(_weakened(ar1, ar2), _weakened(ar2, ar1))
    return _core.statistics.union1d(first, second)


@implements(np.intersect1d)
def intersect1d(
    ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """Returns the distinct elements that are in both arrays, in ascending order.

    With `return_indices`, a tuple adds where they first occur in each of the flattened arrays.
    """
    first, second = as_arrays(ar1, ar2)
    if return_indices:
        return _core.statistics.intersect1d_with_indices(first, second)
    return _core.statistics.intersect1d(first, second)


@implements(np.setxor1d)
def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    """Returns the distinct elements that are in exactly one of the arrays, in ascending order."""
    first, second = as_arrays(ar1, ar2)
    return _core.statistics.setxor1d(first, second, bool(assume_unique))


@implements(np.setdiff1d)
def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    """Returns the distinct elements of `ar1` that are not in `ar2`, in ascending order.

    With `assume_unique`, they keep their order instead.
    """
    first, second = as_arrays(ar1, ar2)
    return _core.statistics.setdiff1d(first, second, bool(assume_unique))
