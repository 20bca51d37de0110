"""NumPy's histograms of several dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import IS_OLD
from anycl.array._arguments import arrays_or_none, on_host
from anycl.array._histograms import even_edges, extremes_for
from anycl.array._host import as_array
from anycl.array._manipulation import stack
from anycl.array._registry import implements
from anycl.array._typing import Array


def _items_of(bins: Any) -> list[Any] | None:
    """Returns the items of a sequence or an array, and None for a single number."""
    if isinstance(bins, Array):
        bins = on_host(bins)
    return list(bins) if np.iterable(bins) else None


def _coordinates_and_weights(sample: Any, weights: Any, bins: Any) -> tuple[list[Array], Any]:
    """Returns a vector for each coordinate, all in the dtype that stacking them would give."""
    beside = bins if isinstance(bins, list | tuple) else [bins]
    if isinstance(sample, list | tuple) and any(isinstance(each, Array) for each in sample):
        *coordinates, weights = arrays_or_none(*sample, weights, beside=beside)
        dtype = np.result_type(*(each.dtype for each in coordinates))
        dtype = _core.demote_if_unsupported(coordinates[0], dtype)
        coordinates = [each if each.dtype == dtype else each.astype(dtype) for each in coordinates]
        return coordinates if coordinates[0].ndim else [stack(coordinates)], weights

    table, weights = arrays_or_none(sample, weights, beside=beside)
    if table.ndim < 2:
        return [table.reshape(-1)], weights
    # An array has a row for each point, but a sequence has an item for each coordinate.
    rows = table.T if hasattr(sample, "shape") else table
    return [rows[axis, ...] for axis in range(len(rows))], weights


def _axis_edges(coordinate: Array, bins: Any, range: Any) -> Array:
    if isinstance(bins, Array) and bins.ndim:
        return bins
    bins, range = on_host(bins), on_host(range)
    extremes = extremes_for(coordinate, bins, range)
    (edges,) = np.histogramdd(extremes[:, None], [bins], [range])[1]
    if IS_OLD and np.ndim(bins) == 0:
        first, last = range or tuple(extremes) or (0, 1)
        edges = even_edges(first, last, edges.size - 1, np.dtype(bool))
    return as_array(edges, coordinate)


def _for_each_axis(parameter: str, items: list[Any] | None, default: Any, count: int) -> list[Any]:
    if items is None:
        return [default] * count
    if len(items) != count:
        raise ValueError(f"`{parameter}` has {len(items)} items for {count} coordinates")
    return items


@implements(np.histogramdd)
def histogramdd(
    sample: Any,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: Any = None,
) -> tuple[Array, list[Array]]:
    """Returns the number of points in each cell of a grid, as float64, and each axis's edges.

    `sample` is a matrix with a row for each point, or a sequence with a vector for each coordinate.
    `bins` is one count, or has a count or the edges for each axis. With `weights`, each cell holds
    their sum. With `density`, the integral of the result is 1.
    """
    coordinates, weights = _coordinates_and_weights(sample, weights, bins)
    each_bins = _for_each_axis("bins", _items_of(bins), bins, len(coordinates))
    each_range = _for_each_axis("range", _items_of(range), range, len(coordinates))
    edges = list(map(_axis_edges, coordinates, each_bins, each_range))
    return _core.statistics.histogramdd(coordinates, edges, weights, bool(density)), edges


@implements(np.histogram2d)
def histogram2d(
    x: Any,
    y: Any,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: Any = None,
) -> tuple[Array, Array, Array]:
    """Does what histogramdd() does for two coordinates, and returns the two edges separately.

    `bins` may also be more than two edges, which then serve both axes.
    """
    beside = bins if isinstance(bins, list | tuple) else [bins]
    x, y, weights = arrays_or_none(x, y, weights, beside=beside)
    if x.ndim == 0 or y.ndim == 0:
        raise TypeError("the coordinates must be vectors, but got a single number")
    if hasattr(bins, "__len__") and getattr(bins, "ndim", 1) > 0 and len(bins) not in (1, 2):
        bins = [bins, bins]
    counts, (x_edges, y_edges) = histogramdd([x, y], bins, range, density, weights)
    return counts, x_edges, y_edges
