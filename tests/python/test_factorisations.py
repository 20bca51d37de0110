"""The factorisations' kernels, judged by their residuals.

A CPU hands most of this work to the host's LAPACK, so these tests ask for a GPU's kernels. The
orders lie around the widths of those kernels and of the blocks above them.
"""

import numpy as np
import pytest
from comparing import IS_LONG, as_in_numpy, keeps_denormals, large_unless_simulated, require

import anycl.array as cla
from anycl.numpy import linalg

pytest_plugins = ["kernel_variants"]

DTYPES = ["f4", "f8", "c8", "c16"] if IS_LONG else ["f4"]
LONG_ORDERS = large_unless_simulated([1, 2, 4, 5, 16, 31, 32, 33, 64, 65, 127, 129, 300], [3, 37])
ORDERS = LONG_ORDERS if IS_LONG else [37]

each_dtype = pytest.mark.parametrize("dtype", DTYPES)
each_order = pytest.mark.parametrize("order", ORDERS)
long_only = pytest.mark.skipif(not IS_LONG, reason="it builds more kernels")


@pytest.fixture
def put(queue_with_variant):
    queue = queue_with_variant("gpu")

    def upload(host):
        require(queue.device, host.dtype)
        return cla.to_device(queue, np.ascontiguousarray(host))

    with as_in_numpy(queue.device):
        yield upload


def random(shape, dtype, seed=0):
    rng = np.random.default_rng([seed, *shape])
    values = rng.standard_normal(shape) + 1j * rng.standard_normal(shape)
    return (values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)


def adjoint(matrices):
    return np.swapaxes(matrices, -1, -2).conj()


def with_singular_values(values, rows, dtype):
    u, v = (np.linalg.qr(random((n, len(values)), dtype, n))[0] for n in (rows, len(values)))
    return ((u * values) @ adjoint(v[::-1])).astype(dtype)


def definite(shape, dtype):
    root = random(shape, dtype)
    return root @ adjoint(root) + np.eye(shape[-1], dtype=dtype)


def assert_product(left, right, expected):
    """Each column's residual is what rounding the factors might give, whatever their condition."""
    unit = np.finfo(left.dtype).eps * (8 + left.shape[-1])
    left, right = left.astype("c16"), right.astype("c16")
    size = abs(left).max((-2, -1), keepdims=True) * abs(right).sum(-2, keepdims=True)
    assert np.all(abs(left @ right - expected) <= unit * size)


def assert_qr(put, a, mode="reduced"):
    q, r = (each.get() for each in linalg.qr(put(a), mode))
    assert (q.dtype, r.dtype) == (a.dtype, a.dtype)
    assert_product(q, r, a)
    identity = np.eye(q.shape[-1])
    assert abs(adjoint(q) @ q - identity).max() <= np.finfo(a.dtype).eps * (16 + min(a.shape[-2:]))
    np.testing.assert_array_equal(r, np.triu(r))
    return r


@each_dtype
@each_order
def test_solve_inv_and_determinants(put, order, dtype):
    a, b = random((3, order, order), dtype), random((3, order, 35), dtype, 1)
    assert_product(a, linalg.solve(put(a), put(b)).get(), b)
    assert_product(a, linalg.inv(put(a)).get(), np.eye(order))

    a = with_singular_values(np.geomspace(0.5, 2.2, order), order, dtype)
    close = {"rtol": 8 * order * np.finfo(dtype).eps, "atol": 8 * order * np.finfo(dtype).eps}
    np.testing.assert_allclose(linalg.det(put(a)).get(), np.linalg.det(a), **close)
    for ours, numpys in zip(linalg.slogdet(put(a)), np.linalg.slogdet(a), strict=True):
        np.testing.assert_allclose(ours.get(), numpys, **close, strict=True)


@each_dtype
@each_order
def test_cholesky_reads_one_triangle(put, order, dtype):
    a = definite((3, order, order), dtype)
    is_lower = np.tri(order, dtype=bool)
    lower = linalg.cholesky(put(np.where(is_lower, a, np.nan))).get()
    upper = linalg.cholesky(put(np.where(is_lower.T, a, np.nan)), upper=True).get()
    for factor in lower, adjoint(upper):
        assert_product(factor, adjoint(factor), a)
        np.testing.assert_array_equal(factor, np.tril(factor))


