"""What docs/kernels.md says of users' kernels: their meaning, their routes, views and checks."""

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla
from anycl import algorithm, elementwise, scan
from anycl.elementwise import ElementwiseKernel
from anycl.reduction import ReductionKernel
from anycl.scan import GenericScanKernel

pytest_plugins = ["kernel_variants"]

RAMP = np.arange(8, dtype=np.float32)
XY = "float *x, float *y"


@pytest.fixture
def gpu(queue_with_variant):
    return queue_with_variant("gpu")


@pytest.fixture
def gate(context):
    return cl.UserEvent(context)


def on(queue, *hosts):
    return [cla.to_device(queue, np.asarray(host)) for host in hosts]


def running_sum(context, output="y[i] = item", source="x[i]", **keywords):
    return GenericScanKernel(context, np.float32, XY, source, "a + b", "0", output, **keywords)


def route(kernel, *arguments):
    return kernel._kernel.route(arguments)


# Routes


@pytest.mark.parametrize(
    ("operation", "keywords"),
    [
        ("y[i] += 2 * x[i]", {}),
        ("y[i] = sin(x[i]) * M_PI_F + convert_float(n - i)", {}),
        ("if (x[i] < 0) PYOPENCL_ELWISE_CONTINUE; float t = x[i]; y[i] = t * t; // y[0]", {}),
        ("y[i] = twice(x[i])", {"preamble": "float twice(float v) { return 2 * v; }"}),
        ("y[i] = x[i]", {"options": ["-cl-fast-relaxed-math", "-I", "/usr/local/my headers"]}),
    ],
)
def test_simple_operations_are_fast(gpu, operation, keywords):
    kernel = ElementwiseKernel(gpu.context, XY, operation, **keywords)
    x, y = on(gpu, RAMP, RAMP)
    assert route(kernel, x, y) == route(kernel, x, x) == "elements"


def test_simple_reductions_scans_and_templates_are_fast(gpu):
    x, y = on(gpu, RAMP, RAMP)
    dot = ReductionKernel(gpu.context, np.float32, "0", "a + b", "x[i] * y[i]", XY)
    assert route(dot, x, y) == route(dot, x, x) == "elements"
    running = running_sum(gpu.context, source="sin(x[i])")
    assert (route(running, x, y), route(running, x, x)) == ("direct", "in place")
    template = elementwise.ElementwiseTemplate("T *x, T *y", "y[i] = (T) 2 * x[i]")
    assert route(template.build(gpu.context, {"T": np.float32}), x, y) == "elements"


@pytest.mark.parametrize(
    ("operation", "keywords", "expected"),
    [
        ("y[i] = x[i]", {"preamble": "#define UNUSED"}, "pointers"),
        ("y[i] = x[i]", {"preamble": "%:define UNUSED"}, "pointers"),
        ("y[i] = x[i]", {"options": "-D UNUSED"}, "pointers"),
        ("y[i] = x[i]", {"options": "-cl-std=CL2.0"}, "pointers"),
        ("y[i] = x[i]", {"preamble": "#include <pyopencl-complex.h>"}, "pointers"),
        ("y[i] = x[i]", {"preamble": '#include "mine.h"'}, "grid"),
        ("y[i] = x[i]", {"preamble": "??=define UNUSED"}, "grid"),
        ("y[i] = x[i]", {"options": "-include mine.h"}, "grid"),
        ("y[i] = x[i]", {"after_loop": ";"}, "grid"),
        ("y[i] = get_global_id(0)", {}, "grid"),
        ("y[i] = mine()", {"preamble": "int mine(void) { return get_local_id(0); }"}, "grid"),
        ("y[i] = G(id)(0)", {"preamble": "#define G(what) get_global_ ## what"}, "grid"),
    ],
)
def test_any_doubt_runs_the_code_as_written(gpu, operation, keywords, expected):
    kernel = ElementwiseKernel(gpu.context, XY, operation, **keywords)
    assert route(kernel, *on(gpu, RAMP, RAMP)) == expected


# Meaning


