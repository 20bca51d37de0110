"""Importing, and finding a device or saying why there is none."""

import platform
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import anycl as cl

DEVICE_NAME = "print(cl.create_some_context().devices[0].name)"


def test_import_loads_no_driver_and_no_loader(machine):
    machine.add_mock("crasher", "fails-load=crash")
    maps = machine.run("print(open('/proc/self/maps').read())")
    assert "_core" in maps
    assert "crasher" not in maps
    assert "libOpenCL" not in maps


def test_junk_in_the_environment_and_no_home_stop_nothing(pocl_machine):
    junk = ["PYOPENCL_NO_CACHE", "PYOPENCL_COMPILER_OUTPUT", "ANYCL_PROBE_TIMEOUT", "ANYCL_STRICT"]
    homes = dict.fromkeys(["HOME", "ANYCL_CACHE_DIR"], "/proc/nowhere")
    code = "print(cl.Program(cl.Context(), 'kernel void k() {}').build().k.function_name)"
    assert pocl_machine.run(code, **dict.fromkeys(junk, "?!"), **homes) == "k"


def test_module_exports_only_its_entry_and_needs_no_cxx_library():
    def output(*command):
        return subprocess.check_output([*command, cl._core.__file__], text=True)

    assert output("nm", "-D", "--defined-only", "-j").split() == ["PyInit__core"]
    needed = [line for line in output("readelf", "-d").splitlines() if "NEEDED" in line]
    assert needed
    assert not [line for line in needed if "stdc++" in line or "OpenCL" in line]


def test_without_a_platform_the_error_has_the_doctors_findings(machine):
    machine.add_mock("crasher", "fails-load=crash")
    output = machine.run("""
        import pickle
        try:
            cl.create_some_context()
        except cl.LogicError as caught:
            error = pickle.loads(pickle.dumps(caught))
            assert error.code == cl.status_code.PLATFORM_NOT_FOUND_KHR
            assert error.findings[0].summary in str(error)
            print(error)
    """)
    assert "PLATFORM_NOT_FOUND_KHR" in output
    assert "crasher" in output
    assert "fix: " in output


@pytest.mark.skipif(platform.machine() != "x86_64", reason="PyPI has drivers only for x86-64")
def test_without_a_device_the_error_names_the_extras(machine):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    code = "import anycl; anycl.create_some_context()"
    error = machine.python("-c", code).stderr
    for extra in project["optional-dependencies"]:
        assert f'{shlex.quote(sys.executable)} -m pip install "anycl[{extra}]"' in error

    elsewhere = "import sysconfig; sysconfig.get_platform = lambda: 'linux-aarch64'; "
    assert "PyPI has no driver" in machine.python("-c", elsewhere + code).stderr
    machine.add_mock("good", "device=gpu|Good|")
    error = machine.python("-c", code, ANYCL_DEVICES="cpu").stderr
    assert "no OpenCL" in error
    assert "anycl[" not in error


def test_a_platform_without_devices_is_explained(machine):
    machine.add_mock("empty", "no-devices=1")
    result = machine.python("-c", "import anycl; anycl.create_some_context()")
    assert "no OpenCL" in result.stderr
    assert "empty" in result.stderr


def test_doctor_reports_and_keeps_a_drivers_text_as_text(machine):
    machine.add_mock("good", "device=gpu|<script>Good|")
    output = machine.run("""
        report = cl.doctor()
        assert report.ok and [device.works for device in report.devices] == [True]
        print(report, report._repr_html_())
    """)
    assert "works  <script>Good" in output
    assert "<td>&lt;script&gt;Good</td>" in output


def test_the_default_device_skips_a_first_device_that_fails(machine):
    machine.add_mock("a", "device=accelerator|Xeon Phi|", "fails-context=error")
    machine.add_mock("b", "device=cpu|Xeon|")
    assert machine.run(DEVICE_NAME) == "Xeon"


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        ({}, "Big"),
        ({"PYOPENCL_CTX": "alpha"}, "Slow"),
        ({"PYOPENCL_CTX": "BETA:1"}, "Small"),
        ({"PYOPENCL_TEST": "beta:small;alpha"}, "Small"),
        ({"PYOPENCL_CTX": "alpha:", "PYOPENCL_TEST": "beta"}, "Slow"),
    ],
)
def test_variables_choose_the_device(machine, variables, name):
    machine.add_mock("a", "name=Alpha", "device=cpu|Slow|")
    machine.add_mock("b", "name=Beta", "device=gpu|Big|", "device=igpu|Small|")
    assert machine.run("print(cl.choose_devices()[0].name)", **variables) == name


def test_an_answer_that_matches_nothing_lists_the_choices():
    with pytest.raises(cl.RuntimeError, match=r"(?s)no platform matches 'nonesuch'.*\[0\] "):
        cl.choose_devices(answers=["nonesuch"])


def test_use_after_fork_is_an_error_that_says_so(pocl_machine):
    output = pocl_machine.run("""
        import os, sys
        queue = cl.CommandQueue(cl.Context())
        if os.fork() == 0:
            try:
                queue.finish()
            except cl.Error as error:
                print(error)
            sys.exit()
        assert os.wait()[1] == 0
        queue.finish()
    """)
    assert "after fork()" in output


def test_handles_work_through_the_systems_loader(pocl_machine):
    output = pocl_machine.run("""
        import ctypes
        context = cl.Context()
        loader = ctypes.CDLL("libOpenCL.so.1")
        loader.clCreateBuffer.restype = handle = ctypes.c_void_p
        raw = loader.clCreateBuffer(handle(context.int_ptr), handle(1), handle(24), None, None)
        buffer = cl.MemoryObject.from_int_ptr(raw, retain=False)
        print(type(buffer).__name__, buffer.size, buffer.context == context, buffer.reference_count)
    """)
    assert output == "Buffer 24 True 1"


@pytest.mark.parametrize("order", ["anycl, pyopencl", "pyopencl, anycl"])
def test_it_works_beside_pyopencl(pocl_machine, order):
    code = f"""if True:
        import {order}
        first, second = {order}
        queue = first.CommandQueue(first.create_some_context(False))
        assert second.get_platforms()[0].int_ptr == queue.device.platform.int_ptr
        buffer = first.Buffer(queue.context, first.mem_flags.COPY_HOST_PTR, hostbuf=b"shared")
        host = bytearray(6)
        same_queue = second.CommandQueue.from_int_ptr(queue.int_ptr)
        second.enqueue_copy(same_queue, host, second.Buffer.from_int_ptr(buffer.int_ptr))
        print(host.decode())
    """
    result = pocl_machine.python("-c", code)
    assert (result.stdout, result.stderr) == ("shared\n", "")


def test_an_opencl_1_1_driver_gets_newer_commands(machine):
    machine.add_real("mesa")
    code = """
        context = cl.Context()
        queue, host = cl.CommandQueue(context), np.zeros(2, np.int32)
        buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8)
        cl.enqueue_fill_buffer(queue, buffer, np.int32(7), 0, 8)
        cl.enqueue_copy(queue, host, buffer)
        assert not cl.characterize.has_coarse_grain_buffer_svm(queue.device)
        print(context._get_cl_version(), host)
    """
    assert machine.run(code, LP_CL="1") == "(1, 1) [7 7]"
