"""Implements `Array.__array_function__`, through which NumPy's functions reach this package."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from anycl.array._host import has_own_arithmetic
from anycl.array._like import find_like
from anycl.array._registry import find
from anycl.array._typing import Array


def _find_on_demand(function: Any) -> Any:
    from anycl.array import _on_demand  # noqa: F401  (it fills the registry)

    return find(function)


def _holds_objects(value: Any) -> bool:
    return value is None or (isinstance(value, np.ndarray) and value.dtype.hasobject)


def call_function(
    array: Array, function: Any, types: Collection[type], arguments: Any, keywords: Any
) -> Any:
    """Calls the device version of NumPy's `function`. `array` is an operand, or its `like=`."""
    implementation = find(function) or find_like(function, array) or _find_on_demand(function)
    for kind in types:
        if not issubclass(kind, Array | np.ndarray) or has_own_arithmetic(kind):
            return NotImplemented
    if implementation is None:
        raise TypeError(
            f"{function.__module__}.{function.__name__} has no version for device arrays; "
            "call get() to work on a copy on the host"
        )
    if function is np.broadcast_arrays and any(map(_holds_objects, arguments)):
        # Matplotlib broadcasts its data against options such as None, which no device can hold.
        return function(*map(np.asarray, arguments), **keywords)
    return implementation(*arguments, **keywords)
