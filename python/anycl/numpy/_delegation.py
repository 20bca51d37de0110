"""Leaves to NumPy the calls that are not for a device: on text, dates, objects and data frames."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from anycl.array._array import Array
from anycl.array._errors import HostOnlyError
from anycl.array._scalar import scalar

_PLAIN = (list, tuple, int, float, np.ndarray)
#: These functions are there to put data on a device, whatever holds it.
_CONVERTERS = ("anycl.numpy._conversion", "anycl.numpy._creation", "anycl.array._creation_like")


def is_foreign(value: object) -> bool:
    """Tests for another library's array that gives NumPy's functions a meaning of its own.

    A pandas Series skips NaNs and keeps its index, and a masked array heeds its mask.
    """
    if type(value) in _PLAIN or isinstance(value, Array | np.generic | type):
        return False
    plain = np.ndarray.__array_ufunc__
    has_own_ufuncs = getattr(type(value), "__array_ufunc__", plain) is not plain
    # Masked arrays, matrices and SciPy's sparse ones announce themselves by this priority.
    return has_own_ufuncs or getattr(value, "__array_priority__", 0) > 0


def copied_unasked(value: Any) -> Any:
    """Copies the device arrays in an argument to the host, which counts as unasked."""
    if type(value) in (list, tuple):
        return type(value)(map(copied_unasked, value))
    if isinstance(value, scalar):
        return np.asarray(value)[()]
    return np.asarray(value) if isinstance(value, Array) else value


def call_on_host(numpys: Callable[..., Any], arguments: Any, keywords: dict[str, Any]) -> Any:
    """Calls NumPy's own function. A device array cannot be its target, as the copy is read-only."""
    return numpys(
        *copied_unasked(arguments),
        **{name: copied_unasked(each) for name, each in keywords.items()},
    )


def _has_device_array(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
    return any(isinstance(each, Array) for each in (*arguments, *keywords.values()))


def _delegating(ours: Callable[..., Any], numpys: Callable[..., Any]) -> Callable[..., Any]:
    is_converter = ours.__module__ in _CONVERTERS

    @functools.wraps(ours)
    def function(*arguments: Any, **keywords: Any) -> Any:
        starts_on_device = bool(arguments) and isinstance(arguments[0], Array)
        if not (starts_on_device or is_converter) and any(map(is_foreign, arguments[:1])):
            return numpys(*arguments, **keywords)
        try:
            result = ours(*arguments, **keywords)
        except HostOnlyError:
            if keywords.get("device") is not None:
                raise
        else:
            if starts_on_device or not isinstance(result, scalar):
                return result
            # A number that comes from the host's data alone is of most use on the host.
            return result if _has_device_array(arguments, keywords) else result.get()[()]
        return call_on_host(numpys, arguments, keywords)

    function.__module__ = "anycl.numpy"
    return function


def add_delegation(namespace: dict[str, Any]) -> None:
    """Wraps each function of the namespace that NumPy has too. Second names get the same one."""
    wrapped: dict[object, Callable[..., Any]] = {}
    for name, ours in namespace.items():
        if inspect.isfunction(ours) and ours.__module__.startswith("anycl") and name in vars(np):
            namespace[name] = wrapped.setdefault(ours, _delegating(ours, vars(np)[name]))
