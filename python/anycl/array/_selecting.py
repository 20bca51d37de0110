"""NumPy's functions that read and write by position."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import convert, normalize_axis_index
from anycl.array._array import Array
from anycl.array._host import as_array, as_arrays, as_index, store_in_out
from anycl.array._protocols import implements


def _positions(indices: Any, model: Array, size: int, mode: str) -> Any:
    if not isinstance(indices, Array):
        indices = as_array(as_index(indices, model), model)
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"the mode is 'raise', 'wrap' or 'clip', but got {mode!r}")
    if indices.dtype.kind == "b" or (mode != "raise" and indices.dtype.kind in "iu"):
        indices = indices.astype(np.int64, copy=False)
    if mode == "wrap":
        return indices % size
    return indices if mode == "raise" else indices.clip(0, size - 1)


@implements(np.take)
def take(
    a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Any:
    if not isinstance(a, Array):
        a = as_array(a, indices)
    if axis is None:
        a, axis = a.reshape(-1), 0
    axis = normalize_axis_index(axis, a.ndim)
    taken = a[(*[slice(None)] * axis, _positions(indices, a, a.shape[axis], mode))]
    return store_in_out(taken.copy() if taken._overlaps(a) else taken, out)


@implements(np.put)
def put(a: Array, ind: Any, v: Any, mode: str = "raise") -> None:
    positions = _positions(ind, a, a.size, mode).reshape(-1)
    values = as_array(v if isinstance(v, Array) else convert(v, a.dtype), a).reshape(-1)
    if values.size == 0:
        return
    if 1 < values.size < positions.size:
        values = np.tile(values, -(-positions.size // values.size))  # type: ignore[assignment]
    flat = a.reshape(-1)
    flat[positions] = values[: positions.size]
    if not flat._overlaps(a):
        a[...] = flat.reshape(a.shape)


def _along_axis(array: Array, indices: Array, axis: int) -> tuple[Array, ...]:
    """The subscript that takes `indices` along the axis, and each position along the others."""
    if indices.ndim != array.ndim:
        raise ValueError(f"the array has {array.ndim} dimensions, but the indices {indices.ndim}")
    axis = normalize_axis_index(axis, array.ndim)
    return tuple(
        indices
        if each == axis
        else _core.arange(array, 0, size, 1, None)[(..., *[None] * (array.ndim - each - 1))]
        for each, size in enumerate(array.shape)
    )


@implements(np.take_along_axis)
def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Any:
    array, positions = as_arrays(arr, indices)
    if axis is None:
        array, axis = array.reshape(-1), 0
    return array[_along_axis(array, positions, axis)]


@implements(np.put_along_axis)
def put_along_axis(arr: Array, indices: Any, values: Any, axis: int | None) -> None:
    if axis is None:
        if np.ndim(indices) != 1:
            raise ValueError("without an axis, the indices must have one dimension")
        put(arr, indices, np.broadcast_to(values, np.shape(indices)))
    else:
        arr[_along_axis(arr, as_array(indices, arr), axis)] = values


def _triangle(m: Array, k: int) -> Any:
    """Whether each element of the last two axes is on or below the diagonal `k`."""
    rows, columns = m.shape[-2:] if m.ndim > 1 else m.shape * 2
    return _core.arange(m, k, k + rows, 1, None)[:, None] >= _core.arange(m, 0, columns, 1, None)


@implements(np.tril)
def tril(m: Array, k: int = 0) -> Array:
    return _core.where(_triangle(m, k), m, m.dtype.type(0))


@implements(np.triu)
def triu(m: Array, k: int = 0) -> Array:
    return _core.where(_triangle(m, k - 1), m.dtype.type(0), m)


def _sizes_in(shape: Any) -> list[int]:
    sizes: list[int] = np.ravel(shape).tolist()
    if math.prod(sizes) > np.iinfo(np.int64).max:
        raise ValueError(f"the shape {tuple(sizes)} has more elements than an int64 can count")
    return sizes


def _is_fortran(order: str) -> bool:
    if order not in ("C", "F", "c", "f"):
        raise ValueError(f"the order is 'C' or 'F', but got {order!r}")
    return order.upper() == "F"


def _check_bounds(indices: Any, limit: int, shape: list[int]) -> None:
    if ((indices < 0) | (indices >= limit)).any():
        raise ValueError(f"an index is out of bounds for the shape {tuple(shape)}")


@implements(np.unravel_index)
def unravel_index(indices: Any, shape: Any, order: str = "C") -> tuple[Array, ...]:
    sizes, is_fortran = _sizes_in(shape), _is_fortran(order)
    rest = indices.astype(np.int64, casting="same_kind")
    _check_bounds(rest, math.prod(sizes), sizes)
    positions = []
    for size in sizes if is_fortran else reversed(sizes):
        rest, position = divmod(rest, size)
        positions.append(position)
    return tuple(positions if is_fortran else reversed(positions))


@implements(np.ravel_multi_index)
def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: str = "C") -> Any:
    sizes = _sizes_in(dims)
    positions = as_arrays(*multi_index)
    if len(positions) != len(sizes):
        raise ValueError(f"the shape {tuple(sizes)} needs {len(sizes)} indices")
    axes = list(zip(positions, sizes, np.broadcast_to(mode, len(sizes)).tolist(), strict=True))
    flat: Any = 0
    for given, size, rule in reversed(axes) if _is_fortran(order) else axes:
        position = _positions(given.astype(np.int64, casting="same_kind"), given, size, rule)
        if rule == "raise":
            _check_bounds(position, size, sizes)
        flat = flat * size + position
    return flat
