import numpy as np
import pytest
from comparing import on
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import array_shapes

import anycl as cl
import anycl.array as ca
from anycl import algorithm, scan

TABLE = np.random.default_rng(2026).integers(-1, 3, (4, 6))


def assert_same(actual, expected):
    if isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair)
    else:
        expected = np.asarray(expected)
        expected = expected.astype(on(actual.context.devices[0], expected.dtype))
        np.testing.assert_array_equal(actual.get(), expected, strict=True)


@pytest.mark.parametrize(
    "expression",
    [
        "a.astype('u1').cumsum()",
        "(a > 0).cumsum(1, bool)",
        "a.astype('f2').cumsum(0)",
        "np.cumprod(a.astype('c8') + 1j, -1)",
        "a[1, 1, ...].cumsum(0)",
        "np.nancumsum(np.where(a == 1, np.nan, a))",
        "np.cumulative_sum(a, axis=1, include_initial=True)",
        "np.add.accumulate(a)",
        "a.T.nonzero()",
        "np.argwhere(a)",
        "np.argwhere(a[0, 0, ...] * 0 + 1)",
        "np.count_nonzero(a, axis=0)",
        "np.compress([0, 1, 1], a, axis=1)",
        "np.extract(a, a + 1)",
        "a.repeat(2, axis=0)",
        "a.repeat([0, 2, 0, 3], axis=0)",
        "np.repeat(a, (a + 1).ravel())",
        "a.repeat([0] * 6, axis=1)",
    ],
)
def test_agrees_with_numpy(queue, expression):
    on_device = eval(expression, {"np": np, "a": ca.to_device(queue, TABLE)})
    assert_same(on_device, eval(expression, {"np": np, "a": TABLE}))


@pytest.mark.parametrize(
    ("expression", "error"),
    [
        ("a.cumsum(2)", np.exceptions.AxisError),
        ("a.repeat(-1)", ValueError),
        ("a.repeat([1, -1, 1, 1], 0)", ValueError),
        ("a.repeat([1, 2], 0)", ValueError),
        ("np.compress([1] * 5, a, axis=0)", IndexError),
        ("a[0, 0, ...].nonzero()", ValueError),
    ],
)
def test_refuses_what_numpy_refuses(queue, expression, error):
    for a in (TABLE, ca.to_device(queue, TABLE)):
        with pytest.raises(error):
            eval(expression, {"np": np, "a": a})


@given(shape=array_shapes(max_dims=2, min_side=0, max_side=40), data=st.data())
def test_cumsum_of_any_view(context, shape, data):
    host = np.arange(np.prod(shape)).reshape(shape) % 7
    view = tuple(data.draw(st.slices(size)) for size in shape)
    axis = data.draw(st.none() | st.integers(-1, len(shape) - 1))
    array = ca.to_device(cl.CommandQueue(context), host)
    assert_same(array[view].T.cumsum(axis), host[view].T.cumsum(axis))


@pytest.mark.parametrize(("given", "kept"), [("?", "i8"), ("u1", "u8"), ("i4", "i4")])
def test_pyopencls_cumsum_widens_only_small_types(queue, given, kept):
    event, result = ca.cumsum(ca.ones(queue, 300, given), return_event=True)
    event.wait()
    assert_same(result, np.arange(1, 301, dtype=kept))


@pytest.mark.parametrize("kind", [scan.GenericScanKernel, scan.GenericDebugScanKernel])
def test_segments_fetches_and_size(queue, kind):
    kernel = kind(
        queue.context,
        np.int32,
        "__global int *keys, __global int *ranks",
        "1",
        "across_seg_boundary ? b : a + b",
        "0",
        "ranks[i] = prev_item;",
        is_segment_start_expr="key != before",
        input_fetch_exprs=[("key", "keys", 0), ("before", "keys", -1)],
    )
    ranks = ca.full(queue, 7, -1, np.int32)
    kernel(ca.to_device(queue, np.int32([5, 5, 5, 2, 9, 9, 9])), ranks, size=6).wait()
    assert ranks.get().tolist() == [0, 1, 2, 0, 0, 1, -1]


