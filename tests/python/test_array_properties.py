"""Hypothesis compares the engine with NumPy over shapes and strides.

Each new class of layout costs a kernel build, so these tests keep to few operations and dtypes.
ANYCL_TEST_EXAMPLES sets how many examples each draws.
"""

import os

import numpy as np
import pytest
from comparing import assert_agree, large_unless_simulated, require
from hypothesis import HealthCheck, given, settings, strategies as st
from hypothesis.extra import numpy as hnp

import anycl as cl
import anycl.array as cla
from anycl.array._view_functions import axes_in_memory_order

REDUCTIONS = "sum prod min max argmin argmax any all mean var std".split()


def examples(count):
    count = int(os.environ.get("ANYCL_TEST_EXAMPLES", count))
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


@st.composite
def views(draw, shape):
    """An int32 array, and a function that takes a strided view of this shape out of it."""
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 2, -1])) for _ in shape]
    start = draw(st.integers(0, 1))
    sizes = [start + shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    random = np.random.default_rng(draw(st.integers(0, 99)))
    base = random.integers(-50, 50, sizes).astype(np.int32)

    def view(array):
        trimmed = array[(*[slice(start, None)] * len(shape), ...)]
        stepped = trimmed[(*[slice(None, None, step) for step in steps], ...)]
        return stepped.transpose(np.argsort(order).tolist())

    return base, view


def both(queue, function, *hosts, raises=None):
    def place(host):
        return cla.to_device(queue, host) if isinstance(host, np.ndarray) else host

    copies = [each.copy() if isinstance(each, np.ndarray) else each for each in hosts]
    assert_agree(
        lambda: function(*copies), lambda: function(*map(place, hosts)), raises, queue.device
    )


def test_float16_converts_exactly(queue):
    every = np.arange(2**16, dtype=np.uint16).view(np.float16)
    np.testing.assert_array_equal(
        cla.to_device(queue, every).astype("f4").get(), every.astype("f4")
    )
    finite = np.sort(every[np.isfinite(every)]).astype(np.float64)
    ties = np.append((finite[1:] + finite[:-1]) / 2, [65520, 1e300, np.nan])
    for dtype in (np.float32, np.float64):
        require(queue.device, dtype)
        with np.errstate(over="ignore"):
            near = ties.astype(dtype)
            near = np.concatenate(
                [near, np.nextafter(near, dtype(0)), np.nextafter(near, dtype(np.inf))]
            )
            expected = near.astype(np.float16)
        np.testing.assert_array_equal(cla.to_device(queue, near).astype("f2").get(), expected)


@examples(25)
@given(
    hnp.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, min_side=0, max_side=8), st.data()
)
@pytest.mark.special_kernels
def test_any_strides_broadcast(queue, shapes, data):
    (a, first), (b, second) = (data.draw(views(shape)) for shape in shapes.input_shapes)
    both(queue, lambda a, b: first(a) - second(b), a, b)


@examples(25)
@given(
    st.sampled_from(REDUCTIONS),
    hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=40),
    st.data(),
)
def test_reductions(queue, name, shape, data):
    base, view = data.draw(views(shape))
    axes = (
        st.integers(-len(shape), len(shape)) if "arg" in name else hnp.valid_tuple_axes(len(shape))
    )
    axis = data.draw(st.none() | axes)
    error = None
    if shape and axis == len(shape):
        error = np.exceptions.AxisError
    elif name.endswith(("min", "max")) and shape:
        reduced = range(len(shape)) if axis is None else np.ravel(axis).tolist()
        error = ValueError if any(shape[each] == 0 for each in reduced) else None

    def reduce(a):
        return getattr(np, name)(view(a), axis=axis, keepdims=base.size % 2 == 0)

    both(queue, reduce, base, raises=error)


@examples(100)
@given(hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=5), st.data())
def test_views_have_numpys_layout(queue, shape, data):
    base, view = data.draw(views(shape))
    index = data.draw(hnp.basic_indices(shape, allow_newaxis=True))
    index = (*(index if isinstance(index, tuple) else (index,)), None)
    host, device = view(base)[index], view(cla.to_device(queue, base))[index]
    sizes = data.draw(st.permutations(host.shape))
    for new_shape in (host.shape, sizes, (-1,)) if host.size else ():
        expected = host.reshape(new_shape)
        if np.shares_memory(expected, base):
            got = device.reshape(new_shape)
            assert got.offset == expected.ctypes.data - base.ctypes.data
            for size, stride, wanted in zip(got.shape, got.strides, expected.strides, strict=True):
                assert size == 1 or stride == wanted
    assert (device.shape, device.flags.c_contiguous) == (host.shape, host.flags.c_contiguous)


@examples(60)
@given(hnp.array_shapes(min_dims=2, max_dims=4, max_side=3), st.data())
def test_memory_order_is_numpys(queue, shape, data):
    base, view = data.draw(views(shape))
    stretched = data.draw(st.sets(st.sampled_from(range(len(shape)))))
    first = tuple(slice(1 if axis in stretched else None) for axis in range(len(shape)))
    host, device = (
        np.broadcast_to(view(a)[first], shape) for a in (base, cla.to_device(queue, base))
    )
    assert host.transpose(axes_in_memory_order(device)).ravel().tolist() == host.ravel("K").tolist()


@examples(20)
@given(hnp.array_shapes(min_dims=1, max_dims=3, max_side=4), st.data())
def test_array_indices(queue, shape, data):
    base, view = data.draw(views(shape))
    arrays = data.draw(
        hnp.integer_array_indices(shape, result_shape=hnp.array_shapes(max_dims=2, max_side=3))
    )
    index = tuple(
        data.draw(st.sampled_from([each, each, slice(None, None, -1), 0])) for each in arrays
    )

    def read_then_write(a):
        picked = view(a)[index].copy()
        view(a)[index] = 77
        return picked, a

    both(queue, read_then_write, base)


@examples(20)
@given(st.integers(0, 20), st.data())
@pytest.mark.special_kernels
def test_overlapping_assignment(queue, size, data):
    def part():
        start, step = data.draw(st.integers(0, 20)), data.draw(st.sampled_from([1, 2, -1]))
        return lambda a: a[start:][::step][:size]

    target, source = part(), part()

    def assign_and_add(a):
        target(a)[...] = source(a)
        np.add(target(a), source(a), out=target(a))
        return a

    host = np.arange(64, dtype=np.int32)
    error = None if len(source(host)) in (1, len(target(host))) else ValueError
    both(queue, assign_and_add, host, raises=error)


LONG = large_unless_simulated(1 << 22, 1 << 12)


@pytest.mark.parametrize("shape", [(8 * LONG,), (LONG, 4), (4, LONG)])
def test_float32_sums_are_accurate_and_repeatable(queue, shape, needs_groups_in_gpu_variant):
    tenths = cla.full(queue, shape, 0.1, np.float32)
    axis = int(np.argmax(shape))
    total = tenths.sum(axis).get()
    np.testing.assert_allclose(total, max(shape) * float(np.float32(0.1)), rtol=5e-6)
    np.testing.assert_array_equal(tenths.sum(axis).get(), total)


def test_more_than_2_to_the_31_elements(queue):
    size = 2**31 + 70
    if queue.device.max_mem_alloc_size < size:
        pytest.skip("the device has no buffer of that size")
    big = cla.zeros(queue, size, np.uint8)
    big[-3] = 2
    big += 1
    assert (int(big.sum()), big[-4:].tolist()) == (size + 2, [1, 3, 1, 1])
    assert big[[size - 3, 0]].tolist() == [3, 1]
    cla.free_pooled_memory(cl.CommandQueue(queue.context))
