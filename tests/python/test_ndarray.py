"""An ndarray has NumPy's meaning, where an Array has PyOpenCL's."""

import bisect
import collections
import copy
import datetime
import json
import numbers
import pickle
import statistics
from fractions import Fraction

import numpy
import pandas
import pytest
from comparing import assert_same, lines, split_error
from hypothesis import given, strategies as st

import anycl as cl
import anycl.array as cla
import anycl.numpy as np


@pytest.fixture(autouse=True)
def on_the_device_under_test(context):
    with np.default_device(context), np.host_copies("raise"):
        yield


#: Each program ends in an expression, which must give the same in NumPy.
PROGRAMS = """
    a[0], a[1] = a[1], a[0]; a
    m[0], m[1] = m[1], m[0]; m
    total = a[0]; total += a[1]; total, a
    total = a.sum(); kept = total; total /= 4; total, kept
    kept = [a[0]]; a += 1; kept.append(a[0]); a[0] = 9; kept
    items = list(a); a[:] = 0; items
    rows = list(m); m[:] = 0; rows
    cell = m[1, 2, ...]; cell += 1; m
    cell = np.array(3, "i4"); alias = cell; cell += 1; alias
    cell = np.zeros_like(a[0]); alias = cell; cell += 1; alias
    element = a[1]; np.asarray(element)[...] = 7; element.reshape(1)[0] = 8; element
    a[1] += 5; a[a.argmin()] -= 3; a
    row = m[m[:, 0].argmax()]; row[:] = 0; m
    row = m[np.array(1)]; row[:] = 0; m
    c = m.T.copy(); c.ravel()[:] = 0; c, c.strides, copy.copy(m.T).strides, np.copy(m.T).strides
    {a[1]: 5}[2], a[2] in {3, 4}, len(set(np.array([1, 1, 2], "i4")))
    sorted(collections.Counter(a // 2).values())
    hash(a) -> TypeError
    [7] * a[1], a[1] * (7,), list(range(a[2])), "abcd"[a[1]]
    repr(a[1]), str(m[1, 1] / 4), f"{m[1, 1]:.2f}", repr(np.array(2, "i4")), repr(m), str(m)
    round(m[1, 1] / 4), int(m[1, 1]), m[1, 1].is_integer()
    np.isscalar(a[0]), np.isscalar(a[0, ...]), np.iterable(a[0]), np.iterable(a)
    iter(a[0, ...]) -> TypeError
    a.fill(3) is None, a
    (m > 2).any(1), (m > 2).all(0, keepdims=True), m.astype("i1", "F").strides
    (a == None).tolist(), (a != None).all()
    a.base is None, a[1:][1:].base is a, a[[0]].flags.owndata, a[1:].flags["OWNDATA"]
    a.flags.writeable = False; a[0] = 1 -> ValueError
    a.setflags(write=False); a[1:].T[...] = 1 -> ValueError
    a.setflags(write=False); a += 1 -> ValueError
    a.setflags(write=False); a.sort() -> ValueError
    a.setflags(write=False); np.add(a, 1, out=a) -> ValueError
    a.setflags(write=False); np.cumsum(a, out=a) -> ValueError
    a.setflags(write=False); a[1:].setflags(write=True) -> ValueError
    a.setflags(write=False); b = a.copy(); b += a; a.setflags(write=True); a[0] = 5; a, b
    np.broadcast_to(a, (2, 4))[0] = 1 -> ValueError
    m.diagonal()[0] = 1 -> ValueError
    m.T.view("i2") -> ValueError
    a.byteswap(), (m + 1j).byteswap().view("u4"), a.byteswap(True), a
    b = a.copy(); b.resize((2, 3), refcheck=False); b
    m.T.flat[1:3] = 9; a.flat = [5, 6]; m, a, np.array(m.T.flat), m.flat[4]
    b = a[::-1].copy(); b.partition(1); b[1]
    np.array([a[0], a[1] * 2]), np.array([[m[0, 0], np.float32(2)], m[1, :2]]), np.array([a, a])
    np.array([a[0], 2.5], "f4"), np.sum([a.max(), a.min()]), a[[a[0], 0]], a + [a[0]] * 4
    m[0] = [a[3], 1, a[1]]; m
    np.array([a, a[1:]]) -> ValueError
    np.asarray(a) is a, np.array(a) is a, np.asarray(m, "f4") is m, np.array(a, ndmin=2).shape
    np.asarray(a, "f4", copy=False) -> ValueError
    np.asarray([1], copy=False) -> ValueError
    np.require(m.T, "f4", "C").strides, np.require(m, None, ["W", "O"]) is m
    np.asarray_chkfinite(m / np.float32(0)) -> ValueError
    np.full(2, a[1]), np.full((2, 4), a), np.full(2, 7), np.ones((), "i1"), np.eye(2, 3, 1, "i1")
    np.eye(2, k=2**63, dtype="i1"), np.tri(2, k=-9, dtype="i1"), np.tri(2, k=9, dtype="i1")
    np.full(2, 300, "i1") -> OverflowError
    np.arange(a[3]) + 0 * a, np.arange(stop=3), np.arange(1, 2, 0.25, "f4"), np.tri(2, 3, 1, "i1")
    np.zeros(a[1], "i1"), np.zeros((a[1], 1), "i1"), np.zeros_like([[1, 2]], shape=a[1])
    np.sqrt(4.0), np.add([1, 2], 1), np.multiply(2, range(3)), np.add.reduce([1, 2])
    out = np.zeros(2, "i8"); np.add([1, 2], 3, out); out
    np.add.nin, np.add.identity, np.abs is np.absolute, np.add.__name__, repr(np.sin)
    b = pickle.loads(pickle.dumps([a, a[1]])); kept = b[1]; b[1] += 1; b[0][0] = 8; b, kept
    [pickle.loads(pickle.dumps(each)) is each for each in (np.sin, np.sum, np.amax, np.zeros)]
    list(reversed(a)), bytes(a) == a.tobytes(), round(m[1, 1] / 3, 1), hasattr(a[0], "__len__")
    np.finfo(np.float32).eps, np.iinfo(a.dtype).max, np.can_cast(np.int8, "i2")
    len(a[0]) -> TypeError
    [isinstance(x, k) for x in (a[0], m[0, 0], a[0] > 0) for k in (numbers.Integral, numbers.Real)]
    np.zeros(a[:2] + 1, "i1"), np.transpose(m, np.argsort([1, 0])), m.reshape(a[2:0:-1])
    np.random.random(a[:2]).shape, np.ones_like(a, shape=a[:2]), json.dumps(np.max([1, 2]) / 1)
    k = np.array(list("abab")); a[k == "a"], np.where(k == "b", 1, 0), k[a[1]] + "c"
    np.unique(["b", "a", "b"], return_inverse=True), np.array(["1.5"]).astype("f4")
    np.diff(np.arange("2020-01", "2020-04", dtype="M8[M]")), np.negative(np.array([1], "m8[s]"))
    np.ravel(np.empty((2, 2), object)).tolist() == [None] * 4, np.full(2, "x"), np.zeros_like(["a"])
    s = np.zeros(2, [("id", "i4"), ("m", "f8")]); s["m"][1] = 2; np.sort(s, order="m")["id"]
    s = pandas.Series([1, None, 3], [7, 8, 9]); np.mean(s), np.argmax(s), list(np.cumsum(s).index)
    np.sum(np.ma.masked_equal([1, 2], 2)), np.asarray(pandas.Series([1, 2])) + a[0]
    np.mean(axis=0, a=np.ma.masked_equal([1, 2], 2)), a == np.array(list("abcd")), a[0] != "x"
    np.mean(a=pandas.Series([1, None])), np.linalg.norm(pandas.Series([3, 4])) == 5
    [isinstance(x, np.generic) for x in (np.linalg.norm([3.0, 4.0]), np.add.reduce([1, 2]))]
    type(m[0, 1])(3), a.astype(type(m[0, 0])), type(a[0]).__name__, statistics.mean(m[0])
    a[2].numerator, a[2].bit_count(), (m[0, 1] / 4).as_integer_ratio(), hasattr(a[0], "hex")
    bisect.bisect(np.cumsum(a), 4), str(Fraction(int(a[0]), a[1]))
    np.format_float_positional(m[0, 1] / 8 + np.float32(0.1)), np.format_float_scientific(0.5)
"""

