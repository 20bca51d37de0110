"""Shared virtual memory, allocators and pools."""

import itertools

import numpy as np
import pytest
from hypothesis import given, strategies as st

import anycl as cl
import anycl.array as cla
from anycl import tools


@pytest.mark.usefixtures("needs_svm")
def test_svm_goes_through_fills_kernels_copies_and_maps(context, queue):
    source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }"
    kernel = cl.Program(context, source).build().twice
    svm = cl.SVM(cl.csvm_empty(context, 4, np.int32, queue=queue))
    opaque = tools.SVMAllocator(context, queue=queue)(16)
    cl.enqueue_svm_memfill(queue, svm, np.int32(1))
    cl.enqueue_copy(queue, svm, np.int32([5]), dst_offset=4)
    kernel(queue, 4, None, svm)
    cl.enqueue_copy(queue, opaque, svm)
    with opaque.map_ro(queue) as mapped:
        assert mapped.view(np.int32).tolist() == [2, 10, 2, 2]
    with svm.map_rw(queue) as array:
        assert array is svm.mem
        assert isinstance(array.base, cl.SVMAllocation)


@pytest.mark.usefixtures("needs_svm")
def test_svm_is_bounded_and_released_once(context, queue):
    svm = cl.SVMAllocation(context, 16, 0, cl.svm_mem_flags.READ_WRITE)
    with pytest.raises(cl.LogicError, match="has 16 bytes, not 32"):
        cl.enqueue_copy(queue, svm, bytes(32), byte_count=32)
    with pytest.raises(cl.LogicError, match="bound to no queue"):
        svm.enqueue_release()
    svm.enqueue_release(queue).wait()
    with pytest.raises(cl.LogicError, match="was released"):
        svm.map_ro(queue)


@pytest.mark.usefixtures("needs_svm")
def test_one_operation_takes_buffers_and_shared_memory_in_any_order(context, queue):
    host = np.arange(4, dtype=np.complex64)
    allocators = None, tools.SVMAllocator(context, queue=queue), None
    for to, source in itertools.product(allocators, repeat=2):
        target = cla.zeros(queue, 4, np.complex64, allocator=to)
        target[::-1] = cla.to_device(queue, host, source)
        assert target.tolist() == [3, 2, 1, 0]


@pytest.mark.parametrize("kind", ["buffers", "svm"])
def test_a_pool_reuses_blocks_and_counts_them(context, queue, kind, request):
    if kind == "svm":
        request.getfixturevalue("needs_svm")
        pool, address = tools.SVMPool(tools.SVMAllocator(context, queue=queue)), "svm_ptr"
    else:
        pool, address = tools.MemoryPool(tools.ImmediateAllocator(queue)), "int_ptr"
    block = pool(1000)
    first = getattr(block, address)
    assert (pool.active_blocks, pool.active_bytes, pool.managed_bytes) == (1, 1000, 1023)
    del block
    assert (pool.active_blocks, pool.held_blocks) == (0, 1)
    block = pool(1001)
    assert getattr(block, address) == first
    pool.stop_holding()
    block.release()
    assert (pool.held_blocks, pool.managed_bytes) == (0, 0)


def test_allocators_give_nothing_for_no_bytes(context):
    allocator = tools.DeferredAllocator(context)
    assert (allocator(0), allocator(5).size) == (None, 5)


@given(st.integers(1, 2**62), st.integers(0, 8))
def test_a_bin_serves_its_sizes_and_wastes_little(size, bits):
    pool = cl._cl._TestMemoryPool(bits)
    allocated = pool.alloc_size(pool.bin_number(size))
    assert size <= allocated <= size + (size >> bits)
    assert pool.bin_number(allocated) == pool.bin_number(size)
