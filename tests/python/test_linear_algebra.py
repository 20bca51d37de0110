import numpy as np
import pytest
from comparing import assert_agree, check_code, lines
from hypothesis import given
from hypothesis import strategies as st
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


def test_the_spectral_norm_is_refused(queue):
    with pytest.raises(TypeError, match="singular values"):
        np.linalg.norm(cla.zeros(queue, (2, 2), np.float32), 2)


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