#: These meet data that only the host can compute with, so they copy arrays there.
PROGRAMS_WITH_THE_HOST = """
    np.datetime64("2020-01-01") + a, a * np.timedelta64(1, "h"), a[1] * np.timedelta64(1, "s")
    (datetime.date(2020, 1, 1) + a * datetime.timedelta(1))[-1].day
    str(a[0] + Fraction(1, 2)), (a * np.array([10**30] * 4))[1] == 2 * 10**30
    alias = m; m *= np.longdouble(2); alias, (a * np.longdouble(2)).dtype.name
    np.where(a > 2, a, None).tolist() == [None, None, 3, 4], len(np.array([a, a[:2]], object)[1])
    row = m[1]; row *= pandas.Series([1, 2, 3], dtype="f4"); m
    s = pandas.Series([4, 3, 2, 1]); (s > a).tolist(), (a > s).tolist(), np.maximum(s, a).tolist()
    s = pandas.Series([4, 3, 2, 1]); s[a > 2].tolist(), s.iloc[a > 2].tolist(), list(s.index[a > 2])
    [each.tobytes().hex() for each in (a.astype(">i2"), np.array(a, ">i2"), np.ones(1, ">i2"))]
    numpy.arange(3).clip(a[0], 5).tolist(), np.where(a > 2, None, None).tolist() == [None] * 4
    (m[0, 2] * np.polynomial.Polynomial([0, 1])).coef.tolist()
    pandas.DataFrame(m.T, index=a[:3]).index.tolist(), pandas.cut(a, a[::3]).codes.tolist()
"""


