"""NumPy's reductions. This module parses their arguments, and the engine does the rest."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import normalize_axis_tuple
from anycl.array._axes import Axes, as_axes
from anycl.array._host import (
    accumulator_for,
    as_array,
    as_arrays,
    as_scalar,
    in_default_precision,
    on_device,
    store_in_out,
)
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import DTypeLike


def _mask(where: Any, a: Array) -> Array | None:
    if where is True:
        return None
    return as_array(where if hasattr(where, "dtype") else np.asarray(where, bool), a)


def _reduce(
    reduction: Callable[..., Array],
    a: Any,
    axis: Axes | None,
    dtype: DTypeLike | None,
    out: Any,
    keepdims: bool,
    initial: Any,
    where: Any,
) -> Any:
    a = on_device(a)
    if out is None and initial is None and where is True:
        return reduction(a, axis, bool(keepdims), dtype, None, None)
    result = reduction(a, axis, bool(keepdims), dtype, _mask(where, a), as_scalar(initial))
    return store_in_out(result, out, "unsafe")


def _spread(
    reduction: Callable[..., Array],
    a: Any,
    axis: Axes | None,
    dtype: DTypeLike | None,
    out: Any,
    ddof: float,
    keepdims: bool,
    where: Any,
    mean: Any,
    correction: float | None,
) -> Any:
    a = on_device(a)
    if correction is not None and ddof != 0:
        raise ValueError("`ddof` and `correction` are two names for one argument")
    ddof = float(ddof if correction is None else correction)
    if not isinstance(mean, int | float | complex | np.generic | None):
        mean = as_array(mean, a)
    dtype = in_default_precision(dtype, a)
    result = reduction(a, axis, bool(keepdims), dtype, _mask(where, a), ddof, mean)
    return store_in_out(result, out, "unsafe")


def _one_axis(name: str, axis: int | None) -> int | None:
    if isinstance(axis, tuple):
        raise TypeError(f"{name} takes one axis, and no tuple")
    return axis


@implements(np.sum)
def sum(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Adds the elements along the axes. Booleans and integers are added in 64 bits."""
    a = on_device(a)
    dtype = accumulator_for(a, dtype, out)
    return _reduce(_core.sum, a, axis, dtype, out, keepdims, initial, where)


@implements(np.nansum)
def nansum(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Adds the elements along the axes, and leaves NaNs out."""
    a = on_device(a)
    dtype = accumulator_for(a, dtype, out)
    return _reduce(_core.nansum, a, axis, dtype, out, keepdims, initial, where)


@implements(np.prod)
def prod(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Multiplies the elements along the axes. Booleans and integers are multiplied in 64 bits."""
    a = on_device(a)
    dtype = accumulator_for(a, dtype, out)
    return _reduce(_core.prod, a, axis, dtype, out, keepdims, initial, where)


@implements(np.nanprod)
def nanprod(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Multiplies the elements along the axes, and leaves NaNs out."""
    a = on_device(a)
    dtype = accumulator_for(a, dtype, out)
    return _reduce(_core.nanprod, a, axis, dtype, out, keepdims, initial, where)


@implements(np.max, np.amax)
def max(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Returns the largest element along the axes, or NaN if there is one."""
    return _reduce(_core.max, a, axis, None, out, keepdims, initial, where)


@implements(np.nanmax)
def nanmax(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Returns the largest element along the axes that is not NaN."""
    return _reduce(_core.nanmax, a, axis, None, out, keepdims, initial, where)


@implements(np.min, np.amin)
def min(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Returns the smallest element along the axes, or NaN if there is one."""
    return _reduce(_core.min, a, axis, None, out, keepdims, initial, where)


@implements(np.nanmin)
def nanmin(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    """Returns the smallest element along the axes that is not NaN."""
    return _reduce(_core.nanmin, a, axis, None, out, keepdims, initial, where)


@implements(np.argmax)
def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    """Returns the index of the first largest element along an axis, or of the first NaN."""
    result = _core.argmax(on_device(a), _one_axis("argmax", axis), bool(keepdims), None, None, None)
    return store_in_out(result, out)


@implements(np.argmin)
def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    """Returns the index of the first smallest element along an axis, or of the first NaN."""
    result = _core.argmin(on_device(a), _one_axis("argmin", axis), bool(keepdims), None, None, None)
    return store_in_out(result, out)


@implements(np.any)
def any(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """Returns whether any element along the axes is nonzero."""
    a = on_device(a)
    return store_in_out(_core.any(a, axis, bool(keepdims), None, _mask(where, a), None), out)


@implements(np.all)
def all(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """Returns whether all elements along the axes are nonzero."""
    a = on_device(a)
    return store_in_out(_core.all(a, axis, bool(keepdims), None, _mask(where, a), None), out)


@implements(np.ptp)
def ptp(a: Any, axis: Axes | None = None, out: Any = None, keepdims: bool = False) -> Any:
    """Returns the largest element along the axes less the smallest."""
    return store_in_out(_core.ptp(on_device(a), axis, bool(keepdims), None, None, None), out)


@implements(np.mean)
def mean(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """Returns the mean along the axes. That of booleans or integers is a float64."""
    a = on_device(a)
    if dtype is not None or a.dtype.kind in "fc":
        dtype = accumulator_for(a, dtype, out)
    return _reduce(_core.mean, a, axis, dtype, out, keepdims, None, where)


@implements(np.nanmean)
def nanmean(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """Returns the mean along the axes, and leaves NaNs out."""
    a = on_device(a)
    if dtype is not None or a.dtype.kind in "fc":
        dtype = accumulator_for(a, dtype, out)
    return _reduce(_core.nanmean, a, axis, dtype, out, keepdims, None, where)


@implements(np.var)
def var(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Any:
    """Returns the sum of the squared deviations from the mean, over their count less `ddof`."""
    return _spread(_core.var, a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@implements(np.nanvar)
def nanvar(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Any:
    """Returns the variance along the axes, and leaves NaNs out."""
    return _spread(_core.nanvar, a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@implements(np.std)
def std(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Any:
    """Returns the standard deviation along the axes, which is the square root of `var()`."""
    return _spread(_core.std, a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@implements(np.nanstd)
def nanstd(
    a: Any,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Any:
    """Returns the standard deviation along the axes, and leaves NaNs out."""
    return _spread(_core.nanstd, a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@implements(np.average)
def average(
    a: Any,
    axis: Axes | None = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """Returns the weighted mean along the axes, and with `returned` also the sum of the weights."""
    if weights is not None:
        a, weights = as_arrays(a, weights)
        result, total = _core.average(a, weights, axis, bool(keepdims))
        return (result, total) if returned else result
    a = on_device(a)
    result = mean(a, axis, keepdims=keepdims)
    if not returned:
        return result
    axes = range(a.ndim) if axis is None else normalize_axis_tuple(as_axes(axis), a.ndim)
    count = math.prod(a.shape[each] for each in axes)
    return result, _core.full_like(result, count, None, None, None)[()]
