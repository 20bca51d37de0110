"""NumPy arrays in shared virtual memory. Wrap one in `SVM` to pass it to a kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from anycl._runtime.constants import svm_mem_flags
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.host_arrays import Layout, Order, Shape
from anycl._runtime.svm import SVMAllocation

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

_COARSE = svm_mem_flags.READ_WRITE
_FINE = svm_mem_flags.READ_WRITE | svm_mem_flags.SVM_FINE_GRAIN_BUFFER


def svm_empty(
    ctx: Context,
    flags: int,
    shape: Shape,
    dtype: DTypeLike,
    order: Order = "C",
    alignment: int | None = None,
    queue: CommandQueue | None = None,
) -> NDArray[Any]:
    """Returns an uninitialised NumPy array whose base is an `SVMAllocation`.

    The default `alignment` suits every type of OpenCL C.
    """
    layout = Layout(shape, dtype, order)
    allocation = SVMAllocation(ctx, layout.size, alignment or 0, flags, queue)
    return layout.array_at(allocation.svm_ptr, allocation)


def svm_empty_like(
    ctx: Context, flags: int, ary: NDArray[Any], alignment: int | None = None
) -> NDArray[Any]:
    """Calls `svm_empty()` with the shape, dtype and order of `ary`."""
    order: Order = "F" if ary.flags.fnc else "C"
    return svm_empty(ctx, flags, ary.shape, ary.dtype, order, alignment)


def csvm_empty(
    ctx: Context,
    shape: Shape,
    dtype: DTypeLike,
    order: Order = "C",
    alignment: int | None = None,
    queue: CommandQueue | None = None,
) -> NDArray[Any]:
    """Calls `svm_empty()` for coarse-grained memory, which the host must map."""
    return svm_empty(ctx, _COARSE, shape, dtype, order, alignment, queue)


def csvm_empty_like(ctx: Context, ary: NDArray[Any], alignment: int | None = None) -> NDArray[Any]:
    """Calls `svm_empty_like()` for coarse-grained memory."""
    return svm_empty_like(ctx, _COARSE, ary, alignment)


def fsvm_empty(
    ctx: Context,
    shape: Shape,
    dtype: DTypeLike,
    order: Order = "C",
    alignment: int | None = None,
    queue: CommandQueue | None = None,
) -> NDArray[Any]:
    """Calls `svm_empty()` for fine-grained memory, which the host need not map."""
    return svm_empty(ctx, _FINE, shape, dtype, order, alignment, queue)


def fsvm_empty_like(ctx: Context, ary: NDArray[Any], alignment: int | None = None) -> NDArray[Any]:
    """Calls `svm_empty_like()` for fine-grained memory."""
    return svm_empty_like(ctx, _FINE, ary, alignment)
