"""Builds mean the same on every driver, whatever it prints or leaves out."""

import warnings

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla

SCALE = "kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }"


@pytest.mark.short
def test_routine_chatter_is_no_compiler_warning(context, tmp_path):
    # The name makes the source new, since a driver's cache may forget the log.
    other = f"kernel void k{abs(hash(tmp_path))}(global int* x) {{ *x = 1; }}"
    with warnings.catch_warnings(action="error"):
        assert cl.Program(context, SCALE + other).build().num_kernels == 2


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_kernel_without_parameters_builds(context, queue, is_linked):
    """NVIDIA's compiler fails on one when it is asked to describe the parameters."""
    source = SCALE + "kernel void nothing() {}"
    if is_linked:
        header = cl.Program(context, source)
        compiled = cl.Program(context, '#include "all.h"').compile(headers=[("all.h", header)])
        program = cl.link_program(context, [compiled])
    else:
        program = cl.Program(context, source).build()
    x = cla.to_device(queue, np.float32([3]))
    program.scale(queue, (1,), None, x, np.float32(5))
    assert x.get().tolist() == [15]


@pytest.mark.short
def test_a_cached_program_knows_its_parameters(driver):
    code = f"""
        import anycl.array as cla, anycl.characterize
        queue = cl.CommandQueue(cl.create_some_context())
        kernel = cl.Program(queue.context, {SCALE!r}).build().scale
        x = cla.to_device(queue, np.float32([3]))
        kernel(queue, 1, None, x, 2)
        print(x, kernel.get_arg_info(1, cl.kernel_arg_info.NAME))
        print(cl.characterize.has_src_build_cache(queue.device))
    """
    program = "import anycl as cl, numpy as np\nif True:" + code
    first, second = (driver.python("-c", program, ANYCL_LOG="1") for _ in range(2))
    assert first.stdout == second.stdout and first.stdout.startswith("[6.] by\n"), second.stderr
    assert ("using the cached program" in second.stderr) != ("True" in second.stdout)


@pytest.mark.parametrize(
    ("pointer", "dtype", "warning"),
    [
        ("float", np.int32, "'x', global float.*array of int32.*for float32"),
        ("float4", np.float16, "array of float16.*for float32"),
        ("int", np.int64, "array of int64.*for int32"),
        ("int", np.complex64, "array of complex64"),
        ("float2", np.complex64, None),
        ("float4", np.float32, None),
        ("uint", np.int32, None),
        ("uchar", np.float32, None),
    ],
)
def test_an_array_of_another_number_type_warns(context, queue, pointer, dtype, warning):
    kernel = cl.Program(context, f"kernel void k(global {pointer}* x) {{}}").build().k
    x = cla.empty(queue, 16, dtype)
    for hand_over in (kernel.set_args, lambda x: kernel(queue, 1, None, x)):
        expectation = pytest.warns(cl.ArgumentTypeWarning, match=warning)
        with expectation if warning else warnings.catch_warnings(action="error"):
            hand_over(x)


def test_a_device_without_64_bit_integers_is_refused(machine):
    machine.add_mock("small", "embedded=1")
    code = """
        import anycl.array as cla
        try:
            cla.zeros(cl.CommandQueue(cl.create_some_context()), 4, np.int32)
        except cl.Error as error:
            print(error)
    """
    assert "lacks 64-bit integers" in machine.run(code)


def test_a_driver_that_does_not_know_the_custom_type_has_no_such_device(machine):
    machine.add_mock("old", "no-custom-type=1")
    code = """
        (platform,) = cl.get_platforms()
        (device,) = platform.get_devices()
        custom = cl.device_type.CUSTOM
        print(platform.get_devices(custom), platform.get_devices(custom | device.type) == [device])
    """
    assert machine.run(code).strip() == "[] True"
