"""The factorisations' kernels, judged by their residuals.

A CPU hands most of this work to the host's LAPACK, so these tests ask for a GPU's kernels. The
orders lie around the widths of those kernels and of the blocks above them.
"""

import numpy as np
import pytest
from comparing import IS_LONG, as_in_numpy, large_unless_simulated, require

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
