"""What arranges arrays outside NumPy's dispatch, such as `r_`, `a.flat` and vectorize."""

import numpy
import pytest
from comparing import Names, assert_same, lines, samples, split_error
from function_checks import assert_numpys_meaning

import anycl.numpy as np


@pytest.fixture(autouse=True)
def on_the_device_under_test(context):
    with np.default_device(context), np.host_copies("raise"):
        yield


PROGRAMS = """
    np.indices((2, 3)), np.indices([2, 0], f4), np.indices(()), np.indices((2, 1, 3), sparse=True)
    np.indices((-1,)) -> ValueError
    np.diag_indices(3, ndim=3), np.diag_indices(-1), S[np.diag_indices(3)]
    np.tril_indices(4, -1), np.triu_indices(3, 1, 5), np.tril_indices(-1), np.triu_indices(2, m=0)
    np.mask_indices(3, np.triu, 1), np.isfortran(F), np.isfortran(M), np.isfortran(v)
    np.r_[v, 0, 1.5, w[:2]], np.r_[1, 2], np.r_[u, 3], np.r_[M, M[:1]], np.r_[v[0], [v[1], 2]]
    np.r_[:3, 8:2:-2, 0:1:0.25], np.r_[-1:1:5j, i], np.r_[v[0] : v[2] : 3j], np.r_[: ix[0]]
    np.r_["-1", M, M], np.r_["0,2", v, w], np.r_["1,2,0", v, :6], np.r_["0,3,-2", v, w]
    np.c_[v, w], np.c_[M, row[:3], 0:3], np.c_[1, 2]
    np.r_[u, 300] -> OverflowError
    np.r_[v, "0"] -> ValueError
    np.r_["x", v] -> ValueError
    np.r_[()] -> ValueError
    np.mgrid[:2, 1:8:3], np.mgrid[-1:1:5j, 0:1:0.5], np.mgrid[2:5], np.mgrid[0:1:3j], np.mgrid[:3,]
    np.ogrid[:2, 0:1:1j, 3:0], np.ogrid[0:1:0.25], np.ogrid[v[0] : v[4] : 3j, :2]
    x, y = np.mgrid[:2, :3]; x += 1; x, y
    as_strided(v, (4, 3), (4, 4)), as_strided(v[3:], (2, 2), (-4, 4)), as_strided(M, (2, 2))
    as_strided(M, strides=(4, 4))[0] = 9; M, as_strided(M.T, writeable=False)
    sliding_window_view([1, 2, 3], 2), sliding_window_view(v, 2, writeable=True)
    sliding_window_view(v, 2)[0] = 1; v -> ValueError
    list(M.T.flat), len(M.flat), M.flat.base is M, M.T.flat.copy(), list(e.flat), list(v[0].flat)
    f = M.flat; first = next(f), next(f); first, f.index, f.coords, len(list(f)), f.coords
    f = M.T.flat; f[5], f[-1], f[ix[0]], f[1:9:3], f[...], f[[[1, 2], [-3, 4]]], f[(ix,)], f[[]]
    M.T.flat[M.ravel() % 5 == 0], M.flat == 3, M.flat > M.T.flat, M.flat != 2, M.flat <= 4
    kept = M.flat[:2], M.flat[1]; M[...] = 9; kept
    M.flat[::5] += 1; M.T.flat[1] = 20; M.T.flat[3:8] = [30, 40]; M.flat[:2] = []; M
    M[:, ::2].flat[[[0, 5], [2, 3]]] = v[:3]; M.T.flat[M.ravel() > 8] = [-1, -2]; M
    M.T.flat = v; i.flat[ix] = 2.5; S.flat = w.flat; M, i, S
    M.flat[12] -> IndexError
    M.flat[1, 2] -> IndexError
    M.flat[M > 3] -> IndexError
    M.flat[w] -> IndexError
    M.flat[1] = [1, 2]; M -> ValueError
    np.broadcast_to(v, (2, 6)).flat[0] = 1; v -> ValueError
    list(np.ndenumerate(M[:2, ::-2])), list(np.ndenumerate(7))
    np.vectorize(max)(M, row), np.vectorize(divmod)(i, 3), np.vectorize(abs)(-2)
    np.vectorize(np.sign, otypes=[f4], cache=True)(i), np.vectorize(otypes="?")(bool)(i)
    np.vectorize(lambda x, *, by: by[x], excluded=["by"])(ix, by=w)
    np.vectorize(lambda line: line.max() - line[:2], signature="(n)->(k)")(M)
    np.vectorize(str)(ix).tolist(), np.vectorize(abs).__name__
    np.vectorize(abs)(e) -> ValueError
    np.shape([v, w]), np.ndim([[v[0], 1]]), np.size([v, range(6)], 1), np.shape(3), np.shape([])
    np.shape([v, M]) -> ValueError
    np.concatenate([[1], [2]]), np.tile([1, 2], 3), np.meshgrid(range(3), v), np.roll([v, w], 1)
    np.take([4, 5, 6], [ix[1], 2]), np.repeat([1, 2], [ix[2], 1]), np.pad(v, (ix[2], 1))
    np.diagonal(M).flags.writeable, np.rot90(np.diag(M)[None]), np.split(np.diag(M), 3)
    np.broadcast_arrays(np.diag(M), 1)[0][0] = 1; M -> ValueError
    element = v[0]; np.atleast_1d(element)[0] = 9; element
    np.put(np.diag(M), 0, 1) -> ValueError
    np.put_along_axis(np.diag(M), ix[1:], 1, 0) -> ValueError
    np.fill_diagonal(np.broadcast_to(v, (2, 6)), 1) -> ValueError
    np.place(np.diag(M), [1, 0, 0], 1) -> ValueError
    np.putmask(np.diag(M), [1, 0, 0], 1) -> ValueError
"""


