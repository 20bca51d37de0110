import os

import numpy as np
import pytest
from comparing import assert_agree, check_code, lines
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as arrays

import anycl as cl
import anycl.array as cla

CASES = """
    M @ M.T
    T @ row
    row @ T.mT
    np.ones((2, 3), f4) @ M
    M @ M -> ValueError
    v @ 2 -> ValueError
    S @= S.T; S
    np.matmul(M, row, out=v[:3]); v
    e @ e
    b @ b
    u @ u
    np.outer(u, u) @ np.outer(u, u)
    np.tile(h[:2], (6, 3)) @ np.tile(h[:2], (6, 3))
    np.dot(T, T.mT)
    np.dot(T, row)
    np.dot(v, f4(2))
    np.dot(v[:3], v) -> ValueError
    M.dot(row)
    np.inner(T, M)
    np.inner(M, S) -> ValueError
    np.outer(M, v)
    np.vdot(z, z * 1j)
    np.vdot(M, M.T)
    np.vdot(v, v[:1]) -> ValueError
    np.vecdot(T, M)
    np.vecdot(M, S[0], axis=0)
    np.tensordot(T, M)
    np.tensordot(v, M, 0)
    np.tensordot(T, M.T, ([2, 1], [0, 1]))
    np.tensordot(T, M, 1) -> ValueError
    np.trace(T, 1, 1, 2)
    S.trace()
    np.trace(v) -> ValueError
    np.linalg.norm(T)
    np.linalg.norm(z)
    np.linalg.norm(i)
    np.linalg.norm(e)
    np.linalg.norm(w, 0)
    np.linalg.norm(w, 2)
    np.linalg.norm(w, 3)
    np.linalg.norm(w, -1)
    np.linalg.norm(w, np.inf)
    np.linalg.norm(w, -np.inf)
    np.linalg.norm(M, "fro")
    np.linalg.norm(M, -1)
    np.linalg.norm(M, np.inf)
    np.linalg.norm(T, axis=(2, 0), keepdims=True)
    np.linalg.norm(M, 1, axis=0)
    np.linalg.norm(v, "fro") -> ValueError
    np.linalg.norm(T, 1) -> ValueError
"""


@pytest.mark.parametrize("code", lines(CASES))
def test_agrees_with_numpy(queue, code):
    check_code(queue, code)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64])
def test_large_products_are_exact_for_small_integers(queue, dtype):
    """These sizes take the pipelined kernels on NVIDIA's GPUs."""
    if dtype is np.float64 and "cl_khr_fp64" not in queue.device.extensions:
        pytest.skip("the device lacks float64")
    host = np.random.default_rng(0).integers(0, 3, (2, 200, 200)).astype(np.float32)
    if dtype is np.complex64:
        host = host + 1j * host[::-1]
    device = cla.to_device(queue, host.astype(dtype))
    for multiply in (lambda x: x[0] @ x[1], lambda x: x[0, 3:, 1:].T @ x[1, 1:, :-3].T):
        np.testing.assert_array_equal(multiply(device).get(), multiply(host).astype(dtype))


def test_tf32_is_used_only_where_it_is_allowed(queue):
    """The factor needs 13 bits, so TF32 rounds it to 1."""
    factor = np.float32(1 + 2**-12)
    left = cla.full(queue, (192, 128), factor)
    right = cla.ones(queue, (128, 192), np.float32)
    has_tf32 = (
        "cl_nv_device_attribute_query" in queue.device.extensions
        and queue.device.compute_capability_major_nv >= 8
        and os.environ.get("ANYCL_GROUP_OPERATIONS") != "local-memory"
        and os.environ.get("ANYCL_KERNEL_VARIANT") != "cpu"
    )
    exact = {128 * float(factor)}
    rounded = {128.0} if has_tf32 else exact

    def values(product):
        return set(product.get().ravel().tolist())

    assert values(left @ right) == exact
    assert values(cla.matmul(left, right, allow_tf32=True)) == rounded
    with cla.allow_tf32():
        assert values(left @ right) == rounded
        assert values(np.dot(left, right)) == rounded
        assert values(np.inner(left, right.T)) == rounded
        assert values(np.tensordot(left, right, 1)) == rounded
        assert values(np.tensordot(left, right, (1, 0))) == rounded
        assert values(cla.matmul(left, right, allow_tf32=False)) == exact
        with cla.allow_tf32(False):
            assert values(left @ right) == exact
        assert values(left @ right) == rounded
    assert values(left @ right) == exact


def test_a_deep_product_may_have_the_most_dimensions(queue):
    host = (np.arange(2 * 8 * 3000, dtype=np.int32) % 7).reshape(2, *[1] * 13, 8, 3000)
    stack = cla.to_device(queue, host)
    for part in np.s_[:], np.s_[:1]:
        product = stack[part] @ np.swapaxes(stack[part], -1, -2)
        np.testing.assert_array_equal(product.get(), host[part] @ np.swapaxes(host[part], -1, -2))


@given(
    batches=arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=2, min_side=0, max_side=3),
    sizes=st.tuples(*[st.sampled_from([0, 6, 7, 16])] * 3),
    steps=st.tuples(*[st.sampled_from([1, -1, 2])] * 2),
    is_turned=st.booleans(),
)
def test_matmul_takes_any_layout(context, batches, sizes, steps, is_turned):
    queue = cl.CommandQueue(context)
    rows, depth, columns = sizes
    random = np.random.default_rng(0)
    hosts = [
        random.integers(-9, 9, (*batch, count, depth * abs(step))).astype(np.float32)
        for batch, count, step in zip(batches.input_shapes, (rows, columns), steps, strict=True)
    ]

    def multiply(left, right):
        left, right = left[..., :: steps[0]], right[..., :: steps[1]]
        return right @ left.mT if is_turned else left @ right.mT

    devices = [cla.to_device(queue, host) for host in hosts]
    assert_agree(lambda: multiply(*hosts), lambda: multiply(*devices))
