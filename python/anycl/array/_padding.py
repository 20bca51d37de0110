"""NumPy's pad(), and the many spellings of its arguments."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._arguments import on_device_with, on_host
from anycl.array._dtypes import is_number
from anycl.array._host import as_value
from anycl.array._registry import implements
from anycl.array._typing import Array

#: The keyword that each mode takes, if it takes one.
_KEYWORDS = {
    "constant": "constant_values",
    "linear_ramp": "end_values",
    **dict.fromkeys(("maximum", "minimum", "mean", "median"), "stat_length"),
    **dict.fromkeys(("reflect", "symmetric"), "reflect_type"),
}


def _widths(pad_width: Any, ndim: int) -> list[list[int]]:
    """Returns a pair for each axis. A dict holds the widths of some axes."""
    if isinstance(pad_width, dict):
        by_axis, pad_width = pad_width, np.zeros((ndim, 2), int)
        for axis, width in by_axis.items():
            pad_width[axis] = _widths(width, 1)[0]
    pairs = np.broadcast_to(on_host(pad_width), (max(ndim, 1), 2)).tolist()
    return [[index(each) for each in pair] for pair in pairs]


def _constants(values: Any, array: Array) -> list[Any]:
    """Returns an operand for each side of each axis. Device scalars stay on the device."""
    if isinstance(values, Array) and values.ndim == 0:
        return [values]
    given = np.broadcast_to(on_host(values), (max(array.ndim, 1), 2))
    # The engine converts between numbers. NumPy converts the rest, such as a number to a struct.
    are_numbers = is_number(given.dtype) and is_number(array.dtype)
    return [each if are_numbers else as_value(each, array) for each in given.flat]


def _pad_by_function(
    array: Array, widths: list[list[int]], function: Callable[..., Any], keywords: dict[str, Any]
) -> Array:
    """Pads with zeros, and lets the function change each line along each axis in place."""
    padded = _core.pad(array, widths, "constant", _constants(0, array), [], False)
    for axis in range(padded.ndim):
        lines = _core.moveaxis(padded, axis, -1)
        for position in np.ndindex(lines.shape[:-1]):
            function(lines[(*position, ...)], tuple(widths[axis]), axis, keywords)
    return padded


@implements(np.pad)
def pad(
    array: Any,
    pad_width: Any,
    mode: str | Callable[..., Any] = "constant",
    constant_values: Any = None,
    **kwargs: Any,
) -> Array:
    """Adds elements before and after the array along each axis.

    The modes, with their keywords, are "constant" (`constant_values`), "edge", "wrap", "reflect"
    and "symmetric" (`reflect_type`), "linear_ramp" (`end_values`), "maximum", "minimum", "mean" and
    "median" (`stat_length`), and "empty". A function is called for each line, which is slow.
    """
    array = on_device_with(array, pad_width, constant_values)
    widths = _widths(pad_width, array.ndim)
    if constant_values is not None:
        kwargs["constant_values"] = constant_values
    if callable(mode):
        return _pad_by_function(array, widths, mode, kwargs)
    if unknown := sorted(kwargs.keys() - {_KEYWORDS.get(mode)}):
        raise ValueError(f"the mode {mode!r} takes no `{unknown[0]}`")
    constants = [0]
    if mode in ("constant", "linear_ramp"):
        constants = _constants(kwargs.get(_KEYWORDS[mode], 0), array)
    lengths = []
    if kwargs.get("stat_length") is not None:
        lengths = _widths(np.round(on_host(kwargs["stat_length"])).astype(int), array.ndim)
    is_odd = kwargs.get("reflect_type") == "odd"
    padded = _core.pad(array, widths, str(mode), constants, lengths, is_odd)
    return padded if mode == "constant" else array._own(padded)