def run(code, xp):
    names = {"np": xp, "numpy": numpy, "copy": copy, "pickle": pickle, "collections": collections}
    names |= {"json": json, "numbers": numbers, "pandas": pandas, "bisect": bisect}
    names |= {"datetime": datetime, "statistics": statistics, "Fraction": Fraction}
    names["a"] = xp.array([1, 2, 3, 4], "i4")
    names["m"] = xp.arange(6, dtype="f4").reshape(2, 3).copy()
    *statements, last = code.split("; ")
    with numpy.errstate(all="ignore"):
        exec("\n".join(statements), names)
        return eval(last, names) if " = " not in last and "+= " not in last else exec(last, names)


@pytest.mark.parametrize("program", lines(PROGRAMS))
def test_a_program_does_what_it_does_in_numpy(program):
    code, error = split_error(program)
    if not error:
        assert_same(run(code, np), run(code, numpy))
        return
    for xp in numpy, np:
        with pytest.raises(error):
            run(code, xp)


@pytest.mark.parametrize("code", lines(PROGRAMS_WITH_THE_HOST))
def test_a_program_with_data_on_the_host_does_what_it_does_in_numpy(code):
    with np.host_copies("allow"):
        assert_same(run(code, np), run(code, numpy))


def test_an_operator_in_place_does_not_yield_to_another_librarys_array():
    import xarray

    a = alias = np.zeros(2, "i4")
    a += xarray.DataArray(np.array([1, 2], "i4"))
    assert a is alias and a.tolist() == [1, 2]


@pytest.mark.parametrize("kind", [np.ndarray, cla.Array])
def test_an_operator_in_place_refuses_what_it_cannot_add(kind):
    a = np.zeros(2, "i4").view(kind)
    with pytest.raises(TypeError, match="unsupported operand"):
        a += {}


def test_libraries_that_return_their_results_get_a_writable_copy():
    from scipy import ndimage, signal
    from scipy.spatial import distance

    a = np.ones(4, "f4")
    with np.host_copies("allow"):
        series = pandas.Series(a)
        series[0] = 2
        assert series.tolist() == [2, 1, 1, 1]
        assert signal.sosfilt(np.array([[2, 0, 0, 1, 0, 0]], "f4"), a).tolist() == [2] * 4
        with pytest.raises(ValueError, match="read-only"):
            ndimage.uniform_filter1d(a, 2, output=a)
        with pytest.raises(ValueError):
            distance.pdist([[0], [1]], out=np.zeros(1))


