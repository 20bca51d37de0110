"""NumPy's reductions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from anycl import _core
from anycl.array._array import Array
from anycl.array._host import as_array, as_arrays, deliver
from anycl.array._protocols import implements


def _only(a: Array, where: Any, neutral: Any) -> Any:
    return a if where is True else _core.where(where, a, a.dtype.type(neutral))


def _register_total(function: Any, native: Callable[..., Array], combine: np.ufunc) -> None:
    @implements(function)
    def total(
        a: Array,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        if dtype is None and out is not None:
            dtype = out.dtype
        result = native(_only(a, where, combine.identity), axis, bool(keepdims), dtype)
        if initial is not None:
            result = combine(result, result.dtype.type(initial))
        return deliver(result, out, "unsafe")


def _register_extreme(functions: Any, native: Callable[..., Array], combine: np.ufunc) -> None:
    @implements(*functions)
    def extreme(
        a: Array,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        if initial is None:
            if where is not True:
                raise ValueError("a minimum or maximum with `where` needs `initial`")
            return deliver(native(a, axis, bool(keepdims), None), out, "unsafe")
        if a.size == 0:
            return deliver(_core.sum(a, axis, bool(keepdims), a.dtype).fill(initial), out, "unsafe")
        result = native(_only(a, where, initial), axis, bool(keepdims), None)
        return deliver(combine(result, a.dtype.type(initial)), out, "unsafe")


def _register_position(function: Any, native: Callable[..., Array]) -> None:
    @implements(function)
    def position(a: Array, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
        if isinstance(axis, tuple):
            raise TypeError(f"{function.__name__} takes one axis, and no tuple")
        return deliver(native(a, axis, bool(keepdims), None), out)


def _register_truth(function: Any, native: Callable[..., Array], neutral: bool) -> None:
    @implements(function)
    def truth(
        a: Array, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
    ) -> Any:
        return deliver(native(_only(a, where, neutral), axis, bool(keepdims), None), out)


def _register_spread(function: Any, native: Callable[..., Array]) -> None:
    @implements(function)
    def spread(
        a: Array,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Any = True,
        mean: Any = None,
        correction: float | None = None,
    ) -> Any:
        ddof = float(ddof if correction is None else correction)
        if where is True and mean is None:
            return deliver(native(a, axis, bool(keepdims), dtype, ddof), out, "unsafe")
        centre = np.mean(a, axis, dtype, keepdims=True, where=where) if mean is None else mean
        squares = np.sum(abs(a - centre) ** 2, axis, dtype, keepdims=keepdims, where=where)
        count = _core.sum(as_array(where, a)._broadcast_to(a.shape), axis, bool(keepdims), None)
        variance = squares / np.maximum(count.astype(squares.dtype) - ddof, 0)
        return deliver(variance if function is np.var else np.sqrt(variance), out, "unsafe")

    @implements(np.nanvar if function is np.var else np.nanstd)
    def spread_of_numbers(a: Array, *arguments: Any, **keywords: Any) -> Any:
        return spread(a, *arguments, where=_numbers(a), **keywords)


_register_total(np.sum, _core.sum, np.add)
_register_total(np.prod, _core.prod, np.multiply)
_register_extreme((np.max, np.amax), _core.max, np.maximum)
_register_extreme((np.min, np.amin), _core.min, np.minimum)
_register_position(np.argmax, _core.argmax)
_register_position(np.argmin, _core.argmin)
_register_truth(np.any, _core.any, False)
_register_truth(np.all, _core.all, True)
_register_spread(np.var, _core.var)
_register_spread(np.std, _core.std)


@implements(np.mean)
def mean(
    a: Array,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    result = _core.mean(_only(a, where, 0), axis, bool(keepdims), dtype)
    if where is not True:
        chosen = as_array(where, a)._broadcast_to(a.shape)
        result /= _core.mean(chosen, axis, bool(keepdims), result.dtype)
    return deliver(result, out, "unsafe")


@implements(np.ptp)
def ptp(a: Array, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return deliver(np.max(a, axis, keepdims=keepdims) - np.min(a, axis, keepdims=keepdims), out)


@implements(np.average)
def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    if weights is None:
        result = mean(a, axis, keepdims=keepdims)
        axes = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)
        total = result._new_like_me().fill(math.prod(a.shape[each] for each in axes))
    else:
        a, weights = as_arrays(a, weights)
        if weights.shape != a.shape:
            if axis is None or weights.shape != (a.shape[axis],):
                raise TypeError("weights have the array's shape, or the size of the one axis given")
            weights = weights.reshape(
                [-1 if each == axis % a.ndim else 1 for each in range(a.ndim)]
            )
        total = np.sum(weights._broadcast_to(a.shape), axis, keepdims=keepdims)
        result = np.sum(a * weights, axis, keepdims=keepdims) / total
        total = total.astype(result.dtype, copy=False)
    return (result, total) if returned else result


def _numbers(a: Array) -> Any:
    return ~np.isnan(a)


@implements(np.nansum)
def nansum(a: Array, *arguments: Any, **keywords: Any) -> Any:
    return np.sum(a, *arguments, where=_numbers(a), **keywords)


@implements(np.nanprod)
def nanprod(a: Array, *arguments: Any, **keywords: Any) -> Any:
    return a.prod(*arguments, where=_numbers(a), **keywords)


@implements(np.nanmean)
def nanmean(a: Array, *arguments: Any, **keywords: Any) -> Any:
    return mean(a, *arguments, where=_numbers(a), **keywords)


def _register_extreme_of_numbers(function: Any, native: Callable[..., Array], worst: float) -> None:
    @implements(function)
    def extreme(a: Array, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        if a.dtype.kind not in "fc":
            return deliver(native(a, axis, bool(keepdims), None), out)
        numbers = _numbers(a)
        result = native(_only(a, numbers, worst), axis, bool(keepdims), None)
        return deliver(_only(result, numbers.any(axis=axis, keepdims=keepdims), np.nan), out)


_register_extreme_of_numbers(np.nanmax, _core.max, -np.inf)
_register_extreme_of_numbers(np.nanmin, _core.min, np.inf)
