import numpy as np
import pytest
from comparing import assert_same, check_code, lines
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as arrays

import anycl as cl
import anycl.array as cla
from anycl.algorithm import RadixSort
from anycl.bitonic_sort import BitonicSort

CODE = """
np.sort(w)
np.sort(-T, axis=1)
np.sort(F, axis=None)
np.sort(v[0]) -> IndexError
np.sort(v, kind="bogus") -> ValueError
np.sort(v, order="x") -> ValueError
np.argsort(b, stable=True)
np.argsort(v[0])
w[::2].sort(); w
np.lexsort((w, b))
np.partition(w, 2)[2]
np.argpartition(w, -1)[-1]
np.partition(w, 6) -> ValueError
np.median(w)
np.median(nn)
np.median(T, axis=(0, 2), keepdims=True)
np.searchsorted(v, w, side="right")
np.searchsorted(w, [3, 100], sorter=np.argsort(w))
np.searchsorted(e, w)
np.digitize(w, [9, 4, 0], right=True)
np.digitize(w, [0, 4, 1]) -> ValueError
np.isin(S, w, invert=True)
np.isin(nn, nn)
np.isin(w, [])
np.unique(S // 3, True, True, True)
np.unique(M.T // 6, True, True, True, axis=0)
np.unique(e, return_inverse=True, return_counts=True)
np.unique_counts(nn[[1, 0, 1]])
np.bincount(u)
np.bincount(ix, nn, minlength=7)
np.bincount(i) -> ValueError
np.bincount(w) -> TypeError
np.histogram(w)
np.histogram(e, 3)
np.histogram(nn) -> ValueError
np.histogram(ramp, 7, (0.1, 99000.3))
np.histogram(w, [-2, 0, 3, 3, 6], weights=i)
np.histogram(u, 4, density=True)
np.histogram(w, 0) -> ValueError
"""


@pytest.mark.parametrize("code", lines(CODE))
def test_like_numpy(queue, code):
    check_code(queue, code)


@pytest.mark.parametrize("dtype", ["int8", "float16", "complex64"])
def test_order_is_numpys(context, dtype):
    queue = cl.CommandQueue(context)
    parts = st.sampled_from([0.0, -0.0, 1.0, -2.0, np.inf, np.nan])
    elements = st.builds(complex, parts, parts) if dtype == "complex64" else None

    @given(arrays.arrays(dtype, st.integers(2, 150), elements=elements))
    def check(host):
        array, in_order = cla.to_device(queue, host), np.sort(host, stable=True)
        assert np.sort(array).get().tobytes() == in_order.tobytes()
        assert_same(np.argsort(array), np.argsort(host, stable=True))
        assert_same(np.searchsorted(in_order, array), np.searchsorted(in_order, host))

    check()


def test_structs_sort_by_their_fields(queue):
    host = np.array([(2, 0.5), (1, 7), (2, -1)], [("rank", "i4"), ("score", "f4")])
    for order in (None, "score"):
        got = np.sort(cla.to_device(queue, host), order=order)
        assert got.get().tolist() == np.sort(host, order=order).tolist()


@pytest.mark.parametrize(
    ("key_expr", "key_bits", "key_of"),
    [
        ("k[i]", None, lambda k: k),
        ("k[i]", 5, lambda k: k & 31),
        ("k[i] / scale * scale", None, lambda k: np.sign(k) * (abs(k) // 8)),
        ("(uint)k[i]", None, lambda k: k.astype(np.uint32)),
    ],
)
def test_radix_sort_is_stable_and_knows_signs(queue, key_expr, key_bits, key_of):
    keys = np.random.default_rng(1).integers(-999, 999, 5000, np.int32)
    values = np.arange(5000, dtype=np.float32)
    sort = RadixSort(queue.context, "int *k, float *v, int scale", key_expr, ["v", "k"])
    given = [cla.to_device(queue, each) for each in (keys, values)]
    result, event = sort(*given, 8, key_bits=key_bits)
    event.wait()
    order = np.argsort(key_of(keys), stable=True)
    assert_same(result, [values[order], keys[order]])
    assert_same(given, [keys, values])


def test_radix_sort_names_a_mistake(queue):
    with pytest.raises(ValueError, match="must name some of the arrays"):
        RadixSort(queue.context, "int *k, int n", "k[i]", ["n"])
    sort = RadixSort(queue.context, "int *k, int *v", "k[i]", ["k", "v"])
    keys = cla.Array(queue, 4, np.int32)
    with pytest.raises(ValueError, match=r"'v' has the shape \(3,\)"):
        sort(keys, keys[1:])


def test_bitonic_sort_takes_any_length_and_moves_indices(queue):
    host = np.random.default_rng(2).random((7, 3), np.float32)
    labels = np.arange(21, dtype=np.float32).reshape(7, 3)
    array, moved = cla.to_device(queue, host), cla.to_device(queue, labels)
    result, event = BitonicSort(queue.context)(array, moved)
    event.wait()
    assert result is array
    assert_same([array, moved], [np.sort(host, 0), np.take_along_axis(labels, host.argsort(0), 0)])
