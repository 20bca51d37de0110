"""What the array API and NumPy let a program ask about dtypes, devices and values."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, get_platforms
from anycl.array._arguments import on_host
from anycl.array._array import Array
from anycl.array._default_device import DeviceLike, queue_for
from anycl.array._scalar import scalar

MOST_DIMENSIONS = 16
_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def isdtype(dtype: Any, kind: Any) -> bool:
    """Tests a dtype against a kind such as "integral", a dtype, or a tuple of those."""
    if isinstance(dtype, str) or not isinstance(dtype, np.dtype | type):
        raise TypeError(f"`dtype` must be a dtype, but got {type(dtype).__name__}")
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return bool(np.dtype(dtype) == np.dtype(kind))
    if kind not in _KINDS:
        raise ValueError(f"there is no kind {kind!r}, but {', '.join(map(repr, _KINDS))}")
    return np.dtype(dtype).kind in _KINDS[kind]


def isscalar(element: object) -> bool:
    """Tests for a number, a string, or a scalar of NumPy or of the device."""
    return isinstance(element, scalar) or np.isscalar(element)


def finfo(dtype: Any) -> np.finfo[Any]:
    """Returns the limits of a floating-point dtype, or of an array's."""
    return np.finfo(dtype.dtype if isinstance(dtype, Array) else dtype)


def iinfo(int_type: Any) -> np.iinfo[Any]:
    """Returns the limits of an integer dtype, or of an array's."""
    return np.iinfo(int_type.dtype if isinstance(int_type, Array) else int_type)


def min_scalar_type(a: Any, /) -> np.dtype[Any]:
    """Returns the smallest dtype that holds a number, or the dtype of an array with dimensions."""
    if isinstance(a, Array):
        return a.dtype if a.ndim else np.min_scalar_type(a.get())
    return np.min_scalar_type(a)


def format_float_positional(x: Any, *options: Any, **keywords: Any) -> str:
    """Writes a number without an exponent, with the digits that its dtype needs."""
    return np.format_float_positional(on_host(x), *options, **keywords)


def format_float_scientific(x: Any, *options: Any, **keywords: Any) -> str:
    """Writes a number with an exponent, with the digits that its dtype needs."""
    return np.format_float_scientific(on_host(x), *options, **keywords)


class __array_namespace_info__:
    """Tells a library that follows the array API what this namespace and its devices can do."""

    def capabilities(self) -> dict[str, Any]:
        """Returns which optional parts of the standard there are."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": MOST_DIMENSIONS,
        }

    def default_device(self) -> CommandQueue:
        """Returns the queue that new arrays go to."""
        return queue_for(None)

    def devices(self) -> list[CommandQueue]:
        """Returns a queue on each device, the default one first."""
        default = self.default_device()
        devices = [device for platform in get_platforms() for device in platform.get_devices()]
        return [default, *(queue_for(each) for each in devices if each != default.device)]

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, np.dtype[Any]]:
        """Returns the dtypes of new arrays, which are single precision without float64."""
        has_float64 = _core.has_float64(queue_for(device))
        return {
            "real floating": np.dtype(np.float64 if has_float64 else np.float32),
            "complex floating": np.dtype(np.complex128 if has_float64 else np.complex64),
            "integral": np.dtype(np.int64),
            "indexing": np.dtype(np.int64),
        }

    def dtypes(self, *, device: DeviceLike = None, kind: Any = None) -> dict[str, np.dtype[Any]]:
        """Returns the standard's dtypes that the device has, all of them or those of a kind."""
        doubles = ["float64", "complex128"] if _core.has_float64(queue_for(device)) else []
        dtypes = map(np.dtype, ["bool", *_INTEGERS, "float32", "complex64", *doubles])
        return {each.name: each for each in dtypes if kind is None or isdtype(each, kind)}
