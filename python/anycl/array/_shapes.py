"""NumPy's functions that give an array another shape or order of axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import index
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.host_arrays import Shape
from anycl._runtime.numpy_compat import HAS_API_KEYWORDS, normalize_axis_tuple
from anycl.array._axes import Axes, as_axes
from anycl.array._host import apply_subok, as_arrays, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


def view_by(function: Callable[..., Array], a: Any, *arguments: Any) -> Array:
    """Returns the view that a compiled function makes of any array-like, in that array's class."""
    array = on_device(a)
    return array._own(function(array, *arguments))


@implements(np.shape)
def shape(a: Any) -> tuple[int, ...]:
    """Returns the length of each axis. Nothing is transferred, whatever lists hold the arrays."""
    if isinstance(a, Array):
        return a.shape
    if not isinstance(a, list | tuple) or not any(isinstance(x, Array | list | tuple) for x in a):
        return tuple(np.shape(a))
    shapes = set(map(shape, a))
    if len(shapes) > 1:
        raise ValueError(f"a sequence has no shape if its items have the shapes {sorted(shapes)}")
    return (len(a), *shapes.pop())


@implements(np.ndim)
def ndim(a: Any) -> int:
    """Returns the number of dimensions."""
    return len(shape(a))


@implements(np.size)
def size(a: Any, axis: Axes | None = None) -> int:
    """Returns the number of elements, or the product of the lengths of the given axes."""
    lengths = shape(a)
    if axis is None:
        return math.prod(lengths)
    return math.prod(lengths[each] for each in normalize_axis_tuple(as_axes(axis), len(lengths)))


def find_overlap(a: Any, b: Any, max_work: Any) -> bool | None:
    """Returns whether two values share a byte, or None if that takes more than `max_work` steps."""
    if not isinstance(a, Array) and not isinstance(b, Array):
        try:
            return bool(np.shares_memory(a, b, max_work))
        except np.exceptions.TooHardError:
            return None
    if index(max_work) < -2:
        raise ValueError(f"`max_work` is a number of steps, or -1 for any, but got {max_work}")
    if not (isinstance(a, Array) and isinstance(b, Array) and a._overlaps(b)):
        return False
    return _core.arranging.shares_memory(a, b, max_work) if max_work else None


@implements(np.may_share_memory)
def may_share_memory(a: Any, b: Any, max_work: int | None = 0) -> bool:
    """Returns whether the ranges of bytes that two arrays span overlap.

    With `max_work`, it spends so many steps on proving that their elements are still apart.
    """
    return find_overlap(a, b, max_work or 0) is not False


@implements(np.ravel)
def ravel(a: Any, order: str = "C") -> Array:
    """Returns the elements as a contiguous vector, which is a view if they are contiguous."""
    return on_device(a).ravel(order)


def reshape(a: Any, /, shape: Shape, order: str = "C", *, copy: bool | None = None) -> Array:
    """Returns a view of another shape if the strides allow one, and otherwise a copy."""
    return on_device(a).reshape(shape, order=order, copy=copy)


def _reshape_before_numpy_2_1(a: Array, newshape: Shape, order: str = "C") -> Array:
    return reshape(a, newshape, order)


implements(np.reshape)(reshape if HAS_API_KEYWORDS else _reshape_before_numpy_2_1)


@implements(np.copy)
def copy(a: Any, order: str = "K", subok: bool = False) -> Array:
    """Returns a copy, which by default keeps the order of the strides."""
    array = on_device(a)
    return apply_subok(subok, array.astype(array.dtype, order=order or "K"))


@implements(np.transpose)
def transpose(a: Any, axes: Sequence[int] | None = None) -> Array:
    """Returns a view with the axes in the given order, by default reversed."""
    return on_device(a).transpose(axes)


@implements(np.swapaxes)
def swapaxes(a: Any, axis1: int, axis2: int) -> Array:
    """Returns a view in which two axes are exchanged."""
    return view_by(_core.swapaxes, a, index(axis1), index(axis2))


@implements("matrix_transpose")
def matrix_transpose(x: Any) -> Array:
    """Returns a view in which the last two axes are exchanged."""
    return swapaxes(x, -2, -1)


@implements(np.moveaxis)
def moveaxis(a: Any, source: Axes, destination: Axes) -> Array:
    """Returns a view with each axis of `source` at the matching position of `destination`."""
    return view_by(_core.moveaxis, a, as_axes(source), as_axes(destination))


@implements(np.squeeze)
def squeeze(a: Any, axis: Axes | None = None) -> Array:
    """Returns a view without the given axes of length 1, by default without all of them."""
    # NumPy lets a 0-d array pass for a vector here.
    is_whole = isinstance(axis, int) and axis in (0, -1) and ndim(a) == 0
    return view_by(_core.squeeze, a, None if is_whole else as_axes(axis))


@implements(np.expand_dims)
def expand_dims(a: Any, axis: Axes = 0) -> Array:
    """Returns a view with new axes of length 1, at the given positions in the result."""
    return view_by(_core.expand_dims, a, as_axes(axis))


@implements(np.flip)
def flip(m: Any, axis: Axes | None = None) -> Array:
    """Returns a view that is reversed along the given axes, by default along all."""
    return view_by(_core.flip, m, as_axes(axis))


@implements(np.fliplr)
def fliplr(m: Any) -> Array:
    """Returns a view with the columns, which are axis 1, in reverse order."""
    return flip(m, 1)


@implements(np.flipud)
def flipud(m: Any) -> Array:
    """Returns a view with the rows, which are axis 0, in reverse order."""
    return flip(m, 0)


@implements(np.diagonal)
def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """Returns a view of the diagonal `offset` places above the main one, as the last axis."""
    return view_by(_core.diagonal, a, index(offset), index(axis1), index(axis2))._make_read_only()


@implements(np.diag)
def diag(v: Any, k: int = 0) -> Array:
    """Returns a new matrix with a vector on diagonal `k`, or a view of a matrix's diagonal `k`."""
    array = on_device(v)
    return diagonal(array, k) if array.ndim == 2 else _core.diag(array, index(k))


@implements(np.tril)
def tril(m: Any, k: int = 0) -> Array:
    """Copies the matrices in the last two axes, with zeros above diagonal `k`."""
    return _core.tril(on_device(m), index(k))


@implements(np.triu)
def triu(m: Any, k: int = 0) -> Array:
    """Copies the matrices in the last two axes, with zeros below diagonal `k`."""
    return _core.triu(on_device(m), index(k))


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
def broadcast_to(array: Any, shape: Shape, subok: bool = False) -> Array:
    """Returns a view of the array that is broadcast to `shape`."""
    return apply_subok(subok, on_device(array)._broadcast_to(shape))._make_read_only()


def _with_classes_of(models: Sequence[Array], results: Sequence[Array]) -> tuple[Array, ...]:
    return tuple(model._own(result) for model, result in zip(models, results, strict=True))


@implements(np.broadcast_arrays)
def broadcast_arrays(*given: Any, subok: bool = False) -> tuple[Array, ...]:
    """Returns views of the arrays that are broadcast to their common shape."""
    arrays = as_arrays(*given)
    views = _with_classes_of(arrays, _core.broadcast_arrays(arrays))
    return tuple(apply_subok(subok, view) for view in views)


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
