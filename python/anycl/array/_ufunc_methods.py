"""Parses the arguments of the ufuncs' methods. Each function takes the engine's operation first."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._host import (
    accumulator_for,
    as_array,
    as_index,
    as_mask,
    as_operand,
    as_scalar,
    store_in_out,
)
from anycl.array._typing import Array


def _terms(array: Any, dtype: Any, out: Any, other: Any = None) -> tuple[Array, Any]:
    """Returns the array on the device, and the dtype that is asked for.

    If none is, that of `out` takes part in promotion.
    """
    model = next(each for each in (array, out, other) if isinstance(each, Array))
    terms = as_array(array, model)
    accumulator = accumulator_for(terms, dtype, out)
    if dtype is not None or out is None:
        return terms, accumulator
    return terms.astype(accumulator, copy=False), None


def _only_axis(method: str, axis: Any, array: Array) -> int:
    axes = range(max(array.ndim, 1)) if axis is None else axis if type(axis) is tuple else [axis]
    if len(axes) != 1:
        raise ValueError(f"{method} takes one axis, but got {len(axes)}")
    return operator.index(axes[0])


def reduce(
    operation: int,
    array: Any,
    axis: Any = 0,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    terms, dtype = _terms(array, dtype, out, where)
    mask = None if where is True else as_mask(where, terms, terms.shape)
    result = _core.ufuncs.reduce(
        operation, terms, axis, bool(keepdims), dtype, mask, as_scalar(initial)
    )
    return store_in_out(result, out, "unsafe")


def accumulate(
    operation: int, array: Any, axis: Any = 0, dtype: Any = None, out: Any = None
) -> Any:
    terms, dtype = _terms(array, dtype, out)
    result = _core.ufuncs.accumulate(operation, terms, _only_axis("accumulate", axis, terms), dtype)
    return store_in_out(result, out, "unsafe")


def reduceat(
    operation: int, array: Any, indices: Any, axis: Any = 0, dtype: Any = None, out: Any = None
) -> Any:
    terms, dtype = _terms(array, dtype, out, indices)
    starts = as_array(indices, terms)
    if not hasattr(indices, "dtype"):
        starts = starts.astype(np.int64, copy=False)
    along = _only_axis("reduceat", axis, terms)
    result = _core.ufuncs.reduceat(operation, terms, starts, along, dtype)
    return store_in_out(result, out, "unsafe")


def _subscript_item(item: Any, array: Array) -> Any:
    is_ready = item is None or item is Ellipsis or isinstance(item, slice | Array)
    return item if is_ready else as_index(item, array)


def at(operation: int, a: Any, indices: Any, b: Any = None, /) -> None:
    if not isinstance(a, Array):
        raise TypeError(
            "at() changes its first operand, which is on the host; call get() on the others"
        )
    items = indices if isinstance(indices, tuple) else (indices,)
    # Here NumPy takes a Python number for one of 64 bits, which the device may be unable to follow.
    stays_weak = isinstance(b, int | float) and a.dtype.kind in "fc" and not _core.has_float64(a)
    values = b if b is None or stays_weak else as_operand(b, a)
    _core.ufuncs.at(operation, a, tuple(_subscript_item(each, a) for each in items), values)


METHODS: dict[str, Callable[..., Any]] = {
    "reduce": reduce,
    "accumulate": accumulate,
    "reduceat": reduceat,
    "at": at,
}
