"""Allocators, and pools that keep freed memory. `anycl.tools` exports them."""

from __future__ import annotations

import gc

from anycl import _core
from anycl._runtime.constants import mem_flags as _mem_flags, svm_mem_flags
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.errors import Error
from anycl._runtime.memory import Buffer, MemoryObjectHolder
from anycl._runtime.svm import OwnedSVM, SVMAllocation


def _allocate(source: _core.Allocator | _core.Pool, size: int) -> _core.Allocation:
    try:
        return source.allocate(size)
    except Error as error:
        if not _core.is_out_of_memory(error.code):
            raise
    # Python's collector knows nothing of the device memory that garbage holds.
    gc.collect()
    return source.allocate(size)


class AllocatorBase:
    """Makes a Buffer of `size` bytes when called, or returns None for a size of zero."""

    _allocator: _core.Allocator

    def __call__(self, size: int) -> Buffer | None:
        allocation = _allocate(self._allocator, size)
        return Buffer.from_int_ptr(allocation.buffer) if allocation.buffer else None


class DeferredAllocator(AllocatorBase):
    """Creates buffers as OpenCL does, so a lack of memory may show only at their first use."""

    def __init__(self, context: Context, mem_flags: int = _mem_flags.READ_WRITE) -> None:
        self._allocator = _core.Allocator.deferred(context, mem_flags)


class ImmediateAllocator(AllocatorBase):
    """Migrates each new buffer to the queue's device, so that a lack of memory shows at once."""

    def __init__(self, queue: CommandQueue, mem_flags: int = _mem_flags.READ_WRITE) -> None:
        self._allocator = _core.Allocator.immediate(queue, mem_flags)


class SVMAllocator:
    """Makes an SVMAllocation of `size` bytes when called."""

    def __init__(
        self,
        context: Context,
        alignment: int = 0,
        flags: int = svm_mem_flags.READ_WRITE,
        queue: CommandQueue | None = None,
    ) -> None:
        self._allocator = _core.Allocator.svm(context, flags, alignment, queue)

    def __call__(self, size: int) -> SVMAllocation:
        svm = SVMAllocation.__new__(SVMAllocation)
        svm._own(_allocate(self._allocator, size))
        return svm


class PooledBuffer(MemoryObjectHolder):
    """A buffer that goes back to its MemoryPool when this object is destroyed."""

    def __init__(self, allocation: _core.Allocation) -> None:
        _core.Memory.__init__(self, allocation.buffer, True)
        self._allocation = allocation

    def release(self) -> None:
        """Returns the buffer to its pool now."""
        self._release()
        self._allocation.free()

    def bind_to_queue(self, queue: CommandQueue) -> None:
        """Makes the buffer's next user wait for the commands of this queue."""
        self._allocation.bind(queue)

    def unbind_from_queue(self) -> None:
        """Waits for the bound queue, so that the buffer's next user waits for nothing."""
        self._allocation.bind(None)


class PooledSVM(OwnedSVM):
    """Shared memory that goes back to its SVMPool when this object is destroyed."""

    def __init__(self, allocation: _core.Allocation) -> None:
        self._own(allocation)


class _Pool:
    def __init__(self, pool: _core.Pool) -> None:
        self._pool = pool

    @property
    def active_blocks(self) -> int:
        """The number of blocks that are in use."""
        return self._pool.usage()[0]

    @property
    def held_blocks(self) -> int:
        """The number of blocks that wait for reuse."""
        return self._pool.usage()[1]

    @property
    def active_bytes(self) -> int:
        """The bytes that were asked for and are in use."""
        return self._pool.usage()[2]

    @property
    def managed_bytes(self) -> int:
        """The bytes of all active and held blocks."""
        return self._pool.usage()[3]

    def free_held(self) -> None:
        """Frees the blocks that wait for reuse."""
        self._pool.free_held()

    def stop_holding(self) -> None:
        """Frees the held blocks, and from now on every block that is released."""
        self._pool.stop_holding()

    def bin_number(self, size: int) -> int:
        """Returns the number of the bin whose blocks serve this size."""
        return self._pool.bin_of(size)

    def alloc_size(self, bin_number: int) -> int:
        """Returns the size in bytes of each block in this bin."""
        return self._pool.size_of(bin_number)

    def __repr__(self) -> str:
        blocks = f"{self.active_blocks} active and {self.held_blocks} held blocks"
        return f"<anycl.tools.{type(self).__name__} with {blocks}, {self.managed_bytes} bytes>"


class MemoryPool(_Pool):
    """Keeps freed buffers for later allocations of about the same size.

    Sizes share blocks if they agree in their highest bit and the `leading_bits_in_bin_id` after it.
    """

    def __init__(self, allocator: AllocatorBase, leading_bits_in_bin_id: int = 4) -> None:
        if not isinstance(allocator, AllocatorBase):
            raise TypeError("a MemoryPool needs an ImmediateAllocator or a DeferredAllocator")
        super().__init__(_core.Pool(allocator._allocator, leading_bits_in_bin_id))

    def allocate(self, size: int) -> PooledBuffer:
        """Returns a buffer of at least `size` bytes."""
        return PooledBuffer(_allocate(self._pool, size))

    __call__ = allocate


class SVMPool(_Pool):
    """Keeps freed shared virtual memory, as a MemoryPool keeps buffers."""

    def __init__(self, allocator: SVMAllocator, leading_bits_in_bin_id: int = 4) -> None:
        if not isinstance(allocator, SVMAllocator):
            raise TypeError("an SVMPool needs an SVMAllocator")
        super().__init__(_core.Pool(allocator._allocator, leading_bits_in_bin_id))

    def __call__(self, size: int) -> PooledSVM:
        return PooledSVM(_allocate(self._pool, size))


class AccountingOnlyPool(_Pool):
    """A pool without memory, for testing the accounting at sizes that no device has."""

    def __init__(self, leading_bits_in_bin_id: int = 4) -> None:
        super().__init__(_core.Pool.without_memory(leading_bits_in_bin_id))

    def allocate(self, size: int) -> None:
        self._pool.allocate(size)
