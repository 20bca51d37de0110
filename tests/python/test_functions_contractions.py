"""einsum and the other products."""

import numpy as np
import pytest
from comparing import IS_LONG, assert_same, large_unless_simulated
from function_checks import cases_of, check_case
from numpy.lib.stride_tricks import sliding_window_view

import anycl.array as cla
from anycl import _core
from anycl.array._on_demand import contractions


@cases_of("contractions", quick_step=4)
def test_agrees_with_numpy(queue, case, dtype):
    check_case(queue, case, dtype)


def random_contraction(rng, operand_count):
    """Returns subscripts, and operands of small integers with odd strides and broadcast axes."""
    lengths = dict(zip("abcdeF", rng.integers(1, 5, 6), strict=True))
    terms = [rng.choice(list(lengths), rng.integers(0, 4)) for _ in range(operand_count)]
    used = sorted({letter for term in terms for letter in term})
    output = rng.permutation(used)[: rng.integers(0, len(used) + 1)]
    operands = []
    for term in terms:
        own = {letter: 1 if rng.random() < 0.15 else lengths[letter] for letter in term}
        values = rng.integers(-2, 3, [own[letter] for letter in term]).astype(np.float32)
        operands.append(np.array(values, order=rng.choice(["C", "F"])))
    return ",".join(map("".join, terms)) + "->" + "".join(output), operands


@pytest.mark.parametrize("seed", range(120 if IS_LONG else 4))
def test_random_subscripts(queue, seed):
    subscripts, hosts = random_contraction(np.random.default_rng(seed), [2, 3, 4, 11][seed % 4])
    got = np.einsum(subscripts, *(cla.to_device(queue, host) for host in hosts))
    assert_same(got, np.einsum(subscripts, *hosts), has_sign=False)


@pytest.mark.parametrize("seed", range(40))
def test_numpy_can_follow_our_path(seed):
    subscripts, hosts = random_contraction(np.random.default_rng(seed), 1 + seed % 12)
    path, report = contractions.einsum_path(subscripts, *hosts)
    assert len(path) == max(len(hosts), 2)
    assert subscripts in report
    expected = np.einsum(subscripts, *hosts)
    np.testing.assert_array_equal(np.einsum(subscripts, *hosts, optimize=path), expected)


@pytest.mark.parametrize("count", [3, 8, 20])
def test_a_chain_of_matrices_is_applied_to_the_vector(count):
    matrix, vector = np.broadcast_to(0, (1000, 1000)), np.broadcast_to(0, 1000)
    arguments = [each for i in range(count - 1) for each in (matrix, [i, i + 1])]
    _, report = contractions.einsum_path(*arguments, vector, [count - 1])
    assert "Largest intermediate:  1.000e+03" in report


@pytest.mark.short
@pytest.mark.special_kernels
def test_products_of_rows_are_fused_as_a_sum_of_products_is(queue):
    host = np.arange(600, dtype=np.float32).reshape(20, 30) % 7
    rows = cla.to_device(queue, host)
    before = _core.launch_count(rows)
    (rows * rows).sum(axis=1).finish()
    of_a_sum = _core.launch_count(rows) - before
    assert_same(np.einsum("ij,ij->i", rows, rows), (host * host).sum(axis=1))
    assert _core.launch_count(rows) - before == 2 * of_a_sum


@pytest.mark.skipif(not IS_LONG, reason="float16 needs kernels of its own")
def test_an_intermediate_result_may_exceed_float16(queue):
    large, small = (cla.to_device(queue, np.full(4, value, np.float16)) for value in (512, 2**-12))
    assert np.einsum("i,i,j->", large, large, small).get() == 1024


def windows_by_filters(image, filters):
    return np.einsum("ijkl,klm->ijm", sliding_window_view(image, filters.shape[:2]), filters)


def windows_by_images(image, images):
    return np.einsum("ijkl,ijm->klm", sliding_window_view(image[::-1], (24, 24)), images)


def rows_of_windows(image, weights):
    return np.einsum("ijkl,k->ij", sliding_window_view(image, (len(weights), 2)), weights)


def third_moments(samples):
    return np.einsum("ni,nj,nk->ijk", samples, samples, samples)


def third_moments_by_a_path(samples):
    path = ["einsum_path", (0, 1, 2), (0, 1)]
    return np.einsum("ni,nj,nk,n->kji", samples, samples, samples, samples[:, 0], optimize=path)


def tensordot_of_windows(image, filters):
    return np.tensordot(filters, sliding_window_view(image, (24, 24)), ([1, 0], [2, 3]))


def matmul_of_windows(signal, filters):
    return sliding_window_view(signal, len(filters)) @ filters


def matmul_of_repeats(matrix, other):
    return np.broadcast_to(matrix, (300, *matrix.shape)) @ other


#: If each step were taken whole, each of these would store over 24 million elements.
SWELLING = [
    (windows_by_filters, [((240, 240), "f4"), ((24, 24, 3), "f4")]),
    (windows_by_filters, [((240, 240), "u1"), ((24, 24, 3), "f4")]),
    (windows_by_filters, [((240, 240), "?"), ((24, 24, 3), "?")]),
    (windows_by_images, [((240, 240), "f2"), ((217, 217, 3), "f2")]),
    (rows_of_windows, [((600, 600), "i2"), ((100,), "i4")]),
    (third_moments, [((100_000, 16), "f4")]),
    (third_moments_by_a_path, [((100_000, 16), "f4")]),
    (tensordot_of_windows, [((240, 240), "f4"), ((24, 24, 3), "f4")]),
    (matmul_of_windows, [((100_000,), "u1"), ((300, 8), "f4")]),
    (matmul_of_windows, [((100_000,), "c8"), ((300, 8), "c8")]),
    (matmul_of_repeats, [((300, 300), "u1"), ((300, 8), "f4")]),
]


@pytest.mark.parametrize(("contract", "inputs"), SWELLING[: None if IS_LONG else 1])
def test_memory_stays_in_proportion(queue, contract, inputs):
    if not large_unless_simulated(True, False):
        pytest.skip("small contractions are not cut into slabs")
    rng = np.random.default_rng(0)
    hosts = [(rng.random(shape) < 0.05).astype(dtype) for shape, dtype in inputs]
    arrays = [cla.to_device(queue, host) for host in hosts]
    _core.reset_pool_peak(queue)
    before = _core.pool_peak_bytes(queue)
    got = contract(*arrays)
    got.finish()
    assert _core.pool_peak_bytes(queue) - before < 12e6 * max(got.dtype.itemsize, 4)
    assert_same(got, contract(*hosts), ulps=0, has_sign=False)


@pytest.mark.parametrize("lengths", [(2, 2), (2, 3), (3, 2)][: None if IS_LONG else 1])
def test_cross_of_plane_vectors(queue, lengths):
    hosts = [
        np.float32([[1, np.inf, 3], [-4, 5, 7]])[::step, :length]
        for step, length in zip((1, -1), lengths, strict=True)
    ]
    with pytest.warns(DeprecationWarning):
        got = np.cross(*(cla.to_device(queue, host.copy()) for host in hosts))
    (ax, ay, *az), (bx, by, *bz) = (host.T for host in hosts)
    expected = ax * by - ay * bx
    if az or bz:
        x, y = (-az[0] * by, az[0] * bx) if az else (ay * bz[0], -ax * bz[0])
        expected = np.stack([x, y, expected], axis=-1)
    assert_same(got, expected)
