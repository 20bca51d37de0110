"""What is fused into what, when deferred work runs, and how much it may hold.

test_fusion_properties.py checks the values of random programs.
"""

import contextlib

import numpy as np
import pytest
from comparing import large_unless_simulated

import anycl as cl
import anycl.array as cla
from anycl import _core
from anycl.elementwise import ElementwiseKernel

GRID = np.arange(48, dtype=np.float32).reshape(6, 8) % 7
# From this size on, fusion takes care of memory, and a reduction's fused kernel is built at once.
LARGE = (2048, 4096)
large = pytest.mark.skipif(large_unless_simulated(False, True), reason="the arrays are large")


class Cost:
    launches = 0
    #: This is the most memory that was in use, beyond what was at the start.
    peak = 0


@contextlib.contextmanager
def measured(queue):
    queue.finish()
    cost = Cost()
    _core.reset_pool_peak(queue)
    launches, in_use = _core.launch_count(queue), _core.pool_peak_bytes(queue)
    yield cost
    cost.launches = _core.launch_count(queue) - launches
    cost.peak = _core.pool_peak_bytes(queue) - in_use


def assign_interior(x, y):
    x[1:-1, 1:-1] += 0.5 * y[2:, :-2] * y[:-2, 2:]
    return x


def update_twice(x, y):
    x *= 2
    y += x
    x -= y
    return x, y


def assign_channel(x, y):
    x[:, ::2] = x[:, 1::2] * y[:, :4]
    return x


def assign_channels(x, y):
    x[:, ::4] *= y[:, :2]
    x[:, 1::4] += x[:, ::4]
    x[:, 2::4] = x[:, 3::4]
    return x


def update_a_view(x, y):
    view = x[1:]
    view *= 2
    view -= y[:-1]
    view /= 4
    return x


def clear_by_mask(x, y):
    x[x * y > 3] = 0
    return x


ONE_KERNEL = {
    "arithmetic": lambda x, y: np.sqrt(x * x + y * y) * x + 1,
    "casts and where": lambda x, y: np.where(x > y, x.astype(np.int32), 2).astype(np.uint8),
    "broadcasts": lambda x, y: (x + y[:1]) * y[:, 2:3],
    "slices": lambda x, y: (x * y)[1::2, ::-1] - (x + 1)[:3],
    "a transpose": lambda x, y: (x * y).T[:6, :6] + x[:, :6],
    "a reshape": lambda x, y: (x * y).reshape(4, 12)[1:] + 1,
    "rolls": lambda x, y: np.roll(np.roll(x * 2, 1, 0) + y, (2, -3), (0, 1)) - np.roll(y, 5, 1),
    "a copy and a fill": lambda x, y: x.copy() + np.zeros_like(y),
    "siblings": lambda x, y: (x + y, x - y),
    "an intermediate that is held": lambda x, y: ((product := x * y), product + 1),
    "an assignment": assign_interior,
    "updates in place": update_twice,
    "interleaved views": assign_channel,
    "several channels": assign_channels,
    "updates of one view": update_a_view,
    "a masked fill": clear_by_mask,
    "a stack": lambda x, y: np.stack([x + y, x, x * y], axis=-1),
}


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize("name", ONE_KERNEL)
def test_one_kernel_with_no_temporary_computes(queue, name):
    x, y = (cla.to_device(queue, each) for each in (GRID, GRID[::-1].copy()))
    with measured(queue) as cost:
        results = as_tuple(ONE_KERNEL[name](x, y))
        got = [each.get().tolist() for each in results]
    expected = as_tuple(ONE_KERNEL[name](GRID.copy(), GRID[::-1].copy()))
    np.testing.assert_allclose(got, expected, rtol=1e-6)
    new = [each for each in results if each is not x and each is not y]
    assert (cost.launches, cost.peak) == (1, sum(each.nbytes for each in new))


def test_work_that_nobody_holds_never_runs(queue):
    x = cla.to_device(queue, GRID)
    with measured(queue) as cost:
        (np.exp(x) + 1).sum()
        queue.finish()
    assert (cost.launches, cost.peak) == (0, 0)


