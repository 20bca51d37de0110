"""NumPy's functions that return views: of parts, with other axes, or with any strides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.host_arrays import Shape
from anycl._runtime.numpy_compat import normalize_axis_index
from anycl.array._arguments import on_device_with
from anycl.array._axes import Axes, as_axes
from anycl.array._host import apply_subok, as_arrays, on_device
from anycl.array._manipulation import split
from anycl.array._registry import implements
from anycl.array._shapes import moveaxis, ndim, view_by
from anycl.array._typing import Array


@implements(np.atleast_3d)
def atleast_3d(*arys: Any) -> Array | tuple[Array, ...]:
    """Returns a view of each array with three axes or more: (1, n, 1) or (m, n, 1) for fewer."""
    views = tuple(view_by(_core.arranging.atleast_3d, array) for array in as_arrays(*arys))
    return views[0] if len(views) == 1 else views


@implements(np.rollaxis)
def rollaxis(a: Any, axis: int, start: int = 0) -> Array:
    """Returns a view in which an axis is moved to lie before the axis `start`."""
    array = on_device(a)
    axis = normalize_axis_index(axis, array.ndim)
    before = start if start == array.ndim else normalize_axis_index(start, array.ndim)
    return moveaxis(array, axis, before - (axis < before))


@implements(np.rot90)
def rot90(m: Any, k: int = 1, axes: Sequence[int] = (0, 1)) -> Array:
    """Returns a view that is rotated by `k` right angles, from the first axis to the second."""
    return view_by(_core.arranging.rot90, m, int(k % 4), tuple(axes))


def _split_along(name: str, axis: int, least_ndim: int, ary: Any, cuts: Any) -> list[Array]:
    array = on_device_with(ary, cuts)
    if array.ndim < least_ndim:
        raise ValueError(f"{name} needs {least_ndim} or more dimensions, but got {array.ndim}")
    return split(array, cuts, axis)


@implements(np.hsplit)
def hsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """Splits as split() does, along axis 1 or along a vector."""
    return _split_along("hsplit", 1 if ndim(ary) > 1 else 0, 1, ary, indices_or_sections)


@implements(np.vsplit)
def vsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """Splits an array of two or more dimensions as split() does, along axis 0."""
    return _split_along("vsplit", 0, 2, ary, indices_or_sections)


@implements(np.dsplit)
def dsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """Splits as split() does, along axis 2."""
    return _split_along("dsplit", 2, 3, ary, indices_or_sections)


@implements("unstack")
def unstack(x: Any, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Returns the slices along an axis, which stack() would join again."""
    return tuple(moveaxis(x, index(axis), 0))


def _finished(view: Array, subok: bool, writeable: bool) -> Array:
    view = apply_subok(subok, view)
    return view if writeable else view._make_read_only()


@implements(np.lib.stride_tricks.sliding_window_view)
def sliding_window_view(
    x: Any,
    window_shape: Shape,
    axis: Axes | None = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> Array:
    """Returns a view of every position of a window along the given axes, by default along all.

    The window's axes come last. If one operation writes to overlapping windows, any value may win.
    """
    view = view_by(_core.arranging.sliding_window_view, x, as_axes(window_shape), as_axes(axis))
    return _finished(view, subok, writeable)


def as_strided(
    x: Any,
    shape: Sequence[int] | None = None,
    strides: Sequence[int] | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> Array:
    """Returns a view of the array's memory with any shape, and any strides in bytes.

    It raises ValueError if an element would lie outside that memory, or be misaligned.
    """
    array = on_device(x)
    lengths = array.shape if shape is None else tuple(shape)
    if strides is None and array._is_contiguous("C"):
        strides = [array.itemsize * math.prod(lengths[axis + 1 :]) for axis in range(len(lengths))]
    steps = array.strides if strides is None else tuple(strides)
    return _finished(array._as_strided(lengths, steps, 0, array.dtype), subok, writeable)
