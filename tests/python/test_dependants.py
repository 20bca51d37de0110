"""The habits of libraries that are built on PyOpenCL, and faults that its users have reported."""

import copy
import importlib
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterable

import numpy as np
import pytest
from comparing import check_code, lines

import anycl as cl
import anycl.array as cla
from anycl.elementwise import ElementwiseKernel, get_elwise_kernel

RAMP = np.arange(6, dtype=np.float32)


def test_silx_exempts_the_compilers_remarks_by_their_wording():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(cl.CompilerWarning):
            cl.compiler_output("careful")
        warnings.filterwarnings("ignore", "Non-empty compiler output encountered. Set the env")
        cl.compiler_output("careful")


@pytest.mark.parametrize("memory", [{"allocator": lambda size: 0}, {"data": 0}])
def test_reikna_gives_an_array_its_memory_later(queue, memory):
    array = cla.Array(queue, 6, np.float32, **memory)
    array.base_data = cla.to_device(queue, RAMP).data
    assert array.tolist() == RAMP.tolist()


def test_reikna_tells_arrays_from_lists_by_their_not_being_iterables(queue):
    class Tagged(cla.Array):
        pass

    class Backwards(Tagged):
        def __iter__(self):
            return iter(self.tolist()[::-1])

    data = cla.to_device(queue, RAMP).data
    for kind in (cla.Array, Tagged):
        a = kind(queue, (3, 2), np.float32, data=data)
        assert not isinstance(a, Iterable) and not hasattr(a, "__iter__")
        assert [(type(row), row.tolist()) for row in a] == [(kind, [n, n + 1]) for n in (0, 2, 4)]
        assert list(a[:0]) == []
        with pytest.raises(TypeError):
            iter(a[0, 0])
        with pytest.raises(IndexError):
            a[0, 0][0]
    assert list(Backwards(queue, 2, np.float32, data=data)) == [1, 0]


def test_arraycontext_labels_its_own_fixtures_with_the_hooks_function(machine):
    machine.add_mock("mock", "name=Mock", "device=gpu|A|")
    code = """
        class Factory:
            name = None
            def __str__(self): return "<factory>"
        (row,), label = cl.tools.get_pyopencl_fixture_arg_values()
        print(*map(label, [Factory(), 5, *row.values()]), row["ctx_factory"], sep=",")
    """
    assert machine.run(code).split(",") == ["<factory>", "5", "Mock", *["A on Mock"] * 4]


def test_arraycontext_rewraps_arrays_and_overrides_copy(queue):
    class Tagged(cla.Array):
        def copy(self, queue=cla._copy_queue):
            return super().copy(queue=queue)

    a = cla.to_device(queue, RAMP)
    parts = {"data": a.base_data, "strides": a.strides, "events": a.events}
    tagged = Tagged(None, a.shape, a.dtype, **parts, _queue=queue, _context=a.context, _fast=True)
    copies = [tagged.copy(), np.copy(tagged), copy.deepcopy(tagged.with_queue(None))]
    tagged._zero_fill()
    assert [each.get(queue).tolist() for each in copies] == [RAMP.tolist()] * 3
    assert (a.tolist(), copies[2].queue) == ([0] * 6, None)


def test_meshmode_makes_a_context_by_the_short_name(machine):
    machine.add_mock("mock", "device=gpu|A|")
    assert machine.run("print(cl._csc().devices[0].name)", PYOPENCL_CTX="0") == "A"


def test_a_build_of_ones_own_finds_the_headers(context, monkeypatch):
    monkeypatch.setattr(cl, "_DEFAULT_INCLUDE_OPTIONS", [])
    program = cl.Program(context, "#include <pyopencl-complex.h>\nkernel void k(cfloat_t z) {}")
    assert program.build(f"-I {cl._find_pyopencl_include_path()}").k.num_args == 1


def test_mako_by_way_of_the_package(monkeypatch):
    pytest.importorskip("mako")
    import anycl._mymako as mako

    assert mako.template.Template("${1 + x}").render(x=1) == "2"
    assert issubclass(mako.exceptions.SyntaxException, Exception)
    monkeypatch.delitem(sys.modules, "anycl._mymako")
    monkeypatch.setitem(sys.modules, "mako", None)
    with pytest.raises(ImportError, match="pip install mako"):
        importlib.import_module("anycl._mymako")


def test_gputools_replaces_methods_that_numpys_functions_must_not_need(queue, monkeypatch):
    for name in ("sum", "max", "min"):
        monkeypatch.setattr(cla.Array, name, getattr(cla, name))
    for code in ("np.ptp(M,0)", "np.trace(S)", "np.nansum(M,1)"):
        check_code(queue, code)


def test_an_elementwise_operation_as_a_plain_kernel(queue):
    @cla.elwise_kernel_runner
    def scale(x, factor):
        return get_elwise_kernel(queue.context, "float *x, float factor", "x[i] *= factor")

    a = cla.to_device(queue, RAMP)
    scale(a[2:], 10)
    assert a.tolist() == [0, 1, 20, 30, 40, 50]


def test_a_captured_elementwise_call_repeats(queue, monkeypatch):
    a, file = cla.to_device(queue, RAMP), io.StringIO()
    add = ElementwiseKernel(queue.context, "float *x, float y", "x[i] += y")
    add(a, 10, slice=slice(None, None, -2), capture_as=file)
    monkeypatch.setattr(cl, "create_some_context", lambda: queue.context)
    program = {}
    exec(file.getvalue(), program)
    its_queue, (buffer,) = program["main"]()
    repeated = cla.Array(its_queue, 6, np.float32, data=buffer)
    assert repeated.tolist() == a.tolist() == [0, 11, 2, 13, 4, 15]


