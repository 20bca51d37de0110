"""Shared virtual memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.constants import map_flags, mem_flags
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.errors import usage_error
from anycl._runtime.events import Event, WaitList
from anycl._runtime.host_arrays import HasBufferInterface, Layout
from anycl._runtime.memory import Buffer


class SVMMap:
    """A mapping of SVM. A `with` block yields its `array`, and unmaps the memory at the end."""

    def __init__(self, svm: SVMPointer, array: Any, queue: CommandQueue, event: Event) -> None:
        self.svm = svm
        self.array = array
        self.queue = queue
        self.event = event
        self._is_mapped = True

    def release(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Event:
        """Unmaps the memory now."""
        if not self._is_mapped:
            raise usage_error("clEnqueueSVMUnmap", "the memory was unmapped already")
        size = self.svm._span("clEnqueueSVMUnmap", memoryview(self.array).nbytes)
        event = _core.unmap_svm(queue or self.queue, self.svm.svm_ptr, size, wait_for)
        self._is_mapped = False
        return event

    def __enter__(self) -> Any:
        return self.array

    def __exit__(self, *_: object) -> None:
        if self._is_mapped:
            self.release()


class SVMPointer(_core.SvmPointer):
    """`size` bytes of shared virtual memory at `svm_ptr`, which kernels and copies take."""

    def _span(self, routine: str, size: int | None = None, offset: int = 0) -> int:
        """Returns `size`, by default all from `offset`, after checking the memory's bounds."""
        if self._is_released:
            raise usage_error(routine, "the shared virtual memory was released")
        size = self.size - offset if size is None else size
        if size < 0 or offset < 0 or offset + size > self.size:
            raise usage_error(
                routine, f"the memory has {self.size} bytes, not {size} at offset {offset}"
            )
        return size

    def _host_array(self, size: int) -> Any:
        return Layout(size, np.uint8).array_at(self.svm_ptr, self)

    @property
    def buf(self) -> memoryview:
        """A host view of the bytes. Coarse-grained memory must be mapped while it is used."""
        return memoryview(SVMPointer._host_array(self, self._span("clEnqueueSVMMap")))

    def map(
        self,
        queue: CommandQueue,
        flags: int,
        is_blocking: bool = True,
        wait_for: WaitList = None,
        *,
        size: int | None = None,
    ) -> SVMMap:
        """Maps the memory for access by the host. `flags` are `map_flags`."""
        size = self._span("clEnqueueSVMMap", size)
        event = _core.map_svm(queue, self.svm_ptr, size, flags, wait_for)
        if is_blocking:
            event.wait()
        return SVMMap(self, self._host_array(size), queue, event)

    def map_ro(
        self,
        queue: CommandQueue,
        is_blocking: bool = True,
        wait_for: WaitList = None,
        *,
        size: int | None = None,
    ) -> SVMMap:
        """Maps the memory for reading."""
        return self.map(queue, map_flags.READ, is_blocking, wait_for, size=size)

    def map_rw(
        self,
        queue: CommandQueue,
        is_blocking: bool = True,
        wait_for: WaitList = None,
        *,
        size: int | None = None,
    ) -> SVMMap:
        """Maps the memory for reading and writing."""
        return self.map(queue, map_flags.READ | map_flags.WRITE, is_blocking, wait_for, size=size)

    def as_buffer(
        self, ctx: Context, *, flags: int | None = None, size: int | None = None
    ) -> Buffer:
        """Returns a Buffer that uses this memory, and keeps it alive."""
        flags = (mem_flags.READ_WRITE if flags is None else flags) | mem_flags.USE_HOST_PTR
        return Buffer(ctx, flags, self._span("clCreateBuffer", size), self.buf)

    def __repr__(self) -> str:
        if not _core.is_initialised(self):
            return object.__repr__(self)
        state = "(released)" if self._is_released else f"of {self.size} bytes"
        return f"<anycl.{type(self).__name__} {state} at {self.svm_ptr:#x}>"


