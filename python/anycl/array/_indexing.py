"""NumPy's functions that read and write by position."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._arguments import as_integers, as_values, on_device_with, on_host, write_on_host
from anycl.array._axes import as_axis
from anycl.array._host import as_array, as_arrays, on_device, store_in_out
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.take)
def take(
    a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Any:
    """Copies the slices at `indices` along an axis. Without an axis, the array is flattened first.

    `mode` says what becomes of an index that is out of bounds: "raise", "wrap" or "clip".
    """
    array = on_device_with(a, indices, out)
    taken = _core.take(array, as_integers(indices, array), as_axis(axis), str(mode))
    return store_in_out(array._own(taken), out)


@implements(np.put)
def put(a: Any, ind: Any, v: Any, mode: str = "raise") -> None:
    """Writes `v` to the positions `ind` of the flattened array. Too few values are repeated."""
    if not isinstance(a, Array):
        write_on_host(np.put, a, ind, v, mode)
        return
    a._require_writable()
    _core.put(a, as_integers(ind, a), as_array(as_values(v, a), a), str(mode))


@implements(np.take_along_axis)
def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    """Copies from each line along an axis the elements that the same line of `indices` names."""
    array, positions = as_arrays(arr, indices)
    return array._own(_core.take_along_axis(array, positions, as_axis(axis)))


@implements(np.put_along_axis)
def put_along_axis(arr: Any, indices: Any, values: Any, axis: int | None) -> None:
    """Writes `values`, which are broadcast, to the elements that take_along_axis() would read."""
    if not isinstance(arr, Array):
        write_on_host(np.put_along_axis, arr, indices, values, axis)
        return
    arr._require_writable()
    _core.put_along_axis(arr, as_array(indices, arr), as_values(values, arr), as_axis(axis))


@implements(np.unravel_index)
def unravel_index(indices: Any, shape: Any, order: str = "C") -> tuple[Array, ...]:
    """Converts positions in a flattened array of `shape` to one array of positions per axis."""
    flat = on_device(indices)
    positions = _core.unravel_index(flat, np.ravel(on_host(shape)).tolist(), order)
    return tuple(flat._own(each) for each in positions)


@implements(np.ravel_multi_index)
def ravel_multi_index(
    multi_index: Iterable[Any], dims: Any, mode: Any = "raise", order: str = "C"
) -> Array:
    """Converts one array of positions per axis to positions in a flattened array of shape `dims`.

    `mode` is as in take(), for all axes or for each. With "raise", a negative index is an error.
    """
    positions = as_arrays(*multi_index)
    modes = [str(each) for each in np.ravel(mode)]
    flat = _core.ravel_multi_index(positions, np.ravel(on_host(dims)).tolist(), modes, order)
    return positions[-1 if order in ("F", "f") else 0]._own(flat)
