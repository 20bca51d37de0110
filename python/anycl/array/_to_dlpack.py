"""Exports an array through DLPack: as its OpenCL buffer, or as a copy for a host library."""

from __future__ import annotations

from typing import Any

from anycl import _core
from anycl._runtime.devices import get_platforms
from anycl._runtime.numpy_compat import HAS_API_KEYWORDS

#: These are DLPack's device types.
CPU = 1
OPENCL = 4


def device_of(array: _core.Array) -> tuple[int, int]:
    """Returns DLPack's device type and id. The id counts the devices of all platforms."""
    device = array.queue.device if array.queue else array.context.devices[0]
    devices = [each for platform in get_platforms() for each in platform.get_devices()]
    return OPENCL, devices.index(device) if device in devices else 0


def export(
    array: Any,
    stream: object = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    """Returns the capsule for `Array.__dlpack__()`."""
    if stream is not None:
        raise BufferError("DLPack defines no stream for OpenCL")
    is_versioned = max_version is not None and max_version[0] >= 1
    if dl_device is not None and dl_device[0] == CPU:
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
