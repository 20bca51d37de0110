"""Commands on an array take effect in the order of their calls, and so do their failures."""

import random
import time

import numpy as np
import pytest
from helpers import COMPLETE

import anycl as cl
import anycl.array as cla
from anycl.tools import VectorArg

SOURCE = """
kernel void one(global float* x) { x[get_global_id(0)] = 1; }
kernel void one_from(global float* x, long offset) { x[offset / 4 + get_global_id(0)] = 1; }
kernel void copy(global const float* x, global float* y) {
    y[get_global_id(0)] = x[get_global_id(0)];
}
"""
FAILED = "failed with|EXEC_STATUS_ERROR"


@pytest.fixture(scope="module")
def program(context):
    return cl.Program(context, SOURCE).build()


def call(program, queue, x, gate):
    program.one(queue, x.shape, None, x, wait_for=[gate])


def set_args(program, queue, x, gate):
    kernel = program.one
    kernel.set_args(x)
    cl.enqueue_nd_range_kernel(queue, kernel, x.shape, None, wait_for=[gate])


def set_arg_long_before(program, queue, x, gate):
    kernel = program.one
    kernel.set_arg(0, x)
    cl.enqueue_nd_range_kernel(queue, kernel, (1,), None).wait()
    cl.enqueue_nd_range_kernel(queue, kernel, x.shape, None, wait_for=[gate])


def left_by_a_call(program, queue, x, gate):
    kernel = program.one
    kernel(queue, (1,), None, x).wait()
    cl.enqueue_nd_range_kernel(queue, kernel, x.shape, None, wait_for=[gate])


def declared_vector(program, queue, x, gate):
    kernel = program.one_from
    kernel.set_scalar_arg_dtypes([VectorArg(np.float32, "x", with_offset=True)])
    kernel(queue, x.shape, None, x, wait_for=[gate])


def over_its_data(program, queue, x, gate):
    call(program, queue, cla.Array(queue, x.shape, x.dtype, data=x.data), gate)


def over_a_sub_buffer(program, queue, x, gate):
    call(program, queue, cla.Array(queue, x.shape, x.dtype, data=x.data[: x.nbytes]), gate)


LAUNCHES = [
    call,
    set_args,
    set_arg_long_before,
    left_by_a_call,
    declared_vector,
    over_its_data,
    over_a_sub_buffer,
]


@pytest.mark.parametrize("launch", LAUNCHES)
def test_every_way_to_launch_orders_the_array(context, queue, program, launch):
    x, gate = cla.zeros(queue, 8, np.float32), cl.UserEvent(context)
    (x + x).get()
    launch(program, cl.CommandQueue(context), x, gate)
    y = x + x
    queue.flush()
    # Time for an unordered sum to run too early.
    time.sleep(0.05)
    gate.set_status(COMPLETE)
    assert y.get().tolist() == [2] * 8


