"""Histograms, sets and calculus of random arrays, and which of them fuse."""

from functools import partial

import numpy as np
import pytest
from comparing import IS_LONG, as_in_numpy, assert_same, require

import anycl as cl
import anycl.array as cla
from anycl import _core
from anycl.array._on_demand import statistics

only_long = pytest.mark.skipif(not IS_LONG, reason="it builds many kernels")


def agree(queue, function, *hosts, ulps=None):
    with as_in_numpy(queue.device):
        got = function(*(cla.to_device(queue, host) for host in hosts))
        assert_same(got, function(*hosts), ulps, has_sign=False)


@only_long
@pytest.mark.parametrize("estimator", "auto fd doane scott stone rice sturges sqrt".split())
@pytest.mark.parametrize("dtype", ["f4", "f8", "i2"])
def test_estimators_choose_as_many_bins_as_numpys(queue, estimator, dtype):
    if estimator == "auto" and np.lib.NumpyVersion(np.__version__) < "2.3.0":
        pytest.skip("this NumPy does not limit the number of bins")
    require(queue.device, np.float64)
    rng = np.random.default_rng(1)
    # For a square, a cube or a power of two, some rule aims at a whole number of bins.
    for count in (3, 64, 125, 1000):
        host = (rng.gamma(2, 30, count) - 20).astype(dtype)
        for span in (None, (0, 77.5)):
            agree(queue, partial(np.histogram_bin_edges, bins=estimator, range=span), host)


@only_long
def test_points_fall_in_numpys_cells(queue):
    points = np.random.default_rng(2).integers(-9, 10, (5000, 3)).astype(np.float32) / 4
    edges = np.float32([-np.inf, -1, -1, 0.25, 2])
    agree(queue, lambda p: np.histogramdd(p, [edges, 9, 4], [None, None, (-1, 1)]), points)


@only_long
@pytest.mark.parametrize("function", [np.union1d, np.intersect1d, np.setxor1d, np.setdiff1d])
def test_sets_of_two_types_agree(queue, function):
    rng = np.random.default_rng(3)
    first, second = rng.integers(-99, 99, (9, 20), np.int8), rng.integers(0, 256, 300, np.uint8)
    agree(queue, function, first, second)


@pytest.mark.parametrize("is_even", [False, True])
def test_interpolation_finds_each_interval(queue, is_even):
    rng = np.random.default_rng(4)
    xp = np.linspace(0, 1, 50) if is_even else np.sort(rng.random(50))
    x = np.concatenate([xp, rng.uniform(-0.1, 1.1, 500)])
    agree(queue, np.interp, *(each.astype(np.float32) for each in (x, xp, rng.random(50) + 1)))


@only_long
def test_unwrapping_restores_a_long_phase(queue):
    phase = np.cumsum(np.random.default_rng(5).integers(-179, 180, (3, 5000)), axis=1)
    phase -= phase[:, :1]
    wrapped = cla.to_device(queue, (phase % 360).astype(np.float32))
    assert_same(np.unwrap(wrapped, period=360), phase.astype(np.float32), 0, has_sign=False)


@only_long
def test_a_gradient_keeps_the_layout_and_takes_any_strides(queue):
    host = np.random.default_rng(6).integers(0, 99, (5, 6, 14)).astype(np.float32)
    agree(queue, lambda u: np.gradient(u.T[::-2], 0.5, edge_order=2), host)
    assert np.gradient(cla.to_device(queue, host).T, axis=1).flags.f_contiguous


@only_long
@pytest.mark.parametrize(
    ("function", "launches"),
    [
        (lambda x: np.ediff1d(x) * 2 + 1, 1),
        (lambda x: np.trapezoid(x, dx=0.5), 1),
        # The two ends share a kernel.
        (lambda x: np.gradient(x, 0.5, axis=0, edge_order=2), 2),
    ],
)
def test_stencils_fuse(context_for_special_kernels, function, launches):
    queue = cl.CommandQueue(context_for_special_kernels)
    array = cla.to_device(queue, np.ones((8, 32), np.float32))
    before = _core.launch_count(queue)
    result = function(array)
    assert _core.launch_count(queue) == before
    result.finish()
    assert _core.launch_count(queue) == before + launches


@only_long
def test_host_arguments_go_to_the_default_device():
    with as_in_numpy():
        result = statistics.percentile(np.float32([4, 1, 3]), 50)
        counts, _ = cla.histogram(np.float32([1, 2, 2]), 2)
    assert isinstance(result, cla.Array)
    assert (result.get(), counts.get().tolist()) == (3, [1, 2])
