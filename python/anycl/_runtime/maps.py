"""Maps buffers and images into host memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from anycl import _core
from anycl._runtime.devices import CommandQueue
from anycl._runtime.errors import Error, usage_error
from anycl._runtime.events import Event, WaitList
from anycl._runtime.host_arrays import Layout, Order, Shape
from anycl._runtime.memory import MemoryObject, MemoryObjectHolder

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


class MemoryMap:
    """The `base` of a mapped array.

    It unmaps the memory when it is collected or its `with` block ends.
    """

    _address = 0

    def __init__(
        self, queue: CommandQueue, memory: MemoryObjectHolder, address: int, event: Event
    ) -> None:
        # The map retains both, so it outlives the memory's release() and the queue's `with` block.
        self._queue = CommandQueue.from_int_ptr(queue.int_ptr)
        self._memory = MemoryObject.from_int_ptr(memory.int_ptr)
        self._owner = memory
        self._address = address
        self._event = event

    def release(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Event:
        """Unmaps the memory now. The array must not be used afterwards."""
        if not self._address:
            raise usage_error("clEnqueueUnmapMemObject", "the memory was unmapped already")
        after = [self._event, *(wait_for or ())]
        event = _core.unmap(queue or self._queue, self._memory, self._address, after)
        self._address = 0
        return event

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._address:
            self.release()

    def __del__(self) -> None:
        try:  # noqa: SIM105  contextlib may be gone while the interpreter exits.
            self.__exit__()
        except Error:
            pass


def enqueue_map_buffer(
    queue: CommandQueue,
    buf: MemoryObjectHolder,
    flags: int,
    offset: int,
    shape: Shape,
    dtype: DTypeLike,
    order: Order = "C",
    strides: Shape | None = None,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> tuple[NDArray[Any], Event]:
    """Maps a buffer from byte `offset`, and returns a NumPy array and the event.

    `flags` are `map_flags`.
    """
    layout = Layout(shape, dtype, order, strides)
    address, event = _core.map_buffer(queue, buf, flags, offset, layout.size, wait_for)
    mapping = MemoryMap(queue, buf, address, event)
    if is_blocking:
        event.wait()
    return layout.array_at(address, mapping), event


def enqueue_map_image(
    queue: CommandQueue,
    img: MemoryObjectHolder,
    flags: int,
    origin: Shape,
    region: Shape,
    shape: Shape,
    dtype: DTypeLike,
    order: Order = "C",
    strides: Shape | None = None,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> tuple[NDArray[Any], Event, int, int]:
    """Maps a region, and returns a NumPy array, the event, and the row and slice pitches."""
    layout = Layout(shape, dtype, order, strides)
    address, event, size, row_pitch, slice_pitch = _core.map_image(
        queue, img, flags, origin, region, wait_for
    )
    mapping = MemoryMap(queue, img, address, event)
    if layout.size > size:
        mapping.release()
        raise usage_error(
            "clEnqueueMapImage", f"the array needs {layout.size} bytes, but the region has {size}"
        )
    if is_blocking:
        event.wait()
    return layout.array_at(address, mapping), event, row_pitch, slice_pitch
