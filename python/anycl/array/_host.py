"""Converts host values to device operands, and handles `queue`, `wait_for`, `out` and `subok`."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.errors import warn
from anycl._runtime.events import WaitList
from anycl._runtime.host_arrays import single_precision
from anycl._runtime.numpy_compat import convert
from anycl.array._array_like_number import ArrayLikeNumber
from anycl.array._default_device import placement_for
from anycl.array._dtypes import is_number
from anycl.array._errors import DoubleDowncastWarning, InconsistentOpenCLQueueWarning
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: This default stands for the array's own queue, since None means no queue.
SAME_QUEUE: Any = object()


def order_of(host: NDArray[Any]) -> str:
    """Returns "F" if the host array is contiguous only in Fortran order, and otherwise "C"."""
    return "F" if host.flags.fnc else "C"


def has_own_arithmetic(kind: type) -> bool:
    """Tests for a subclass of ndarray that overrides NumPy's functions, as arrays with units do."""
    return issubclass(kind, np.ndarray) and (
        kind.__array_ufunc__ is not np.ndarray.__array_ufunc__
        or kind.__array_function__ is not np.ndarray.__array_function__
    )


def as_host_array(value: Any) -> NDArray[Any]:
    """Converts an operand to a plain ndarray. It refuses masks and units, which would be lost."""
    if type(value) is not np.ndarray and isinstance(value, np.ndarray):
        if np.ma.is_masked(value):
            raise TypeError("a device array has no mask; pass the masked array's filled() or data")
        if has_own_arithmetic(type(value)):
            raise TypeError(
                f"a {type(value).__name__} has arithmetic of its own, which a device array lacks; "
                "pass numpy.asarray() of it to use its elements alone"
            )
    return np.asarray(value)


def upload(host: NDArray[Any], model: Array) -> Array:
    """Copies a host array into a temporary on the queue of `model`."""
    dtype = _core.demote_if_unsupported(model, host.dtype)
    placement = _core.Placement(model.queue or model.context, None)
    array = _core.empty(placement, host.shape, dtype, order_of(host))
    array.set(host)
    return array


def as_operand(value: object, model: Array) -> Any:
    """Converts any array-like to a NumPy scalar if it is 0-d, and otherwise uploads it."""
    if isinstance(value, ArrayLikeNumber):
        return value.number
    host = as_host_array(value)
    return host[()] if host.ndim == 0 and is_number(host.dtype) else upload(host, model)


def as_array(value: object, model: Array) -> Array:
    """Returns an Array as it is, and uploads anything else to the queue of `model`."""
    return value if isinstance(value, _core.Array) else upload(as_host_array(value), model)  # type: ignore[return-value]


def as_arrays(*values: Any) -> list[Array]:
    """Uploads the host values to the queue of the first Array, or else to the default device."""
    model: Any = next((value for value in values if isinstance(value, _core.Array)), None)
    if model is None:
        model = _core.empty(placement_for(), 0, bool, "C")
    return [as_array(value, model) for value in values]


def on_device(value: object) -> Array:
    """Returns an Array as it is, and uploads anything else to the default device."""
    return value if isinstance(value, _core.Array) else as_arrays(value)[0]  # type: ignore[return-value]


def as_scalar(value: Any) -> Any:
    """Returns a number that the engine takes, from any host or device scalar. None stays None."""
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return float(value)
    return value if isinstance(value, int | float | complex | None) else np.asarray(value)[()]


def as_mask(where: Any, model: Array, shape: tuple[int, ...]) -> Array:
    """Converts a `where` argument to a boolean array that is broadcast to `shape`."""
    mask = as_array(where if hasattr(where, "dtype") else np.asarray(where, bool), model)
    if mask.dtype != bool:
        raise TypeError(f"`where` holds booleans, but got {mask.dtype}")
    return mask._broadcast_to(shape)


def as_value(value: object, target: Array) -> Any:
    """Converts a host value to the dtype of `target`, for `target[...] = value`."""
    return as_operand(convert(value, target.dtype), target)


def as_index(item: Any, model: Array) -> int | Array:
    """Converts one item of a subscript to an int, or to an array of indices on the device."""
    if not isinstance(item, bool | np.bool_ | np.ndarray) and hasattr(item, "__index__"):
        return int(operator.index(item))
    host = np.asarray(item)
    if host.size == 0 and not isinstance(item, np.ndarray):
        host = host.astype(np.int64)
    if host.dtype.kind not in "biu":
        raise IndexError(
            "an index is an integer, a slice, `...`, None, or an array of integers or booleans, "
            f"but got {type(item).__name__} of {host.dtype}"
        )
    return upload(host, model)


def on_queue(array: Any, queue: CommandQueue | None, wait_for: WaitList = None) -> Any:
    """Returns a view of the array on `queue`, if given. Any other value is returned as it is.

    All later commands of the queue wait for `wait_for`. Pass their results to `depending_on()`.
    """
    if not isinstance(array, _core.Array):
        return array
    if queue is not None and queue is not array.queue:
        array = array._with_placement(_core.Placement(queue, array.allocator))
    if wait_for:
        _core.enqueue_wait(array.queue, wait_for)
    return array


def depending_on(wait_for: WaitList, result: Any) -> Any:
    """Returns `result`, after marking it so that reading it raises if one of the events failed."""
    if wait_for and isinstance(result, _core.Array):
        result._depend_on(wait_for)
    return result


def store_in_out(result: Array, out: Any, casting: Any = "same_kind") -> Any:
    """Copies the result into `out` and returns that. Without `out`, it returns the result."""
    if out is None:
        return result
    if not isinstance(out, _core.Array):
        as_host_array(out)
    if not np.can_cast(result.dtype, out.dtype, casting):
        raise TypeError(f"cannot store a result of {result.dtype} in an array of {out.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"the result has the shape {result.shape}, but `out` has {out.shape}")
    out[...] = result if isinstance(out, _core.Array) else result.get()
    return out


def accumulator_for(array: Array, dtype: Any, out: Any) -> Any:
    """Returns the accumulator dtype. The dtype of `out` may widen it, but never narrows it."""
    if dtype is not None or out is None:
        return dtype
    common = np.result_type(array.dtype, out.dtype)
    # The caller did not ask for double precision, so this demotion gives no warning.
    return common if _core.has_float64(array) else single_precision(common)


def apply_subok(subok: bool, array: Array) -> Array:
    """Returns the array as it is if `subok`, and otherwise as a plain Array."""
    result: Array = array if subok else array._without_subclass()
    return result


def warn_of_downcast(message: str) -> None:
    warn(message, DoubleDowncastWarning)


def check_svm_queue(data: object, queue: CommandQueue | None) -> None:
    """Warns if `data` is shared virtual memory that is bound to another queue."""
    bound = getattr(data, "_queue", None)
    if bound is not None and queue is not None and bound != queue:
        warn(
            "the array's shared memory is bound to another queue, so it may be freed while it is "
            "in use; call base_data.bind_to_queue()",
            InconsistentOpenCLQueueWarning,
        )
