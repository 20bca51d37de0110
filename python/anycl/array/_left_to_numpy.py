"""Runs NumPy's own code where an ndarray meets data that no device can compute with."""

from __future__ import annotations

import datetime
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._dtypes import is_number
from anycl.array._typing import Array


def is_host_only(value: object) -> bool:
    """Tests for text, dates, objects, and numbers such as a Fraction or a long double."""
    if isinstance(value, np.ndarray | np.generic):
        # A struct may be one of OpenCL's vectors.
        return not is_number(value.dtype) and value.dtype.kind != "V"
    is_plain = isinstance(value, Array | int | float | complex)
    return not is_plain and isinstance(value, numbers.Number | datetime.date | datetime.timedelta)


def is_for_host(operands: Sequence[Any]) -> bool:
    """Tests whether an ndarray meets such data, or pandas, which knows only NumPy's arrays."""
    return any(
        is_host_only(each) or hasattr(each, "__pandas_priority__") for each in operands
    ) and any(isinstance(each, Array) and _core.is_for_numpy(each) for each in operands)


def copied_unasked(value: Any) -> Any:
    """Copies the device arrays in an argument to the host, which counts as unasked."""
    if type(value) in (list, tuple):
        return type(value)(map(copied_unasked, value))
    if not isinstance(value, Array):
        return value
    return np.asarray(value) if value.ndim else np.asarray(value)[()]


def call_on_host(numpys: Callable[..., Any], arguments: Any, keywords: dict[str, Any]) -> Any:
    """Calls NumPy's own function. A device array cannot be its target, as the copy is read-only."""
    return numpys(
        *copied_unasked(arguments),
        **{name: copied_unasked(each) for name, each in keywords.items()},
    )


def call_ufunc(numpys: Callable[..., Any], operands: Any, keywords: dict[str, Any]) -> Any:
    """Works as call_on_host() does, but a single `out` may be on the device."""
    target, *others = keywords.get("out", (None,))
    if others or not isinstance(target, Array):
        return call_on_host(numpys, operands, keywords)
    written = np.array(target)
    call_on_host(numpys, operands, keywords | {"out": written})
    target[...] = written
    return target


def apply_operator(name: str, operands: Sequence[Any], out: Array | None) -> Any:
    """Applies NumPy's rules for what meets an ndarray and is no array of numbers.

    It returns NotImplemented if none of them applies.
    """
    array, other = operands[0], operands[-1]
    is_text = isinstance(other, str) or (isinstance(other, np.ndarray) and other.dtype.kind == "U")
    if name in ("equal", "not_equal") and (is_text or other is None) and is_number(array.dtype):
        # Each element differs from it.
        shape = np.broadcast_shapes(array.shape, np.shape(other))
        differs = name == "not_equal"
        return _core.full_like(array, differs, bool, None, shape) if shape else differs
    # In place, an array must not yield to the other operand, or its views would miss the update.
    must_write = out is not None and getattr(type(other), "__array_ufunc__", None) is not None
    if must_write or any(map(is_host_only, operands)):
        result = getattr(np, name)(*operands, out=out)
        return result if out is None else out
    return NotImplemented