def test_a_formatter_prints_the_elements():
    with np.printoptions(formatter={"int": hex}):
        assert (str(np.arange(2)), repr(np.arange(1))) == ("[0x0 0x1]", "array([0x0])")


def test_each_class_turns_into_the_other_without_a_copy(queue):
    array = cla.zeros(queue, 3, "i4")
    ours = np.asarray(array)
    back = ours.view(cla.Array)
    ours[0] = 1
    back[1].fill(2)
    assert (type(ours), type(back), type(back + 1)) == (np.ndarray, cla.Array, cla.Array)
    assert array.tolist() == [1, 2, 0]


def test_a_result_of_both_classes_is_an_ndarray(queue):
    array, ours = cla.zeros(queue, 3, "i4"), np.ones(3, "i4")
    results = array + ours, ours + array, numpy.add(array, ours), np.where(array, array, ours)
    assert {type(each) for each in results} == {np.ndarray}
    assert isinstance(ours.with_queue(queue).sum(), np.scalar)


def test_kernels_and_pyopencls_functions_take_an_ndarray(queue):
    a = np.zeros(3, "i4")
    source = "kernel void count(global int *a) { a[get_global_id(0)] += get_global_id(0); }"
    count = cl.Program(queue.context, source).build().count
    count(a.queue, a.shape, None, a)
    count(a.queue, a.shape, None, a.data)
    assert a.tolist() == [0, 2, 4]
    assert (cla.sum(a), cla.any(a), cla.all(a, queue)) == (6, True, False)
    assert cla.maximum(a, a + 1, out=a) is a


def test_a_subclass_is_finalised_as_in_numpy():
    class Labelled(np.ndarray):
        def __new__(cls, values):
            return np.asarray(values).view(cls)

        def __array_finalize__(self, parent):
            self.label = getattr(parent, "label", "none")

    a = Labelled([1, 2, 3])
    assert a.label == "none"
    a.label = "speed"
    assert (a[1:].label, (a * 2).label) == ("speed", "speed")
    assert (type(np.asarray(a)), type(np.asanyarray(a))) == (np.ndarray, Labelled)


def test_a_write_to_a_copy_on_the_host_is_refused_and_not_lost():
    a = np.arange(3)
    with np.host_copies("allow"):
        with pytest.raises(ValueError, match="read-only"):
            numpy.asarray(a)[0] = 1
        assert numpy.array(a).flags.writeable and np.asnumpy(a).flags.writeable
        assert np.where(a > 0, "yes", "no").tolist() == ["no", "yes", "yes"]
        assert a.astype(str).tolist() == ["0", "1", "2"]


def test_kept_elements_keep_no_copies_of_their_array():
    a = np.zeros(1 << 18, "f4")
    cl._core.reset_pool_peak(a)
    before, history = cl._core.pool_peak_bytes(a), []
    for _ in range(40):
        a += 1
        history.append(a[0])
    assert np.array(history).tolist() == list(range(1, 41))
    assert cl._core.pool_peak_bytes(a) - before < 10 * a.nbytes


@given(
    shape=st.lists(st.sampled_from([1, 2, 6, 7, 8, 13]), min_size=1, max_size=3),
    edge=st.integers(0, 3),
    width=st.integers(20, 80),
    dtype=st.sampled_from(["f4", "i8"]),
)
def test_a_summary_prints_as_in_numpy(context, shape, edge, width, dtype):
    host = (numpy.arange(numpy.prod(shape)) ** 2).reshape(shape).astype(dtype)
    a = np.asarray(host)
    with np.printoptions(threshold=5, edgeitems=edge, linewidth=width):
        assert (repr(a), str(a)) == (repr(host), str(host))
        assert repr(a.view(cla.Array)) == repr(host).replace("array", "Array")


def test_printing_downloads_only_what_it_shows():
    huge = np.broadcast_to(np.array(1, "i1"), (1 << 25, 1 << 25))
    assert repr(huge) == repr(numpy.broadcast_to(numpy.int8(1), huge.shape))
