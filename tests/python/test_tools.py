"""Dtypes, argument lists, templates, characterisation and the integrations."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import download, upload
from hypothesis import given, strategies as st

import anycl as cl
from anycl import characterize, cltypes, tools
from anycl.characterize import performance
from anycl.compyte import array, dtypes


def test_vector_types():
    vector = cltypes.make_float3(1, 2, z=3)
    assert (vector["s1"], vector["z"], vector.nbytes) == (2, 3, 16)
    assert cltypes.filled_int3(7).tolist() == (7, 7, 7, 0)
    assert cltypes.vec_types[np.dtype(cltypes.uchar), 16] == cltypes.uchar16
    assert tools.dtype_to_ctype(cltypes.double2) == "double2"


def test_the_registry_refuses_a_second_meaning():
    registry = dtypes.DTypeRegistry()
    dtypes.fill_registry_with_c_types(registry, respect_windows=False)
    assert registry.get_or_register_dtype("unsigned long long int") == np.uint64
    with pytest.raises(RuntimeError, match="'int' stands for int32, not float32"):
        registry.get_or_register_dtype("int", np.float32)
    with pytest.raises(tools.TypeNameNotKnown):
        registry.get_or_register_dtype("nonesuch")
    with pytest.raises(ValueError, match="has no name in C"):
        registry.dtype_to_ctype(np.complex64)


def test_argument_lists():
    arguments = tools.parse_arg_list("__global const float* x, unsigned int n, uchar4 v[]", True)
    assert arguments == [
        tools.VectorArg(np.float32, "x", True),
        tools.ScalarArg(np.uint32, "n"),
        tools.VectorArg(cltypes.uchar4, "v", True),
    ]
    assert tools.get_arg_list_scalar_arg_dtypes(arguments[:2]) == [None, np.int64, np.uint32]
    for text, message in (("thing *x", "unknown type 'thing'"), ("float **x", "does not declare")):
        with pytest.raises(ValueError, match=message):
            tools.parse_c_arg(text)


def test_a_generated_kernel_takes_arrays_and_structs(context, queue):
    inner, _ = tools.match_dtype_to_c_struct(queue.device, "inner", [("a", "i1"), ("b", "i8")])
    tools.get_or_register_dtype("inner", inner)
    fields = [("flag", "u1"), ("parts", inner, 2), ("v", cltypes.float4)]
    outer, _ = tools.match_dtype_to_c_struct(queue.device, "outer", fields, context)
    tools.get_or_register_dtype("outer", outer)
    assert ([outer.fields[name][1] for name in outer.names], outer.itemsize) == ([0, 8, 48], 64)
    assert "inner parts[2];" in tools.dtype_to_c_struct(queue.device, outer)

    arguments = tools.parse_arg_list("long *out, outer value", with_offset=True)
    source = f"""{tools.declare_types([outer])}
        kernel void pick({", ".join(argument.declarator() for argument in arguments)}) {{
            {tools.get_arg_offset_adjuster_code(arguments)}
            *out = value.parts[1].b;
        }}"""
    kernel = cl.Program(context, source).build().pick
    kernel.set_arg_types(tools.get_arg_list_arg_types(arguments))
    value, out = np.zeros((), outer), upload(context, np.zeros(2, np.int64))
    value["parts"]["b"] = [5, 6]
    kernel(queue, 1, None, SimpleNamespace(base_data=out, offset=8), value)
    assert download(queue, out, np.int64).tolist() == [0, 6]


def test_templates_fill_in_types_and_variables(context):
    renderer = tools.KernelTemplateBase("printf").get_renderer({"item": np.int16}, {"n": 3})
    assert (renderer("%(n)d"), renderer("//CL:mako//${n + 1}")) == ("3", "4")
    assert renderer.render_argument_list("item *x%(n)d") == [tools.VectorArg(np.int16, "x3")]
    assert renderer.get_type_decl_preamble(context.devices[0], []) == "typedef short item;\n"


def test_memoized_results_last_until_they_are_cleared(context):
    fresh = tools.context_dependent_memoize(lambda context, size: object())
    first = fresh(context, 1)
    assert fresh(context, 1) is first is not fresh(context, 2)
    tools.clear_first_arg_caches()
    assert fresh(context, 1) is not first


@given(st.lists(st.integers(0, 3), max_size=4), st.randoms())
def test_contiguity_agrees_with_numpy(shape, random):
    view = np.empty(shape).transpose(random.sample(range(len(shape)), len(shape)))
    flags = array.ArrayFlags(view)
    assert flags.c_contiguous == view.flags.c_contiguous
    assert flags.f_contiguous == view.flags.f_contiguous


def test_padding_resolves_a_bank_conflict():
    gpu = SimpleNamespace(
        extensions="cl_nv_device_attribute_query",
        compute_capability_major_nv=9,
        compute_capability_minor_nv=0,
        local_mem_type=cl.device_local_mem_type.LOCAL,
        type=cl.device_type.GPU,
    )
    assert characterize.why_not_local_access_conflict_free(gpu, 4, (32, 1), (32, 32))[0] == 32
    assert characterize.why_not_local_access_conflict_free(gpu, 4, (32, 1), (32, 33)) == (1, None)


def test_pocl_is_characterised():
    (device,) = cl.choose_devices(answers=["portable"])
    assert characterize.get_pocl_version(device.platform) >= (3, 0)
    assert characterize.has_src_build_cache(device)
    assert characterize.nv_compute_capability(device) is None


def test_a_measurement_divides_the_timers_time_by_its_rounds(queue):
    class OneSecondEach(performance.Timer):
        def get_elapsed(self):
            return len(self._events)

    transfer = performance.DeviceToDeviceTransfer
    assert performance.transfer_bandwidth(queue, transfer, 64, OneSecondEach) == 64
    assert performance.get_empty_kernel_time(queue, OneSecondEach) == 1


def test_the_pytest_hook_runs_a_test_on_each_chosen_device(machine):
    machine.add_mock("mock", "name=Mock", "device=gpu|A|", "device=gpu|B|", "device=gpu|C|")
    (machine.folder / "test_it.py").write_text(
        "from pyopencl.tools import pytest_generate_tests_for_pyopencl as pytest_generate_tests\n"
        "def test_it(ctx_factory, device): assert ctx_factory.device == device\n"
    )
    output = machine.python("-m", "anycl", "-m", "pytest", "-v", PYOPENCL_TEST="mock:0,2").stdout
    assert "2 passed" in output
    assert "test_it[C on Mock" in output


def test_ipython_magics_define_kernels(pocl_machine):
    (pocl_machine.folder / "file.cl").write_text("kernel void NAME() {}")
    code = """
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance(user_ns={"ctx": cl.Context()})
        shell.run_line_magic("load_ext", "anycl.ipython_ext")
        shell.run_cell_magic("cl_kernel", '-o "-D NAME=first"', "kernel void NAME() {}")
        shell.run_line_magic("cl_kernel_from_file", "-f file.cl -o -DNAME=second")
        shell.run_line_magic("cl_load_edit_kernel", "-f file.cl")
        print(*(shell.user_ns[name].function_name for name in ("first", "second")))
        print(shell.rl_next_input)
    """
    output = pocl_machine.run(code, IPYTHONDIR=str(pocl_machine.folder))
    assert output == "first second\n%%cl_kernel\n\nkernel void NAME() {}"
