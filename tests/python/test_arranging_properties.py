"""Hypothesis compares subscripts, and the functions that arrange arrays, with NumPy.

ANYCL_TEST_EXAMPLES sets how many examples each test draws.
"""

import numpy as np
import pytest
from comparing import IS_LONG, as_in_numpy, assert_same, has_float64, large_unless_simulated
from function_checks import assert_numpys_meaning
from hypothesis import assume, given, strategies as st
from hypothesis.extra import numpy as hnp
from test_array_properties import examples, views

import anycl.array as cla
import anycl.numpy as anp

#: Most examples build a kernel for their layout, so the quick suite draws few.
FEW = examples(300 if IS_LONG else 6)
SHAPES = hnp.array_shapes(min_dims=1, max_dims=3, min_side=0, max_side=5)


def assert_alike(queue, function, *hosts):
    """The function gives the same on ndarrays as in NumPy, or raises the same kind of error."""

    def run(place):
        def placed(value):
            if isinstance(value, tuple):
                return tuple(map(placed, value))
            return place(value) if isinstance(value, np.ndarray) else value

        with as_in_numpy(queue.device):
            try:
                return function(*map(placed, hosts))
            except (IndexError, ValueError, TypeError) as error:
                return error

    expected = run(np.copy)
    with anp.host_copies("raise"):
        got = run(lambda host: anp.asarray(host, device=queue))
    if isinstance(expected, Exception) or isinstance(got, Exception):
        assert isinstance(got, type(expected)), (got, expected)
    else:
        assert_same(got, expected)
        assert_numpys_meaning(got, expected)


@st.composite
def subscripts(draw, shape):
    """Any mix of indices, of which a few are out of bounds or do not broadcast."""
    items, rest = [], list(shape)
    common = draw(hnp.array_shapes(min_dims=1, max_dims=2, min_side=0, max_side=3))
    kinds = "slice integer array array list open mask new ellipsis boolean element".split()
    for kind in draw(st.lists(st.sampled_from(kinds), max_size=4)):
        if kind in ("new", "boolean"):
            items.append(None if kind == "new" else draw(st.booleans()))
        elif kind == "ellipsis" and not any(item is ... for item in items):
            items.append(...)
            del rest[: draw(st.integers(0, len(rest)))]
        elif kind == "mask" and rest:
            count = draw(st.integers(1, len(rest)))
            items.append(draw(hnp.arrays(bool, tuple(rest[:count]))))
            del rest[:count]
        elif rest:
            length = rest.pop(0)
            positions = st.integers(-length, max(length - 1, 0))
            lengths = {"element": (), "open": (2,) + (1,) * len(rest)}.get(kind, common)
            array = draw(hnp.arrays(np.int64, lengths, elements=positions))
            others = {"slice": draw(st.slices(length)), "integer": draw(positions)}
            items.append(array.tolist() if kind == "list" else others.get(kind, array))
    return tuple(items)


@examples(1000 if IS_LONG else 12)
@given(hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4), st.data())
def test_subscripts(queue, shape, data):
    base, view = data.draw(views(shape))
    subscript = data.draw(subscripts(shape))
    takes_number = data.draw(st.booleans())

    def read(a, subscript):
        return view(a)[subscript], np.may_share_memory(view(a)[subscript], a)

    def write(a, values, subscript):
        # A repeated position gets the same value each time, as any of them may win.
        view(a)[subscript] = 77 if takes_number else view(values)[subscript]
        return a

    assert_alike(queue, read, base, subscript)
    assert_alike(queue, write, base, base + 100, subscript)


@FEW
@given(SHAPES, st.data())
def test_delete_and_insert(queue, shape, data):
    base, view = data.draw(views(shape))
    axis = data.draw(st.integers(0, len(shape) - 1))
    positions = st.integers(-shape[axis], shape[axis])
    where = data.draw(positions | st.slices(shape[axis]) | st.lists(positions, max_size=4))
    count = np.arange(shape[axis])[where].size if isinstance(where, slice) else np.size(where)
    values = np.arange(count, dtype=np.int32).reshape((count,) + (1,) * (len(shape) - 1 - axis))
    assert_alike(queue, lambda a: np.delete(view(a), where, axis), base)
    assert_alike(queue, lambda a, new: np.insert(view(a), where, new, axis), base, values)


@FEW
@given(SHAPES, st.data())
def test_pad(queue, shape, data):
    base, view = data.draw(views(shape))
    pairs = hnp.arrays(np.int64, (len(shape), 2), elements=st.integers(1, 4))
    keywords = {
        "constant": {"constant_values": pairs},
        "edge": {},
        "wrap": {},
        **{
            mode: {"reflect_type": st.sampled_from(["even", "odd"])}
            for mode in ("reflect", "symmetric")
        },
        **{mode: {"stat_length": pairs} for mode in ("maximum", "minimum", "mean", "median")},
    }
    if has_float64(queue.device):  # Rounding down makes the last bit matter.
        keywords["linear_ramp"] = {"end_values": pairs}
    mode = data.draw(st.sampled_from(list(keywords)))
    given = data.draw(st.fixed_dictionaries({}, optional=keywords[mode]))
    widths = data.draw(hnp.arrays(np.int64, (len(shape), 2), elements=st.integers(0, 13)))
    assert_alike(queue, lambda a: np.pad(view(a), widths, mode, **given), base)


