"""Platforms, devices, contexts and queues."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, Self, SupportsIndex

from anycl import _core
from anycl._runtime import queries
from anycl._runtime.constants import (
    context_info,
    context_properties,
    device_type as _device_type,
    status_code,
)
from anycl._runtime.errors import Error, LostGPUWarning, usage_error, warn
from anycl._runtime.handles import Handle, parse_version
from anycl._runtime.info import wraps_results

ContextProperties = Sequence[tuple[int, Any]]


@wraps_results("platform")
class Platform(Handle, queries.PlatformQueries, _core.Platform):
    """The OpenCL implementation of one driver. `get_platforms()` lists them."""

    _native = _core.Platform
    _subject = _core.Subject.platform

    def get_devices(self, device_type: int = _device_type.ALL) -> list[Device]:
        """Returns the platform's devices of this type. The list may be empty."""
        return [Device.from_int_ptr(each, False) for each in _core.devices(self, device_type)]

    def _get_cl_version(self) -> tuple[int, int]:
        return parse_version(self.version)

    def _describe(self) -> str:
        return repr(self.name)


@wraps_results("device")
class Device(Handle, queries.DeviceQueries, _core.Device):
    """A GPU, CPU or accelerator that runs kernels."""

    _native = _core.Device
    _subject = _core.Subject.device

    def create_sub_devices(self, properties: Sequence[int]) -> list[Device]:
        """Partitions the device, as with `[device_partition_property.EQUALLY, 2]`."""
        return [Device.from_int_ptr(each, False) for each in _core.partition(self, properties)]

    def device_and_host_timer(self) -> tuple[int, int]:
        """Returns the device's and the host's time at one moment, in nanoseconds."""
        return _core.device_and_host_timer(self)

    def host_timer(self) -> int:
        """Returns the host's time as the device sees it, in nanoseconds."""
        return _core.host_timer(self)

    @property
    def hashable_model_and_version_identifier(self) -> tuple[str, str, int, str, str]:
        """A key that is equal for devices of one model and version, in any process."""
        return ("v1", self.vendor, self.vendor_id, self.name, self.version)

    @property
    def persistent_unique_id(self) -> tuple[str, str, int, str, str]:
        """The former name of `hashable_model_and_version_identifier`."""
        warn("use hashable_model_and_version_identifier instead", DeprecationWarning)
        return self.hashable_model_and_version_identifier

    def _get_cl_version(self) -> tuple[int, int]:
        return parse_version(self.version)

    def _describe(self) -> str:
        return f"{self.name.strip()!r} on {self.platform.name.strip()!r}"


def get_platforms() -> list[Platform]:
    """Returns all platforms. If there is none, the LogicError says why."""
    platforms = [Platform.from_int_ptr(each, False) for each in _core.platforms()]
    if not platforms:
        from anycl._runtime.no_device import no_device_error  # It is slow to import.

        raise no_device_error("platform", "clGetPlatformIDs", status_code.PLATFORM_NOT_FOUND_KHR)
    if notice := _core.take_lost_gpu_notice():
        warn(notice, LostGPUWarning)
    return platforms


def default_device() -> Device:
    """Returns the first device that ANYCL_DEVICES selects, or else the best one that works."""
    get_platforms()
    try:
        return Device.from_int_ptr(_core.default_device(), False)
    except Error as error:
        from anycl._runtime.no_device import no_device_error

        raise no_device_error("device", error.routine, error.code) from None


def flatten_properties(properties: ContextProperties | None) -> list[int]:
    """Returns keys and values as one list of integers.

    A value may be a Platform or a ctypes pointer.
    """
    flat = []
    for key, value in properties or ():
        if isinstance(value, Handle):
            number = value.int_ptr
        elif isinstance(value, SupportsIndex):
            number = index(value)
        else:
            import ctypes

            number = ctypes.cast(value, ctypes.c_void_p).value or 0
        flat += [key, number]
    return flat