@large
def test_reductions_share_the_kernel_of_their_operand(queue, needs_groups_in_gpu_variant):
    if "llvmpipe" in queue.device.name:
        pytest.skip("its work-groups are too small for a fused kernel to keep a reduction's order")
    points = np.arange(LARGE[1], dtype=np.int32) % 5

    def moments(x):
        square = (x[:, None] - x) ** 2
        return square.max(axis=1), (square * x).min(axis=1)

    x = cla.to_device(queue, points)
    with measured(queue) as cost:
        got = [each.get() for each in moments(x)]
    np.testing.assert_array_equal(got, moments(points))
    assert (cost.launches, cost.peak) == (1, 2 * x.nbytes)


@pytest.mark.parametrize(
    "use",
    [lambda x: x + np.exp(x[0]), lambda x: np.diff(np.exp(x))],
    ids=["broadcast", "stencil"],
)
def test_what_would_be_computed_again_and_again_is_stored(queue, use):
    x = cla.to_device(queue, np.ones((64, 256), np.float32))
    with measured(queue) as cost:
        use(x).finish()
    assert cost.launches == 2


def test_a_costly_value_is_computed_once(queue):
    x = cla.to_device(queue, GRID)
    costly = np.exp(np.sin(x))
    costly.max().finish()
    with measured(queue) as cost:
        costly.finish()
    assert cost.launches == 0


def copy_kernel(queue):
    source = "kernel void copy(global const float* a, global float* b) { b[0] = a[0]; }"
    return cl.Program(queue.context, source).build().copy


def unrelated(queue):
    return cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 4)


NOTICES = {
    "get": lambda queue, x, y: y.get(),
    "data": lambda queue, x, y: y.data,
    "events": lambda queue, x, y: y.events,
    "finish": lambda queue, x, y: y.finish(),
    "add_event": lambda queue, x, y: y.add_event(x.events[0]),
    "the input's data": lambda queue, x, y: x.data,
    "a transfer to the input": lambda queue, x, y: x.set(GRID + 1),
    "a kernel": lambda queue, x, y: copy_kernel(queue)(queue, 1, None, y, unrelated(queue)),
    "the queue's finish": lambda queue, x, y: queue.finish(),
    "flush": lambda queue, x, y: queue.flush(),
    "a marker": lambda queue, x, y: cl.enqueue_marker(queue),
    "a barrier": lambda queue, x, y: cl.enqueue_barrier(queue),
    "a blocking copy": lambda queue, x, y: cl.enqueue_copy(queue, unrelated(queue), GRID[0, :1]),
    "the raw handle": lambda queue, x, y: queue.int_ptr,
}


@pytest.mark.parametrize("name", NOTICES)
def test_pending_work_runs_at(queue, name):
    x = cla.to_device(queue, GRID)
    before = _core.launch_count(queue)
    y = x * 2 + 1
    assert _core.launch_count(queue) == before
    NOTICES[name](queue, x, y)
    assert _core.launch_count(queue) == before + 1
    np.testing.assert_array_equal(y.get(), GRID * 2 + 1)


def test_each_write_has_an_event_once_the_events_were_read(queue):
    x = cla.to_device(queue, GRID)
    before = len(x.events)
    for _ in range(3):
        x.fill(0)
    assert len(x.events) == before + 3


def test_a_result_keeps_the_values_that_its_input_had(queue):
    x = cla.to_device(queue, GRID)
    results = [x + 1]
    x[2] = 0
    results.append(x + 1)
    x += 1
    results.append(x + 1)
    ElementwiseKernel(queue.context, "float* x", "x[i] = 9")(x)
    cleared = GRID * (np.arange(6) != 2)[:, None]
    np.testing.assert_array_equal([r.get() for r in results], [GRID + 1, cleared + 1, cleared + 2])


def test_runs_of_updates_through_views_agree_with_numpy(queue):
    """Few parts of one shape make updates meet: as neighbours, as readers and as overwriters."""
    parts = [np.s_[:4, k::4] for k in range(4)]
    parts += [np.s_[2:, ::4], np.s_[3::-1, 1::4], np.s_[2:, :2]]
    random = np.random.default_rng(2027)
    for _ in range(large_unless_simulated(150, 5)):
        host = np.arange(48, dtype=np.int32).reshape(6, 8)
        pair, kept = (host, cla.to_device(queue, host)), []
        for _ in range(random.integers(2, 7)):
            target, first, second = (parts[k] for k in random.integers(len(parts), size=3))
            values = [each[first] * 3 + each[second] for each in pair]
            for each, value in zip(pair, values, strict=True):
                each[target] = value
            if random.random() < 0.2:
                kept.append(values if random.random() < 0.5 else [each[first] + 1 for each in pair])
            del values, value
        for expected, got in [pair, *kept]:
            np.testing.assert_array_equal(got.get(), expected)


