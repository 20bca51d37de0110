"""Makes new arrays from nothing. The default dtype is float64, or float32 without that."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from anycl import _core
from anycl._runtime.host_arrays import Shape
from anycl.array._array import Array
from anycl.array._default_device import DeviceLike, placement_for
from anycl.array._dtypes import require_native_number, require_number
from anycl.array._host import in_default_precision, stack_or_convert
from anycl.array._ndarray import ndarray
from anycl.numpy._conversion import device_of

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _dtype_on(placement: _core.Placement, dtype: Any, default: Any = np.float64) -> Any:
    if dtype is None:
        require_number(default)
        return _core.demote_if_unsupported(placement, default)
    require_native_number(dtype)
    return in_default_precision(dtype, placement)


def empty(
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> ndarray:
    """Returns an array whose elements are undefined."""
    placement = placement_for(device_of(like, device))
    return cast("ndarray", _core.empty(placement, shape, _dtype_on(placement, dtype), order))


def zeros(
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> ndarray:
    """Returns an array of zeros."""
    placement = placement_for(device_of(like, device))
    return cast("ndarray", _core.zeros(placement, shape, _dtype_on(placement, dtype), order))


def ones(
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> ndarray:
    """Returns an array of ones."""
    return full(shape, 1.0, dtype, order, device=device, like=like)


def full(
    shape: Shape,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> ndarray:
    """Returns an array whose elements are all `fill_value`, by default in that value's dtype."""
    value = stack_or_convert(fill_value)
    placement = placement_for(device_of(value, device_of(like, device)))
    result = _core.empty(placement, shape, _dtype_on(placement, dtype, value.dtype), order)
    result[...] = fill_value if isinstance(fill_value, int) else value
    return cast("ndarray", result)


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> ndarray:
    """Returns an N by M matrix of zeros, with ones on the diagonal `k` places above the main."""
    result = zeros((N, N if M is None else M), dtype, order, device=device, like=like)
    if -len(result) < index(k) < result.shape[1]:
        _core.diagonal(result, index(k), 0, 1)[...] = 1
    return result


def identity(n: int, dtype: DTypeLike | None = None, *, like: Any = None) -> ndarray:
    """Returns the identity matrix of this size."""
    return eye(n, dtype=dtype, like=like)


def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None, *, like: Any = None
) -> ndarray:
    """Returns an N by M matrix with ones on and below diagonal `k`, and zeros above it."""
    placement = placement_for(device_of(like))
    shape = max(index(N), 0), max(index(N if M is None else M), 0)
    diagonal = min(max(index(k), -shape[0]), shape[1])
    return cast("ndarray", _core.tri(placement, shape, _dtype_on(placement, dtype), diagonal))


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> ndarray:
    """Counts from `start` in steps of `step`, up to but excluding `stop`.

    A single argument is the stop. It waits for an argument that is on the device.
    """
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange() needs a stop")
    given = (0 if start is None else start, stop, 1 if step is None else step)
    for each in given:
        require_number(getattr(each, "dtype", str if isinstance(each, str) else int))
    first, last, stride = (
        each.item() if isinstance(each, Array | np.ndarray) else each for each in given
    )
    placement = placement_for(device_of(like, device))
    element = None if dtype is None else _dtype_on(placement, dtype)
    return cast("ndarray", _core.arange(placement, first, last, stride, element))


def fromfunction(
    function: Callable[..., Any],
    shape: tuple[int, ...],
    *,
    dtype: DTypeLike | None = None,
    like: Any = None,
    **kwargs: Any,
) -> Any:
    """Calls `function` with one array for each axis, which holds every element's position on it."""
    vectors = [arange(length, dtype=dtype or float, like=like) for length in shape]
    return function(*(_core.meshgrid(vectors, False, False, True) if vectors else ()), **kwargs)