def test_a_write_through_a_macro_is_kept(gpu, tmp_path):
    (tmp_path / "swap.h").write_text("#define SWAP(a, b) { float t = a; a = b; b = t; }\n")
    keywords = {"preamble": '#include "swap.h"', "options": ["-I", str(tmp_path)]}
    x, y = on(gpu, RAMP, -RAMP)
    ElementwiseKernel(gpu.context, XY, "SWAP(x[i], y[i])", **keywords)(x, y)
    ElementwiseKernel(gpu.context, XY, "ADD(y[i], x[i])", options="-DADD(a,v)=a+=v")(x[::2], y[::2])
    assert (x.tolist(), y.tolist()) == ((-RAMP).tolist(), [0, 1, 0, 3, 0, 5, 0, 7])


@pytest.mark.short
def test_each_work_item_runs_loop_prep_and_after_loop_once(queue):
    kernel = ElementwiseKernel(
        queue.context,
        "int *rounds, int *owners, int *totals",
        "rounds[i] = done++; owners[i] = work_group_start + lid",
        loop_prep="int done = 0",
        after_loop="atomic_add(totals, done); atomic_inc(totals + 1); totals[2] = gsize",
    )
    count = 20_001
    rounds, owners, totals = on(queue, *np.zeros((2, count), np.int32), np.int32([0, 0, 0]))
    kernel(rounds, owners, totals)
    elements, items, size = totals.tolist()
    assert (elements, items) == (count, size)
    assert (rounds.get() * size + owners.get() == np.arange(count)).all()


def test_a_group_shares_local_memory_from_loop_prep(queue, needs_groups):
    fill = "__local int doubled[128]; doubled[lid] = 2 * lid; barrier(CLK_LOCAL_MEM_FENCE)"
    (x,) = on(queue, np.int32([3, 1, 0]))
    ElementwiseKernel(queue.context, "int *x", "x[i] = doubled[x[i]]", loop_prep=fill)(x)
    assert x.tolist() == [6, 2, 0]


def test_a_range_shows_its_bounds(queue):
    (x,) = on(queue, np.zeros(9, np.int32))
    kernel = ElementwiseKernel(queue.context, "int *x", "x[i] = 100 * start + 10 * stop + step")
    kernel(x, range=slice(7, 2, -3))
    assert x.tolist() == [0, 0, 0, 0, 717, 0, 0, 717, 0]


def test_return_ends_one_element_and_parameters_hide_our_names(queue):
    (x,) = on(queue, np.zeros(20_000, np.int32))
    ElementwiseKernel(queue.context, "int *X, int n", "if (i % 2) return; X[i] = n")(x, 5)
    ElementwiseKernel(queue.context, "int *x, int lid, int n", "x[i] += lid * n")(x, 2, 3)
    ElementwiseKernel(queue.context, "int *x", "if (i < gsize / 2) return; x[i] = 0")(x)
    assert x[:4].tolist() == [11, 6, 11, 6]
    assert not x[-9000:].get().any()


def test_macros_and_functions_do_not_reach_the_engine(queues_of_each_variant):
    # An option would also reach the driver's own header, which may use these names.
    macros = "count index offset stride value width min(a,b) max(a,b)".split()
    keywords = {
        "options": [f"-D{name}=1" for name in "k plan shared splits tile walk".split()],
        "preamble": "".join(f"#define {macro} 0\n" for macro in macros)
        + "float sum(float v) { return v; }",
    }
    for queue in queues_of_each_variant:
        x, y = on(queue, *np.ones((2, 5000), np.float32))
        total = ReductionKernel(
            queue.context, "f4", "0", "a + b", "sum(x[i])", XY, "sum", **keywords
        )
        running_sum(queue.context, "y[i] = k * item", **keywords)(x, y)
        assert (total(x, y).get(), y.tolist()) == (5000, list(range(1, 5001)))


