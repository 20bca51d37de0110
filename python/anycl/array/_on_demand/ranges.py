"""Numbers that are spaced evenly between two ends."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import result_type
from anycl.array._default_device import DeviceLike, placement_for
from anycl.array._dtypes import WEAK_TYPES
from anycl.array._host import as_array, in_default_precision, moved_to, stack_or_convert
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _in_one_dtype(values: list[Any], device: DeviceLike, *others: Any) -> list[Array]:
    """Returns the values on the device, in their common dtype, which is at least a real one."""
    given = [each if type(each) in WEAK_TYPES else stack_or_convert(each) for each in values]
    dtype = result_type(*(getattr(each, "dtype", each) for each in given), 1.0, *others)
    model = next((moved_to(device, each) for each in given if isinstance(each, Array)), None)
    place = placement_for(device) if model is None else model
    dtype = _core.demote_if_unsupported(place, dtype)
    return [
        moved_to(device, each).astype(dtype, copy=False)
        if isinstance(each, Array)
        else as_array(np.asarray(each, dtype), place)
        for each in given
    ]


def _strong(values: list[Any]) -> list[Any]:
    """In some calls, NumPy lets a Python number count with its full precision."""
    return [np.asarray(each) if type(each) in WEAK_TYPES else each for each in values]


def _in_dtype(values: Array, dtype: DTypeLike | None) -> Array:
    return values if dtype is None else values.astype(dtype, copy=False)


@implements(np.linspace)
def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    """Returns `num` numbers with equal differences, and with `retstep` also that difference."""
    count, with_stop = index(num), bool(endpoint)
    if isinstance(start, int | float) and isinstance(stop, int | float) and axis in (0, -1):
        first, last = np.float64(start), np.float64(stop)
        placement = placement_for(device)
        dtype = in_default_precision(dtype, placement)
        values = _core.linspace(placement, first, last, count, with_stop, dtype)
    else:
        first, last = _in_one_dtype([start, stop], device)  # type: ignore[assignment]
        values = _core.linspace_between(first, last, count, with_stop, index(axis))  # type: ignore[arg-type]
        is_integer = dtype is not None and np.dtype(dtype).kind in "iu"
        values = _in_dtype(np.floor(values) if is_integer else values, dtype)  # type: ignore[arg-type]
    if not retstep:
        return values
    intervals = count - with_stop
    return values, (last - first) / intervals if intervals > 0 else np.nan


@implements(np.logspace)
def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    """Returns `base` to the powers that linspace() gives."""
    given = [start, stop, base]
    first, last, bases = _in_one_dtype(_strong(given) if np.ndim(base) else given, None)
    values = _core.logspace(first, last, bases, index(num), bool(endpoint), index(axis))
    return _in_dtype(values, dtype)


@implements(np.geomspace)
def geomspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    """Returns `num` numbers with equal ratios. Neither end may be zero."""
    first, last = _in_one_dtype(_strong([start, stop]), None, np.dtype(dtype))
    return _in_dtype(_core.geomspace(first, last, index(num), bool(endpoint), index(axis)), dtype)
