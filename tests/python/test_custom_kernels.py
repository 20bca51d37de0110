"""ElementwiseKernel, ReductionKernel, their templates, and fuse."""

import numpy as np
import pytest
from comparing import assert_agree, assert_same

import anycl as cl
import anycl.array as cla
from anycl import clmath
from anycl.elementwise import ElementwiseKernel, ElementwiseTemplate
from anycl.reduction import ReductionKernel, ReductionTemplate

RAMP = np.arange(1000, dtype=np.float32)


def test_elementwise_with_a_range_and_a_non_contiguous_view(queue):
    scale = ElementwiseKernel(queue.context, "float a, float *x", "x[i] *= a")
    host, device = RAMP.copy(), cla.to_device(queue, RAMP)
    scale(2, device, slice=slice(900, 10, -7))
    scale(-1, device[1::2]).wait()
    host[900:10:-7] *= 2
    host[1::2] *= -1
    assert_same(device, host)


def test_elementwise_with_complex_numbers_and_continue(queue):
    operation = "if (i == 1) PYOPENCL_ELWISE_CONTINUE; z[i] = cfloat_mul(z[i], w)"
    z = cla.to_device(queue, np.complex64([1, 2, 3j]))
    ElementwiseKernel(queue.context, "cfloat_t *z, cfloat_t w", operation)(z, 1j)
    assert z.tolist() == [1j, 2, -3]


def test_wrong_arguments_are_named(queue):
    kernel = ElementwiseKernel(queue.context, "int k, float *x", "x[i] = k", "set")
    x = cla.to_device(queue, RAMP)
    with pytest.raises(TypeError, match=r"'set', argument 'x' \(float\*\): got an array of int64"):
        kernel(1, cla.zeros(queue, 3, np.int64))
    with pytest.raises(TypeError, match=r"argument 'k' \(int\): got a number of float64"):
        kernel(0.5, x)
    with pytest.raises(TypeError, match=r"argument 'x' \(float\*\): got a value"):
        kernel(1, RAMP)
    with pytest.raises(TypeError, match="takes 2 arguments, but got 1"):
        kernel(x)


def test_a_reduction_may_look_at_its_arguments_while_it_combines(queue):
    host = np.random.default_rng(1).permutation(100_000).astype(np.float32)
    largest = ReductionKernel(queue.context, np.int32, "0", "x[a] > x[b] ? a : b", "i", "float *x")
    out = cla.zeros(queue, 3, np.int32)
    _, event = largest(cla.to_device(queue, host), out=out[1], return_event=True)
    event.wait()
    assert out.tolist() == [0, host.argmax(), 0]


def test_templates(queue):
    x = cla.to_device(queue, RAMP)
    add = ElementwiseTemplate("item_t *x", "x[i] += %(step)d", template_processor="printf")
    add.build(queue.context, type_aliases={"item_t": np.float32}, var_values={"step": 2})(x)
    total = ReductionTemplate("float *x", "0", "a + b", "x[i]")
    assert total.build(queue.context, type_aliases={"reduction_t": np.int64})(x) == 501_500


def distance(x, y, scale):
    return np.sqrt(x**2 + y * y) * (scale + 1)


def two_results(x, y, scale):
    return np.where(x > 3, x, -y).astype(np.int16), (x - y).clip(0, scale)


def column_means(x, y, scale):
    return np.mean(abs(x - y) * scale, axis=0)


@pytest.mark.parametrize("function", [distance, two_results, column_means])
@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_a_fused_function_gives_what_the_plain_one_does(queue, function, dtype):
    x, y = RAMP[:12].reshape(3, 4).astype(dtype), np.float32([1, 0.5, 8, 2])
    on_device = cla.to_device(queue, x), cla.to_device(queue, y)
    assert_agree(lambda: function(x, y, 2.5), lambda: cl.fuse(function)(*on_device, scale=2.5))


def clipped(x, bound):
    return np.clip(x, -5, bound) + x.clip(min=-7)


def test_clip_drops_a_bound_beyond_the_type_when_fused_too(queue):
    x = np.uint8([0, 7, 200])
    for bound in (100, 300):
        expected = np.minimum(x, min(bound, 255)) + x
        for function in (clipped, cl.fuse(clipped)):
            assert function(cla.to_device(queue, x), bound).get().tolist() == expected.tolist()


