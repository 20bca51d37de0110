"""Quantiles and medians of random arrays, whether they are sorted or selected."""

import numpy as np
import pytest
from comparing import (
    DTYPES,
    IS_LONG,
    as_in_numpy,
    assert_same,
    has_float64,
    large_unless_simulated,
    require,
)

import anycl.array as cla

pytest_plugins = ["kernel_variants"]

METHODS = """inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen
    weibull linear median_unbiased normal_unbiased lower higher midpoint nearest""".split()
REAL_DTYPES = [dtype for dtype in DTYPES if dtype.kind != "c"]
#: Three ranks of a row this long are selected. It is no multiple of a tile.
SELECTED = 6211


def agree(queue, function, host, *arguments, **keywords):
    with as_in_numpy(queue.device):
        expected = function(host, *arguments, **keywords)
        got = function(cla.to_device(queue, host), *arguments, **keywords)
    assert_same(got, expected, ulps=2, has_sign=False)


def any_bits(rng, shape, dtype):
    """Every byte is random, but there is no NaN."""
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    host = rng.integers(0, 256, (*shape, dtype.itemsize), np.uint8).view(dtype)[..., 0]
    with np.errstate(invalid="ignore"):
        return np.where(np.isnan(host), np.inf, host).astype(dtype) if dtype.kind == "f" else host


@pytest.mark.parametrize("method", METHODS)
def test_each_method_agrees_at_and_between_the_elements(queue, method):
    rng = np.random.default_rng(1)
    for count in (1, 2, 5, 10):
        host = rng.random((2, count), np.float32) + 1
        for q in (0.0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.95, 1.0):
            agree(queue, np.quantile, host, q, axis=1, method=method)


@pytest.mark.parametrize("method", METHODS if IS_LONG else ["linear"])
def test_each_row_counts_its_own_numbers(queue, method):
    host = np.random.default_rng(2).random((9, 8), np.float32) + 1
    host[np.arange(9)[:, None] > np.arange(8)] = np.nan
    agree(queue, np.nanquantile, host, np.arange(41) / 40, axis=1, method=method)


@pytest.mark.parametrize(
    "dtype",
    REAL_DTYPES if IS_LONG else [pytest.param(np.dtype("f4"), marks=pytest.mark.short)],
    ids=str,
)
def test_selection_finds_what_a_sort_does(queues_of_each_variant, dtype):
    host = any_bits(np.random.default_rng(3), (3, SELECTED), dtype)
    host[1] = host[1, :3].repeat(SELECTED)[::3]
    for queue in queues_of_each_variant:
        require(queue.device, dtype)
        for q in ([0, 1e-3], [0.49, 0.5], [0.8, 1]):
            agree(queue, np.quantile, host, q, axis=1, method="nearest")


def test_selection_takes_many_ranks_in_many_chunks(queues_of_each_variant):
    length = large_unless_simulated(200_003, 15_001)
    host = np.random.default_rng(4).standard_normal(length, np.float32)
    q = np.linspace(0, 1, large_unless_simulated(23, 6))
    for queue in queues_of_each_variant:
        agree(queue, np.quantile, host, q, method="lower")


@pytest.mark.parametrize("length", [SELECTED, SELECTED + 1])
def test_selection_meets_nans_infinities_and_offsets(queue, length):
    host = np.random.default_rng(5).standard_normal((6, length), np.float32)
    host[1, 77] = -np.nan
    host[2, ::3] = np.nan
    host[3] = np.nan
    host[4, 1000:] = np.inf
    host[5, 1::2] = -np.inf
    array = cla.to_device(queue, host)
    functions = [np.median, np.nanmedian, lambda a, axis: np.percentile(a, 90, axis)]
    if has_float64(queue.device):
        functions.append(lambda a, axis: np.nanpercentile(a, 90, axis))
    with as_in_numpy(queue.device):
        for function in functions:
            assert_same(function(array[1:], 1), function(host[1:], 1), ulps=2)
            assert_same(function(array.T, 0), function(host.T, 0), ulps=2)


def test_a_selected_zero_keeps_its_sign(queue):
    zeros = cla.to_device(queue, np.full(SELECTED, -0.0, np.float32))
    assert np.signbit(np.quantile(zeros, 0.5, method="lower").get())


def test_interpolated_integers_do_not_wrap(queue):
    with as_in_numpy(queue.device):
        assert np.quantile(cla.to_device(queue, np.int8([-128, 127])), 0.5).get() == -0.5


@pytest.mark.skipif(not IS_LONG, reason="it builds many kernels")
@pytest.mark.skipif(np.__version__.startswith("1."), reason="weights came with NumPy 2")
def test_an_element_without_weight_is_never_the_quantile(queue):
    rng = np.random.default_rng(6)
    host = rng.permutation(3000).astype(np.float32).reshape(2, -1)
    weights = rng.random(host.shape, np.float32) * (host % 3 == 1)
    q = np.float32([0, 0.2, 0.5, 1])
    agree(queue, np.quantile, host, q, axis=1, method="inverted_cdf", weights=weights)