@pytest.mark.parametrize("program", lines(PROGRAMS))
def test_agrees_with_numpy(program):
    code, error = split_error(program)

    def run(namespace):
        tricks = namespace.lib.stride_tricks
        names = Names(samples(), namespace.array)
        names.update(np=namespace, as_strided=tricks.as_strided)
        names.update(sliding_window_view=tricks.sliding_window_view)
        return names.run(code)

    if error:
        for namespace in np, numpy:
            with pytest.raises(error):
                run(namespace)
        return
    got, expected = run(np), run(numpy)
    assert_same(got, expected)
    assert_numpys_meaning(got, expected)


def test_widths_can_be_given_by_axis():
    assert np.pad(np.ones((2, 3, 4), "f4"), {-1: 2, 0: (1, 0)}).shape == (3, 3, 8)


def test_row_stack_is_deprecated():
    with pytest.warns(DeprecationWarning, match="call vstack"):
        assert np.row_stack([[1, 2], [3, 4]], dtype="i1").tolist() == [[1, 2], [3, 4]]


def test_a_matrix_is_refused_by_name():
    with pytest.raises(TypeError, match=r"numpy\.matrix"):
        np.r_["r", 1, 2]


@pytest.mark.parametrize(("shape", "strides"), [((7,), (4,)), ((2,), (-4,)), ((2,), (2,))])
def test_strides_must_stay_inside_the_memory_and_aligned(shape, strides):
    with pytest.raises(ValueError, match=r"outside the memory|no multiple"):
        np.lib.stride_tricks.as_strided(np.ones(6, "f4"), shape, strides)


def test_writing_device_values_into_a_host_array_is_an_unasked_copy():
    host = numpy.zeros((2, 2), "i4")
    with pytest.raises(np.HostCopyError):
        np.fill_diagonal(host, np.arange(1, 3))
    with np.host_copies("allow"):
        np.fill_diagonal(host, np.arange(1, 3))
        np.put(host, np.arange(1, 2), 7)
    assert host.tolist() == [[1, 7], [0, 2]]
