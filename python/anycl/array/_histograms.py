"""NumPy's functions that count by bin."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import IS_OLD, promoted, result_type
from anycl.array._arguments import arrays_or_none, choice_named, on_host
from anycl.array._host import as_array
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import NDArray


def even_edges(first: Any, last: Any, count: int, of_data: np.dtype[Any]) -> Any:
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


def extremes_for(array: Array, bins: Any, range: Any) -> NDArray[Any]:
    """Returns the least and the greatest element, or none if the edges do not depend on them.

    NumPy makes the same edges of these as of the array, and so decides every rounding and dtype.
    """
    dtype = np.uint8 if array.dtype == bool else array.dtype
    if range is not None or array.size == 0 or np.ndim(bins) > 0:
        return np.empty(0, dtype)
    # While both are held, one kernel finds them.
    lowest, highest = array.min(), array.max()
    return np.array([lowest.get(), highest.get()], dtype)


def _estimated_bins(array: Array, name: str, range: Any, weights: Array | None) -> int:
    estimator = choice_named(_core.statistics.BinEstimator, name, "bins")
    if weights is not None:
        raise TypeError("the number of bins cannot be estimated for weighted elements")
    if range is not None:
        first, last = range
        range = float(first), float(last)
    return _core.statistics.estimate_bins(array, estimator, range)


def _edges(array: Array, bins: Any, range: Any, weights: Array | None) -> Array:
    if weights is not None and weights.shape != array.shape:
        raise ValueError(
            f"the weights have the shape {weights.shape}, but the array has {array.shape}"
        )
    if isinstance(bins, Array) and bins.ndim:
        return bins
    bins, range = on_host(bins), on_host(range)
    if isinstance(bins, str):
        bins = _estimated_bins(array, bins, range, weights)
    extremes = extremes_for(array, bins, range)
    edges = np.histogram_bin_edges(extremes, bins, range)
    if IS_OLD and np.ndim(bins) == 0:
        first, last = range or tuple(extremes) or (0, 1)
        edges = even_edges(first, last, edges.size - 1, extremes.dtype)
    return as_array(edges, array)


@implements(np.bincount)
def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    """Counts how often each number from 0 on occurs in a vector, or sums its `weights`."""
    if isinstance(x, list | tuple) and not x:
        x = np.empty(0, np.int64)
    x, weights = arrays_or_none(x, weights)
    return _core.bincount(x, weights, operator.index(minlength))


@implements(np.histogram_bin_edges)
def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Array:
    """Returns the edges that histogram() would use.

    `bins` is a count, the edges themselves, or the name of a rule that estimates the count: "auto",
    "fd", "doane", "scott", "stone", "rice", "sturges" or "sqrt".
    """
    a, weights = arrays_or_none(a, weights, beside=[bins])
    edges = _edges(a, bins, range, weights)
    if edges is bins and (edges.ndim > 1 or (edges[1:] < edges[:-1]).any().item()):
        raise ValueError("the edges of a histogram must be a vector that ascends")
    return edges


@implements(np.histogram)
def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Array, Array]:
    """Returns the number of elements in each bin, or the sum of their `weights`, and the edges.

    Only the last bin includes its upper edge. With `density`, the integral of the result is 1.
    histogram_bin_edges() says what `bins` may be.
    """
    a, weights = arrays_or_none(a, weights, beside=[bins])
    edges = _edges(a, bins, range, weights)
    return _core.histogram(a, edges, weights, bool(density)), edges
