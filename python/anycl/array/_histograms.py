"""NumPy's functions that count by bin."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import IS_OLD, promoted, result_type
from anycl.array._host import as_array
from anycl.array._registry import implements
from anycl.array._typing import Array


def _with_weights(a: Any, weights: Any, *others: Any) -> tuple[Array, Array | None]:
    """Returns `a` and `weights` on the device. One of them, or of `others`, is there already."""
    model = next(each for each in (a, weights, *others) if isinstance(each, Array))
    return as_array(a, model), None if weights is None else as_array(weights, model)


def _on_host(value: Any) -> Any:
    return value.get()[()] if isinstance(value, Array) else value


def _even_edges(first: Any, last: Any, count: int, of_data: np.dtype[Any]) -> Any:
    """Computes evenly spaced edges in the precision of the two ends, as NumPy 2 does.

    NumPy 1.26 would compute them in float64.
    """
    if first == last:
        first, last = operator.sub(*promoted(first, 0.5)), operator.add(*promoted(last, 0.5))
    dtype = result_type(result_type(first, last, of_data), 1.0)
    start, stop, steps = np.array([first, last, count], result_type(first, last, 1.0))
    edges = np.arange(count + 1, dtype=start.dtype) * ((stop - start) / steps) + start
    edges[-1] = stop
    edges = edges.astype(dtype)
    if (edges[1:] <= edges[:-1]).any():
        raise ValueError(f"{dtype} cannot tell {count} bins between {first} and {last} apart")
    return edges


@implements(np.bincount)
def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    """Counts how often each number from 0 on occurs in a vector, or sums its `weights`."""
    return _core.bincount(*_with_weights(x, weights), operator.index(minlength))


@implements(np.histogram_bin_edges)
def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Array:
    """Returns the edges that histogram() would use. `bins` is a count, or the edges themselves."""
    if isinstance(bins, str):
        raise TypeError(f"the estimator {bins!r} has no version for device arrays; give a count")
    array, weights = _with_weights(a, weights, bins)
    if weights is not None and weights.shape != array.shape:
        raise ValueError(
            f"the weights have the shape {weights.shape}, but the array has {array.shape}"
        )
    if isinstance(bins, Array) and bins.ndim:
        return bins
    # NumPy needs only the extremes, and so decides every rounding and dtype itself.
    extremes = np.empty(0, np.uint8 if array.dtype == bool else array.dtype)
    if range is not None:
        range = tuple(map(_on_host, range))
    elif array.size and np.ndim(bins) == 0:
        lowest, highest = array.min(), array.max()
        extremes = np.array([lowest.get(), highest.get()], extremes.dtype)
    edges = np.histogram_bin_edges(extremes, _on_host(bins), range)
    if IS_OLD and np.ndim(bins) == 0:
        first, last = range or tuple(extremes) or (0, 1)
        edges = _even_edges(first, last, edges.size - 1, extremes.dtype)
    return as_array(edges, array)


@implements(np.histogram)
def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Array, Array]:
    """Returns the number of elements in each bin, or the sum of their `weights`, and the edges.

    Only the last bin includes its upper edge. With `density`, the integral of the result is 1.
    """
    array, weights = _with_weights(a, weights, bins)
    edges = histogram_bin_edges(array, bins, range)
    return _core.histogram(array, edges, weights, bool(density)), edges
