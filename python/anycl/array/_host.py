"""Host values among the operands of device arrays. The compiled module calls several of these."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._devices import CommandQueue
from anycl._errors import warn
from anycl._events import WaitList
from anycl._host import single
from anycl.array._dtypes import is_number
from anycl.array._errors import DoubleDowncastWarning, InconsistentOpenCLQueueWarning

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from anycl.array._array import Array


def order_of(host: NDArray[Any]) -> str:
    return "F" if host.flags.f_contiguous and not host.flags.c_contiguous else "C"


def upload(host: NDArray[Any], model: Array) -> Array:
    """A temporary on the queue of `model`."""
    from anycl.array._array import Array

    if not _core.has_float64(model) and single(host.dtype) != host.dtype:
        warn_of_downcast(f"host data of {host.dtype} becomes {single(host.dtype)} on this device")
        host = host.astype(single(host.dtype))
    array = Array(model.queue or model.context, host.shape, host.dtype, order_of(host))
    array.set(host)
    return array


def as_operand(value: object, model: Array) -> Any:
    """An Array or a number, from whatever NumPy makes an array of."""
    host = np.asarray(value)
    return host[()] if host.ndim == 0 and is_number(host.dtype) else upload(host, model)


def as_array(value: object, model: Array) -> Array:
    return value if isinstance(value, _core.Array) else upload(np.asarray(value), model)  # type: ignore[return-value]


def as_arrays(*values: Any) -> list[Array]:
    """All on the device. At least one must be there already."""
    model: Any = next((value for value in values if isinstance(value, _core.Array)), None)
    if model is None:
        raise TypeError("at least one operand must be an Array")
    return [as_array(value, model) for value in values]


def as_value(value: object, target: Array) -> Any:
    """What `target[...] = value` assigns."""
    return as_operand(np.asarray(value, target.dtype), target)


def as_index(item: Any, model: Array) -> int | Array:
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
    """The array as a function with these arguments uses it. Anything else stays as it is."""
    if not isinstance(array, _core.Array):
        return array
    if queue is not None and queue is not array.queue:
        array = array._with_home(_core.Home(queue, array.allocator))
    if wait_for:
        _core.barrier(array.queue, wait_for)
    return array


def deliver(result: Array, out: Any, casting: Any = "same_kind") -> Any:
    """Honours an `out` argument, which may be on the host."""
    if out is None:
        return result
    if not np.can_cast(result.dtype, out.dtype, casting):
        raise TypeError(f"cannot store a result of {result.dtype} in an array of {out.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"the result has the shape {result.shape}, but `out` has {out.shape}")
    out[...] = result if isinstance(out, _core.Array) else result.get()
    return out


def warn_of_downcast(message: str) -> None:
    warn(message, DoubleDowncastWarning)


def check_svm_queue(data: object, queue: CommandQueue | None) -> None:
    bound = getattr(data, "_queue", None)
    if bound is not None and queue is not None and bound != queue:
        warn(
            "the array's shared memory is bound to another queue, so it may be freed while it is "
            "in use; call base_data.bind_to_queue()",
            InconsistentOpenCLQueueWarning,
        )