@pytest.mark.short
@pytest.mark.usefixtures("needs_svm")
def test_shared_memory_is_freed_behind_other_commands(queue):
    """PoCL 3.0 looks up what to free only when the command runs."""
    allocate, gate = cl.tools.SVMAllocator(queue.context, queue=queue), cl.UserEvent(queue.context)
    cl.enqueue_barrier(queue, [gate])
    for _ in range(100):
        allocate(64).release()
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert cla.to_device(queue, RAMP, allocator=allocate).tolist() == RAMP.tolist()


@pytest.mark.usefixtures("needs_svm")
def test_released_shared_memory_lasts_as_long_as_its_arrays(queue):
    pool = cl.tools.SVMPool(cl.tools.SVMAllocator(queue.context, queue=queue))
    a = cla.to_device(queue, RAMP, allocator=pool)
    memory = a.data
    memory.release()
    assert (pool.active_blocks, a.tolist()) == (1, RAMP.tolist())
    del a
    assert pool.active_blocks == 0
    with pytest.raises(ValueError, match="was released"):
        cla.Array(queue, 6, np.float32, data=memory)


@pytest.mark.parametrize("code", ["big.get()", "big.set(np.zeros(big.size, int))", "a[a > 2]"])
def test_ctrl_c_ends_a_wait_behind_other_commands(queue, code):
    names = {"np": np, "a": cla.to_device(queue, RAMP), "big": cla.empty(queue, 1 << 18, int)}
    eval(code, names)
    gate = cl.UserEvent(queue.context)
    cl.enqueue_barrier(queue, [gate])
    rescue = threading.Timer(20, gate.set_status, [cl.command_execution_status.COMPLETE])
    rescue.start()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        eval(code, names)
    rescue.cancel()
    assert gate.command_execution_status != cl.command_execution_status.COMPLETE
    gate.set_status(cl.command_execution_status.COMPLETE)
    queue.finish()


def test_arrays_refuse_to_work_after_fork(pocl_machine):
    code = """
        import os
        a = cl.array.to_device(cl.CommandQueue(cl.Context()), np.ones(1 << 18))
        if os.fork() == 0:
            for use in (a.get, a[:2].get, a.copy, a.sum):
                try:
                    use()
                except cl.Error as error:
                    print("after fork()" in str(error), flush=True)
            os._exit(0)
        os.wait()
    """
    assert pocl_machine.run(code).split() == ["True"] * 4


def test_normals_are_finite_where_the_bits_are_extreme(queue):
    counter = [464411802, 1600286799, -133038000, -1091922196]
    generator = cl.clrandom.PhiloxGenerator(queue.context, key=[0], counter=counter)
    assert np.isfinite(generator.normal(queue, 4, np.float32).get()).all()


def test_if_positive_chooses_between_bools(queue):
    chosen = cla.if_positive(cla.to_device(queue, RAMP) > 2, True, False)
    assert (chosen.dtype, chosen.tolist()) == (bool, (RAMP > 2).tolist())


def test_an_arrays_events_do_not_pile_up(queue):
    a = cla.to_device(queue, RAMP)
    for _ in range(500):
        a += a
    assert len(a.events) < 50


def test_none_is_a_null_pointer_for_set_arg(queue):
    source = "kernel void k(global float* x, global float* out) { *out = x ? 1 : 2; }"
    kernel, out = cl.Program(queue.context, source).build().k, cla.empty(queue, 1, np.float32)
    kernel.set_arg(0, None)
    kernel.set_arg(1, out.data)
    cl.enqueue_nd_range_kernel(queue, kernel, (1,), None)
    assert out.tolist() == [2]


KEYWORDS = """
np.add(i[:0],1.5,dtype=np.int8) -> TypeError
np.add(i[:0],[1],dtype=f4)
np.abs(z[:0],dtype=f4)
np.nanstd(nn)
np.var(M,axis=0,where=M>2,ddof=1)
np.reshape(M.T,-1,copy=False) -> ValueError
v.reshape(2,3,copy=True)[...]=0;v
M.astype(f4,"F").strides
np.roll(v,6*2**60+1)
v.reshape(np.array(6))
v[0]=1j;v -> TypeError
"""


@pytest.mark.parametrize("code", lines(KEYWORDS))
def test_rare_arguments_are_numpys(queue, code):
    check_code(queue, code)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("np.sort(a, 0.5)", "'float' object cannot be interpreted as an integer"),
        ("np.stack([a, a], 0.5)", "'float' object"),
        ("np.diff(a, 0.5)", "'float' object"),
        ("cla.linspace(a.queue, 0, 1, 0.5)", "'float' object"),
        ("cla.Array(a.queue, 1, offset=0.5)", "'float' object"),
        ("cla.to_device(np.ones(2), a.queue)", "expected a CommandQueue, but got numpy.ndarray"),
        ("cl.enqueue_copy(a.queue, np.ones(2), a)", "got an Array; pass its `data`"),
        ("cla.Array.__new__(cla.Array)[0]", r"__init__\(\) has not run"),
        ("cl.elementwise.ElementwiseKernel(a.context, 'int *x', None)", "`operation` is OpenCL C"),
    ],
)
def test_a_mistake_is_named(queue, code, message):
    with pytest.raises(TypeError, match=message):
        eval(code, globals(), {"a": cla.empty(queue, 2, np.float32)})
