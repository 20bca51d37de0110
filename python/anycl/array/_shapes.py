"""NumPy's functions that give an array another shape or order of axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import HAS_API_KEYWORDS, normalize_axis_index, normalize_axis_tuple
from anycl.array._array import Array
from anycl.array._host import apply_subok, as_arrays
from anycl.array._protocols import implements

implements(np.shape)(lambda a: a.shape)
implements(np.ndim)(lambda a: a.ndim)
implements(np.ravel)(lambda a, order="C": a.ravel(order))
if HAS_API_KEYWORDS:
    implements(np.reshape)(
        lambda a, shape, order="C", copy=None: a.reshape(shape, order=order, copy=copy)
    )
else:
    implements(np.reshape)(lambda a, newshape, order="C": a.reshape(newshape, order=order))
implements(np.transpose)(lambda a, axes=None: a.transpose(axes))
implements("matrix_transpose")(lambda x: x.mT)
implements(np.copy)(
    lambda a, order="K", subok=False: apply_subok(subok, a.astype(a.dtype, order=order))
)
implements(np.broadcast_to)(
    lambda array, shape, subok=False: apply_subok(subok, array._broadcast_to(shape))
)


@implements(np.size)
def size(a: Array, axis: Any = None) -> int:
    axes = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)
    return math.prod(a.shape[each] for each in axes)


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


implements(np.fliplr)(lambda m: flip(m, 1))
implements(np.flipud)(lambda m: flip(m, 0))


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


def at_least(array: Array, ndim: int) -> Array:
    return array[(None,) * (ndim - array.ndim)]


@implements(np.atleast_1d)
def atleast_1d(*arrays: Any) -> Any:
    results = tuple(at_least(array, 1) for array in as_arrays(*arrays))
    return results[0] if len(results) == 1 else results


@implements(np.atleast_2d)
def atleast_2d(*arrays: Any) -> Any:
    results = tuple(at_least(array, 2) for array in as_arrays(*arrays))
    return results[0] if len(results) == 1 else results


@implements(np.broadcast_arrays)
def broadcast_arrays(*given: Any, subok: bool = False) -> tuple[Array, ...]:
    arrays = as_arrays(*given)
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    return tuple(apply_subok(subok, array._broadcast_to(shape)) for array in arrays)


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
    grids = grids if sparse else broadcast_arrays(*grids, subok=True)
    return tuple(grid.astype(grid.dtype, "C") if copy else grid for grid in grids)