def lent(queue):
    x = cla.to_device(queue, GRID)
    assert x.data is not None
    return x


def profiled(queue):
    properties = cl.command_queue_properties.PROFILING_ENABLE
    return cla.to_device(cl.CommandQueue(queue.context, properties=properties), GRID)


def with_allocator(queue):
    return cla.to_device(queue, GRID, allocator=cl.tools.ImmediateAllocator(queue))


@pytest.mark.parametrize("make", [lent, profiled, with_allocator])
def test_only_fuse_fuses_on_memory_or_a_queue_that_is(queue, make):
    x = make(queue)
    with measured(queue) as cost:
        plain = x * 2
    assert cost.launches == 1
    with measured(queue) as cost:
        fused = cl.fuse(lambda x: (np.exp(x[:1]) * 0 + x * 2, x + x))(x)
    assert cost.launches == 1
    assert all(each.allocator is x.allocator for each in fused)
    np.testing.assert_array_equal([plain.get(), *(each.get() for each in fused)], [2 * GRID] * 3)


def test_a_variable_turns_fusion_off(driver):
    code = """
        import anycl.array as cla
        queue = cl.CommandQueue(cl.create_some_context())
        y = cla.to_device(queue, np.float32([1])) * 2 + 1
        print(cl._core.launch_count(queue))
    """
    assert driver.run(code, ANYCL_FUSION="0") == "2"


def test_fuse_takes_many_constants_in_one_kernel(queue):
    def horner(x):
        for k in range(100):
            x = x * 0.5 + k
        return x

    x = cla.to_device(queue, GRID)
    with measured(queue) as cost:
        result = cl.fuse(horner)(x)
    np.testing.assert_allclose(result.get(), horner(GRID), rtol=1e-6)
    assert cost.launches == 1


def test_a_long_loop_is_enqueued_as_it_goes(queue):
    x, expected = cla.to_device(queue, GRID), GRID
    with measured(queue) as cost:
        for k in range(1000):
            x, expected = x * 0.5 + k, expected * 0.5 + k
    np.testing.assert_array_equal(x.get(), expected)
    assert 10 <= cost.launches <= 40


@large
def test_pending_work_keeps_few_arrays_that_were_dropped(queue):
    host = np.ones(LARGE, np.float32)
    total = cla.to_device(queue, host)
    with measured(queue) as cost:
        for _ in range(8):
            total = total + cla.to_device(queue, host)
        total.finish()
    assert cost.peak <= 3 * host.nbytes
    assert total[0, 0].item() == 9


@large
@pytest.mark.parametrize(
    "step",
    [
        lambda u: np.roll(u, 1, 0) + np.roll(u, -1, 0),
        lambda u: u * 2,
        lambda u: np.add(u, u, out=u),
    ],
    ids=["roll", "scale", "in place"],
)
def test_a_loop_does_not_keep_each_state_for_its_reduction(queue, step):
    def smooth(u):
        extremes = []
        for _ in range(8):
            u = step(u)
            extremes.append(u.max())
        return u, extremes

    u = cla.to_device(queue, np.ones((512, 1024), np.int32))
    with measured(queue) as cost:
        result, extremes = smooth(u)
        result.finish()
    assert cost.peak < 4 * u.nbytes
    assert [each.item() for each in extremes] == [2**k for k in range(1, 9)]


@large
def test_a_loop_does_not_compute_all_its_temporaries_first(queue):
    u, total = (cla.to_device(queue, np.ones(1 << 18, np.float32)) for _ in range(2))
    with measured(queue) as cost:
        for step in range(20):
            weights = np.exp(np.sin(u * step))
            total += weights / weights.max()
        total.finish()
    assert cost.peak < 8 * u.nbytes
    assert total[0].item() == pytest.approx(21)


