"""PyOpenCL's gather and scatter functions. All of them check their indices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import WaitList
from anycl._runtime.host_arrays import Shape
from anycl.array._array import Array
from anycl.array._host import depending_on, on_queue, store_in_out

Queue: TypeAlias = CommandQueue | None


def take(
    a: Array,
    indices: Array,
    out: Array | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the elements at these indices of the flattened array."""
    # Dependants replace the method, and call this function from theirs.
    taken = _core.Array.__getitem__(on_queue(a, queue, wait_for).ravel("A"), indices)
    return store_in_out(depending_on(wait_for, taken), out)


def _require_pairs(arrays: Sequence[Array], others: Sequence[Any], name: str) -> None:
    if len(others) != len(arrays):
        raise ValueError(f"there are {len(arrays)} arrays, but `{name}` has {len(others)}")


def multi_take(
    arrays: Sequence[Array], indices: Array, out: Sequence[Array] | None = None, queue: Queue = None
) -> list[Array]:
    """Returns `take()` of each array."""
    outs = [None] * len(arrays) if out is None else out
    _require_pairs(arrays, outs, "out")
    return [take(array, indices, each, queue) for array, each in zip(arrays, outs, strict=True)]


def multi_put(
    arrays: Sequence[Array],
    dest_indices: Array,
    dest_shape: Shape | None = None,
    out: Sequence[Array] | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> list[Array]:
    """Writes each array to these indices of its `out`, or of a new array of `dest_shape`.

    As with numpy.put(), an array with too few elements is repeated.
    """
    if out is None:
        if dest_shape is None:
            raise ValueError("either `out` or `dest_shape` is needed")
        out = [
            Array(queue or array.queue, dest_shape, array.dtype, allocator=array.allocator)
            for array in arrays
        ]
    _require_pairs(arrays, out, "out")
    for array, target in zip(arrays, out, strict=True):
        on_queue(target, queue or array.queue, wait_for).put(dest_indices, array)
        depending_on(wait_for, target)
    return list(out)


def multi_take_put(
    arrays: Sequence[Array],
    dest_indices: Array,
    src_indices: Array,
    dest_shape: Shape | None = None,
    out: Sequence[Array] | None = None,
    queue: Queue = None,
    src_offsets: Sequence[int] | None = None,
) -> list[Array]:
    """Does `out[dest_indices] = array[offset + src_indices]` for each array."""
    if src_indices.shape != dest_indices.shape:
        raise ValueError(
            f"the indices have the shapes {src_indices.shape} and {dest_indices.shape}"
        )
    offsets = [0] * len(arrays) if src_offsets is None else src_offsets
    _require_pairs(arrays, offsets, "src_offsets")
    taken = [
        on_queue(array, queue).ravel("A")[offset:][src_indices]
        for array, offset in zip(arrays, offsets, strict=True)
    ]
    return multi_put(taken, dest_indices, dest_shape, out, queue)