class SVM(SVMPointer):
    """Marks a host object, such as an array from `svm_empty()`, as shared virtual memory."""

    mem: Any = None

    def __init__(self, mem: HasBufferInterface) -> None:
        self.mem = mem
        self._view = _core.HostView(mem, False)
        super().__init__(self._view.address, self._view.size)

    def _host_array(self, size: int) -> Any:
        return self.mem


class OwnedSVM(SVMPointer):
    """Shared virtual memory that is freed, or returned to its pool, along with this object."""

    def _own(self, allocation: _core.Allocation) -> None:
        SVMPointer.__init__(self, allocation.svm, allocation.size)
        self._allocation = allocation

    @property
    def _queue(self) -> CommandQueue | None:
        address = self._allocation.queue
        return CommandQueue.from_int_ptr(address) if address else None

    def release(self) -> None:
        """Frees the memory after the commands of its queue or, if it is bound to none, at once.

        Arrays that use the memory keep it alive until they are collected.
        """
        self._span("clSVMFree")
        self._is_released = True
        self._allocation = _core.Allocation()

    def enqueue_release(
        self, queue: CommandQueue | None = None, wait_for: WaitList = None
    ) -> Event:
        """Frees the memory after `wait_for` and the commands of `queue` or the bound queue."""
        self._span("clEnqueueSVMFree")
        queue = queue or self._queue
        if queue is None:
            raise usage_error("clEnqueueSVMFree", "the memory is bound to no queue, so give one")
        self.bind_to_queue(queue)
        if wait_for:
            _core.barrier(queue, wait_for)
        self.release()
        return _core.marker(queue, None)

    def bind_to_queue(self, queue: CommandQueue) -> None:
        """Orders the release after this in-order queue, which waits for the previous queue."""
        self._allocation.bind(queue)

    def unbind_from_queue(self) -> None:
        """Waits for the bound queue and unbinds it. The memory is then released without waiting."""
        self._allocation.bind(None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OwnedSVM):
            return NotImplemented
        return self.svm_ptr == other.svm_ptr

    def __hash__(self) -> int:
        return hash(self.svm_ptr)


class SVMAllocation(OwnedSVM):
    """`size` new bytes of shared virtual memory. `flags` are `svm_mem_flags`.

    Give an in-order `queue`, or the memory is freed even while kernels still use it.
    """

    def __init__(
        self,
        context: Context,
        size: int,
        alignment: int,
        flags: int,
        queue: CommandQueue | None = None,
    ) -> None:
        self._own(_core.Allocator.svm(context, flags, alignment, queue).allocate(size))


def as_svm(memory: SVMPointer | HasBufferInterface) -> SVMPointer:
    return memory if isinstance(memory, SVMPointer) else SVM(memory)


def enqueue_svm_memfill(
    queue: CommandQueue,
    dest: SVMPointer | HasBufferInterface,
    pattern: HasBufferInterface,
    byte_count: int | None = None,
    wait_for: WaitList = None,
) -> Event:
    """Repeats `pattern` over the first `byte_count` bytes, by default all."""
    svm = as_svm(dest)
    size = svm._span("clEnqueueSVMMemFill", byte_count)
    return _core.fill_svm(queue, svm.svm_ptr, size, _core.HostView(pattern, False), wait_for)


def enqueue_svm_migrate_mem(
    queue: CommandQueue,
    svms: Iterable[SVMPointer | HasBufferInterface],
    flags: int,
    wait_for: WaitList = None,
) -> Event:
    """Moves shared memory to the queue's device. `flags` are `mem_migration_flags`."""
    moved = [svm for svm in map(as_svm, svms) if svm._span("clEnqueueSVMMigrateMem")]
    addresses, sizes = [svm.svm_ptr for svm in moved], [svm.size for svm in moved]
    return _core.migrate_svm(queue, addresses, sizes, flags, wait_for)
