"""NumPy's functions that give an array another shape or order of axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.host_arrays import Shape
from anycl._runtime.numpy_compat import HAS_API_KEYWORDS, normalize_axis_tuple
from anycl.array._axes import Axes, as_axes
from anycl.array._host import apply_subok, as_arrays
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.shape)
def shape(a: Array) -> tuple[int, ...]:
    """Returns the length of each axis."""
    return a.shape


@implements(np.ndim)
def ndim(a: Array) -> int:
    """Returns the number of dimensions."""
    return a.ndim


@implements(np.size)
def size(a: Array, axis: Axes | None = None) -> int:
    """Returns the number of elements, or the product of the lengths of the given axes."""
    if axis is None:
        return a.size
    return math.prod(a.shape[each] for each in normalize_axis_tuple(as_axes(axis), a.ndim))


@implements(np.may_share_memory)
def may_share_memory(a: object, b: object) -> bool:
    """Returns whether both are device arrays, and the ranges of bytes that they span overlap."""
    return isinstance(a, Array) and isinstance(b, Array) and a._overlaps(b)


@implements(np.ravel)
def ravel(a: Array, order: str = "C") -> Array:
    """Returns the elements as a contiguous vector, which is a view if they are contiguous."""
    return a.ravel(order)


if TYPE_CHECKING or HAS_API_KEYWORDS:

    @implements(np.reshape)
    def reshape(a: Array, shape: Shape, order: str = "C", copy: bool | None = None) -> Array:
        """Returns a view of another shape if the strides allow one, and otherwise a copy."""
        return a.reshape(shape, order=order, copy=copy)

else:

    @implements(np.reshape)
    def reshape(a: Array, newshape: Shape, order: str = "C") -> Array:
        """Returns a view of another shape if the strides allow one, and otherwise a copy."""
        return a.reshape(newshape, order=order)


@implements(np.copy)
def copy(a: Array, order: str = "K", subok: bool = False) -> Array:
    """Returns a copy, which by default keeps the order of the strides."""
    return apply_subok(subok, a.astype(a.dtype, order=order))


@implements(np.transpose)
def transpose(a: Array, axes: Sequence[int] | None = None) -> Array:
    """Returns a view with the axes in the given order, by default reversed."""
    return a.transpose(axes)


@implements(np.swapaxes)
def swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    """Returns a view in which two axes are exchanged."""
    return a._own(_core.swapaxes(a, index(axis1), index(axis2)))


@implements("matrix_transpose")
def matrix_transpose(x: Array) -> Array:
    """Returns a view in which the last two axes are exchanged."""
    return swapaxes(x, -2, -1)


@implements(np.moveaxis)
def moveaxis(a: Array, source: Axes, destination: Axes) -> Array:
    """Returns a view with each axis of `source` at the matching position of `destination`."""
    return a._own(_core.moveaxis(a, as_axes(source), as_axes(destination)))


@implements(np.squeeze)
def squeeze(a: Array, axis: Axes | None = None) -> Array:
    """Returns a view without the given axes of length 1, by default without all of them."""
    return a._own(_core.squeeze(a, as_axes(axis)))


@implements(np.expand_dims)
def expand_dims(a: Array, axis: Axes) -> Array:
    """Returns a view with new axes of length 1, at the given positions in the result."""
    return a._own(_core.expand_dims(a, as_axes(axis)))


@implements(np.flip)
def flip(m: Array, axis: Axes | None = None) -> Array:
    """Returns a view that is reversed along the given axes, by default along all."""
    return m._own(_core.flip(m, as_axes(axis)))


@implements(np.fliplr)
def fliplr(m: Array) -> Array:
    """Returns a view with the columns, which are axis 1, in reverse order."""
    return flip(m, 1)


@implements(np.flipud)
def flipud(m: Array) -> Array:
    """Returns a view with the rows, which are axis 0, in reverse order."""
    return flip(m, 0)


@implements(np.diagonal)
def diagonal(a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """Returns a view of the diagonal `offset` places above the main one, as the last axis."""
    return a._own(_core.diagonal(a, index(offset), index(axis1), index(axis2)))


@implements(np.diag)
def diag(v: Array, k: int = 0) -> Array:
    """Returns a new matrix with a vector on diagonal `k`, or a view of a matrix's diagonal `k`."""
    result = _core.diag(v, index(k))
    return v._own(result) if v.ndim == 2 else result


@implements(np.tril)
def tril(m: Array, k: int = 0) -> Array:
    """Copies the matrices in the last two axes, with zeros above diagonal `k`."""
    return _core.tril(m, index(k))


@implements(np.triu)
def triu(m: Array, k: int = 0) -> Array:
    """Copies the matrices in the last two axes, with zeros below diagonal `k`."""
    return _core.triu(m, index(k))


@implements(np.atleast_1d)
def atleast_1d(*arrays: Any) -> Array | tuple[Array, ...]:
    """Returns a view of each array, in which a 0-d array becomes a vector."""
    views = tuple(array._own(_core.atleast_1d(array)) for array in as_arrays(*arrays))
    return views[0] if len(views) == 1 else views


@implements(np.atleast_2d)
def atleast_2d(*arrays: Any) -> Array | tuple[Array, ...]:
    """Returns a view of each array, in which a 0-d array or a vector becomes a one-row matrix."""
    views = tuple(array._own(_core.atleast_2d(array)) for array in as_arrays(*arrays))
    return views[0] if len(views) == 1 else views


@implements(np.broadcast_to)
def broadcast_to(array: Array, shape: Shape, subok: bool = False) -> Array:
    """Returns a view of the array that is broadcast to `shape`."""
    return apply_subok(subok, array._broadcast_to(shape))


def _with_classes_of(models: Sequence[Array], results: Sequence[Array]) -> tuple[Array, ...]:
    return tuple(model._own(result) for model, result in zip(models, results, strict=True))


@implements(np.broadcast_arrays)
def broadcast_arrays(*given: Any, subok: bool = False) -> tuple[Array, ...]:
    """Returns views of the arrays that are broadcast to their common shape."""
    arrays = as_arrays(*given)
    views = _core.broadcast_arrays(arrays)
    return _with_classes_of(arrays, views) if subok else tuple(views)


@implements(np.meshgrid)
def meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[Array, ...]:
    """Returns, for each vector of coordinates, that coordinate of every point of their grid."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"`indexing` must be 'xy' or 'ij', but got {indexing!r}")
    vectors = as_arrays(*xi)
    grids = _core.meshgrid(vectors, indexing == "xy", bool(sparse), bool(copy))
    return _with_classes_of(vectors, grids)
