"""Turns host data, Arrays and other libraries' arrays into ndarrays, and back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array import _from_dlpack
from anycl.array._array import Array
from anycl.array._default_device import DeviceLike, placement_for, queue_for
from anycl.array._dtypes import refuse_swapped_number
from anycl.array._host import moved_to, names_no_precision, stack_or_convert, to_host, upload
from anycl.array._ndarray import ndarray
from anycl.array._scalar import scalar
from anycl.array._to_dlpack import OPENCL

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


def as_ndarray(array: Array) -> ndarray:
    """Returns an ndarray as it is, a view of an Array, and a scalar as a new 0-d array."""
    if isinstance(array, ndarray) and not isinstance(array, scalar):
        return array
    return array._as_class(ndarray)


def device_of(like: Any, device: DeviceLike = None) -> DeviceLike:
    """Returns the device that NumPy's arguments `like` and `device` ask for together."""
    return like.queue if device is None and isinstance(like, Array) else device


def from_host(host: NDArray[Any], device: DeviceLike = None, is_explicit: bool = False) -> ndarray:
    """Uploads a host array. A dtype that `is_explicit` is refused where the device lacks it."""
    placement = placement_for(device)
    if is_explicit and not _core.has_float64(placement):
        _core.empty(placement, 0, host.dtype, "C")
    return as_ndarray(upload(host, placement))


def array(
    object: Any,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    like: Any = None,
    device: DeviceLike = None,
) -> ndarray:
    """Makes an array from a list, a number, a host array or a device array.

    With `copy=None` a device array is copied only if it must be, and with `copy=False` that need
    raises ValueError.
    """
    if dtype is not None:
        refuse_swapped_number(dtype)
    device, layout = device_of(like, device), (order or "K").upper()
    is_on_device = isinstance(object, Array)
    source = stack_or_convert(object, dtype)
    if isinstance(source, Array):
        view = as_ndarray(source)
        placed: Any = moved_to(device, view if subok else view._without_subclass())
        wanted = placed.dtype if dtype is None else dtype
        result: ndarray = placed.astype(wanted, order=layout, copy=bool(copy) and is_on_device)
    else:
        is_explicit = dtype is not None and not names_no_precision(dtype)
        result = from_host(np.asarray(source, order=layout), device, is_explicit)  # type: ignore[call-overload]
    is_view = is_on_device and (result is object or result._overlaps(object) or not result.size)
    if copy is False and not is_view and not isinstance(object, scalar):
        raise ValueError("this array cannot be made without a copy")
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


def asarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: Any = None,
) -> ndarray:
    """Converts to an ndarray, and copies a device array only if it must. Host data is uploaded."""
    if type(a) is ndarray and dtype is None and order is None and device is None and not copy:
        return a
    return array(a, dtype, copy=copy, order=order, like=like, device=device)


def asanyarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: Any = None,
) -> ndarray:
    """Works as asarray() does, and keeps the class of an instance of a subclass of ndarray."""
    return array(a, dtype, copy=copy, order=order, subok=True, like=like, device=device)


def ascontiguousarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> ndarray:
    """Returns a C-contiguous array of at least one dimension."""
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


def asfortranarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> ndarray:
    """Returns a Fortran-contiguous array of at least one dimension."""
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


def asarray_chkfinite(a: Any, dtype: DTypeLike | None = None, order: str | None = None) -> ndarray:
    """Works as asarray() does, and raises ValueError for an infinity or a NaN."""
    result = asarray(a, dtype, order)
    if result.dtype.kind in "fc" and not np.isfinite(result).all():
        raise ValueError("the array must not contain infinities or NaNs")
    return result


_REQUIREMENTS = {
    **{letter: letter for letter in "CFAWOE"},
    **{"C_CONTIGUOUS": "C", "CONTIGUOUS": "C", "F_CONTIGUOUS": "F", "FORTRAN": "F"},
    **{"ALIGNED": "A", "WRITEABLE": "W", "OWNDATA": "O", "ENSUREARRAY": "E"},
}


def require(
    a: Any,
    dtype: DTypeLike | None = None,
    requirements: Iterable[str] | None = None,
    *,
    like: Any = None,
) -> ndarray:
    """Returns an array that has the flags in `requirements`, and copies only if it must."""
    wanted = {_REQUIREMENTS[each.upper()] for each in requirements or ()}
    if {"C", "F"} <= wanted:
        raise ValueError('an array cannot be required to be in both "C" and "F" order')
    order = next(iter(wanted & {"C", "F"}), "A")
    result = array(
        a, dtype, copy=None, order=order if wanted else "K", subok="E" not in wanted, like=like
    )
    return result if all(result.flags[each] for each in wanted - {"E"}) else result.copy(order)


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> ndarray:
    """Returns a view of another library's OpenCL array, or a copy of an array that is elsewhere."""
    if isinstance(x, Array):  # Lending the memory would stop the fusion of work on it.
        if copy is False and device is not None and queue_for(device).context != x.context:
            raise BufferError("the array is in another context, and gets there only as a copy")
        return array(x[...], copy=copy or None, device=device)
    stays = device is None and x.__dlpack_device__()[0] == OPENCL
    queue = None if stays else queue_for(device)
    return as_ndarray(_from_dlpack.from_dlpack(x, device=queue, copy=copy))


def asnumpy(a: Any, order: str = "K") -> NDArray[Any]:
    """Returns a NumPy array with the elements of a device array, or of any other array-like."""
    return np.asarray(to_host(a), order=order)  # type: ignore[call-overload, no-any-return]
