"""PyOpenCL's reductions. Each returns a 0-d array, unless it gets an `axis`."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import WaitList
from anycl.array import _array, _reductions, _scan_functions
from anycl.array._host import depending_on, on_queue
from anycl.array._ndarray import ndarray
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

Queue: TypeAlias = CommandQueue | None
Part: TypeAlias = builtins.slice | None

#: PyOpenCL's sums keep these types, where NumPy's widen them.
_KEPT = (np.dtype(np.int32), np.dtype(np.uint32))


def _flat(array: Array, queue: Queue, part: Part) -> Any:
    """Returns the array on `queue`, or the slice `part` of its elements in memory order."""
    array = on_queue(array, queue)
    return array if part is None else array.ravel("A")[part]


def sum(
    a: Array,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    slice: Part = None,
    initial: Any = None,
    **keywords: Any,
) -> Any:
    """Returns the sum, in the array's dtype if that has at least 32 bits.

    It takes numpy.sum's keywords.
    """
    if queue is not None or slice is not None:
        a = _flat(a, queue, slice)
    if dtype is None and (own := a.dtype).itemsize == 4 and own in _KEPT:
        dtype = own
    if initial is None and not keywords:
        return _core.sum(a, None, False, dtype, None, None)
    return _reductions.sum(a, dtype=dtype, initial=initial, **keywords)


def cumsum(
    a: Array,
    output_dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
    return_event: bool = False,
    **keywords: Any,
) -> Any:
    """Returns the running sums, in the array's dtype if that has at least 32 bits.

    It takes numpy.cumsum's keywords. With `return_event`, it returns the pair (event, sums).
    """
    a = on_queue(a, queue, wait_for)
    if output_dtype is None and a.dtype in _KEPT:
        output_dtype = a.dtype
    if keywords:
        result = _scan_functions.cumsum(a, **{"dtype": output_dtype, **keywords})
    else:
        result = _core.cumsum(a, None, output_dtype)
    depending_on(wait_for, result)
    if not return_event:
        return result
    return (result._events()[-1] if result.size else _core.barrier(a.queue, None)), result


def max(a: Array, queue: Queue = None, initial: Any = None, **keywords: Any) -> Any:
    """Returns the largest element, or a NaN if there is one. It takes numpy.max's keywords."""
    return _reductions.max(on_queue(a, queue), initial=initial, **keywords)


def min(a: Array, queue: Queue = None, initial: Any = None, **keywords: Any) -> Any:
    """Returns the smallest element, or a NaN if there is one. It takes numpy.min's keywords."""
    return _reductions.min(on_queue(a, queue), initial=initial, **keywords)


def _with_pyopencls_methods(a: Array) -> Array:
    return a.view(_array.Array) if isinstance(a, ndarray) else a


def any(a: Array, queue: Queue = None, wait_for: WaitList = None, **keywords: Any) -> Any:
    """Tests whether any element is true. It takes numpy.any's keywords."""
    return _with_pyopencls_methods(a).any(queue, wait_for, **keywords)


def all(a: Array, queue: Queue = None, wait_for: WaitList = None, **keywords: Any) -> Any:
    """Tests whether every element is true. It takes numpy.all's keywords."""
    return _with_pyopencls_methods(a).all(queue, wait_for, **keywords)


def _product(a: Array, b: Array, dtype: Any, queue: Queue, part: Part, conjugate: bool) -> Array:
    if a.shape != b.shape or part is not None:
        a, b = (on_queue(each, queue).ravel()[part or builtins.slice(None)] for each in (a, b))
        if a.size != b.size:
            raise ValueError(f"a dot product needs equal sizes, but got {a.size} and {b.size}")
    return _core.sum_of_products(on_queue(a, queue), b, None, dtype, conjugate)


def dot(
    a: Array, b: Array, dtype: DTypeLike | None = None, queue: Queue = None, slice: Part = None
) -> Array:
    """Returns the sum of the elementwise products, whatever the shapes. `@` multiplies matrices."""
    return _product(a, b, dtype, queue, slice, False)


def vdot(
    a: Array, b: Array, dtype: DTypeLike | None = None, queue: Queue = None, slice: Part = None
) -> Array:
    """Returns `dot()` of the conjugate of `a`, and `b`."""
    return _product(a, b, dtype, queue, slice, True)


def _subset(subset: Array, array: Array, queue: Queue, part: Part) -> Array:
    chosen: Array = on_queue(array, queue).ravel("A")[_flat(subset, queue, part)]
    return chosen


def subset_dot(
    subset: Array,
    a: Array,
    b: Array,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    slice: Part = None,
) -> Array:
    """Returns `dot()` of the elements whose indices are in `subset`."""
    return dot(_subset(subset, a, queue, slice), _subset(subset, b, queue, slice), dtype)


def subset_max(subset: Array, a: Array, queue: Queue = None, slice: Part = None) -> Any:
    """Returns the largest of the elements whose indices are in `subset`."""
    return max(_subset(subset, a, queue, slice))


def subset_min(subset: Array, a: Array, queue: Queue = None, slice: Part = None) -> Any:
    """Returns the smallest of the elements whose indices are in `subset`."""
    return min(_subset(subset, a, queue, slice))
