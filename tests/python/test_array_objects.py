"""What an Array is beyond its values: memory, events, queues, threads, classes and protocols."""

import pickle
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from comparing import assert_same

import anycl as cl
import anycl.array as cla
from anycl import cltypes

ONES = np.ones(1000, np.float32)


def test_freed_memory_is_reused_unless_it_was_handed_out(queue):
    cla.free_pooled_memory(queue)
    cla.empty(queue, 1000, np.float32)
    assert cla.pooled_bytes(queue) == 4000
    again = cla.empty(queue, 1000, np.float32)
    assert cla.pooled_bytes(queue) == 0
    assert again.data.size == 4000
    del again
    assert cla.pooled_bytes(queue) == 0


def test_the_pool_is_bounded(queue):
    for size in range(1, 600):
        cla.empty(queue, size, np.uint8)
    assert cla.pooled_bytes(queue) == sum(range(600 - 256, 600))
    for size in range(8):
        cla.empty(queue, queue.device.global_mem_size // 16 + size, np.uint8)
    assert cla.pooled_bytes(queue) <= queue.device.global_mem_size // 4
    cla.free_pooled_memory(queue)


@pytest.mark.parametrize(
    "properties", [0, cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE]
)
def test_reads_and_writes_keep_their_order_across_queues(context, properties):
    if properties & ~context.devices[0].queue_properties:
        pytest.skip("the device has no out-of-order queues")
    held, free = (cl.CommandQueue(context, properties=properties) for _ in range(2))
    a = cla.to_device(held, ONES)
    (a + a).finish()
    gate = cl.UserEvent(context)
    cl.enqueue_barrier(held, [gate])
    doubled = a + a
    a.with_queue(free).fill(5)
    last = doubled.with_queue(free) + a
    free.flush()
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert set(last.tolist()) == {7}


def test_memory_that_one_queue_still_uses_goes_to_no_other(context):
    held, free = (cl.CommandQueue(context) for _ in range(2))
    a = cla.to_device(held, ONES)
    (a + a).finish()
    cla.free_pooled_memory(held)
    gate = cl.UserEvent(context)
    cl.enqueue_barrier(held, [gate])
    result = a + a
    del a
    other = cla.empty(free, 1000, np.float32).fill(9)
    free.flush()
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert (set(result.tolist()), set(other.tolist())) == ({2}, {9})


def test_a_second_queue_waits_for_kernels_that_had_no_event(context, monkeypatch):
    monkeypatch.setenv("ANYCL_KERNEL_VARIANT", "gpu")
    first = cl.CommandQueue(cl.Context(context.devices))
    a = cla.to_device(first, ONES)
    (a + a).finish()
    gate = cl.UserEvent(first.context)
    cl.enqueue_barrier(first, [gate])
    a += a
    last = a.with_queue(cl.CommandQueue(first.context)) + a
    last.queue.flush()
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert (set(last.tolist()), len(a.events)) == ({4}, 2)


def test_events_is_a_list_that_the_engine_heeds(queue):
    a = cla.to_device(queue, ONES)
    gate = cl.UserEvent(queue.context)
    a[2:].events.append(gate)
    assert gate in a.events
    host, event = a.get_async()
    assert event.command_execution_status != cl.command_execution_status.COMPLETE
    gate.set_status(cl.command_execution_status.COMPLETE)
    event.wait()
    del a.events[:]
    assert (host.sum(), a.events) == (1000, [])


@pytest.mark.usefixtures("needs_threads")
def test_threads_share_a_context(context):
    wrong = []

    def work(number):
        a = cla.to_device(cl.CommandQueue(context), ONES * number)
        wrong.extend(got for _ in range(300) if (got := float((a + a).sum())) != 2000 * number)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    threads = [threading.Thread(target=work, args=(number,)) for number in range(1, 5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    sys.setswitchinterval(interval)
    assert wrong == []


def test_a_kernel_takes_an_array(queue):
    source = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }"
    twice = cl.Program(queue.context, source).build().twice
    a = cla.to_device(queue, ONES)
    event = twice(cl.CommandQueue(queue.context), a.shape, None, a)
    assert (a.events, float(a.sum())) == ([event], 2000)
    with pytest.raises(cl.LogicError, match=r"argument 1 \('x'.*non-contiguous or has an offset"):
        twice(queue, 10, None, a[::2])
    with pytest.raises(cla.ArrayHasOffsetError):
        _ = a[1:].data


def test_views_stay_inside_their_memory(queue):
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 16)
    assert cla.Array(queue, 3, np.int32, data=buffer, offset=4).base_data is buffer
    with pytest.raises(ValueError, match="outside the memory's 16 bytes"):
        cla.Array(queue, 4, np.int32, data=buffer, offset=4)
    with pytest.raises(ValueError, match="no multiple of 4"):
        cla.Array(queue, 2, np.int32, data=buffer, offset=2)
    with pytest.raises(ValueError, match="at most 16 dimensions"):
        cla.Array(queue, (1,) * 17, np.int32)
    with pytest.raises(ValueError, match="too big"):
        cla.Array(queue, (2**40, 2**40), np.int32)
    with pytest.raises(ValueError, match="different contexts"):
        cla.zeros(queue, 3) + cla.zeros(cl.CommandQueue(cl.Context(queue.context.devices)), 3)


def test_an_allocator_serves_results_too(queue):
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    a = cla.to_device(queue, ONES, allocator=pool)
    b = a + a
    assert (b.allocator, pool.active_blocks) == (pool, 2)
    assert np.pad(a, 1).allocator is pool


def test_padding_a_0d_array_copies_it(queue):
    a = cla.to_device(queue, np.float32(2))
    padded = np.pad(a, 1)
    assert (padded.item(), np.may_share_memory(padded, a)) == (2, False)


def test_results_keep_a_subclass_and_its_attributes(queue):
    class Tagged(cla.Array):
        def __init__(self, tag, shape):
            super().__init__(queue, shape, np.float32)
            self.tag = tag

    a = Tagged("mine", 1000).fill(1)
    for result in (a + a, 2 - a, a[1:], a.reshape(10, -1), a.copy(), cla.zeros_like(a)):
        assert (type(result), result.tag) == (Tagged, "mine")


def test_vectors_compute_by_lane_and_structs_have_fields(queue):
    vectors = cla.empty(queue, 4, cltypes.float3).fill(cltypes.make_float3(1, 2, 3))
    assert (vectors * 2 + vectors)["z"].tolist() == [9] * 4
    pairs = np.array([(1, 0.5), (2, 1.5), (3, 2.5)], [("id", "i4"), ("weight", "f4")])
    device = cla.to_device(queue, pairs)
    device["id"] = 7
    assert device[device["weight"] > 1].tolist() == [(7, 1.5), (7, 2.5)]
    with pytest.raises(TypeError, match="ElementwiseKernel"):
        device + device


def test_any_host_array_uploads(queue):
    host = np.arange(24, dtype=">i4").reshape(4, 6)[::-1, ::2]
    assert cla.to_device(queue, host).tolist() == host.tolist()
    with pytest.raises(TypeError, match="dtype object"):
        cla.to_device(queue, np.array([None]))


def test_none_is_a_choice_that_where_lacks(queue):
    a = cla.to_device(queue, ONES)
    for operands in (a > 0, a, None), (a > 0, None, a), (ONES > 0, a, None):
        with pytest.raises(ValueError, match="both choices or none"):
            np.where(*operands)


def test_an_unknown_function_copies_nothing(queue):
    a = cla.to_device(queue, ONES)
    with pytest.raises(TypeError, match=r"is_busday has no version for device arrays"):
        np.is_busday(a)
    with pytest.raises(TypeError, match=r"isnat has no version"):
        np.isnat(a)


def test_a_pickle_opens_here_and_in_another_process(queue, pocl_machine):
    a = cla.to_device(queue, ONES)
    assert pickle.loads(pickle.dumps(a)).queue is queue
    load = f"pickle.loads({pickle.dumps(a)!r})"
    code = f"import pickle; print(({load} + {load}).sum())"
    assert pocl_machine.run(code) == "2000.0"


def test_a_pickle_of_the_first_release_opens():
    # Never regenerate the file: every release must read it.
    stored = pickle.loads((Path(__file__).parent / "fixtures/array-0.1.pickle").read_bytes())
    assert (stored.dtype, stored.flags.f_contiguous) == (np.int16, True)
    assert stored.get().tolist() == [[0, 3], [1, 4], [2, 5]]


def test_a_later_process_takes_its_kernels_from_the_cache(pocl_machine):
    code = "import anycl as cl; print(cl.array.ones(cl.CommandQueue(cl.create_some_context()), 2))"
    first, second = (pocl_machine.python("-c", code, ANYCL_LOG="1") for _ in range(2))
    assert (first.stdout, second.stdout) == ("[1. 1.]\n", "[1. 1.]\n")
    assert "using the cached program" in second.stderr


def test_a_device_without_float64(machine):
    machine.add_real("rusticl")
    code = """
        import warnings
        queue = cl.CommandQueue(cl.create_some_context())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            halves = cl.array.arange(queue, 3, dtype=np.int32) / 2
        print(halves.dtype, halves.tolist(), caught[0].category.__name__)
        try:
            halves.astype(np.float64)
        except TypeError as error:
            print(str(error).partition("' ")[2])
    """
    assert machine.run(code, RUSTICL_ENABLE="llvmpipe").splitlines() == [
        "float32 [0.0, 0.5, 1.0] DoubleDowncastWarning",
        "has no float64; use float32",
    ]


def test_pythons_float_names_no_precision(machine):
    machine.add_real("rusticl")
    code = """
        import warnings
        import anycl.numpy as np
        warnings.simplefilter("ignore")
        a = np.arange(4, dtype=np.int32).reshape(2, 2)
        functions = np.sum, np.mean, np.std, np.cumsum, np.trace, np.cov, np.add.reduce, np.sqrt
        functions += np.array, np.zeros_like
        print(*{function(a, dtype=t).dtype for function in functions for t in (float, "float")})
        print(np.ones(1, complex).view(float))
    """
    assert machine.run(code, RUSTICL_ENABLE="llvmpipe") == "float32\n[1. 0.]"


@pytest.mark.parametrize(
    "call",
    [
        "array([], ndmin=2, dtype='i2', like=like)",
        "array(like, ndmin=3, like=like)",
        "asarray([[1, 2], [3, 4]], 'f4', 'F', like=like)",
        "asanyarray(3, like=like)",
        "ascontiguousarray(like, like=like)",
        "zeros((2, 3), like=like)",
        "full(3, 7, like=like)",
        "arange(2, 9, 3, like=like)",
        "eye(2, 3, order='F', like=like)",
    ],
)
def test_like_makes_an_array_on_the_same_queue(queue, call):
    host = np.ones(2, np.float32)
    made = eval(f"np.{call}", {"np": np, "like": cla.to_device(queue, host)})
    assert made.queue is queue
    assert_same(made, eval(f"np.{call}", {"np": np, "like": host}), ulps=0)


def test_like_copies_only_where_numpy_would(queue):
    x = cla.to_device(queue, np.ones(2, np.float32))
    assert np.asarray(x, like=x) is x
    assert not np.may_share_memory(np.array(x, like=x), x)
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray([1], copy=False, like=x)
    with pytest.raises(ValueError, match="`device` is 'cpu'"):
        np.ones(2, device="cpu", like=x)


def test_threads_that_come_at_once_get_one_default_queue(pocl_machine):
    code = """
        from concurrent.futures import ThreadPoolExecutor
        from anycl.array import default_queue
        print(len(set(ThreadPoolExecutor(8).map(lambda _: default_queue(), range(8)))))
    """
    assert pocl_machine.run(code) == "1"


def test_a_list_of_fields_gives_an_array_whose_fields_can_be_used(queue):
    pairs = np.empty_like(cla.empty(queue, 3, np.float32), [("value", "f4"), ("index", "i8")])
    assert pairs["index"].strides == (16,)


def test_an_array_whose_constructor_raised_has_a_repr(queue):
    blank = cla.Array.__new__(cla.Array)
    with pytest.raises(ValueError):
        blank.__init__(queue, -1)
    assert "Array object at" in repr(blank)


def test_functions_of_the_engine_take_vectors_lane_by_lane(queue):
    lanes = np.float32([[1.25, 2.5, 3.5, -4]])
    vectors = cla.to_device(queue, lanes.view(cltypes.float4)[:, 0])
    for function in (np.round, lambda a: np.dot(a, np.float32(2)), lambda a: np.clip(a, 2, None)):
        assert function(vectors).get().view("f4").tolist() == function(lanes[0]).tolist()
