"""NumPy's functions that make a new array after a prototype."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._host import apply_subok
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements(np.empty_like)
def empty_like(
    prototype: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    """Returns an uninitialised array with the prototype's queue, shape, dtype and layout."""
    if isinstance(dtype, list):
        # NumPy would pack the fields, where a device cannot load them. Dask's argmax does this.
        dtype = np.dtype(dtype, align=True)
    sizes = None if shape is None else np.ravel(shape).tolist()
    layout = {"K": None, "A": prototype._order()}.get((order or "K").upper(), order)
    return apply_subok(subok, prototype._own(_core.empty_like(prototype, dtype, layout, sizes)))


@implements(np.full_like)
def full_like(
    a: Array,
    fill_value: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
) -> Array:
    """Returns an array like `a`, whose elements are all `fill_value`."""
    return empty_like(a, dtype, order, subok, shape).fill(fill_value)


@implements(np.zeros_like)
def zeros_like(
    a: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    """Returns an array of zeros like `a`."""
    return full_like(a, 0, dtype, order, subok, shape)


@implements(np.ones_like)
def ones_like(
    a: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    """Returns an array of ones like `a`."""
    return full_like(a, 1, dtype, order, subok, shape)
