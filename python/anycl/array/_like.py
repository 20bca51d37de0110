"""NumPy's functions that make an array, when `like=` asks for one on a device."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from anycl._runtime.numpy_compat import IS_OLD, convert
from anycl.array import _creation
from anycl.array._array import Array
from anycl.array._host import apply_subok, as_array, upload


def _array(
    like: Array,
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
) -> Array:
    if isinstance(object, Array):
        wanted = object.dtype if dtype is None else dtype
        array = object.astype(wanted, order=order or "K", copy=bool(copy))
    else:
        array = as_array(convert(object, dtype, order), like)
    # Programs for NumPy 1.26 say False for a copy only where one is needed.
    if copy is False and array is not object and not IS_OLD:
        raise ValueError("this array cannot be made without a copy")
    if type(array) is not Array:
        array = apply_subok(subok, array)
    return array[(None,) * (ndmin - array.ndim)] if ndmin > array.ndim else array


def _asarray(
    subok: bool,
    like: Array,
    a: Any,
    dtype: Any = None,
    order: str | None = None,
    *,
    copy: bool | None = None,
) -> Array:
    return _array(like, a, dtype, order=order, copy=copy, subok=subok)


def _dense(order: str, like: Array, a: Any, dtype: Any = None) -> Array:
    return _array(like, a, dtype, order=order, copy=None, ndmin=1)


def _empty(queue: Any, shape: Any, dtype: Any = None, order: str = "C") -> Array:
    return Array(queue, shape, _creation._or_default(queue, dtype), order)


_CONVERTERS: dict[object, Callable[..., Array]] = {
    np.array: _array,
    np.asarray: partial(_asarray, False),
    np.asanyarray: partial(_asarray, True),
    np.ascontiguousarray: partial(_dense, "C"),
    np.asfortranarray: partial(_dense, "F"),
}
_MADE_ON_DEVICE: dict[object, Callable[..., Array]] = {
    np.empty: _empty,
    np.zeros: _creation.zeros,
    np.ones: _creation.ones,
    np.full: _creation.full,
    np.arange: _creation.arange,
}
_MADE_ON_HOST = (np.eye, np.identity, np.tri, np.frombuffer, np.fromiter, np.fromfunction)


def _uploaded(function: Any, like: Array, *arguments: Any, **keywords: Any) -> Array:
    return upload(function(*arguments, **keywords), like)


def find_like(function: Any, like: Array) -> Callable[..., Array] | None:
    """The version of `function` whose result is on the queue of `like`, or None."""
    if function in _CONVERTERS:
        make = partial(_CONVERTERS[function], like)
    elif function in _MADE_ON_DEVICE:
        make = partial(_MADE_ON_DEVICE[function], like.queue)
    elif function in _MADE_ON_HOST:
        make = partial(_uploaded, function, like)
    else:
        return None

    def beside(*arguments: Any, device: object = None, **keywords: Any) -> Array:
        if device is not None:
            raise ValueError(f"`like` asks for a device array, but `device` is {device!r}")
        return make(*arguments, **keywords)

    return beside