def test_a_fused_function_makes_no_temporary(queue):
    x = cla.to_device(queue, RAMP)
    cla.free_pooled_memory(queue)
    result = cl.fuse(distance)(x, x, 1)
    assert (cla.pooled_bytes(queue), len(result.events)) == (0, 1)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, k: x * 10**-k,
        lambda x, k: x.astype(np.uint8) < k - 3,
        lambda x, k: x if x.max() > k else -x,
        lambda x, k: x.sum() + k,
        lambda x, k: np.sort(-x) + RAMP,
    ],
)
def test_a_fused_function_may_do_whatever_the_plain_one_does(queue, function):
    x = cla.to_device(queue, RAMP)
    assert_agree(lambda: function(RAMP, 2), lambda: cl.fuse(function)(x, 2))


def test_a_fused_function_sees_a_variable_change(queue):
    step = 1.0
    scaled = cl.fuse(lambda x: x * step)
    x = cla.to_device(queue, RAMP)
    before = scaled(x)
    step = 0.5
    assert (before.get().tolist(), scaled(x).get().tolist()) == (list(RAMP), list(RAMP / 2))


@pytest.mark.parametrize(
    ("factor", "argument", "expected"),
    [
        (lambda k: clmath.sqrt(k), 4.0, 2),
        (lambda k: clmath.sqrt(k), np.float32(4), 2),
        (lambda k: clmath.sqrt(k + 5), 4, 3),
        (lambda k: clmath.sqrt(clmath.fabs(-12 - k)), 4.0, 4),
        (lambda k: clmath.fmod(7.0, k), 4.0, 3),
        (lambda k: k.astype(np.int8), 4.5, 4),
        (lambda k: (k + 1).astype(np.float32), 4, 5),
        (lambda k: (k + 0.5).astype(np.float32), 4, 4.5),
        (lambda k: (0.5 * k).astype(np.float32), 4, 2),
        (lambda k: (2 / k).astype(np.float32) * k, 4, 2),
        (lambda k: (k > 3).astype(np.float32), 4.0, 1),
        (lambda k: k.astype(np.float32), True, 1),
        (lambda k: abs(k).astype(np.float32), 3 + 4j, 5),
        (lambda k: clmath.sqrt(np.sqrt(k)), 16, 2),
        (lambda k: np.where(k > 5, 0, k).astype(np.int8), 4, 4),
        (lambda k: k.astype(np.int8) * np.int8(float(k)), 4.0, 16),
        (lambda k: (k**2).clip(0, 10) - 1, 4.0, 9),
    ],
)
def test_a_fused_function_may_treat_a_number_as_an_array(queue, factor, argument, expected):
    result = cl.fuse(lambda x, k: x * factor(k))(cla.to_device(queue, RAMP), argument)
    assert (result.dtype, result.get().tolist()) == (RAMP.dtype, list(expected * RAMP))


def test_a_fused_function_may_use_such_a_number_as_any_operand(queue):
    def function(x, k):
        root = clmath.sqrt(k)
        return np.where(x > root, k, x), x.clip(max=root), clmath.fmod(x, root), root

    results = cl.fuse(function)(cla.to_device(queue, RAMP), 9.0)
    expected = np.where(RAMP > 3, 9, RAMP), RAMP.clip(max=3), RAMP % 3, np.full_like(RAMP, 3)
    assert [each.get().tolist() for each in results] == [each.tolist() for each in expected]
    assert {each.dtype for each in results[:3]} == {RAMP.dtype}


def test_a_fused_function_that_has_written_is_not_run_again(queue):
    def bump(x, k):
        x += 1
        return x * k.astype(np.float32)

    x = cla.to_device(queue, RAMP)
    with pytest.raises(AttributeError, match="astype"):
        cl.fuse(bump)(x, 2.0)
    assert x.get().tolist() == list(RAMP + 1)


def test_the_results_of_a_fused_function_are_new_arrays_of_one_shape(queue):
    row, column = (cla.to_device(queue, each) for each in (RAMP[:3], RAMP[:2, None]))
    results = cl.fuse(lambda x, y: (x, y + 1, 5))(row, column)
    row += 100
    expected = np.broadcast_arrays(RAMP[:3], RAMP[:2, None] + 1, 5)
    assert [each.get().tolist() for each in results] == [each.tolist() for each in expected]
