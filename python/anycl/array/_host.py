"""Converts host values to device operands, and handles `queue`, `wait_for`, `out` and `subok`."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.errors import warn
from anycl._runtime.events import WaitList
from anycl._runtime.host_arrays import single_precision
from anycl._runtime.numpy_compat import convert
from anycl.array._array_like_number import ArrayLikeNumber
from anycl.array._default_device import DeviceLike, placement_for, queue_for
from anycl.array._dtypes import WEAK_TYPES, is_number, require_number
from anycl.array._errors import DoubleDowncastWarning, InconsistentOpenCLQueueWarning
from anycl.array._host_copies import HostCopyError, host_copies
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: This says where an array goes, and whether it is an ndarray.
Place: TypeAlias = Array | CommandQueue | _core.Placement

#: This default stands for the array's own queue, since None means no queue.
SAME_QUEUE: Any = object()


class FlatElements:
    """The base of `flatiter`, by which a conversion knows that the elements are on a device."""

    base: Array

    def copy(self) -> Array:
        """Returns the elements as a new vector."""
        return self.base.flatten()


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


def upload(host: NDArray[Any], model: Place) -> Array:
    """Copies a host array into a temporary on the queue of `model`."""
    # An ndarray that was made from an Array of structs may be given structs.
    if _core.is_for_numpy(model) and host.dtype != getattr(model, "dtype", bool):
        require_number(host.dtype)
    dtype = _core.demote_if_unsupported(model, host.dtype)
    array = _core.empty(_core.pooled_placement(model), host.shape, dtype, order_of(host))
    array.set(host)
    return array


def _first_array_in(values: Iterable[Any]) -> Array | None:
    """Searches nested lists and tuples."""
    for each in values:
        found = _first_array_in(each) if isinstance(each, list | tuple) else each
        if isinstance(found, _core.Array):
            return found  # type: ignore[return-value]
    return None


def stack_or_convert(value: Any, dtype: Any = None, order: Any = None) -> Array | NDArray[Any]:
    """Converts host data to a host array, but stacks a list of device arrays on their device."""
    if isinstance(value, _core.Array):
        return value  # type: ignore[return-value]
    if isinstance(value, FlatElements):
        return value.copy()
    if not isinstance(value, list | tuple):
        return as_host_array(value) if dtype is None else convert(value, dtype, order)
    try:
        # NumPy finds a device array in a long list far sooner than a loop here would.
        with host_copies("raise"):
            return convert(value, dtype, order)
    except HostCopyError:
        model = _first_array_in(value)
    if model is None:  # Another library's objects hold the device arrays.
        return convert(value, dtype, order)
    if dtype is not None and _core.is_for_numpy(model):
        require_number(dtype)
    arrays = [as_array(stack_or_convert(each, dtype), model) for each in value]
    if dtype is not None:
        arrays = [each.astype(dtype, copy=False) for each in arrays]
    return _core.stack(arrays, 0)


def as_operand(value: object, model: Array) -> Any:
    """Converts any array-like to a NumPy scalar if it is 0-d, and otherwise uploads it."""
    if isinstance(value, ArrayLikeNumber):
        return value.number
    array = stack_or_convert(value)
    is_host_number = isinstance(array, np.ndarray) and array.ndim == 0 and is_number(array.dtype)
    return array[()] if is_host_number else as_array(array, model)


def as_array(value: object, model: Place) -> Array:
    """Returns an Array as it is, and uploads anything else to the queue of `model`."""
    array = stack_or_convert(value)
    return upload(array, model) if isinstance(array, np.ndarray) else array


def as_arrays(*values: Any) -> list[Array]:
    """Uploads the host values to the queue of the first Array, or else to the default device."""
    model: Any = next((value for value in values if isinstance(value, _core.Array)), None)
    if model is None:
        values = tuple(map(stack_or_convert, values))
        model = _first_array_in(values)
    place = placement_for() if model is None else model
    return [as_array(value, place) for value in values]


def on_device(value: object) -> Array:
    """Returns an Array as it is, and uploads anything else to the default device."""
    return value if isinstance(value, _core.Array) else as_arrays(value)[0]  # type: ignore[return-value]


def names_no_precision(dtype: Any) -> bool:
    """Tests for Python's `float` or `complex`, or for the name of one."""
    if isinstance(dtype, str):
        return dtype in ("float", "complex")
    return dtype is float or dtype is complex


def in_default_precision(dtype: Any, place: Place) -> Any:
    """Lets a device without float64 take a dtype that names no precision."""
    return _core.demote_if_unsupported(place, dtype) if names_no_precision(dtype) else dtype


def to_host(value: Any) -> NDArray[Any]:
    """Converts any array-like to a host array, where the program has asked for that."""
    if isinstance(value, _core.Array):
        return value.get()  # type: ignore[attr-defined, no-any-return]
    with host_copies("allow"):
        host: NDArray[Any] = np.asanyarray(value)
    return host


def moved_to(device: DeviceLike, array: Array) -> Array:
    """Returns the array on NumPy's `device`: a view within its context, and otherwise a copy."""
    queue = None if device is None else queue_for(device)
    if queue is None or queue == array.queue:
        return array
    if queue.context == array.context:
        return array.with_queue(queue)
    return array._own(upload(array.get(), placement_for(queue)))


def with_one_on_device(*values: Any) -> tuple[Any, ...]:
    """Makes sure that one operand is an Array. Python's numbers stay weak if any other is there."""
    if any(isinstance(value, _core.Array) for value in values):
        return values
    chosen = next((i for i, value in enumerate(values) if type(value) not in WEAK_TYPES), 0)
    return (*values[:chosen], on_device(values[chosen]), *values[chosen + 1 :])


def as_scalar(value: Any) -> Any:
    """Returns a number that the engine takes, from any host or device scalar. None stays None."""
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return float(value)
    if isinstance(value, _core.Array):
        value = value.get()  # type: ignore[attr-defined]
    return value if isinstance(value, int | float | complex | None) else np.asarray(value)[()]


def as_mask(where: Any, model: Array, shape: tuple[int, ...]) -> Array:
    """Converts a `where` argument to a boolean array that is broadcast to `shape`."""
    mask = as_array(where if hasattr(where, "dtype") else np.asarray(where, bool), model)
    if mask.dtype != bool:
        raise TypeError(f"`where` holds booleans, but got {mask.dtype}")
    return mask._broadcast_to(shape)


def as_value(value: object, target: Array) -> Any:
    """Converts a host value to the dtype of `target`, for `target[...] = value`."""
    return as_operand(stack_or_convert(value, target.dtype), target)


def as_index(item: Any, model: Array) -> int | Array:
    """Converts one item of a subscript to an int, or to an array of indices on the device."""
    if not isinstance(item, bool | np.bool_ | np.ndarray) and hasattr(item, "__index__"):
        return int(operator.index(item))
    host = stack_or_convert(item) if isinstance(item, list | tuple) else np.asarray(item)
    if host.size == 0 and not isinstance(item, np.ndarray):
        host = host.astype(np.int64)
    if host.dtype.kind not in "biu":
        raise IndexError(
            "an index is an integer, a slice, `...`, None, or an array of integers or booleans, "
            f"but got {type(item).__name__} of {host.dtype}"
        )
    return as_array(host, model)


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
    out[...] = result if isinstance(out, _core.Array) else np.asarray(result)
    return out


def accumulator_for(array: Array, dtype: Any, out: Any) -> Any:
    """Returns the accumulator dtype. The dtype of `out` may widen it, but never narrows it."""
    if dtype is not None or out is None:
        return in_default_precision(dtype, array)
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
