"""The ufuncs' methods at sizes that reach each kernel: tiles of scans, trees, sorts and atomics."""

import itertools

import numpy as np
import pytest
from comparing import DTYPES, IS_LONG, as_in_numpy, assert_same, large_unless_simulated, on
from ufunc_checks import UFUNCS

import anycl.array as cla
import anycl.numpy as anp

COUNT = large_unless_simulated(6000, 2200)


def pairs(quick, long):
    """For pytest: pairs of a ufunc and a dtype, each written as "add f4"."""
    words = [each.split() for each in f"{quick}, {long if IS_LONG else ''}".split(",")]
    return pytest.mark.parametrize(
        ("ufunc", "dtype"), [(getattr(np, each[0]), each[1]) for each in words if each], ids=str
    )


def whole_numbers(seed, shape, dtype):
    """Their sums are exact, and so do not depend on the order."""
    return np.random.default_rng(seed).integers(-9, 10, shape).astype(dtype)


@pairs("maximum f4", "fmin f4, minimum i8, bitwise_xor u1, logical_xor ?, gcd i4, subtract f4")
def test_long_lines_accumulate_and_reduce(queue, ufunc, dtype):
    trend = np.arange(3 * COUNT).reshape(3, COUNT) // 50
    host = (whole_numbers(1, trend.shape, int) + trend * [[1], [-1], [0]]).astype(dtype)
    if host.dtype.kind == "f":
        host[1, COUNT // 2] = np.nan
    for lines, axis in (host, 1), (host.T.copy(), 0):
        array = cla.to_device(queue, lines)
        assert_same(ufunc.accumulate(array, axis), ufunc.accumulate(lines, axis), 0, False)
        assert_same(ufunc.reduce(array, axis), ufunc.reduce(lines, axis), 0, False)


@pairs("add f4", "add i1, add f2, add c8, maximum i4, bitwise_xor i2, logical_and f4, subtract i4")
def test_segments_of_every_length(queue, ufunc, dtype):
    random = np.random.default_rng(2)
    host = whole_numbers(3, (COUNT, 2), dtype)
    edges = [0, COUNT - 1, 0, 63, 0, 64, 31, 96, 32, 2080, 1, 2112, 5, 5, 0]
    for starts in edges, np.sort(random.integers(0, COUNT, 500)), random.integers(0, COUNT, 99):
        for lines, axis in (host[:, 0].copy(), 0), (host, 0), (host.T.copy(), -1):
            got = ufunc.reduceat(cla.to_device(queue, lines), starts, axis)
            assert_same(got, ufunc.reduceat(lines, starts, axis), 0, False)


@pairs("add f4", "add i4, add i8, add c8, subtract f4, maximum i4, minimum f4, bitwise_xor u1")
@pytest.mark.parametrize("rows", [3, 5000])
def test_updates_with_many_and_with_few_collisions(queue, ufunc, dtype, rows):
    positions = np.random.default_rng(4).integers(-rows, rows, COUNT)
    for slice_shape, value_shape in ((), (COUNT,)), ((), ()), ((3,), (COUNT, 3)), ((3,), (3,)):
        host = whole_numbers(5, (rows, *slice_shape), dtype)
        values = whole_numbers(6, value_shape, dtype)
        array = cla.to_device(queue, host)
        ufunc.at(array, cla.to_device(queue, positions), cla.to_device(queue, values))
        ufunc.at(host, positions, values)
        assert_same(array, host, 0, False)


def test_updates_whose_order_matters_keep_it(queue):
    random = np.random.default_rng(7)
    positions = random.integers(0, 40, 500)
    values = random.choice(np.float32([-1, 1]), 500)
    host = np.arange(40, dtype=np.float32)
    array = cla.to_device(queue, host)
    for target in host, array:
        np.copysign.at(target, positions, values)
    assert_same(array, host, 0)


def test_rounded_updates_give_the_same_bits_each_time(queue):
    random = np.random.default_rng(8)
    positions, values = random.integers(0, 7, COUNT), random.random(COUNT, np.float32)
    first, second = (cla.zeros(queue, 7, np.float32) for _ in range(2))
    for target in first, second:
        np.add.at(target, positions, values)
    assert_same(first, second.get(), 0)
    np.testing.assert_allclose(first.get(), np.bincount(positions, values), rtol=1e-5)


@pytest.mark.short
def test_a_wrong_position_or_a_read_only_array_changes_nothing(queue):
    array = anp.zeros(3, np.float32, device=queue)
    with pytest.raises(IndexError, match="index 3 is out of bounds"):
        np.add.at(array, [0, 3], np.float32(1))
    array.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        np.add.at(array, [0], np.float32(1))
    assert not array.get().any()


def dtype_or_error(method, *arguments):
    try:
        return method(*arguments).dtype
    except TypeError:
        return TypeError


def test_every_method_gives_or_refuses_numpys_dtype(queue):
    """Empty arrays build no kernel."""
    binary = [each for each in UFUNCS if (each.nin, each.nout) == (2, 1) and each is not np.ldexp]
    dtypes = [each for each in DTYPES if on(queue.device, each) == each]
    for ufunc, dtype in itertools.product(binary, dtypes):
        host = np.empty((2, 0), dtype)
        for method in ufunc.reduce, ufunc.accumulate:
            expected = dtype_or_error(method, host)
            with as_in_numpy(queue.device):
                got = dtype_or_error(method, cla.to_device(queue, host))
            assert got == on(queue.device, expected), (ufunc, method, dtype)
