"""DLPack. An array is lent as its OpenCL buffer, or to the host's libraries as a copy."""

from __future__ import annotations

from typing import Any

import numpy as np

import anycl
from anycl import _core
from anycl._devices import CommandQueue
from anycl.array._array import Array
from anycl.array._creation import to_device
from anycl.array._pickling import default_queue

_CPU = 1
_OPENCL = 4


def device_of(array: _core.Array) -> tuple[int, int]:
    """The device's number counts through all platforms."""
    device = array.queue.device if array.queue else array.context.devices[0]
    devices = [each for platform in anycl.get_platforms() for each in platform.get_devices()]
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
    if dl_device is not None and dl_device[0] == _CPU:
        if copy is False:
            raise BufferError("a device array reaches the host only as a copy")
        return array.get().__dlpack__(max_version=max_version)
    device = device_of(array)
    if dl_device is not None and tuple(dl_device) != device:
        raise BufferError(f"the array is on the device {device}, and cannot move to {dl_device}")
    lent = array.copy() if copy else array
    # The consumer cannot know the array's events.
    lent.finish()
    return _core.to_capsule(lent, device[1], (max_version or (0, 0))[0] >= 1, bool(copy))


def from_dlpack(x: Any, queue: CommandQueue | None = None) -> Array:
    """A view of another library's OpenCL array, or a copy of one that is elsewhere."""
    queue = queue or getattr(x, "queue", None)
    if x.__dlpack_device__()[0] != _OPENCL:
        host = (
            np.from_dlpack(x)
            if x.__dlpack_device__()[0] == _CPU
            else np.from_dlpack(x, device="cpu")
        )
        return to_device(queue or default_queue(), host)
    owner, address, shape, strides, offset, dtype = _core.from_capsule(x.__dlpack__())
    data = anycl.Buffer.from_int_ptr(address) if address else None
    if data is not None:
        data._lender = owner  # type: ignore[attr-defined]
    queue = queue or (CommandQueue(data.context) if data else default_queue())
    return Array(queue, shape, dtype, data=data, offset=offset, strides=strides)