@large
@pytest.mark.parametrize(
    "box", [np.s_[1:-1, 1:-1, 1:-1], np.s_[1:, :, 2:]], ids=["inner", "corner"]
)
def test_a_stencil_in_place_keeps_what_lies_around_it(queue, box):
    host = (np.arange(64 * 70 * 66, dtype=np.int32) % 1001).reshape(64, 70, 66)
    u = cla.to_device(queue, host)
    for each in (u, host):
        shape = each[box].shape
        each[box] = each[: shape[0], : shape[1], : shape[2]] + each[box]
    np.testing.assert_array_equal(u.get(), host)


def refill(u):
    new = u.copy()
    new[...] = 3
    return new


BASES = {
    "a copy": lambda u: u[1:].copy(),
    "a copy of an update": lambda u: assign_interior(u, u + 1)[1:].copy(),
    "a fill": lambda u: np.full_like(u[1:], 7),
    "a fill in place": lambda u: refill(u[1:]),
    "a reversed copy": lambda u: u[:0:-1].copy(),
    "a rolled copy": lambda u: np.roll(u[1:], 1, axis=1),
}


@large
@pytest.mark.parametrize("name", BASES)
def test_a_stencil_into_a_new_array_keeps_its_margins(queue, name):
    def relax(u):
        new = BASES[name](u)
        new[1:-1, 2:] = u[3:, 2:] - u[:-3, :-2]
        return new

    host = (np.arange(1100 * 2000, dtype=np.float32) % 1001).reshape(1100, 2000)
    np.testing.assert_array_equal(relax(cla.to_device(queue, host)).get(), relax(host))


@large
def test_a_copy_that_is_read_before_a_stencil_overwrites_it_is_whole(queue):
    host = np.arange(1 << 21, dtype=np.int32)
    u = cla.to_device(queue, host)
    new = u.copy()
    doubled = new * 2
    new[1:-1] = u[2:]
    np.testing.assert_array_equal(new.get(), np.r_[0, host[2:], host[-1]])
    np.testing.assert_array_equal(doubled.get(), host * 2)


def test_earlier_work_does_not_wait_for_a_later_user_event(queue):
    x, gated = cla.to_device(queue, GRID), cla.to_device(queue, GRID)
    y = x + 1
    gate = cl.UserEvent(queue.context)
    gated.add_event(gate)
    z = x + gated
    try:
        got = y.with_queue(cl.CommandQueue(queue.context)).get()
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    np.testing.assert_array_equal([got, z.get()], [GRID + 1, 2 * GRID])


def test_a_result_takes_no_memory_that_another_queue_has_yet_to_read(queue):
    x, other = cla.to_device(queue, GRID), cl.CommandQueue(queue.context)
    gate = cl.UserEvent(queue.context)
    cl.enqueue_barrier(other, wait_for=[gate])
    late = x.with_queue(other) + 1
    other.flush()
    y = x + 2
    del x
    try:
        got = y.get()
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    np.testing.assert_array_equal([got, late.get()], [GRID + 2, GRID + 1])


def test_a_loop_that_branches_stops_making_kernels(queue):
    # The interpreter lacks int16, so each graph would need a build.
    host, random = np.arange(8, dtype=np.int16), np.random.default_rng(1)
    x, launches = cla.to_device(queue, host), []
    for _ in range(9):
        with measured(queue) as cost:
            for adds in random.permutation(16) < 8:
                x, host = (each + 3 if adds else each ^ 5 for each in (x, host))
            x.finish()
        launches.append(cost.launches)
    np.testing.assert_array_equal(x.get(), host)
    assert launches == [1] * 6 + [16] * 3


def test_fuse_takes_more_rolled_arrays_than_one_kernel_does(queue):
    def blur(x):
        return sum(np.roll(x, (i, j), (0, 1)) for i in range(6) for j in range(7))

    np.testing.assert_array_equal(cl.fuse(blur)(cla.to_device(queue, GRID)).get(), blur(GRID))


@pytest.mark.usefixtures("needs_threads")
def test_a_stopped_thread_that_was_building_does_not_hold_up_the_exit(driver):
    code = """
        import threading, anycl.array as cla
        queue = cl.CommandQueue(cl.create_some_context())
        x = cla.to_device(queue, np.int16([1]))
        kept, is_building = x + 1, threading.Event()

        def build():
            y = x[::-1] * 3
            is_building.set()
            y.finish()

        threading.Thread(target=build, daemon=True).start()
        is_building.wait()
        print("done")
    """
    assert driver.run(code) == "done"
