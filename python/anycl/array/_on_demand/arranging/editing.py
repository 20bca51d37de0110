"""NumPy's functions that remove, insert and overwrite elements."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._arguments import as_values, on_device_with, on_host, write_on_host
from anycl.array._axes import Axes, as_axes, as_axis
from anycl.array._host import as_array, as_index
from anycl.array._registry import implements
from anycl.array._shapes import view_by
from anycl.array._typing import Array


def _as_places(obj: Any, model: Array) -> int | slice | Array:
    return obj if isinstance(obj, slice | Array) else as_index(obj, model)


@implements(np.delete)
def delete(arr: Any, obj: Any, axis: int | None = None) -> Array:
    """Copies the array without the slices that a position, slice, list or mask names on an axis.

    Without an axis, the array is flattened first.
    """
    array = on_device_with(arr, obj)
    return array._own(_core.arranging.erase(array, _as_places(obj, array), as_axis(axis)))


@implements(np.insert)
def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Array:
    """Copies the array with `values` before the slices that `obj` names, as in delete().

    One position takes any number of slices, and several take one each.
    """
    array = on_device_with(arr, obj, values)
    places, operand = _as_places(obj, array), as_values(values, array)
    return array._own(_core.arranging.insert(array, places, operand, as_axis(axis)))


@implements(np.trim_zeros)
def trim_zeros(filt: Any, trim: str = "fb", axis: Axes | None = None) -> Any:
    """Returns a view without the zeros at the front ("f") and back ("b") of the given axes.

    As in NumPy, a list or tuple gives another.
    """
    ends: Any = trim.lower()
    if ends not in ("fb", "bf", "f", "b"):
        raise ValueError(f"`trim` must be 'f', 'b' or 'fb', but got {trim!r}")
    if isinstance(filt, list | tuple) and axis is None:
        return np.trim_zeros(on_host(filt), ends)
    return view_by(_core.arranging.trim_zeros, filt, "f" in ends, "b" in ends, as_axes(axis))


@implements(np.fill_diagonal)
def fill_diagonal(a: Any, val: Any, wrap: bool = False) -> None:
    """Writes `val`, which is repeated if it is too short, to the main diagonal.

    With `wrap`, the diagonal of a tall matrix starts again after a gap of one row.
    """
    if not isinstance(a, Array):
        write_on_host(np.fill_diagonal, a, val, wrap)
        return
    a._require_writable()
    _core.arranging.fill_diagonal(a, as_values(val, a), bool(wrap))


def _safely_cast(values: Any, target: Array) -> Any:
    """NumPy converts numbers and lists here, but refuses an array whose values might change."""
    is_array = isinstance(values, Array | np.ndarray) and values.ndim > 0
    if is_array and not np.can_cast(values.dtype, target.dtype):
        raise TypeError(f"cannot cast {values.dtype} to {target.dtype} by the rule 'safe'")
    return as_values(values, target)


@implements(np.place)
def place(arr: Any, mask: Any, vals: Any) -> None:
    """Writes `vals` in turn to the elements at which `mask` is nonzero, and repeats them."""
    if not isinstance(arr, Array):
        write_on_host(np.place, arr, mask, vals)
        return
    arr._require_writable()
    _core.arranging.place(arr, as_array(mask, arr), _safely_cast(vals, arr))


@implements(np.putmask)
def putmask(a: Any, /, mask: Any, values: Any) -> None:
    """Sets each `a.flat[n]` at which `mask` is nonzero to `values[n]`. The values are repeated."""
    if not isinstance(a, Array):
        write_on_host(np.putmask, a, mask, values)
        return
    a._require_writable()
    _core.arranging.putmask(a, as_array(mask, a), _safely_cast(values, a))
