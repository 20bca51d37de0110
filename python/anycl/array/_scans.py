"""NumPy's running sums and products, and its functions that count and select."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import WaitList
from anycl._runtime.numpy_compat import normalize_axis_index
from anycl.array._array import Array
from anycl.array._host import (
    accumulator_for,
    as_array,
    as_arrays,
    depending_on,
    on_queue,
    store_in_out,
)
from anycl.array._protocols import find, implements
from anycl.array._pyopencl_reductions import _KEPT


def cumsum(
    a: Array,
    output_dtype: DTypeLike | None = None,
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
    return_event: bool = False,
    **keywords: Any,
) -> Any:
    """The running sum, in the array's dtype if that has at least 32 bits.

    It takes numpy.cumsum's keywords. With `return_event` the result follows an event in a pair.
    """
    a = on_queue(a, queue, wait_for)
    if output_dtype is None and a.dtype in _KEPT:
        output_dtype = a.dtype
    if keywords:
        result = find(np.cumsum)(a, **{"dtype": output_dtype, **keywords})
    else:
        result = _core.cumsum(a, None, output_dtype)
    depending_on(wait_for, result)
    if not return_event:
        return result
    return (result.events[-1] if result.size else _core.barrier(a.queue, None)), result


def _register_running(name: str, native: Callable[..., Array], neutral: int) -> None:
    @implements(getattr(np, f"cum{name}"))
    def running(a: Array, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        a = as_array(a, out)
        axis = None if axis is None else operator.index(axis)
        return store_in_out(native(a, axis, accumulator_for(a, dtype, out)), out, "unsafe")

    @implements(getattr(np, f"nancum{name}"))
    def of_numbers(a: Array, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        if a.dtype.kind in "fc":
            a = _core.where(np.isnan(a), neutral, a)
        return running(a, axis, dtype, out)

    @implements(f"cumulative_{name}")
    def cumulative(
        x: Array,
        /,
        *,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        include_initial: bool = False,
    ) -> Any:
        if axis is None and x.ndim > 1:
            raise ValueError(f"an array of {x.ndim} dimensions needs an `axis`")
        result = running(x, axis, accumulator_for(x, dtype, out))
        if include_initial:
            axis = normalize_axis_index(axis or 0, result.ndim)
            shape = [1 if each == axis else size for each, size in enumerate(result.shape)]
            first = as_array(result.dtype.type(neutral), x)._broadcast_to(shape)
            result = np.concatenate([first, result], axis)
        return store_in_out(result, out, "unsafe")


_register_running("sum", _core.cumsum, 0)
_register_running("prod", _core.cumprod, 1)
implements(np.flatnonzero)(_core.flatnonzero)


@implements(np.nonzero)
def nonzero(a: Array) -> tuple[Array, ...]:
    return tuple(_core.nonzero(a))


@implements(np.argwhere)
def argwhere(a: Array) -> Any:
    if a.ndim == 0:
        return _core.flatnonzero(a)[:, None][:, :0]
    return np.stack(_core.nonzero(a), axis=1)


@implements(np.count_nonzero)
def count_nonzero(a: Array, axis: Any = None, *, keepdims: bool = False) -> Array:
    return _core.sum(a.astype(bool, copy=False), axis, bool(keepdims), None)


def _along(array: Array, axis: int | None) -> tuple[Array, int]:
    if axis is None or array.ndim == 0:
        array, axis = array.reshape(-1), axis or 0
    return array, normalize_axis_index(axis, array.ndim)


@implements(np.compress)
def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> Any:
    mask, array = as_arrays(condition, a)
    if mask.ndim != 1:
        raise ValueError(f"the condition must have one dimension, but has {mask.ndim}")
    array, axis = _along(array, axis)
    if array.shape == mask.shape:
        return store_in_out(array[mask.astype(bool, copy=False)], out)
    return find(np.take)(array, _core.flatnonzero(mask), axis, out)


@implements(np.extract)
def extract(condition: Any, arr: Any) -> Any:
    mask, array = as_arrays(condition, arr)
    return compress(mask.reshape(-1), array)


def _sources(counts: Array) -> Array:
    """Each position, as often as its count says."""
    if counts.min() < 0:
        raise ValueError("repeats may not contain negative values")
    ends = _core.cumsum(counts, None, np.int64)
    used = _core.flatnonzero(counts)
    # At the start of each run the position steps on, and a running sum fills in the rest.
    steps = Array(counts.queue, int(ends[-1]), np.int64).fill(0)
    if used.size:
        steps[0] = used[0]
        steps[ends[used[:-1]]] = used[1:] - used[:-1]
    return _core.cumsum(steps, None, None)


@implements(np.repeat)
def repeat(a: Any, repeats: Any, axis: int | None = None) -> Any:
    array, axis = _along(as_array(a, repeats), axis)
    counts = repeats if isinstance(repeats, Array) else np.asarray(repeats)
    if counts.size and counts.dtype.kind not in "biu":
        raise TypeError(f"repeats must be integers, but are {counts.dtype}")
    before, size, after = array.shape[:axis], array.shape[axis], array.shape[axis + 1 :]
    if counts.shape not in ((), (1,), (size,)):
        raise ValueError(f"repeats of the shape {counts.shape} do not fit an axis of {size}")
    if counts.size > 1:
        return find(np.take)(array, _sources(as_array(counts, array)), axis)
    times = int(counts.item()) if counts.size else 0
    if times < 0:
        raise ValueError("repeats may not contain negative values")
    result = Array(array.queue, (*before, size, times, *after), array.dtype, "C", array.allocator)
    result[...] = array.reshape((*before, size, 1, *after))
    return result.reshape((*before, size * times, *after))
