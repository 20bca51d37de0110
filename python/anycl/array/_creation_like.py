"""NumPy's functions that make a new array after a prototype."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import convert
from anycl.array._dtypes import is_number
from anycl.array._host import apply_subok
from anycl.array._registry import implements
from anycl.array._typing import Array


def _options(prototype: Array, dtype: Any, order: str, shape: Any) -> tuple[Any, Any, Any]:
    """Returns the dtype, the order and the shape as the engine takes them."""
    if isinstance(dtype, list):
        # NumPy would pack the fields, where a device cannot load them. Dask's argmax does this.
        dtype = np.dtype(dtype, align=True)
    layout = {"K": None, "A": prototype._order()}.get((order or "K").upper(), order)
    return dtype, layout, None if shape is None else np.ravel(shape).tolist()


@implements(np.empty_like)
def empty_like(
    prototype: Array, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Array:
    """Returns an uninitialised array with the prototype's queue, shape, dtype and layout."""
    empty = _core.empty_like(prototype, *_options(prototype, dtype, order, shape))
    return apply_subok(subok, prototype._own(empty))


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
    dtype, layout, sizes = _options(a, dtype, order, shape)
    element = a.dtype if dtype is None else np.dtype(dtype)
    if not isinstance(fill_value, int | float) or not is_number(element):
        return empty_like(a, dtype, order, subok, shape).fill(fill_value)
    # Unlike an empty array, this one takes memory only if its elements are ever stored.
    full = _core.full_like(a, convert(fill_value, element)[()], dtype, layout, sizes)
    return apply_subok(subok, a._own(full))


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
