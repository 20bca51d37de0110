"""NumPy's functions that make the indices of a grid, a diagonal or a triangle."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array._default_device import placement_for
from anycl.array._host import Place, as_arrays
from anycl.array._registry import implements
from anycl.array._scan_functions import nonzero
from anycl.array._shapes import shape
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _placement_of(arr: Any) -> Place:
    return arr if isinstance(arr, Array) else placement_for()


def indices(dimensions: Iterable[int], dtype: DTypeLike = int, sparse: bool = False) -> Any:
    """Returns the positions of a grid, as an array whose slice i has those along axis i.

    With `sparse` they are a tuple of arrays, each of length 1 along the other axes.
    """
    placement, lengths = placement_for(), tuple(dimensions)
    dtype = _core.demote_if_unsupported(placement, np.dtype(np.int64 if dtype is int else dtype))
    if sparse:
        return tuple(_core.arranging.sparse_indices(placement, lengths, dtype))
    return _core.arranging.indices(placement, lengths, dtype)


@implements(np.ix_)
def ix_(*args: Any) -> tuple[Array, ...]:
    """Gives each vector an axis of its own, so that together they index all their combinations.

    A mask stands for the positions at which it is true.
    """
    # An empty list has no dtype of its own.
    vectors = [
        each if hasattr(each, "dtype") or 0 not in shape(each) else np.asarray(each, np.int64)
        for each in args
    ]
    arrays = as_arrays(*vectors)
    grids = _core.arranging.ix_(arrays)
    return tuple(
        grid if array.dtype == bool else array._own(grid)
        for array, grid in zip(arrays, grids, strict=True)
    )


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    """Returns the indices of the main diagonal of an array with `ndim` axes of length `n`."""
    return (_core.arange(placement_for(), 0, int(n), 1, None),) * ndim


@implements(np.diag_indices_from)
def diag_indices_from(arr: Any) -> tuple[Array, ...]:
    """Returns the indices of the main diagonal of an array whose axes have one length."""
    lengths = shape(arr)
    if len(lengths) < 2 or len(set(lengths)) > 1:
        raise ValueError(f"a diagonal needs two or more axes of one length, but got {lengths}")
    return (_core.arange(_placement_of(arr), 0, lengths[0], 1, None),) * len(lengths)


def _triangle(n: int, k: int, m: int | None, is_upper: bool) -> tuple[Array, Array]:
    rows, columns = (max(int(each), 0) for each in (n, n if m is None else m))
    return _core.arranging.triangle_indices(placement_for(), rows, columns, k, is_upper)


def _triangle_of(arr: Any, k: int, is_upper: bool) -> tuple[Array, Array]:
    lengths = shape(arr)
    if len(lengths) != 2:
        raise ValueError(f"a triangle needs a matrix, but got the shape {lengths}")
    return _core.arranging.triangle_indices(_placement_of(arr), *lengths, k, is_upper)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, Array]:
    """Returns the rows and columns on and below diagonal `k` of an `n` by `m` matrix."""
    return _triangle(n, k, m, is_upper=False)


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, Array]:
    """Returns the rows and columns on and above diagonal `k` of an `n` by `m` matrix."""
    return _triangle(n, k, m, is_upper=True)


@implements(np.tril_indices_from)
def tril_indices_from(arr: Any, k: int = 0) -> tuple[Array, Array]:
    """Returns the rows and columns on and below diagonal `k` of a matrix."""
    return _triangle_of(arr, k, is_upper=False)


@implements(np.triu_indices_from)
def triu_indices_from(arr: Any, k: int = 0) -> tuple[Array, Array]:
    """Returns the rows and columns on and above diagonal `k` of a matrix."""
    return _triangle_of(arr, k, is_upper=True)


def mask_indices(n: int, mask_func: Callable[..., Any], k: Any = 0) -> tuple[Array, ...]:
    """Returns the indices that `mask_func(ones, k)` leaves nonzero in an `n` by `n` matrix."""
    ones = _core.empty(placement_for(), (n, n), np.int64, "C")
    ones[...] = 1
    return nonzero(mask_func(ones, k))
