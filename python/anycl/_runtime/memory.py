"""Buffers, pipes, and the base classes that they share with images."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from anycl import _core
from anycl._runtime import queries
from anycl._runtime.constants import mem_flags, mem_info, mem_object_type, status_code
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.errors import usage_error
from anycl._runtime.events import Event, WaitList
from anycl._runtime.handles import Handle
from anycl._runtime.host_arrays import HasBufferInterface, Layout, Order, Shape
from anycl._runtime.info import get_info, wraps_results

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

_HOST_FLAGS = mem_flags.USE_HOST_PTR | mem_flags.COPY_HOST_PTR


class MemoryObjectHolder(Handle, queries.MemoryQueries, _core.Memory):
    """The base class of everything that a kernel takes for a global pointer or an image."""

    _native = _core.Memory
    _subject = _core.Subject.memory
    _is_released = False
    _released_address = 0

    def get_host_array(self, shape: Shape, dtype: DTypeLike, order: Order = "C") -> NDArray[Any]:
        """Returns a NumPy view of the host memory that the object was given with USE_HOST_PTR."""
        layout = Layout(shape, dtype, order)
        if not self.flags & mem_flags.USE_HOST_PTR:
            raise usage_error(
                "clGetMemObjectInfo", "only memory with USE_HOST_PTR has a host array"
            )
        if layout.size > self.size:
            raise usage_error(
                "clGetMemObjectInfo", f"the array needs {layout.size} bytes of {self.size}"
            )
        return layout.array_at(self.host_ptr, self)

    def _release(self) -> None:
        if self._is_released:
            raise usage_error(
                "clReleaseMemObject",
                "the memory was released already",
                status_code.INVALID_MEM_OBJECT,
            )
        self._is_released, self._released_address = True, self._address
        self._drop()

    def __hash__(self) -> int:
        return hash(self._address or self._released_address)

    def _describe(self) -> str:
        return "(released)" if self._is_released else f"of {self.size} bytes"


@wraps_results("memory")
class MemoryObject(MemoryObjectHolder):
    """A buffer, an image or a pipe."""

    #: With USE_HOST_PTR, this is the host object whose memory is used.
    hostbuf: Any = None
    #: images.py sets this to Image, which derives from this class.
    _image_class: ClassVar[type[MemoryObject]]

    @classmethod
    def from_int_ptr(cls, int_ptr_value: int, retain: bool = True) -> Self:
        """Wraps a handle from other code, as a Buffer, an Image or a Pipe."""
        if cls is not MemoryObject or not int_ptr_value:
            return super().from_int_ptr(int_ptr_value, retain)
        classes: dict[int, type[MemoryObject]] = {
            mem_object_type.BUFFER: Buffer,
            mem_object_type.PIPE: Pipe,
        }
        chosen = classes.get(get_info(cls._subject, mem_info.TYPE, int_ptr_value), cls._image_class)
        return cast("Self", chosen.from_int_ptr(int_ptr_value, retain))

    def release(self) -> None:
        """Releases this reference now, instead of when the object is collected."""
        self._release()

    def _keep_host(self, flags: int, hostbuf: object, view: _core.HostView | None) -> None:
        if flags & mem_flags.USE_HOST_PTR:
            self.hostbuf = hostbuf
            # Commands and sub-buffers may use the memory after this object has gone.
            _core.keep_until_destroyed(self, view)


def view_host(
    routine: str, flags: int, hostbuf: HasBufferInterface | None
) -> _core.HostView | None:
    """Returns a view of `hostbuf`, or None, after checking that `flags` agree with its presence."""
    if (hostbuf is not None) != bool(flags & _HOST_FLAGS):
        raise usage_error(
            routine,
            "hostbuf goes together with the flag COPY_HOST_PTR or USE_HOST_PTR",
            status_code.INVALID_HOST_PTR,
        )
    if hostbuf is None:
        return None
    is_written = bool(flags & mem_flags.USE_HOST_PTR) and not flags & mem_flags.READ_ONLY
    return _core.HostView(hostbuf, is_written)


class Buffer(MemoryObject):
    """A buffer of `size` bytes in device memory. The size defaults to that of `hostbuf`."""

    def __init__(
        self,
        context: Context,
        flags: int,
        size: int = 0,
        hostbuf: HasBufferInterface | None = None,
    ) -> None:
        if hostbuf is None and not flags & _HOST_FLAGS:
            self._adopt(_core.create_buffer(context, flags, size, 0))
            return
        view = view_host("clCreateBuffer", flags, hostbuf)
        assert view is not None
        if size > view.size:
            raise usage_error(
                "clCreateBuffer", f"the size is {size}, but hostbuf has {view.size} bytes"
            )
        self._adopt(_core.create_buffer(context, flags, size or view.size, view.address))
        self._keep_host(flags, hostbuf, view)

    def get_sub_region(self, origin: int, size: int, flags: int = 0) -> Buffer:
        """Returns a sub-buffer of `size` bytes.

        `origin` must be a multiple of the device's alignment.
        """
        return Buffer.from_int_ptr(_core.create_sub_buffer(self, origin, size, flags), False)

    def __getitem__(self, part: slice) -> Buffer:
        """Returns the sub-buffer over a slice of the bytes."""
        if not isinstance(part, slice):
            raise TypeError(f"a buffer takes a slice of bytes, but got {type(part).__name__}")
        start, stop, step = part.indices(self.size)
        if step != 1 or stop <= start:
            raise usage_error(
                "clCreateSubBuffer", "a slice of a buffer must have a step of 1, and not be empty"
            )
        return self.get_sub_region(start, stop - start)


class Pipe(MemoryObject, queries.PipeQueries):
    """A queue of packets between kernels. It needs OpenCL 2.0."""

    def __init__(
        self,
        context: Context,
        flags: int,
        packet_size: int,
        max_packets: int,
        properties: Sequence[int] = (),
    ) -> None:
        self._adopt(_core.create_pipe(context, flags, packet_size, max_packets, properties))

    def get_pipe_info(self, param: int) -> Any:
        """Returns the result of a `pipe_info` query."""
        return get_info(_core.Subject.pipe, param, self._address)


def enqueue_migrate_mem_objects(
    queue: CommandQueue,
    mem_objects: Iterable[MemoryObjectHolder],
    flags: int = 0,
    wait_for: WaitList = None,
) -> Event:
    """Moves memory to the queue's device, or with `mem_migration_flags.HOST` to the host."""
    return _core.migrate(queue, mem_objects, flags, wait_for)


def enqueue_fill_buffer(
    queue: CommandQueue,
    mem: MemoryObjectHolder,
    pattern: HasBufferInterface,
    offset: int,
    size: int,
    wait_for: WaitList = None,
) -> Event:
    """Repeats `pattern`, such as `np.int32(0)`, over `size` bytes from `offset`."""
    return _core.fill_buffer(queue, mem, _core.HostView(pattern, False), offset, size, wait_for)
