"""NumPy's functions that make an array, when `like=` asks for one on a device."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.host_arrays import Shape
from anycl._runtime.numpy_compat import IS_OLD, convert
from anycl.array._creation import arange, dtype_or_default, full, ones, zeros
from anycl.array._host import as_array, upload
from anycl.array._typing import Array


def array(
    like: Array,
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
) -> Array:
    """Converts a device array, or uploads host data to the queue of `like`."""
    if isinstance(object, Array):
        wanted = object.dtype if dtype is None else dtype
        result = object.astype(wanted, order=order or "K", copy=bool(copy))
    else:
        result = as_array(convert(object, dtype, order), like)
    # In NumPy 1.26, copy=False still allows a copy where one is needed.
    if copy is False and result is not object and not IS_OLD:
        raise ValueError("this array cannot be made without a copy")
    # An array that is not an instance of a subclass stays the same object.
    if not subok and type(plain := result._without_subclass()) is not type(result):
        result = plain
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


def asarray(
    like: Array, a: Any, dtype: Any = None, order: str | None = None, *, copy: bool | None = None
) -> Array:
    """Works as array() does, but by default copies a device array only where it must."""
    return array(like, a, dtype, order=order, copy=copy)


def asanyarray(
    like: Array, a: Any, dtype: Any = None, order: str | None = None, *, copy: bool | None = None
) -> Array:
    """Works as asarray() does, and keeps the class of an instance of a subclass."""
    return array(like, a, dtype, order=order, copy=copy, subok=True)


def ascontiguousarray(like: Array, a: Any, dtype: Any = None) -> Array:
    """Returns a C-contiguous device array of at least one dimension."""
    return array(like, a, dtype, order="C", copy=None, ndmin=1)


def asfortranarray(like: Array, a: Any, dtype: Any = None) -> Array:
    """Returns a Fortran-contiguous device array of at least one dimension."""
    return array(like, a, dtype, order="F", copy=None, ndmin=1)


def empty(queue: CommandQueue, shape: Shape, dtype: Any = None, order: str = "C") -> Array:
    """Returns an array whose elements are undefined, by default of float64."""
    return _core.empty(_core.Placement(queue, None), shape, dtype_or_default(queue, dtype), order)


#: These functions take `like` before NumPy's arguments.
_CONVERTERS: dict[object, Callable[..., Array]] = {
    np.array: array,
    np.asarray: asarray,
    np.asanyarray: asanyarray,
    np.ascontiguousarray: ascontiguousarray,
    np.asfortranarray: asfortranarray,
}
#: These functions take the queue of `like` before NumPy's arguments.
_MADE_ON_DEVICE: dict[object, Callable[..., Array]] = {
    np.empty: empty,
    np.zeros: zeros,
    np.ones: ones,
    np.full: full,
    np.arange: arange,
}
#: NumPy runs these functions itself, and the result is uploaded.
_MADE_ON_HOST = (np.eye, np.identity, np.tri, np.frombuffer, np.fromiter, np.fromfunction)


def _call_like(
    function: Any, like: Array, /, *arguments: Any, device: object = None, **keywords: Any
) -> Array:
    if device is not None:
        raise ValueError(f"`like` asks for a device array, but `device` is {device!r}")
    if function in _CONVERTERS:
        return _CONVERTERS[function](like, *arguments, **keywords)
    if function in _MADE_ON_DEVICE:
        made = _MADE_ON_DEVICE[function](like.queue, *arguments, **keywords)
        return like._without_subclass()._own(made)  # type: ignore[no-any-return]
    return upload(function(*arguments, **keywords), like)


def find_like(function: Any, like: Array) -> Callable[..., Array] | None:
    """Returns the version of `function` whose result is on the queue of `like`, or None."""
    is_known = function in _CONVERTERS or function in _MADE_ON_DEVICE or function in _MADE_ON_HOST
    return partial(_call_like, function, like) if is_known else None