@pytest.mark.parametrize("edges", [[49, 98], [49, 0]])
def test_a_ramp_of_integers_rounds_as_numpys_does(queue, needs_float64, edges):
    widths = (49, 0), (0, 0)
    assert_alike(queue, lambda a: np.pad(a, widths, "linear_ramp"), np.int32([edges]))


@FEW
@given(hnp.array_shapes(max_dims=2, min_side=0, max_side=20), st.data())
def test_bits(queue, shape, data):
    base, view = data.draw(views(shape))
    axis = data.draw(st.none() | st.integers(0, len(shape) - 1))
    order = data.draw(st.sampled_from(["big", "little"]))
    count = data.draw(st.none() | st.integers(-30, 30))
    flags, bytes_ = (base % 2).astype(np.uint8), base.astype(np.uint8)
    assert_alike(queue, lambda a: np.packbits(view(a), axis, order), flags)
    # NumPy leaves the padding undefined if there are no bytes.
    assume(0 not in shape)
    assert_alike(queue, lambda a: np.unpackbits(view(a), axis, count, order), bytes_)


@pytest.mark.parametrize("order", ["big", "little"])
def test_aligned_bytes_of_any_value_are_packed_as_words(queue, order):
    values = np.arange(0, 256, large_unless_simulated(1, 32), dtype=np.uint8)
    patterns = np.unpackbits(np.arange(256, dtype=np.uint8))
    flags = np.outer(values, patterns)
    assert_alike(queue, lambda a: np.packbits(a, 1, order), flags)
    assert_alike(queue, lambda a: np.packbits(a.ravel()[8:-3] > 9, 0, order), flags)


@examples(60)
@given(st.integers(0, 12), st.integers(0, 12), st.integers(-14, 14))
def test_triangles(queue, rows, columns, k):
    def triangles(a):
        return np.tril_indices_from(a, k), np.triu_indices_from(a, k)

    assert_alike(queue, triangles, np.empty((rows, columns), bool))


@pytest.mark.parametrize("k", [-(2**63), -7, 0, 2**63 - 1])
def test_the_rows_of_a_large_triangle_start_in_the_right_places(queue, k):
    size = large_unless_simulated(6000 if IS_LONG else 700, 60)
    matrix = cla.empty(queue, (size, size + 9), bool)
    near_k = min(max(k, -size), size + 9)
    for function in np.tril_indices_from, np.triu_indices_from:
        got, expected = function(matrix, k), function(np.empty(matrix.shape, bool), near_k)
        assert all(np.array_equal(x.get(), y) for x, y in zip(got, expected, strict=True))


@examples(60 if IS_LONG else 6)
@given(st.integers(0, 12), st.integers(0, 4), st.integers(1, 7), st.booleans())
def test_fill_diagonal(queue, rows, columns, count, wrap):
    def filled(a, values):
        np.fill_diagonal(a.T, values, wrap)
        return a

    assert_alike(queue, filled, np.zeros((columns, rows), np.int32), np.arange(1, count + 1))


@examples(3000 if IS_LONG else 150)
@given(st.data())
def test_shares_memory(queue, data):
    def layout():
        dtype = np.dtype(data.draw(st.sampled_from(["u1", "i2", "f4", "c8"])))
        shape = data.draw(hnp.array_shapes(min_dims=0, max_dims=3, max_side=5))
        strides = [dtype.itemsize * data.draw(st.integers(-20, 20)) for _ in shape]
        return dtype, data.draw(st.integers(-20, 20)), shape, strides

    def views_of(memory, as_strided):
        for dtype, start, shape, strides in layouts:
            yield as_strided(memory[4096:].view(dtype)[20 + start :], shape, strides)

    layouts = layout(), layout()
    expected = np.shares_memory(*views_of(np.empty(8192, "u1"), np.lib.stride_tricks.as_strided))
    assert (
        np.shares_memory(*views_of(cla.empty(queue, 8192, "u1"), anp.lib.stride_tricks.as_strided))
        == expected
    )


def test_long_interleaved_views_are_told_apart_in_few_steps(queue):
    vector = cla.empty(queue, 600_000, "f4")
    cube = vector.reshape(100, 100, 60)
    assert not np.shares_memory(vector[::6], vector[1::4], max_work=10)
    assert not np.shares_memory(cube[:, ::2], cube[::3, 1::2], max_work=10)
    assert np.shares_memory(vector[::997], vector[5::991], max_work=10_000) == bool(
        set(range(0, 600_000, 997)) & set(range(5, 600_000, 991))
    )
