"""PyOpenCL's array functions, other than its reductions, gathers and scatters."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from operator import index
from typing import Any, TypeAlias

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.errors import warn
from anycl._runtime.events import Event, WaitList
from anycl._runtime.host_arrays import Shape
from anycl._runtime.kernels import Kernel
from anycl._runtime.numpy_compat import promoted
from anycl.array._array import Array
from anycl.array._host import as_arrays, on_queue, store_in_out

Allocator: TypeAlias = Callable[[int], Any]
ScalarLike: TypeAlias = int | float | complex | np.number[Any]
Queue: TypeAlias = CommandQueue | None


def _stored(result: Any, out: Array | None, queue: CommandQueue | None) -> Any:
    if out is None:
        return result
    out.fill(result, queue)
    return out


def _has_array(*values: object) -> bool:
    return any(isinstance(value, Array) for value in values)


def _apply(name: str, operands: Sequence[Any], out: Array | None, queue: Queue) -> Any:
    if not _has_array(*operands):
        result = getattr(np, name)(*(operands if "logical" in name else promoted(*operands)))
        return _stored(result, out, queue)
    placed = tuple(on_queue(operand, queue) for operand in operands)
    result = _core.apply(_core.operations[name], placed, on_queue(out, queue))
    return result if out is None else out


def maximum(a: Any, b: Any, out: Array | None = None, queue: Queue = None) -> Any:
    """Returns the elementwise maximum. NaNs propagate."""
    return _apply("maximum", (a, b), out, queue)


def minimum(a: Any, b: Any, out: Array | None = None, queue: Queue = None) -> Any:
    """Returns the elementwise minimum. NaNs propagate."""
    return _apply("minimum", (a, b), out, queue)


def logical_and(x1: Any, x2: Any, out: Array | None = None, queue: Queue = None) -> Any:
    """Returns the elementwise logical AND, as booleans."""
    return _apply("logical_and", (x1, x2), out, queue)


def logical_or(x1: Any, x2: Any, out: Array | None = None, queue: Queue = None) -> Any:
    """Returns the elementwise logical OR, as booleans."""
    return _apply("logical_or", (x1, x2), out, queue)


def logical_not(x: Any, out: Array | None = None, queue: Queue = None) -> Any:
    """Returns the elementwise logical NOT, as booleans."""
    return _apply("logical_not", (x,), out, queue)


def if_positive(
    criterion: Any, then_: Any, else_: Any, out: Array | None = None, queue: Queue = None
) -> Any:
    """Returns `then_` where `criterion > 0`, and `else_` elsewhere."""
    criterion, then_, else_ = (on_queue(each, queue) for each in (criterion, then_, else_))
    is_mask = getattr(criterion, "dtype", None) == np.bool_
    mask = criterion if is_mask else criterion > 0
    if _has_array(mask, then_, else_):
        return store_in_out(_core.where(mask, then_, else_), out)
    result = np.where(mask, *promoted(then_, else_))[()]
    return _stored(result, out, queue)


def _placed(arrays: Sequence[Any], queue: Queue, allocator: Any = None) -> list[Array]:
    if not len(arrays):
        raise ValueError("there must be at least one array to join")
    placed = as_arrays(*(on_queue(array, queue) for array in arrays))
    if allocator is not None:
        placed[0] = placed[0]._with_placement(_core.Placement(placed[0].queue, allocator))
    return placed


def concatenate(
    arrays: Sequence[Array], axis: int = 0, queue: Queue = None, allocator: Any = None
) -> Array:
    """Joins arrays along an existing axis."""
    placed = _placed(arrays, queue, allocator)
    return placed[0]._own(_core.concatenate(placed, index(axis)))


def hstack(arrays: Sequence[Array], queue: Queue = None) -> Array:
    """Joins arrays along their last axis."""
    return concatenate(arrays, -1, queue)


def stack(arrays: Sequence[Array], axis: int = 0, queue: Queue = None) -> Array:
    """Joins arrays of one shape along a new axis."""
    placed = _placed(arrays, queue)
    return placed[0]._own(_core.stack(placed, index(axis)))


def diff(
    array: Array, queue: Queue = None, allocator: Any = None, *, n: int = 1, axis: int = -1
) -> Array:
    """Returns the `n`-th differences between neighbours along an axis."""
    return _core.diff(_placed([array], queue, allocator)[0], index(n), index(axis))


def reshape(a: Array, shape: Shape) -> Array:
    """Returns `a.reshape(shape)`."""
    return a.reshape(shape)


def transpose(a: Array, axes: Sequence[int] | None = None) -> Array:
    """Returns a view with the axes in this order, by default reversed."""
    return a.transpose(axes)


def as_strided(ary: Array, shape: Shape | None = None, strides: Shape | None = None) -> Array:
    """Returns a view with any shape and strides that stay inside the memory."""
    shape = ary.shape if shape is None else shape
    return ary._as_strided(shape, ary.strides if strides is None else strides, 0, ary.dtype)


def pooled_bytes(queue: CommandQueue) -> int:
    """Returns the bytes of freed memory that the queue's context keeps for new arrays."""
    return _core.pooled_bytes(queue)


def free_pooled_memory(queue: CommandQueue) -> None:
    """Releases the freed memory that the queue's context keeps for new arrays."""
    _core.free_pooled(queue)


def _get_common_dtype(obj1: Any, obj2: Any, queue: Queue) -> np.dtype[Any]:
    from anycl.compyte.array import get_common_dtype

    dtype = get_common_dtype(obj1, obj2, allow_double=True)
    return dtype if queue is None else _core.demote_if_unsupported(queue, dtype)


def elwise_kernel_runner(kernel_getter: Callable[..., Any]) -> Callable[..., Event]:
    """Makes a function that runs the kernel which `kernel_getter` gives for its arguments.

    The first argument is an Array. A Kernel gets one work-item for each of its elements, and
    their count as a last argument; an ElementwiseKernel gets the arguments as they are.
    """

    @functools.wraps(kernel_getter)
    def run(
        out: Array, *args: Any, queue: Queue = None, wait_for: WaitList = None, **kwargs: Any
    ) -> Event:
        queue = queue or out.queue
        kernel = kernel_getter(out, *args, **kwargs)
        if isinstance(kernel, Kernel):
            after = [*(wait_for or ())]
            after += [event for each in (out, *args) for event in getattr(each, "events", ())]
            return kernel(queue, (out.size,), None, out, *args, out.size, wait_for=after)  # type: ignore[arg-type]
        event: Event = kernel(out, *args, queue=queue, wait_for=wait_for)
        return event

    return run


class VecLookupWarner:
    """The deprecated `array.vec`, which forwards to the vector types in `cltypes`."""

    def __getattr__(self, name: str) -> Any:
        from anycl import cltypes

        renamed = {"types": "vec_types", "type_to_scalar_and_count": "vec_type_to_scalar_and_count"}
        found = getattr(cltypes, renamed.get(name, name))
        warn("array.vec is deprecated; use cltypes", DeprecationWarning)
        return found


vec = VecLookupWarner()
