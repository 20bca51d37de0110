"""Imports other libraries' arrays through DLPack."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context, Device
from anycl._runtime.memory import Buffer
from anycl._runtime.numpy_compat import HAS_API_KEYWORDS
from anycl.array._array import Array
from anycl.array._creation import to_device
from anycl.array._default_device import default_queue
from anycl.array._to_dlpack import CPU, OPENCL


def _borrow(x: Any, queue: CommandQueue | None) -> Array:
    """Returns a view of an OpenCL array, on `queue` if that belongs to the buffer's context."""
    owner, address, shape, strides, offset, dtype = _core.from_capsule(x.__dlpack__())
    if not address:
        return Array(queue or default_queue(), shape, dtype)
    data = Buffer.from_int_ptr(address)
    data._lender = owner  # type: ignore[attr-defined]
    if queue is None or queue.context != data.context:
        queue = CommandQueue(data.context)
    return Array(queue, shape, dtype, data=data, offset=offset, strides=strides)


def _queue_on(device: object, known: CommandQueue | None) -> CommandQueue:
    """Returns a queue for a `device` argument.

    It prefers the context of `known`, to spare a copy.
    """
    if isinstance(device, CommandQueue):
        return device
    if not isinstance(device, Device):
        raise TypeError(f"`device` is a CommandQueue or a Device, but got {type(device).__name__}")
    near = known or default_queue()
    if near.device == device:
        return near
    return CommandQueue(
        near.context if device in near.context.devices else Context([device]), device
    )


class _OnHost:
    """Asks an array on another device for a host copy, which NumPy before 2.1 cannot do."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __dlpack__(self, **keywords: Any) -> Any:
        return self.array.__dlpack__(dl_device=(CPU, 0))


def from_dlpack(
    x: Any,
    queue: CommandQueue | None = None,
    *,
    device: CommandQueue | Device | None = None,
    copy: bool | None = None,
) -> Array:
    """Returns a view of another library's OpenCL array, or a copy of an array that is elsewhere.

    `queue` or `device` says where the result is. `copy=True` always copies, and `copy=False` raises
    BufferError where only a copy would do.
    """
    if queue is not None and device is not None:
        raise TypeError("only one of `queue` and `device` can be given")
    source = x.__dlpack_device__()[0]
    own = getattr(x, "queue", None)
    own = own if isinstance(own, CommandQueue) else None
    view = _borrow(x, queue or own) if source == OPENCL else None
    nearest = None if view is None else view.queue
    target = (queue or nearest or default_queue()) if device is None else _queue_on(device, nearest)
    if view is not None and view.context == target.context:
        return view.copy(target) if copy else view.with_queue(target)
    if copy is False:
        raise BufferError("the array is not in the queue's context, and reaches it only as a copy")
    if view is not None:
        return to_device(target, view.get())
    if source != CPU and HAS_API_KEYWORDS:
        return to_device(target, np.from_dlpack(x, device="cpu"))
    return to_device(target, np.from_dlpack(x if source == CPU else _OnHost(x)))
