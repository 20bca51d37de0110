"""NumPy's running sums and products, and its functions that count and select by a mask."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array._arguments import on_device_with
from anycl.array._axes import as_axis
from anycl.array._host import accumulator_for, as_arrays, on_device, store_in_out
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _accumulate(
    scan: Callable[..., Array], a: Any, axis: int | None, dtype: Any, out: Any, *options: bool
) -> Any:
    """Calls a compiled `scan`, with the `dtype` and `out` arguments that all of them share."""
    array = on_device_with(a, out)
    result = scan(array, as_axis(axis), accumulator_for(array, dtype, out), *options)
    return store_in_out(result, out, "unsafe")


@implements(np.cumsum)
def cumsum(a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Any = None) -> Any:
    """Returns the running sums along an axis. Without an axis, the array is flattened first."""
    return _accumulate(_core.cumsum, a, axis, dtype, out)


@implements(np.cumprod)
def cumprod(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Any = None
) -> Any:
    """Returns the running products along an axis. Without an axis, the array is flattened first."""
    return _accumulate(_core.cumprod, a, axis, dtype, out)


@implements(np.nancumsum)
def nancumsum(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Any = None
) -> Any:
    """Returns the running sums as cumsum() does, and counts each NaN as 0."""
    return _accumulate(_core.nancumsum, a, axis, dtype, out)


@implements(np.nancumprod)
def nancumprod(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Any = None
) -> Any:
    """Returns the running products as cumprod() does, and counts each NaN as 1."""
    return _accumulate(_core.nancumprod, a, axis, dtype, out)


@implements("cumulative_sum")
def cumulative_sum(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    include_initial: bool = False,
) -> Any:
    """Returns the running sums, after a leading 0 if `include_initial` is true.

    An array of more than one dimension needs an `axis`.
    """
    return _accumulate(_core.cumulative_sum, x, axis, dtype, out, bool(include_initial))


@implements("cumulative_prod")
def cumulative_prod(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    include_initial: bool = False,
) -> Any:
    """Returns the running products, after a leading 1 if `include_initial` is true.

    An array of more than one dimension needs an `axis`.
    """
    return _accumulate(_core.cumulative_prod, x, axis, dtype, out, bool(include_initial))


@implements(np.count_nonzero)
def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Array:
    """Counts the nonzero elements along the given axes, by default along all."""
    return _core.count_nonzero(on_device(a), axis, bool(keepdims))


@implements(np.flatnonzero)
def flatnonzero(a: Any) -> Array:
    """Returns the positions of the nonzero elements in the flattened array."""
    return _core.flatnonzero(on_device(a))


@implements(np.nonzero)
def nonzero(a: Any) -> tuple[Array, ...]:
    """Returns the positions of the nonzero elements, as one vector for each axis."""
    return tuple(_core.nonzero(on_device(a)))


@implements(np.argwhere)
def argwhere(a: Any) -> Array:
    """Returns the positions of the nonzero elements, as a matrix with one row for each."""
    return _core.argwhere(on_device(a))


@implements(np.compress)
def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> Any:
    """Copies the slices along an axis at which the vector `condition` is nonzero.

    Without an axis, the array is flattened first.
    """
    mask, array = as_arrays(condition, on_device_with(a, condition, out))
    if axis is None:
        array, axis = array.reshape(-1), 0
    return store_in_out(array._own(_core.compress(array, mask, index(axis))), out)


@implements(np.extract)
def extract(condition: Any, arr: Any) -> Array:
    """Flattens both arrays, and copies the elements of `arr` at which `condition` is nonzero."""
    mask, array = as_arrays(condition, arr)
    return array._own(_core.extract(array, mask))