def test_reductions_and_scans_see_what_pyopencls_do(queue):
    x, y = on(queue, np.float32([0, 0.5, 0]), np.float32([4, 0, 3]))
    assert ReductionKernel(queue.context, np.int8, "0", "a || b", "x[i]", XY)(x, y).get() == 1
    real_part = "cfloat_mul(cfloat_new(0, y[i]), cfloat_new(0, -1)).real"
    assert ReductionKernel(queue.context, np.float32, "0", "a + b", real_part, XY)(x, y).get() == 7
    preamble = "typedef char index_type; WITHIN_KERNEL float at(GLOBAL_MEM float *p) { return *p; }"
    output = "if (i == 1) continue; y[i] = (scan_type) item"
    running_sum(queue.context, output, "at(x + i)", preamble=preamble)(x, y)
    assert y.tolist() == [0, 0, 0.5]


def test_only_its_own_use_of_the_flag_leaves_restarts_to_a_scan(queue):
    x, y = on(queue, np.ones(4, np.float32), RAMP[:4])
    combine = "a + b /* across_seg_boundary */"
    GenericScanKernel(queue.context, "f4", XY, "x[i]", combine, "0", "y[i] = item", "i == 2")(x, y)
    assert y.tolist() == [1, 2, 1, 2]


def test_a_new_kernel_sees_a_changed_header_and_an_old_one_does_not(queue, tmp_path):
    preamble = f'#include "{(tmp_path / "value.h").as_posix()}"'
    kernels = []
    for value in (1, 2):
        (tmp_path / "value.h").write_text(f"#define VALUE {value}\n")
        x, y = on(queue, RAMP, RAMP)
        kernels.append(
            ElementwiseKernel(queue.context, "float *x", "x[i] = VALUE", preamble=preamble)
        )
        kernels[-1](y)
        total = ReductionKernel(queue.context, "i4", "0", "a + b", "VALUE", XY, preamble=preamble)
        _, count, _ = algorithm.copy_if(x, "ary[i] < VALUE", preamble=preamble)
        assert (y.tolist(), total(x, y).get(), count.get()) == ([value] * 8, 8 * value, value)
    kernels[0](y)
    assert y.tolist() == [1] * 8


def test_sort_keys_and_tests_may_hold_macros_and_comments(queue):
    keys, others = on(queue, np.int32([2, 0, 1]), np.int32([0, 2, 1]))
    arguments = "int *keys, int *others"
    for key, options in [("KEY[i]", "-DKEY=others"), ("(key_t) N - keys[i] // falling", None)]:
        sort = algorithm.RadixSort(queue.context, arguments, key, ["keys"], options=options)
        assert sort(keys, others)[0][0].tolist() == [2, 1, 0]
    firsts, count, _ = algorithm.unique(keys, "a == b || i == 1 // or the second")
    assert firsts[: int(count)].tolist() == [2, 1]
    _, count, _ = algorithm.copy_if(keys, "ary[i] < N", preamble="#define N 2")
    assert count.get() == 2


# Views


@pytest.mark.parametrize("const", ["const", ""])
def test_a_view_that_the_code_leaves_alone_is_not_written_back(queue, const):
    square = ElementwiseKernel(
        queue.context,
        f"float *y, {const} float *x",
        "y[i] = SQUARE(x[i])",
        preamble="#define SQUARE(v) ((v) * (v))",
    )
    same, overlapping = on(queue, RAMP, RAMP)
    square(same[::2], same[::2])
    square(overlapping[:4], overlapping[::2])
    assert same.tolist() == [0, 1, 4, 3, 16, 5, 36, 7]
    assert overlapping.tolist() == [0, 4, 16, 36, 4, 5, 6, 7]


def test_a_result_within_a_view_survives(queue):
    (x,) = on(queue, RAMP)
    total = ReductionKernel(queue.context, "f4", "0", "a + b", "*(x + i)", "float *x")
    total(x[::2], out=x[2])
    assert x[2].get() == 12