def test_a_sub_buffer_overlaps_its_buffer(context, queue):
    step = context.devices[0].mem_base_addr_align // 8
    host = np.arange(step * 64, dtype=np.int32)
    whole = cla.to_device(queue, host)
    rest = cla.Array(queue, host.size - step // 4, np.int32, data=whole.data[step:])
    rest[:] = whole[: rest.size]
    np.testing.assert_array_equal(whole.get()[step // 4 :], host[: rest.size])


@pytest.fixture
def doomed(context):
    """A queue in a context of its own, which a driver may hold a failure against."""
    return cl.CommandQueue(cl.Context(context.devices))


WAYS_OUT = {
    "get": lambda c: c.get(),
    "item": lambda c: c[0].item(),
    "finish": lambda c: c.finish(),
    "get_async": lambda c: c.get_async()[1].wait(),
    "selection": lambda c: c[c > 0],
    "map_to_host": lambda c: c.map_to_host(),
}


@pytest.mark.parametrize("fails_first", [False, True])
def test_a_failure_reaches_every_result_that_depends_on_it(doomed, fails_first):
    a, other = cla.ones(doomed, 8, np.float32), cla.ones(doomed, 8, np.float32)
    (a + other).get()
    gate = cl.UserEvent(doomed.context)
    a.add_event(gate)
    if fails_first:
        gate.set_status(-5)
    c = a + other
    for _ in range(100):
        c = c + other
    if not fails_first:
        gate.set_status(-5)
    for way_out in [*WAYS_OUT.values()] * 2:
        with pytest.raises(cl.Error, match=FAILED):
            way_out(c)
    with pytest.raises(cl.Error, match=FAILED):
        (c + other).get()


def test_a_failure_ends_where_the_data_does(doomed):
    a, b = cla.ones(doomed, 8, np.float32), cla.ones(doomed, 8, np.float32)
    gate = cl.UserEvent(doomed.context)
    gate.set_status(-5)
    copy = cl.Program(doomed.context, SOURCE).build().copy
    copy(doomed, (8,), None, a, b, wait_for=[gate])
    assert a.get().tolist() == [1] * 8
    b[:4] = a[:4]
    with pytest.raises(cl.Error, match=FAILED):
        b.get()
    b[:] = a
    assert b.get().tolist() == [1] * 8


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_dependent_arrays_raise(doomed, seed):
    rng = random.Random(seed)
    queues = [doomed, cl.CommandQueue(doomed.context)]
    arrays = [cla.ones(rng.choice(queues), 4, np.float32) for _ in range(6)]
    # NaN stands for a failure, as it spreads in the same way.
    model = np.ones(6)
    for _ in range(60):
        to, left, right = (rng.randrange(6) for _ in range(3))
        if rng.random() < 0.08:
            gate = cl.UserEvent(doomed.context)
            gate.set_status(-5)
            arrays[to].add_event(gate)
            model[to] = np.nan
        elif rng.random() < 0.3:
            arrays[to].set(np.ones(4, np.float32))
            model[to] = 1
        else:
            arrays[to] = arrays[left] + arrays[right]
            model[to] = model[left] + model[right]
        if np.isnan(model[left]):
            with pytest.raises(cl.Error, match=FAILED):
                arrays[left].get()
        else:
            assert arrays[left].get().tolist() == [model[left]] * 4


def failed_event(queue):
    event = cl.UserEvent(queue.context)
    event.set_status(-5)
    return event


def test_a_failure_survives_lending_the_memory(doomed):
    a, gate = cla.ones(doomed, 8, np.float32), cl.UserEvent(doomed.context)
    a.add_event(failed_event(doomed))
    cla.empty_like(a).fill(1, wait_for=[gate])
    y = a + a
    assert y.data is not None
    gate.set_status(COMPLETE)
    with pytest.raises(cl.Error, match=FAILED):
        y.get()


def test_overwriting_mends_an_array_for_every_way_out(doomed):
    a = cla.ones(doomed, 8, np.float32)
    alias = cla.Array(doomed, 8, np.float32, data=a.data)
    a.add_event(failed_event(doomed))
    with pytest.raises(cl.Error, match=FAILED):
        alias.map_to_host(is_blocking=False)
    assert cl.enqueue_marker(doomed, a.events).command_execution_status < 0
    a.set(np.full(8, 2, np.float32))
    for way_out in WAYS_OUT.values():
        way_out(alias)
    assert alias.get().tolist() == [2] * 8


@pytest.mark.parametrize("fails_first", [False, True])
@pytest.mark.parametrize("compute", [lambda a, **after: a.fill(5, **after), cla.Array.any])
def test_a_functions_wait_list_counts_as_a_source(doomed, compute, fails_first):
    a = cla.ones(doomed, 8, np.float32)
    compute(a).get()
    gate = failed_event(doomed) if fails_first else cl.UserEvent(doomed.context)
    result = compute(a, wait_for=[gate])
    if not fails_first:
        gate.set_status(-5)
    with pytest.raises(cl.Error, match=FAILED):
        result.get()


def test_sub_buffers_that_do_not_overlap_do_not_wait_for_each_other(context, queue, program):
    size, gate = context.devices[0].mem_base_addr_align // 8, cl.UserEvent(context)
    data = cla.to_device(queue, np.zeros(2 * size, np.uint8)).data
    held, free = (
        cla.Array(queue, size // 4, np.float32, data=data[start : start + size])
        for start in (0, size)
    )
    call(program, cl.CommandQueue(context), held, gate)
    assert not free.events
    gate.set_status(COMPLETE)
    assert held.get().all() and not free.get().any()