def _devices_of_type(wanted: int | None, properties: ContextProperties | None) -> list[Device]:
    platform = dict(properties or ()).get(context_properties.PLATFORM)
    if platform is None and wanted in (None, _device_type.DEFAULT):
        return [default_device()]
    wanted = _device_type.DEFAULT if wanted is None else wanted
    for candidate in [platform] if platform else get_platforms():
        if devices := candidate.get_devices(wanted):
            return devices
    raise usage_error(
        "clCreateContextFromType",
        f"there is no device of type {_device_type.to_string(wanted, '%#x')}",
        status_code.DEVICE_NOT_FOUND,
    )


@wraps_results("context")
class Context(Handle, queries.ContextQueries, _core.Context):
    """Devices of one platform that share memory objects and programs.

    It has the given `devices`, or those of `dev_type` on the first platform that has any, or the
    best device that works. `properties` are pairs with keys from `context_properties`.
    """

    _native = _core.Context
    _subject = _core.Subject.context

    def __init__(
        self,
        devices: Iterable[Device] | None = None,
        properties: ContextProperties | None = None,
        dev_type: int | None = None,
    ) -> None:
        if devices is None:
            devices = _devices_of_type(dev_type, properties)
        elif dev_type is not None:
            raise usage_error("clCreateContext", "give either devices or dev_type, not both")
        self._adopt(_core.create_context(devices, flatten_properties(properties)))

    def get_info(self, param: int) -> Any:
        """Returns the result of a `context_info` query. Each is also a property, in lower case."""
        if param == context_info.INTEROP_USER_SYNC:
            return self.interop_user_sync
        answer = super().get_info(param)
        if param != context_info.PROPERTIES:
            return answer
        return [
            (key, Platform.from_int_ptr(value) if key == context_properties.PLATFORM else value)
            for key, value in zip(answer[::2], answer[1::2], strict=False)
        ]

    @property
    def interop_user_sync(self) -> bool:
        """Whether the context was made with the property INTEROP_USER_SYNC."""
        return bool(dict(self.properties).get(context_properties.INTEROP_USER_SYNC))

    def set_default_device_command_queue(self, device: Device, queue: CommandQueue) -> None:
        """Sets the device-side queue that kernels enqueue to by default."""
        _core.set_default_queue(self, device, queue)

    def _get_cl_version(self) -> tuple[int, int]:
        return self.devices[0].platform._get_cl_version()

    def _describe(self) -> str:
        return "on " + ", ".join(repr(device.name.strip()) for device in self.devices)


@wraps_results("queue")
class CommandQueue(Handle, queries.QueueQueries, _core.Queue):
    """A queue of commands for one device, by default the context's first.

    `properties` are `command_queue_properties`, or a list of `queue_properties` and their values.
    The end of a `with` block finishes the queue.
    """

    _native = _core.Queue
    _subject = _core.Subject.queue

    def __init__(
        self,
        context: Context,
        device: Device | None = None,
        properties: int | Sequence[int] | None = 0,
    ) -> None:
        if not isinstance(context, Context):
            raise TypeError(f"expected a Context, but got {type(context).__name__}")
        if device is None:
            device = context.devices[0]
        if isinstance(properties, Iterable):
            self._adopt(_core.create_queue_with(context, device, properties))
        else:
            self._adopt(_core.create_queue(context, device, properties or 0))
        # The default queue finds a program's context by a weak reference to this object.
        self._context = context

    @property
    def int_ptr(self) -> int:
        """The driver's own handle. Asking for it enqueues the deferred array operations."""
        return _core.raw_queue(self)

    def flush(self) -> None:
        """Submits the enqueued commands to the device."""
        _core.flush(self)

    def finish(self) -> None:
        """Waits until all enqueued commands are complete."""
        _core.finish(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        # After Ctrl-C, nobody wants to wait a second time.
        if exception_type is not KeyboardInterrupt:
            self.finish()
        self._has_exited = True

    def _get_cl_version(self) -> tuple[int, int]:
        return self.device._get_cl_version()

    def _describe(self) -> str:
        return f"on {self.device.name.strip()!r}"


def get_cl_header_version() -> tuple[int, int]:
    """Returns the newest OpenCL version whose functions the package can call."""
    return (3, 0)


def unload_platform_compiler(platform: Platform) -> None:
    """Lets the driver free its compiler until the next build."""
    _core.unload_compiler(platform)
