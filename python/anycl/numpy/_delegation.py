"""Leaves to NumPy the calls that are not for a device: on text, dates, objects and data frames."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import numpy as np

from anycl.array._array import Array
from anycl.array._errors import HostOnlyError
from anycl.array._left_to_numpy import call_on_host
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


def host_scalar_for_host_data(result: Any, arguments: Iterable[Any]) -> Any:
    """A number that comes from the host's data alone is of most use on the host."""
    stays = not isinstance(result, scalar) or any(isinstance(each, Array) for each in arguments)
    return result if stays else result.get()[()]


def _delegating(
    ours: Callable[..., Any], numpys: Callable[..., Any], module: str
) -> Callable[..., Any]:
    is_converter = ours.__module__ in _CONVERTERS
    first_name = next(iter(ours.__code__.co_varnames), "")

    @functools.wraps(ours)
    def function(*arguments: Any, **keywords: Any) -> Any:
        first = arguments[0] if arguments else keywords.get(first_name)
        starts_on_device = isinstance(first, Array)
        if not (starts_on_device or is_converter) and is_foreign(first):
            return numpys(*arguments, **keywords)
        try:
            result = ours(*arguments, **keywords)
        except HostOnlyError:
            if keywords.get("device") is not None:
                raise
        else:
            if starts_on_device:
                return result
            return host_scalar_for_host_data(result, (*arguments, *keywords.values()))
        return call_on_host(numpys, arguments, keywords)

    function.__module__ = module
    return function


def add_delegation(namespace: dict[str, Any], counterpart: ModuleType) -> None:
    """Wraps each function that NumPy's module has too. Second names get the same one."""
    numpys, module = vars(counterpart), namespace["__name__"]
    wrapped: dict[object, Callable[..., Any]] = {}
    for name, ours in namespace.items():
        if inspect.isfunction(ours) and ours.__module__.startswith("anycl") and name in numpys:
            namespace[name] = wrapped.setdefault(ours, _delegating(ours, numpys[name], module))
