"""DLPack. An array is lent as its OpenCL buffer, or to the host's libraries as a copy."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context, Device, get_platforms
from anycl._runtime.memory import Buffer
from anycl._runtime.numpy_compat import HAS_API_KEYWORDS
from anycl.array._array import Array
from anycl.array._creation import to_device
from anycl.array._pickling import default_queue

_CPU = 1
_OPENCL = 4


def device_of(array: _core.Array) -> tuple[int, int]:
    """The device's number counts through all platforms."""
    device = array.queue.device if array.queue else array.context.devices[0]
    devices = [each for platform in get_platforms() for each in platform.get_devices()]
    return _OPENCL, devices.index(device) if device in devices else 0


def export(
    array: Any,
    stream: object = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    if stream is not None:
        raise BufferError("DLPack defines no stream for OpenCL")
    is_versioned = max_version is not None and max_version[0] >= 1
    if dl_device is not None and dl_device[0] == _CPU:
        if copy is False:
            raise BufferError("a device array reaches the host only as a copy")
        version = {"max_version": max_version} if is_versioned and HAS_API_KEYWORDS else {}
        capsule = array.get().__dlpack__(**version)
        _core.mark_as_copy(capsule)
        return capsule
    device = device_of(array)
    if dl_device is not None and tuple(dl_device) != device:
        raise BufferError(f"the array is on the device {device}, and cannot move to {dl_device}")
    lent = array.copy() if copy else array
    # The consumer cannot know the array's events.
    lent.finish()
    capsule = _core.to_capsule(lent, device[1], is_versioned)
    if copy:
        _core.mark_as_copy(capsule)
    return capsule


def _borrow(x: Any, queue: CommandQueue | None) -> Array:
    """A view of an OpenCL array, on `queue` if that is of the buffer's context."""
    owner, address, shape, strides, offset, dtype = _core.from_capsule(x.__dlpack__())
    if not address:
        return Array(queue or default_queue(), shape, dtype)
    data = Buffer.from_int_ptr(address)
    data._lender = owner  # type: ignore[attr-defined]
    if queue is None or queue.context != data.context:
        queue = CommandQueue(data.context)
    return Array(queue, shape, dtype, data=data, offset=offset, strides=strides)


def _queue_on(device: object, known: CommandQueue | None) -> CommandQueue:
    """A queue for a `device` argument. One near `known` is preferred, as it may spare a copy."""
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
    """Asks another device's array for a copy on the host, which an older NumPy cannot."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __dlpack__(self, **keywords: Any) -> Any:
        return self.array.__dlpack__(dl_device=(_CPU, 0))


def from_dlpack(
    x: Any,
    queue: CommandQueue | None = None,
    *,
    device: CommandQueue | Device | None = None,
    copy: bool | None = None,
) -> Array:
    """A view of another library's OpenCL array, or a copy of one that is elsewhere.

    `queue` or `device` says where the result is. `copy=True` always copies, and `copy=False` raises
    BufferError where only a copy would do.
    """
    if queue is not None and device is not None:
        raise TypeError("only one of `queue` and `device` can be given")
    source = x.__dlpack_device__()[0]
    own = getattr(x, "queue", None)
    own = own if isinstance(own, CommandQueue) else None
    view = _borrow(x, queue or own) if source == _OPENCL else None
    nearest = None if view is None else view.queue
    target = (queue or nearest or default_queue()) if device is None else _queue_on(device, nearest)
    if view is not None and view.context == target.context:
        return view.copy(target) if copy else view.with_queue(target)
    if copy is False:
        raise BufferError("the array is not in the queue's context, and reaches it only as a copy")
    if view is not None:
        return to_device(target, view.get())
    if source != _CPU and HAS_API_KEYWORDS:
        return to_device(target, np.from_dlpack(x, device="cpu"))
    return to_device(target, np.from_dlpack(x if source == _CPU else _OnHost(x)))