@each_dtype
@each_order
def test_qr_has_numpys_signs(put, order, dtype):
    shapes = [(2, order + 9, order)] + [(order, order), (order, order + 40)] * IS_LONG
    for shape in shapes:
        a = random(shape, dtype)
        r = assert_qr(put, a, "complete" if len(shape) == 3 else "reduced")
        signs = np.sign(np.linalg.qr(a, "r").diagonal(0, -2, -1).real)
        np.testing.assert_array_equal(np.sign(r.diagonal(0, -2, -1).real), signs)


@each_dtype
@pytest.mark.parametrize(("trans", "lower"), [("N", False), ("N", True), ("T", True), ("C", False)])
def test_solve_triangular_reads_one_triangle(put, trans, lower, dtype):
    order = ORDERS[-1]
    is_read = np.tri(order, dtype=bool) if lower else np.tri(order, dtype=bool).T
    a = (random((order, order), dtype) / order + 2 * np.eye(order, dtype=dtype)) * is_read
    b = random((2, order, 3), dtype)
    for unit_diagonal in False, True:
        given = np.where(is_read, a, np.nan)
        if unit_diagonal:
            np.fill_diagonal(a, 1)
            np.fill_diagonal(given, 0)
        x = linalg.solve_triangular(put(given), put(b), trans, lower, unit_diagonal).get()
        assert_product({"N": a, "T": a.T, "C": adjoint(a)}[trans], x, b)


@each_dtype
def test_an_ill_conditioned_matrix_leaves_small_residuals(put, dtype):
    values = np.geomspace(1, 50 * np.finfo(dtype).eps, 37)
    a, b = with_singular_values(values, 37, dtype), random((37, 2), dtype)
    assert_product(a, linalg.solve(put(a), put(b)).get(), b)
    assert_qr(put, a)
    hermitian = with_singular_values(np.sqrt(values), 37, dtype)
    hermitian = hermitian @ adjoint(hermitian)
    factor = linalg.cholesky(put(hermitian)).get()
    assert_product(factor, adjoint(factor), hermitian)


@long_only
@each_dtype
def test_extreme_scales_neither_overflow_nor_underflow(put, dtype):
    huge = np.finfo(dtype).max ** 0.8
    a = random((37, 37), dtype)
    scaled = (a * np.geomspace(1 / huge, huge, 37)).astype(dtype)
    assert_qr(put, scaled)
    assert_qr(put, scaled.T / 64)
    # The product of the pivots leaves the range on its way, and comes back.
    np.testing.assert_allclose(linalg.det(put(scaled)).get(), np.linalg.det(a), rtol=2e-3)
    logarithm = linalg.slogdet(put(a * huge)).logabsdet.get()
    np.testing.assert_allclose(logarithm, np.linalg.slogdet(a * huge)[1], rtol=1e-5)


@long_only
@each_dtype
def test_a_deficient_rank_is_found_or_survived(put, dtype):
    a = random((3, 37, 37), dtype)
    a[1, :, 33] = 0
    a[2, :, 5] = a[2, :, 4]
    assert_qr(put, a)
    assert_qr(put, a * 0)
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix"):
        linalg.inv(put(a))
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix"):
        linalg.solve_triangular(put(a), put(a))
    sign, logarithm = linalg.slogdet(put(a))
    assert (linalg.det(put(a)).get()[1], sign.get()[1], logarithm.get()[1]) == (0, 0, -np.inf)
    assert np.isfinite(logarithm.get()[0])


@each_dtype
@pytest.mark.parametrize(("position", "pivot"), [(0, 0), (36, -1)])
def test_an_indefinite_matrix_is_refused(put, position, pivot, dtype):
    a = definite((3, 37, 37), dtype)
    a[2, position, position] = pivot
    with pytest.raises(np.linalg.LinAlgError, match="not positive definite"):
        linalg.cholesky(put(a))


def placed(block, order, dtype):
    """Returns an identity matrix, into whose first rows and last row the block has been spread."""
    matrix = np.eye(order, dtype=dtype)
    places = [*range(len(block) - 1), order - 1]
    matrix[np.ix_(places, places)] = block
    return matrix


def assert_as_in_numpy(function, put, *hosts):
    """Compares each element with its own size."""
    expected = getattr(np.linalg, function)(*hosts)
    got = getattr(linalg, function)(*map(put, hosts))
    pairs = zip(got, expected, strict=True) if isinstance(got, tuple) else [(got, expected)]
    limits = np.finfo(hosts[0].dtype)
    for ours, numpys in pairs:
        np.testing.assert_allclose(
            ours.get(), numpys, 200 * limits.eps, 8 * limits.smallest_normal, strict=True
        )


