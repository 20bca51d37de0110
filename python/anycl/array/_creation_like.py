"""NumPy's functions that make a new array after a prototype."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import convert
from anycl.array._default_device import DeviceLike, placement_for, queue_for
from anycl.array._dtypes import is_number, require_number
from anycl.array._host import apply_subok, in_default_precision, stack_or_convert
from anycl.array._registry import implements
from anycl.array._typing import Array


def _options(prototype: Array, dtype: Any, order: str, shape: Any) -> tuple[Any, Any, Any]:
    """Returns the dtype, the order and the shape as the engine takes them."""
    if isinstance(dtype, list):
        # NumPy would pack the fields, where a device cannot load them. Dask's argmax does this.
        dtype = np.dtype(dtype, align=True)
    if dtype is not None and _core.is_for_numpy(prototype):
        require_number(dtype)
    dtype = in_default_precision(dtype, prototype)
    layout = {"K": None, "A": prototype._order()}.get((order or "K").upper(), order)
    return dtype, layout, shape


def _prototype(a: Any, device: DeviceLike) -> Array:
    """Returns a device array with the shape, dtype and layout of `a`, without a transfer."""
    if isinstance(a, Array) and (device is None or queue_for(device) == a.queue):
        return a
    model = stack_or_convert(a)
    if not isinstance(model, Array):
        require_number(model.dtype)
    placement = placement_for(device)
    dtype = _core.demote_if_unsupported(placement, model.dtype)
    is_fortran = model.flags.f_contiguous and not model.flags.c_contiguous
    return _core.empty(placement, model.shape, dtype, "F" if is_fortran else "C")


@implements(np.empty_like)
def empty_like(
    prototype: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Returns an uninitialised array with the prototype's queue, shape, dtype and layout."""
    model = _prototype(prototype, device)
    empty = _core.empty_like(model, *_options(model, dtype, order, shape))
    return apply_subok(subok, model._own(empty))


@implements(np.full_like)
def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Returns an array like `a`, whose elements are all `fill_value`."""
    model = _prototype(a, device)
    dtype, layout, sizes = _options(model, dtype, order, shape)
    element = model.dtype if dtype is None else np.dtype(dtype)
    if not isinstance(fill_value, int | float) or not is_number(element):
        result = empty_like(model, dtype, order, subok, shape)
        result.fill(fill_value)
        return result
    # Unlike an empty array, this one takes memory only if its elements are ever stored.
    full = _core.full_like(model, convert(fill_value, element)[()], dtype, layout, sizes)
    return apply_subok(subok, model._own(full))


@implements(np.zeros_like)
def zeros_like(
    a: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Returns an array of zeros like `a`."""
    return full_like(a, 0, dtype, order, subok, shape, device=device)


@implements(np.ones_like)
def ones_like(
    a: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Returns an array of ones like `a`."""
    return full_like(a, 1, dtype, order, subok, shape, device=device)
