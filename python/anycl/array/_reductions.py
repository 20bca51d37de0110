"""NumPy's reductions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import convert, normalize_axis_tuple
from anycl.array._array import Array
from anycl.array._host import accumulator_for, as_arrays, as_mask, store_in_out
from anycl.array._protocols import implements


def _only(a: Array, where: Any, neutral: Any) -> Any:
    if where is True:
        return a
    return _core.where(as_mask(where, a, a.shape), a, convert(neutral, a.dtype)[()])


def _with_initial(combine: np.ufunc, result: Array, initial: Any) -> Array:
    operands = result, convert(initial, result.dtype)[()]
    return _core.apply(_core.operations[combine.__name__], operands)


def _numbers(a: Array, where: Any) -> Any:
    """`where`, without the places of NaN."""
    if a.dtype.kind not in "fc":
        return where
    return a == a if where is True else (a == a) & as_mask(where, a, a.shape)


def _count(a: Array, axis: Any, keepdims: bool, where: Any) -> Array:
    return _core.sum(as_mask(where, a, a.shape), axis, bool(keepdims), None)


def _mean_type(a: Array, dtype: Any) -> np.dtype[Any]:
    if dtype is not None:
        return np.dtype(dtype)  # type: ignore[no-any-return]
    return a.dtype if a.dtype.kind in "fc" else _core.demote_if_unsupported(a, np.dtype(np.float64))


def _working_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """A float16 holds neither a long sum nor its count."""
    return np.dtype(np.float32) if dtype == np.float16 else dtype


def _divided(total: Array, count: Any) -> Array:
    """In the total's type, which the count need not fit if that is an integer."""
    if total.dtype.kind in "fc":
        count = count.astype(total.real.dtype, copy=False)
    quotient: Array = (total / count).astype(total.dtype, copy=False)
    return quotient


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
        dtype = accumulator_for(a, dtype, out)
        result = native(_only(a, where, combine.identity), axis, bool(keepdims), dtype)
        if initial is not None:
            result = _with_initial(combine, result, initial)
        return store_in_out(result, out, "unsafe")

    @implements(getattr(np, f"nan{function.__name__}"))
    def total_of_numbers(
        a: Array,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        return total(a, axis, dtype, out, keepdims, initial, _numbers(a, where))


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
            return store_in_out(native(a, axis, bool(keepdims), None), out, "unsafe")
        if a.size == 0:
            return store_in_out(
                _core.sum(a, axis, bool(keepdims), a.dtype).fill(initial), out, "unsafe"
            )
        result = native(_only(a, where, initial), axis, bool(keepdims), None)
        return store_in_out(_with_initial(combine, result, initial), out, "unsafe")

    @implements(getattr(np, f"nan{functions[0].__name__}"))
    def extreme_of_numbers(
        a: Array,
        axis: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        if a.dtype.kind not in "fc":
            return extreme(a, axis, out, keepdims, initial, where)
        if initial is not None and not np.isnan(initial):
            return extreme(a, axis, out, keepdims, initial, _numbers(a, where))
        if initial is None and where is not True:
            raise ValueError("a minimum or maximum with `where` needs `initial`")
        numbers = _numbers(a, where)
        worst = np.inf if combine is np.minimum else -np.inf
        losers = _only(a, numbers, complex(worst, worst) if a.dtype.kind == "c" else worst)
        result = extreme(losers, axis, None, keepdims, None if initial is None else worst)
        has_number = _core.any(numbers, axis, bool(keepdims), None)
        return store_in_out(_only(result, has_number, np.nan), out, "unsafe")


def _register_position(function: Any, native: Callable[..., Array]) -> None:
    @implements(function)
    def position(a: Array, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
        if isinstance(axis, tuple):
            raise TypeError(f"{function.__name__} takes one axis, and no tuple")
        return store_in_out(native(a, axis, bool(keepdims), None), out)


def _register_truth(function: Any, native: Callable[..., Array], neutral: bool) -> None:
    @implements(function)
    def truth(
        a: Array, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
    ) -> Any:
        return store_in_out(native(_only(a, where, neutral), axis, bool(keepdims), None), out)


def _squared_deviations(
    a: Array, axis: Any, dtype: np.dtype[Any], keepdims: bool, where: Any, centre: Any
) -> Any:
    if centre is None:
        centre = mean(a, axis, a.dtype if a.dtype.kind == "c" else dtype, None, True, where=where)
    elif a.dtype.kind not in "fc":
        a = a.astype(dtype)
    apart = a - centre
    squares = apart.real**2 + apart.imag**2 if apart.dtype.kind == "c" else apart * apart
    return _core.sum(_only(squares, where, 0), axis, bool(keepdims), dtype)


def _register_spread(function: Any, native: Callable[..., Array], skips_nan: bool) -> None:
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
        if correction is not None and ddof != 0:
            raise ValueError("`ddof` and `correction` are two names for one argument")
        ddof = float(ddof if correction is None else correction)
        where = _numbers(a, where) if skips_nan else where
        if where is True and mean is None:
            return store_in_out(native(a, axis, bool(keepdims), dtype, ddof), out, "unsafe")
        wanted = _mean_type(a.real, dtype)
        total = _squared_deviations(a, axis, _working_type(wanted), keepdims, where, mean)
        freedom = np.maximum(_count(a, axis, keepdims, where).astype(total.real.dtype) - ddof, 0)
        result = _divided(total, freedom)
        if skips_nan and a.dtype.kind in "fc":
            result = _only(result, freedom > 0, np.nan)
        root: Any = np.sqrt(result) if native is _core.std else result
        return store_in_out(root.astype(wanted, copy=False), out, "unsafe")


_register_total(np.sum, _core.sum, np.add)
_register_total(np.prod, _core.prod, np.multiply)
_register_extreme((np.max, np.amax), _core.max, np.maximum)
_register_extreme((np.min, np.amin), _core.min, np.minimum)
_register_position(np.argmax, _core.argmax)
_register_position(np.argmin, _core.argmin)
_register_truth(np.any, _core.any, False)
_register_truth(np.all, _core.all, True)
_register_spread(np.var, _core.var, skips_nan=False)
_register_spread(np.std, _core.std, skips_nan=False)
_register_spread(np.nanvar, _core.var, skips_nan=True)
_register_spread(np.nanstd, _core.std, skips_nan=True)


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
    if a.dtype.kind in "fc":
        dtype = accumulator_for(a, dtype, out)
    if where is True:
        return store_in_out(_core.mean(a, axis, bool(keepdims), dtype), out, "unsafe")
    wanted = _mean_type(a, dtype)
    total = _core.sum(_only(a, where, 0), axis, bool(keepdims), _working_type(wanted))
    result = _divided(total, _count(a, axis, keepdims, where))
    return store_in_out(result.astype(wanted, copy=False), out, "unsafe")


@implements(np.nanmean)
def nanmean(
    a: Array,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    return mean(a, axis, dtype, out, keepdims, where=_numbers(a, where))


@implements(np.ptp)
def ptp(a: Array, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return store_in_out(
        np.max(a, axis, keepdims=keepdims) - np.min(a, axis, keepdims=keepdims), out
    )


def _aligned(weights: Array, a: Array, axis: Any) -> Array:
    """Weights for the axes given, as weights for each element."""
    if weights.shape == a.shape:
        return weights
    if axis is None:
        raise TypeError("weights of another shape than the array's need an `axis`")
    axes = normalize_axis_tuple(axis, a.ndim)
    if weights.shape != tuple(a.shape[each] for each in axes):
        raise ValueError(
            f"weights of the shape {weights.shape} do not fit the axes {axes} of {a.shape}"
        )
    shape = [size if each in axes else 1 for each, size in enumerate(a.shape)]
    return weights._transpose(np.argsort(axes)).reshape(shape)._broadcast_to(a.shape)


@implements(np.average)
def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    if weights is None:
        result = mean(a, axis, keepdims=keepdims)
        axes = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)
        count = math.prod(a.shape[each] for each in axes)
        return (result, result._new_like_me().fill(count)) if returned else result
    a, weights = as_arrays(a, weights)
    weights = _aligned(weights, a, axis)
    # Integers would wrap in their products.
    least = a.dtype if a.dtype.kind in "fc" else np.float64
    dtype = _core.demote_if_unsupported(a, np.result_type(least, weights.dtype))
    total = _core.sum(weights, axis, bool(keepdims), _working_type(dtype))
    if not _core.all(total, None, False, None):
        raise ZeroDivisionError("the weights add up to zero")
    products = _core.sum_of_products(a, weights, axis, total.dtype, False).reshape(total.shape)
    result = (products / total).astype(dtype, copy=False)
    return (result, total.astype(dtype, copy=False)) if returned else result
