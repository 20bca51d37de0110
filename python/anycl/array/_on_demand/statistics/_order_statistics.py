"""NumPy's quantiles, and the other functions of the elements' order that skip NaNs or convert."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._arguments import arrays_or_none, choice_named, on_host
from anycl.array._axes import Axes, as_axes, as_axis
from anycl.array._host import as_host_array, on_device, store_in_out
from anycl.array._registry import implements
from anycl.array._typing import Array


def _probabilities(q: Any) -> _core.statistics.Probabilities:
    host = as_host_array(on_host(q))
    if host.dtype.kind not in "biuf":
        raise TypeError(f"`q` must hold real numbers, but holds {host.dtype}")
    values = host.astype(np.float64).ravel().tolist()
    return _core.statistics.Probabilities(values, host.shape, host.dtype, type(q) in (int, float))


def _estimate(
    estimate: Callable[..., Array],
    a: Any,
    q: Any,
    axis: Axes | None,
    method: str,
    keepdims: bool,
    weights: Any,
) -> Array:
    a, weights = arrays_or_none(a, weights, beside=[q])
    chosen = choice_named(_core.statistics.QuantileMethod, method, "method")
    return estimate(a, _probabilities(q), as_axes(axis), bool(keepdims), chosen, weights)


@implements(np.quantile)
def quantile(
    a: Any,
    q: Any,
    axis: Axes | None = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Any:
    """Returns the values below which the fractions `q` of the elements along the axes lie.

    The axes of `q` come first in the result, which is NaN if an element is. `method` is any of
    NumPy's thirteen, of which only "inverted_cdf" takes `weights`. The input is never overwritten.
    """
    result = _estimate(_core.statistics.quantile, a, q, axis, method, keepdims, weights)
    return store_in_out(result, out)


@implements(np.percentile)
def percentile(
    a: Any,
    q: Any,
    axis: Axes | None = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Any:
    """Does what quantile() does, with `q` from 0 to 100."""
    result = _estimate(_core.statistics.percentile, a, q, axis, method, keepdims, weights)
    return store_in_out(result, out)


@implements(np.nanquantile)
def nanquantile(
    a: Any,
    q: Any,
    axis: Axes | None = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Any:
    """Does what quantile() does, and leaves NaNs out. Where nothing is left, the result is NaN."""
    result = _estimate(_core.statistics.nanquantile, a, q, axis, method, keepdims, weights)
    return store_in_out(result, out, "unsafe")


@implements(np.nanpercentile)
def nanpercentile(
    a: Any,
    q: Any,
    axis: Axes | None = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Any:
    """Does what nanquantile() does, with `q` from 0 to 100."""
    result = _estimate(_core.statistics.nanpercentile, a, q, axis, method, keepdims, weights)
    return store_in_out(result, out, "unsafe")


@implements(np.nanmedian)
def nanmedian(
    a: Any,
    axis: Axes | None = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """Returns the median along the axes, and leaves NaNs out. The input is never overwritten."""
    result = _core.statistics.nanmedian(on_device(a), as_axes(axis), bool(keepdims))
    return store_in_out(result, out, "unsafe")


@implements(np.nanargmax)
def nanargmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    """Returns the index of the first largest element along an axis that is not NaN.

    A slice that holds only NaNs raises ValueError.
    """
    result = _core.statistics.nanargmax(on_device(a), as_axis(axis), bool(keepdims))
    return store_in_out(result, out)


@implements(np.nanargmin)
def nanargmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    """Returns the index of the first smallest element along an axis that is not NaN.

    A slice that holds only NaNs raises ValueError.
    """
    result = _core.statistics.nanargmin(on_device(a), as_axis(axis), bool(keepdims))
    return store_in_out(result, out)


@implements(np.sort_complex)
def sort_complex(a: Any) -> Array:
    """Sorts along the last axis, by the real part first, and returns complex numbers."""
    return _core.statistics.sort_complex(on_device(a))
