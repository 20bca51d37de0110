"""NumPy's functions that view, join and rearrange arrays."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from anycl import _core
from anycl.array._array import Array
from anycl.array._host import as_array, as_arrays, deliver
from anycl.array._protocols import implements

implements(np.shape)(lambda a: a.shape)
implements(np.ndim)(lambda a: a.ndim)
implements(np.size)(lambda a, axis=None: a.size if axis is None else a.shape[axis])
implements(np.ravel)(lambda a, order="C": a.ravel(order))
implements(np.reshape)(
    lambda a, shape, order="C", copy=None: a.reshape(shape, order=order, copy=copy)
)
implements(np.transpose)(lambda a, axes=None: a.transpose(axes))
implements(np.matrix_transpose)(lambda x: x.mT)
implements(np.copy)(lambda a, order="K", subok=False: a.astype(a.dtype, order))
implements(np.broadcast_to)(lambda array, shape, subok=False: array._broadcast_to(shape))
implements(np.fliplr)(lambda m: m[:, ::-1])
implements(np.flipud)(lambda m: m[::-1])


def _along(axis: int, index: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, index)


@implements(np.may_share_memory)
def may_share_memory(a: Any, b: Any) -> bool:
    return isinstance(a, Array) and isinstance(b, Array) and a._overlaps(b)


@implements(np.squeeze)
def squeeze(a: Array, axis: Any = None) -> Array:
    ones = [each for each, size in enumerate(a.shape) if size == 1]
    axes = ones if axis is None else normalize_axis_tuple(axis, a.ndim)
    if not set(axes) <= set(ones):
        raise ValueError(f"axis {axis} of the shape {a.shape} has more than one element")
    return a[tuple(0 if each in axes else slice(None) for each in range(a.ndim))]


@implements(np.expand_dims)
def expand_dims(a: Array, axis: Any) -> Array:
    ndim = a.ndim + np.size(axis)
    axes = normalize_axis_tuple(axis, ndim)
    return a[tuple(None if each in axes else slice(None) for each in range(ndim))]


@implements(np.swapaxes)
def swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    axes = list(range(a.ndim))
    first, second = (normalize_axis_index(axis, a.ndim) for axis in (axis1, axis2))
    axes[first], axes[second] = second, first
    return a.transpose(axes)


@implements(np.moveaxis)
def moveaxis(a: Array, source: Any, destination: Any) -> Array:
    sources, destinations = (normalize_axis_tuple(each, a.ndim) for each in (source, destination))
    axes = [axis for axis in range(a.ndim) if axis not in sources]
    for position, axis in sorted(zip(destinations, sources, strict=True)):
        axes.insert(position, axis)
    return a.transpose(axes)


@implements(np.flip)
def flip(m: Array, axis: Any = None) -> Array:
    axes = range(m.ndim) if axis is None else normalize_axis_tuple(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if each in axes else 1) for each in range(m.ndim))]


@implements(np.diagonal)
def diagonal(a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    corner = moveaxis(a, (axis1, axis2), (-2, -1))[..., max(-offset, 0) :, max(offset, 0) :]
    shape = (*corner.shape[:-2], min(corner.shape[-2:]))
    return corner._as_strided(shape, (*corner.strides[:-2], sum(corner.strides[-2:])), 0, a.dtype)


@implements(np.diag)
def diag(v: Array, k: int = 0) -> Array:
    if v.ndim == 2:
        return diagonal(v, k)
    if v.ndim != 1:
        raise ValueError(f"diag takes one or two dimensions, but got {v.ndim}")
    result = _core.zeros(v, (v.size + abs(k),) * 2, v.dtype, "C")
    diagonal(result, k)[...] = v
    return result


def _at_least(array: Array, ndim: int) -> Array:
    return array[(None,) * (ndim - array.ndim)]


@implements(np.atleast_1d)
def atleast_1d(*arrays: Any) -> Any:
    results = tuple(_at_least(array, 1) for array in as_arrays(*arrays))
    return results[0] if len(results) == 1 else results


@implements(np.atleast_2d)
def atleast_2d(*arrays: Any) -> Any:
    results = tuple(_at_least(array, 2) for array in as_arrays(*arrays))
    return results[0] if len(results) == 1 else results


@implements(np.broadcast_arrays)
def broadcast_arrays(*given: Any, subok: bool = False) -> tuple[Array, ...]:
    arrays = as_arrays(*given)
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    return tuple(array._broadcast_to(shape) for array in arrays)


@implements(np.meshgrid)
def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing is 'xy' or 'ij', but got {indexing!r}")
    axes = list(range(len(xi)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    grids: Sequence[Array] = [
        array.reshape([-1 if each == axis else 1 for each in range(len(xi))])
        for array, axis in zip(as_arrays(*xi), axes, strict=True)
    ]
    grids = grids if sparse else broadcast_arrays(*grids)
    return tuple(grid.astype(grid.dtype, "C") if copy else grid for grid in grids)


def _typed(arrays: Sequence[Any], dtype: Any, casting: Any) -> list[Array]:
    placed = as_arrays(*arrays)
    return (
        placed
        if dtype is None
        else [each.astype(dtype, casting=casting, copy=False) for each in placed]
    )


@implements(np.concatenate)
def concatenate(
    arrays: Any,
    axis: int | None = 0,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    parts = _typed(arrays, dtype, casting)
    if axis is None:
        parts, axis = [part.reshape(-1) for part in parts], 0
    return deliver(_core.concatenate(parts, operator.index(axis)), out, casting)


@implements(np.stack)
def stack(
    arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> Any:
    return deliver(_core.stack(_typed(arrays, dtype, casting), operator.index(axis)), out, casting)


@implements(np.vstack)
def vstack(tup: Any, **keywords: Any) -> Any:
    return concatenate([_at_least(array, 2) for array in as_arrays(*tup)], 0, **keywords)


@implements(np.hstack)
def hstack(tup: Any, **keywords: Any) -> Any:
    arrays = [_at_least(array, 1) for array in as_arrays(*tup)]
    return concatenate(arrays, min(arrays[0].ndim - 1, 1), **keywords)


@implements(np.column_stack)
def column_stack(tup: Any) -> Any:
    return concatenate([a if a.ndim > 1 else a.reshape(-1, 1) for a in as_arrays(*tup)], 1)


@implements(np.append)
def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate((arr, values), axis)


@implements(np.array_split)
def array_split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    axis = normalize_axis_index(axis, ary.ndim)
    cuts = indices_or_sections
    if not np.ndim(cuts):
        if cuts < 1:
            raise ValueError(f"there must be at least one section, but got {cuts}")
        size, rest = divmod(ary.shape[axis], operator.index(cuts))
        cuts = [each * size + min(each, rest) for each in range(1, cuts)]
    return [ary[_along(axis, slice(*ends))] for ends in pairwise([None, *cuts, None])]


@implements(np.split)
def split(ary: Array, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    if not np.ndim(indices_or_sections) and ary.shape[axis] % indices_or_sections:
        raise ValueError(f"{ary.shape[axis]} elements make no {indices_or_sections} equal sections")
    return array_split(ary, indices_or_sections, axis)


@implements(np.tile)
def tile(A: Array, reps: Any) -> Array:
    counts = [1] * (A.ndim - np.size(reps)) + list(np.ravel(reps))
    result = _at_least(A, len(counts))
    for axis, count in enumerate(counts):
        before, size, after = result.shape[:axis], result.shape[axis], result.shape[axis + 1 :]
        stretched = result[_along(axis, None)]._broadcast_to((*before, count, size, *after))
        result = stretched.reshape((*before, count * size, *after))
    return result.astype(result.dtype, "C") if result._overlaps(A) else result


@implements(np.roll)
def roll(a: Array, shift: Any, axis: Any = None) -> Array:
    if axis is None:
        return roll(a.reshape(-1), shift, 0).reshape(a.shape)
    for places, each in np.broadcast(shift, axis):
        a = _core.roll(
            a, int(places) % max(a.shape[normalize_axis_index(each, a.ndim)], 1), int(each)
        )
    return a


@implements(np.diff)
def diff(a: Array, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    if n and (prepend is not None or append is not None):
        edge = list(a.shape)
        edge[normalize_axis_index(axis, a.ndim)] = 1
        parts = [as_array(part, a) for part in (prepend, a, append) if part is not None]
        a = concatenate([part if part.ndim else part._broadcast_to(edge) for part in parts], axis)
    return _core.diff(a, operator.index(n), operator.index(axis))


@implements(np.pad)
def pad(array: Array, pad_width: Any, mode: str = "constant", constant_values: Any = 0) -> Array:
    widths = np.broadcast_to(pad_width, (array.ndim, 2)).tolist()
    fills = np.broadcast_to(constant_values, (array.ndim, 2))
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        raise TypeError(f"pad has no mode {mode!r} for device arrays")
    for axis, (width, fill) in enumerate(zip(widths, fills, strict=True)):
        if mode != "constant":
            array = array[_along(axis, np.pad(np.arange(array.shape[axis]), width, mode))]  # type: ignore[call-overload]
            continue
        shapes = [(*array.shape[:axis], size, *array.shape[axis + 1 :]) for size in width]
        ends = [
            Array(array.queue, shape, array.dtype).fill(value)
            for shape, value in zip(shapes, fill, strict=True)
        ]
        array = concatenate((ends[0], array, ends[1]), axis)
    return array