def test_a_view_takes_the_order_of_the_arrays_beside_it(queue):
    host = np.asfortranarray(RAMP[:6].reshape(3, 2))
    copy = ElementwiseKernel(queue.context, XY, "y[i] = x[i]")
    (x,) = on(queue, host)
    c, fortran = (cla.zeros(queue, (2, 2), np.float32, order) for order in "CF")
    for result in (c, fortran):
        copy(x[:2], result)
        assert result.tolist() == host[:2].tolist()
    add = ElementwiseKernel(queue.context, f"{XY}, float *z", "y[i] = x[i] + z[i]")
    with pytest.raises(ValueError, match=r"argument 'x' .* both the arrays in C order and"):
        add(x[:2], c, fortran)
    with pytest.raises(ValueError, match="one array is in C order and the other in Fortran order"):
        scan.InclusiveScanKernel(queue.context, np.float32, "a + b")(c, fortran)
    # As in PyOpenCL, contiguous arrays are seen in the order of their memory.
    copy(fortran, c)
    assert c.tolist() == host[:2].T.tolist()


def test_a_shifted_source_is_read_first(queue):
    (x,) = on(queue, np.arange(1000, dtype=np.float32))
    ElementwiseKernel(queue.context, XY, "y[i] = x[i]")(x[:-1], x[1:])
    assert x.tolist() == [0, *range(999)]


def test_a_view_is_copied_after_the_wait_list(queue, gate):
    x, source = on(queue, 0 * RAMP, RAMP)
    add = ElementwiseKernel(queue.context, "float *x", "x[i] += 1")
    add(x[::2]).wait()
    other = cl.CommandQueue(queue.context)
    filled = cl.enqueue_copy(other, x.data, source.data, wait_for=[gate])
    other.flush()
    done = add(x[::2], wait_for=[filled])
    queue.flush()
    gate.set_status(cl.command_execution_status.COMPLETE)
    done.wait()
    assert x.tolist() == [1, 1, 3, 3, 5, 5, 7, 7]


def test_in_doubt_all_but_const_arrays_are_ordered_as_written(queue, gate):
    x, y = on(queue, RAMP, RAMP)
    kernel = ElementwiseKernel(queue.context, "const float *x, float *y", "*(y + i) = x[i]")
    event = kernel(x, y, wait_for=[gate])
    is_written = [event in each.events for each in (x, y)]
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert is_written == [False, True]


# Checks


@pytest.mark.parametrize(
    ("operation", "keywords", "call", "index"),
    [
        ("y[i] = x[i]", {}, {}, 7),
        ("x[i] = y[i]", {}, {}, 7),
        ("y[i] = TWICE(x[i])", {"preamble": "#define TWICE(v) 2 * v"}, {}, 7),
        ("y[i] = k", {"loop_prep": "int k = 3"}, {}, 7),
        ("y[i] = 1", {}, {"range": slice(-1, 2)}, -1),
        ("y[i] = 1", {}, {"slice": slice(2, None, -1)}, 2),
        ("x[i] = y[i + 1]", {}, {}, 8),
        ("x[i] = y[8]", {}, {}, 8),
    ],
)
def test_an_array_that_is_sure_to_be_overrun_is_refused(queue, operation, keywords, call, index):
    x, y = on(queue, RAMP, RAMP)
    message = rf"argument 'y' \(float\*\): the code uses y\[{index}\], but the array has 2 elements"
    with pytest.raises(ValueError, match=message):
        ElementwiseKernel(queue.context, XY, operation, **keywords)(x, y[:2], **call)


def test_reductions_scans_and_sorts_check_sizes_too(queue):
    x, y = on(queue, RAMP, RAMP[:2])
    for kernel in (
        ReductionKernel(queue.context, np.float32, "0", "a + b", "x[i] * y[i]", XY),
        running_sum(queue.context),
        algorithm.RadixSort(queue.context, XY, "(int) y[i]", ["x"]),
    ):
        with pytest.raises(ValueError, match=r"the code uses y\[7\]"):
            kernel(x, y)
    with pytest.raises(ValueError, match=r"the code uses x\[8\]"):
        running_sum(queue.context)(x, x, size=9)