@each_dtype
@pytest.mark.parametrize("order", [3, 37] if IS_LONG else [37])
def test_an_indefinite_matrix_is_refused_though_its_factor_overflows(put, order, dtype):
    huge = np.finfo(dtype).max ** 0.8
    a = placed([[1 / huge, 0, huge], [0, 1, 0], [huge, 0, 1]], order, dtype)
    with pytest.raises(np.linalg.LinAlgError, match="not positive definite"):
        linalg.cholesky(put(np.stack([a * np.nan, a, np.eye(order, dtype=dtype)])))


@each_dtype
def test_cholesky_takes_a_diagonal_that_spans_the_whole_range(put, queue, dtype):
    limits = np.finfo(dtype)
    tiny = limits.smallest_normal / (1024 if keeps_denormals(queue.device, np.dtype(dtype)) else 1)
    a = placed([[tiny, 1 / 32, 0], [1 / 32, limits.max, 0], [0, 0, 1]], 37, dtype)
    assert_as_in_numpy("cholesky", put, np.stack([a, a[::-1, ::-1], a]))


@long_only
@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("place", [(0, 0), (1, 0), (1, 1)])
def test_cholesky_treats_nan_and_infinity_as_numpy_does(put, place, value, dtype):
    a = np.array([[4, 2], [2, 5]], dtype)
    a[place] = value
    if value == -np.inf or (value == np.inf and place == (1, 0)):
        with pytest.raises(np.linalg.LinAlgError, match="not positive definite"):
            linalg.cholesky(put(a))
    else:
        lower = linalg.cholesky(put(a)).get()
        np.testing.assert_array_equal(lower[place], value)


#: In single precision, their multipliers underflow or their updates overflow.
BEYOND_SINGLE_RANGE = [
    [[1e30, 2e30], [3e-30, 1e-30]],
    [[1e30, 1e30], [1e-30, 0]],
    [[1e30, 0], [1e-30, 1e-30]],
    [[1e30, 1e30, 0], [1e-30, 2e-30, 1e30], [0, 0, 1]],
    [[2e38, -2e38], [2e38, 2e38]],
]


@pytest.mark.parametrize("dtype", ["f4", "c8"] if IS_LONG else ["f4"])
@pytest.mark.parametrize("block", BEYOND_SINGLE_RANGE[: None if IS_LONG else 1], ids=str)
@pytest.mark.parametrize("order", [3, 37] if IS_LONG else [3])
def test_lu_in_single_precision_has_the_range_of_numpys(put, order, block, dtype):
    a = np.stack([placed(block, order, dtype)] * (37 if order == 3 else 2))
    assert_as_in_numpy("inv", put, a)
    if IS_LONG:
        assert_as_in_numpy("solve", put, a, a[..., :1] / 4 + a[..., -1:] / 2)
        assert_as_in_numpy("det", put, a)
        assert_as_in_numpy("slogdet", put, a)


@long_only
def test_a_pivot_may_lie_below_single_precision(put):
    assert_as_in_numpy("det", put, np.float32([[1e30, 1e-20], [1, 0]]))


@long_only
def test_a_substitution_may_overflow_on_its_way(put):
    a = np.float32([[1e20, 1e20], [0, 1]])
    assert_as_in_numpy("solve", put, a, np.float32([0, 1e30]))


@long_only
@each_dtype
@pytest.mark.parametrize("rows", [3, 8300])
def test_qr_keeps_what_is_tiny_beside_its_column(put, rows, dtype):
    limits = np.finfo(dtype)
    for tiny in limits.smallest_normal ** np.array([0.6, 0.8, 0.99]):
        for block in (
            [[1, 1], [0, 0], [0, tiny]],
            [[1, 1], [0, 3 * tiny], [0, 4 * tiny]],
            [[1, limits.max / 2], [0, 3 * tiny], [0, 4 * tiny]],
        ):
            a = np.zeros((rows, 2), dtype)
            a[:3] = block
            assert_as_in_numpy("qr", put, a)
            for ours, numpys in zip(linalg.qr(put(a), "raw"), np.linalg.qr(a, "raw"), strict=True):
                np.testing.assert_allclose(ours.get(), numpys, rtol=8 * limits.eps, strict=True)


