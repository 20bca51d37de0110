"""Functions that make new arrays. As in PyOpenCL, the queue comes first."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.host_arrays import Shape
from anycl.array._host import SAME_QUEUE, order_of
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def dtype_or_default(
    queue: CommandQueue, dtype: DTypeLike | None, default: Any = np.float64
) -> Any:
    """Returns `dtype`, or else `default`, in single precision if the device has no float64."""
    return _core.demote_if_unsupported(queue, default) if dtype is None else dtype


def to_device(
    queue: CommandQueue,
    ary: ArrayLike,
    allocator: Any = None,
    async_: bool = False,
    array_queue: CommandQueue | None = SAME_QUEUE,
) -> Array:
    """Copies a host array to the device. The result's queue is `array_queue`, or else `queue`."""
    host = np.asarray(ary)
    dtype = host.dtype if hasattr(ary, "dtype") else dtype_or_default(queue, None, host.dtype)
    array = _core.empty(_core.Placement(queue, allocator), host.shape, dtype, order_of(host))
    array.set(host, async_=async_)
    return array if array_queue is SAME_QUEUE else array.with_queue(array_queue)


def zeros(
    queue: CommandQueue,
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: str = "C",
    allocator: Any = None,
) -> Array:
    """Returns an array of zeros, by default float64."""
    return _core.zeros(
        _core.Placement(queue, allocator), shape, dtype_or_default(queue, dtype), order
    )


def full(
    queue: CommandQueue,
    shape: Shape,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: str = "C",
    allocator: Any = None,
) -> Array:
    """Returns an array whose elements are all `fill_value`, by default in that value's dtype."""
    own = fill_value.dtype if hasattr(fill_value, "dtype") else np.asarray(fill_value).dtype
    dtype = dtype_or_default(queue, dtype, own)
    return _core.empty(_core.Placement(queue, allocator), shape, dtype, order).fill(fill_value)


def ones(
    queue: CommandQueue,
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: str = "C",
    allocator: Any = None,
) -> Array:
    """Returns an array of ones, by default float64."""
    return full(queue, shape, 1.0, dtype, order, allocator)


def eye(
    queue: CommandQueue, N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None
) -> Array:
    """Returns an N by M matrix of zeros, with ones on the diagonal `k` places above the main."""
    result = zeros(queue, (N, N if M is None else M), dtype)
    # Unlike the engine's eye(), fill() can also convert 1 to a vector or a struct.
    result.diagonal(k).fill(1)
    return result


def empty_like(ary: Array, queue: CommandQueue | None = SAME_QUEUE, allocator: Any = None) -> Array:
    """Returns an array with the shape, dtype and order of `ary`, whose elements are undefined."""
    owner = (ary.queue if queue is SAME_QUEUE else queue) or ary.context
    placement = _core.Placement(owner, allocator or ary.allocator)
    return ary._own(_core.empty(placement, ary.shape, ary.dtype, ary._order()))


def zeros_like(ary: Array) -> Array:
    """Returns an array of zeros with the shape, dtype and order of `ary`."""
    return ary._own(_core.zeros(ary, ary.shape, ary.dtype, ary._order()))


def _number(value: Any) -> Any:
    """Returns the element of a 0-d array, such as a count, and any other value as it is."""
    is_array = isinstance(value, Array | np.ndarray)
    return value.item() if is_array and value.ndim == 0 else value


def arange(queue: CommandQueue, *args: Any, **kwargs: Any) -> Array:
    """Counts from `start` in steps of `step`, up to but excluding `stop`.

    The call is `arange(queue, [start,] stop[, step], dtype=None, allocator=None)`.
    """
    numbers = list(args)
    dtype = kwargs.pop("dtype", None)
    if numbers and isinstance(numbers[-1], np.dtype | type | str):
        dtype = numbers.pop()
    placement = _core.Placement(queue, kwargs.pop("allocator", None))
    names = ("stop",) if len(numbers) == 1 and "stop" not in kwargs else ("start", "stop", "step")
    given = dict(zip(names, numbers, strict=False))
    if len(numbers) > 3 or given.keys() & kwargs or kwargs.keys() - {"start", "stop", "step"}:
        raise TypeError(
            "arange() takes a start, a stop, a step, a dtype and an allocator, once each"
        )
    given = {"start": 0, "step": 1} | given | kwargs
    if "stop" not in given:
        raise TypeError("arange() needs a stop")
    start, stop, step = (_number(given[name]) for name in ("start", "stop", "step"))
    return _core.arange(placement, start, stop, step, dtype)


def linspace(
    queue: CommandQueue,
    start: float,
    stop: float,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    allocator: Any = None,
) -> Array:
    """Returns `num` evenly spaced numbers, by default float64."""
    placement = _core.Placement(queue, allocator)
    return _core.linspace(placement, float(start), float(stop), index(num), bool(endpoint), dtype)