def test_short_tables_guarded_arrays_and_the_inside_of_a_grid_are_accepted(gpu):
    operation = """
        x[i] = table[0] + table[i % 2] + (i < 2 ? table[i] : 0) + inside[i - 1] + inside[i + 1];
        if (i >= 2) continue;
        y[i] = -1
    """
    kernel = ElementwiseKernel(gpu.context, f"{XY}, float *table, float *inside", operation)
    x, y, table, grid = on(gpu, RAMP[:4], RAMP[:4], np.float32([100, 10]), RAMP[:6])
    kernel(x, y[:2], table, grid[1:-1])
    assert (x.tolist(), y.tolist()) == ([302, 124, 206, 118], [-1, -1, 2, 3])


@pytest.mark.parametrize(("declared", "given"), [("cfloat_t", "f2"), ("half", "c8"), ("int", "f4")])
def test_an_array_of_another_number_type_is_refused(queue, declared, given):
    kernel = ElementwiseKernel(queue.context, f"{declared} *x", ";")
    with pytest.raises(TypeError, match=f"got an array of {np.dtype(given)}"):
        kernel(cla.empty(queue, 4, given))


@pytest.mark.parametrize(
    ("make", "place", "line"),
    [
        (lambda c: ElementwiseKernel(c, XY, "y[i] = oops"), "<operation>:1:8", "y[i] = oops"),
        (
            lambda c: ElementwiseKernel(c, XY, ";", loop_prep="\nint k = oops"),
            "<loop_prep>:2:9",
            "int k = oops",
        ),
        (
            lambda c: ElementwiseKernel(c, XY, ";", preamble="\n\noops k;"),
            "<preamble>:3:1",
            "oops k;",
        ),
        (
            lambda c: ReductionKernel(c, "f4", "0", "a + oops", "x[i]", XY),
            "<combine>:1:5",
            "a + oops",
        ),
        (lambda c: running_sum(c, "y[i] = oops"), "<output>:1:8", "y[i] = oops"),
    ],
)
def test_a_build_error_is_placed_in_the_users_code(queue, make, place, line):
    with pytest.raises(cl.RuntimeError) as error:
        make(queue.context)(*on(queue, RAMP, RAMP))
    assert f"--> {place}" in str(error.value)
    assert f"| {line}" in str(error.value)


# Private names that dependants use


def test_stages_are_the_kernels_that_run(queue):
    total = ReductionKernel(queue.context, "f4", "0", "a + b", "x[i] * 1234", XY, "mine")
    running = running_sum(queue.context, "y[i] = item * 1234", name_prefix="mine")
    stages = [total.stage_1_inf, total.stage_2_inf, running.first_level_scan_info]
    stages += [running.second_level_scan_info, running.final_update_info]
    endings = [stage.kernel.function_name.partition("mine")[2] for stage in stages]
    assert endings == ["", "_merge", "_kernel_totals", "_kernel_carries", "_kernel"]
    for stage in stages:
        assert "* 1234" in stage.source and stage.source == stage.kernel.program.source


def test_a_plain_program_with_the_cluda_preamble(queue):
    template = pytest.importorskip("mako.template")
    from anycl._cluda import CLUDA_PREAMBLE

    program = elementwise.get_elwise_program(
        queue.context,
        cl.tools.parse_arg_list("float *x, long n"),
        "x[i] = base + GID_0 * LDIM_0 + LID_0",
        preamble=template.Template(CLUDA_PREAMBLE).render(double_support=True),
        loop_prep="int base = 10 * gsize",
    )
    (x,) = on(queue, RAMP[:4])
    program.elwise_kernel(queue, (2,), (1,), x, np.int64(4))
    assert x.tolist() == [20, 21, 20, 21]


def test_a_staged_scan_sees_the_preambles_n(queue):
    x = cla.to_device(queue, np.arange(5, dtype=np.int32))
    preamble = "__constant int n = 3;\n#define REST(v) ((v) % n)"
    scan = GenericScanKernel(
        queue.context,
        np.int32,
        "int *x",
        "REST(x[i])",
        "a + b",
        "0",
        "x[i] = item",
        preamble=preamble,
    )
    scan(x)
    assert x.get().tolist() == [0, 1, 3, 3, 4]