def test_simple_scans_work_in_place_or_not(queue):
    array = ca.to_device(queue, np.int32([-3, -5, -1, -2]))
    exclusive = scan.ExclusiveScanKernel(queue.context, np.int32, "a + b", "0")
    assert exclusive(array, "new").get().tolist() == [0, -3, -8, -9]
    assert scan.InclusiveScanKernel(queue.context, np.int32, "max(a, b)")(array) is array
    assert array.get().tolist() == [-3, -3, -1, -1]


def test_template_scans_structs_with_an_argument_in_the_operation(queue):
    fields = np.dtype([("total", np.int32), ("most", np.float32)])
    dtype, _ = cl.tools.match_dtype_to_c_struct(queue.device, "scan_pair", fields)
    dtype = cl.tools.get_or_register_dtype("scan_pair", dtype)
    template = scan.ScanTemplate(
        "scan_t *pairs, int modulus",
        "pairs[i]",
        "make((a.total + b.total) %% modulus, %(pick)s(a.most, b.most))",
        "make(0, -INFINITY)",
        "pairs[i] = item",
        preamble="scan_t make(int total, float most) { scan_t made = {total, most}; return made; }",
        template_processor="printf",
    )
    pairs = ca.to_device(queue, np.array([(3, 1), (4, 5), (2, 2)], dtype))
    template.build(queue.context, [("scan_t", dtype)], [("pick", "fmax")])(pairs, 5)
    assert pairs.get().tolist() == [(3, 1), (2, 5), (4, 5)]


@pytest.mark.parametrize("size", [0, 70001])
def test_filters(queue, size):
    host = np.random.default_rng(1).integers(0, 5, size, dtype=np.int32)
    array, limit = ca.to_device(queue, host), [("limit", np.int32(2))]
    high, low, count, _ = algorithm.partition(array, "ary[i] > limit", limit)
    assert_same((high[: int(count)], low[: size - int(count)]), (host[host > 2], host[host <= 2]))
    kept, count, _ = algorithm.remove_if(array, "ary[i] > limit", limit)
    assert_same(kept[: int(count)], host[host <= 2])
    firsts, count, _ = algorithm.unique(array, "a / limit == b / limit", limit)
    assert_same(firsts[: int(count)], host[np.diff(host // 2, prepend=-1) != 0])


def test_lists_share_counts_and_drop_empty_ones(queue):
    builder = algorithm.ListOfListsBuilder(
        queue.context,
        [("owner", np.int32), ("half_of", np.float32), ("unused", np.int8)],
        """void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
               for (int k = 0; k < sizes[i]; ++k) { APPEND_owner(i); APPEND_half_of(k * 0.5f); }
           }""",
        "int *sizes",
        count_sharing={"half_of": "owner"},
        eliminate_empty_output_lists=["owner"],
    )
    built, _ = builder(queue, 4, ca.to_device(queue, np.int32([0, 2, 0, 1])), omit_lists=["unused"])
    owner = built["owner"]
    assert (list(built), owner.count, owner.num_nonempty_lists) == (["owner", "half_of"], 3, 2)
    assert built["half_of"].lists.get().tolist() == [0, 0.5, 0]
    parts = (owner.lists, owner.starts, owner.nonempty_indices, owner.compressed_indices)
    assert [part.get().tolist() for part in parts] == [
        [1, 1, 3],
        [0, 2, 3],
        [1, 3],
        [0, 0, 1, 1, 2],
    ]


def test_values_are_grouped_by_their_keys(queue):
    keys, values = ca.to_device(queue, np.int32([3, 0, 3, 1])), ca.arange(queue, 4, dtype=np.int64)
    starts, lists, _ = algorithm.KeyValueSorter(queue.context)(queue, keys, values, 5, np.int32)
    assert (starts.get().tolist(), lists.get().tolist()) == ([0, 1, 2, 2, 4, 4], [1, 3, 0, 2])


def test_cumsum_can_be_the_first_function_used(pocl_machine):
    assert pocl_machine.run("from anycl.array import cumsum; print(cumsum.__name__)") == "cumsum"


def test_an_input_with_effects_runs_once(queue):
    kernel = scan.GenericScanKernel(
        queue.context, np.int32, "int *seen, int *sums", "++seen[i]", "a + b", "0", "sums[i] = item"
    )
    seen, sums = ca.zeros(queue, (2, 140001), np.int32)
    kernel(seen, sums)
    assert_same((seen, sums), (np.ones(140001, np.int32), np.arange(1, 140002, dtype=np.int32)))
