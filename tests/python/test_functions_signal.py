"""Convolution and polynomials."""

import numpy as np
import pytest
from comparing import DTYPES, IS_LONG, assert_same, large_unless_simulated, require
from function_checks import cases_of, check_case

import anycl.array as cla
from anycl.array._on_demand import signal

MODES = ("full", "same", "valid")


@cases_of("signal", quick_step=2)
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


@pytest.mark.parametrize("dtype", DTYPES if IS_LONG else [np.dtype("f4"), np.dtype("i2")], ids=str)
def test_sums_of_whole_numbers_are_exact(queue, dtype):
    """The lengths lie around the sizes of a work-item's windows, a block of taps and a tile."""
    require(queue.device, dtype)
    random = np.random.default_rng(3)

    def whole_numbers(count):
        if dtype.kind in "iu":
            return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, count, dtype)
        if dtype.kind == "b":
            return random.random(count) < 0.1
        real, imag = random.integers(-2, 3, (2, count))
        return (real + 1j * imag if dtype.kind == "c" else real).astype(dtype)

    lengths = [(1, 1), (5, 2), (14, 33), (70, 8), (257, 256), (300, 290)]
    for n, m in lengths + large_unless_simulated([(1921, 17), (515, 4000)], []):
        left, right = whole_numbers(n), whole_numbers(m)
        on_device = cla.to_device(queue, left), cla.to_device(queue, right)
        for function in (np.convolve, np.correlate):
            for mode in MODES:
                got, expected = function(*on_device, mode), function(left, right, mode)
                assert_same(got, expected, ulps=0, has_sign=False)


@pytest.mark.parametrize("dtype", ["f4", *["f2", "f8", "i2", "?", "c8"] * IS_LONG])
def test_a_long_vector_is_correlated_with_itself(queue, dtype):
    require(queue.device, np.dtype(dtype))
    real, imag = np.random.default_rng(5).integers(-1, 2, (2, large_unless_simulated(4200, 60)))
    host = (real + 1j * imag if dtype == "c8" else real).astype(dtype)
    array = cla.to_device(queue, host)
    for left, right in np.s_[::-2, ::-2], np.s_[::2, 1::2], np.s_[::2, : len(host) // 2]:
        got = np.correlate(array[left], array[right], "full")
        assert_same(got, np.correlate(host[left], host[right], "full"), ulps=0, has_sign=False)


@pytest.mark.short
def test_an_infinite_tap_stays_out_of_the_sums_that_it_is_not_in(queue):
    values, taps = np.ones(50, "f4"), np.ones(20, "f4")
    taps[[0, -1]] = np.inf
    assert_same(np.convolve(cla.to_device(queue, values), taps), np.convolve(values, taps))


@pytest.mark.skipif(not IS_LONG, reason="only a GPU has a kernel of its own for these")
@pytest.mark.parametrize("lengths", [(70_000, 512), (9001, 4097), (17_000, 20_011)], ids=str)
@pytest.mark.parametrize("is_finite", [True, False])
def test_long_vectors_of_float64(queue, lengths, is_finite):
    """Tensor cores pad both vectors with zeros, which must not meet an infinity or a NaN."""
    require(queue.device, np.dtype("f8"))
    random = np.random.default_rng(6)
    hosts = [random.integers(1, 99, large_unless_simulated(n, 50)).astype("f8") for n in lengths]
    if not is_finite:
        hosts[0][[0, len(hosts[0]) // 3]] = np.nan, np.inf
        hosts[1][-1] = np.inf
    left, right = (cla.to_device(queue, host) for host in hosts)
    for function in (np.convolve, np.correlate):
        for mode in MODES:
            assert_same(function(left, right, mode), function(*hosts, mode), ulps=0)
    assert_same(np.convolve(left[3:], right[::-2]), np.convolve(hosts[0][3:], hosts[1][::-2]), 0)


def test_a_long_filter_is_summed_accurately(queue):
    count = large_unless_simulated(20_000, 600)
    values, taps = np.random.default_rng(4).random((2, count), "f4")
    got = np.correlate(cla.to_device(queue, values), taps[100:])
    exact = np.correlate(values.astype("f8"), taps[100:].astype("f8"))
    np.testing.assert_allclose(got.get(), exact, rtol=1e-6)


def test_a_poly1d_among_the_operands_gives_a_poly1d(queue):
    host = np.poly1d(np.float32([1, 2]))
    coefficients = cla.to_device(queue, np.float32([3, 0, 1]))
    assert signal.polyadd(coefficients, host) == np.poly1d([3, 1, 3])
    assert signal.polyval(coefficients, host) == np.poly1d([3, 12, 13])