@long_only
@each_dtype
def test_qr_takes_the_largest_numbers(put, dtype):
    largest = np.finfo(dtype).max
    corner = largest * (0.9 + 0.9j if np.dtype(dtype).kind == "c" else 1)
    a = np.array([[1, corner], [0, largest / 4], [0, largest / 3]], dtype)
    expected = [[1, corner], [0, -largest / 12 * 5]]
    for part in np.real, np.imag:
        r = linalg.qr(put(a), "r").get()
        np.testing.assert_allclose(part(r), part(expected), rtol=4 * np.finfo(dtype).eps)


@long_only
@each_dtype
def test_a_nan_spoils_only_its_own_matrix(put, dtype):
    a = definite((3, 37, 37), dtype)
    a[1, 20, 3] = np.nan
    for function in linalg.inv, linalg.det, linalg.cholesky, lambda x: linalg.qr(x, "r"):
        spoilt = np.isnan(function(put(a)).get()).reshape(3, -1).any(axis=1)
        assert spoilt.tolist() == [False, True, False]


def test_any_layout_is_taken_and_left_unchanged(put):
    whole, sides = random((2, 80, 3, 37), "f4"), random((37, 4), "f4")
    on_device = put(whole)
    a, view = (each[:, 76:3:-2].transpose(2, 0, 3, 1) for each in (whole, on_device))
    x = linalg.solve(view, put(sides)[::-1, 1])
    assert x.flags.c_contiguous
    assert_product(a, x.get()[..., None], sides[::-1, 1:2])
    many = random((5, 1, 2, 37, 2), "f4")
    assert_product(a, linalg.solve(view, put(many)).get(), many)
    np.testing.assert_array_equal(on_device.get(), whole)


@pytest.mark.short
def test_a_stack_of_small_matrices_fills_its_work_groups_unevenly(put):
    a = random((37, 3, 3), "f4")
    assert_product(a, linalg.inv(put(a)).get(), np.eye(3))


def test_one_singular_matrix_in_a_stack_is_refused(put):
    a = random((37, 3, 3), "f4")
    a[20, 2] = a[20, 0]
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix"):
        linalg.inv(put(a))


@long_only
@each_dtype
@pytest.mark.parametrize("shape", [(700, 3, 3), (50, 20, 20), (40, 70, 70), (1100, 1100)], ids=str)
def test_long_stacks_and_tall_strips(put, shape, dtype):
    shape = large_unless_simulated(shape, (9, 3, 3))
    a, b = definite(shape, dtype), random((*shape[:-1], 2), dtype)
    factor = linalg.cholesky(put(a)).get()
    assert_product(factor, adjoint(factor), a)
    a = random(shape, dtype)
    assert_product(a, linalg.solve(put(a), put(b)).get(), b)
    assert_qr(put, a[..., :600])


@long_only
@each_dtype
def test_a_tall_panel_is_shared_among_work_groups(put, dtype):
    for shape in (2, 8300, 3), *large_unless_simulated([(8300, 70), (70000, 9)], []):
        a = random(shape, dtype)
        a[..., 1] = 0
        assert_qr(put, a)


@long_only
@each_dtype
@pytest.mark.parametrize("is_wide", [False, True])
def test_a_long_matrix_is_reduced_before_its_singular_values(put, is_wide, dtype):
    close = {"rtol": 0, "atol": 300 * np.finfo(dtype).eps, "strict": True}
    full = with_singular_values([3, 2, 1], 300, dtype)
    deficient = np.concatenate([full, 2 * full[:, :1]], axis=1)
    for tall in full, deficient:
        a = adjoint(tall) if is_wide else tall
        b = random((len(a), 2), dtype) / 8
        ours, numpys = linalg.lstsq(put(a), put(b)), np.linalg.lstsq(a, b, None)
        assert ours[2] == numpys[2] == 3
        for i in 0, 1, 3:
            np.testing.assert_allclose(ours[i].get(), numpys[i], **close)
    a = adjoint(full) if is_wide else full
    for full_matrices in False, True:
        u, s, vh = (each.get() for each in linalg.svd(put(a), full_matrices))
        assert [u.shape, vh.shape] == [each.shape for each in np.linalg.svd(a, full_matrices)[::2]]
        np.testing.assert_allclose((u[:, :3] * s) @ vh[:3], a, **close)
        for columns in u, adjoint(vh):
            identity = np.eye(columns.shape[1], dtype=dtype)
            np.testing.assert_allclose(adjoint(columns) @ columns, identity, **close)
