"""OpenCL.dll in a program: loading, containment and emulation."""

import os

import pytest
from wine import FIXTURES, FOREIGN_HELPER, SYSTEM32, windows_path

NEW_PROGRAM_RESULT = "42 42 7 7"


def test_a_real_kernel_runs_through_our_dll(windows):
    windows.pocl()
    result = windows.run(windows.program("new_program.exe"), ANYCL_LOG="1")
    assert result.output.splitlines()[1:] == [NEW_PROGRAM_RESULT]
    assert "anycl: platform 0 is Portable Computing Language" in result.errors


@pytest.mark.parametrize("version", ["1.0", "1.1", "1.2"])
def test_a_program_for_3_1_runs_on_an_old_driver(windows, version):
    windows.pocl(version)
    result = windows.run(windows.program("new_program.exe"))
    assert result.output.splitlines() == [f"OpenCL {version} bridge", NEW_PROGRAM_RESULT]


def test_a_new_program_runs_on_a_1_0_driver_with_its_1_0_dll(windows):
    windows.pocl("1.0")
    windows.old_loader("1.0")
    program = windows.program("new_program.exe", loader=False)
    assert "the old loader was called" in windows.run(program).output

    deps = windows.anycl("deps", program, "--sysroot", "C:\\")
    assert "clEnqueueReadBufferRect  (since OpenCL 1.1)" in deps.output

    result = windows.anycl("run", program)
    assert result.output.splitlines() == ["OpenCL 1.0 bridge", NEW_PROGRAM_RESULT]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"fails_list": "crash"}, "crashes (STATUS_ACCESS_VIOLATION) while listing its devices"),
        ({"fails_load": "crash"}, "crashes (STATUS_ACCESS_VIOLATION) while loading"),
        ({"fails_list": "abort"}, "ends the process (exit status 3) while listing"),
        ({"fails_list": "throw"}, "ends the process (exit status 3) while listing"),
        ({"fails_load": "exit"}, "ends the process (exit status 0) while loading"),
        ({"nonsense": "wild-platform"}, "returns nonsense: a wild platform handle"),
    ],
)
def test_a_broken_driver_costs_only_itself(windows, fault, reason):
    windows.mock("bad.dll", **fault)
    windows.mock("good.dll")
    devices, log = windows.devices()
    assert devices == ["good"]
    assert f"C:\\test\\bad.dll {reason}" in log


def test_a_driver_that_hangs_is_given_up_and_its_helper_ended(windows):
    windows.mock("stuck.dll", fails_load="hang")
    devices, log = windows.devices(ANYCL_PROBE_TIMEOUT="4")
    assert devices == []
    assert "hangs (no progress in 4 s) while loading" in log
    assert "anycl-probe" not in windows.run("tasklist").output


def test_of_two_drivers_that_crash_together_the_better_stays(windows):
    windows.mock("a.dll", group="llvm", device="cpu|slow")
    windows.mock("b.dll", group="llvm", device="gpu|fast")
    devices, log = windows.devices()
    assert devices == ["fast"]
    assert "works alone, but beside C:\\test\\b.dll" in log


def test_files_that_are_no_driver_are_named(windows):
    whole = (FIXTURES / "mock.dll").read_bytes()
    for name, contents in {"empty": b"", "text": b"hello", "cut": whole[:5000]}.items():
        windows.register(windows.write(f"{name}.dll", contents))
    log = windows.devices()[1]
    for reason in ("empty.dll is empty", "text.dll is not a DLL", "cut.dll is truncated"):
        assert reason in log


def test_verdicts_are_kept_in_local_app_data_until_something_changes(windows):
    windows.mock("gpu.dll", needs_variable="MOCK_ON")
    assert "anycl: probing" in windows.devices()[1]
    assert any((windows.cache / "probes").iterdir())
    assert "anycl: using the cached probe" in windows.devices()[1]

    devices, log = windows.devices(MOCK_ON="1")
    assert (devices, "anycl: probing" in log) == (["gpu"], True)
    windows.mock("gpu.dll", fails_list="crash")
    assert "crashes" in windows.devices()[1]


def test_variables_have_no_letter_case(windows):
    windows.mock("a.dll", device=["gpu|first", "cpu|second"])
    assert windows.devices(Anycl_Devices="cpu")[0] == ["second"]


@pytest.mark.parametrize("folder", ["драйвер 驱动 😀", "/".join(["long folder " + "x" * 60] * 4)])
def test_a_path_may_be_unicode_or_long(windows, folder):
    library = windows.mock(f"{folder}/gpu.dll")
    devices, log = windows.devices()
    assert devices == ["gpu"]
    assert f"anycl: probing {windows_path(library)}" in log
    assert "without a probe" not in log


def test_a_dependency_comes_from_beside_the_driver_or_the_systems_path(windows):
    windows.register(windows.copy(FIXTURES / "needy.dll", "driver"))
    windows.mock("mock.dll", register=False, device="gpu|planted")
    devices, log = windows.devices(WINEPATH=".")
    assert devices == []
    assert "a DLL that it needs is missing (error 126)" in log

    windows.mock("bin/mock.dll", register=False, device="gpu|on PATH")
    devices, log = windows.devices(WINEPATH="C:\\test\\bin")
    assert devices == []
    assert "an elevated process searches only the system's PATH" in log
    windows.mock(SYSTEM32 / "wbem/mock.dll", register=False, device="gpu|on the system's PATH")
    assert windows.devices()[0] == ["on the system's PATH"]
    windows.mock("driver/mock.dll", register=False, device="gpu|beside")
    assert windows.devices(WINEPATH="C:\\test\\bin")[0] == ["beside"]


def test_nothing_runs_until_the_first_call_and_then_the_dll_stays(windows):
    windows.mock("gpu.dll")
    result = windows.run(windows.program("subject.exe"), "load", "OpenCL.dll", ANYCL_LOG="1")
    lines = result.errors.splitlines()
    assert lines[0] == "loaded C:\\test\\app\\OpenCL.dll"
    assert lines[1].startswith("anycl: ")
    assert lines[-2:] == ["platform gpu", "still loaded"]


def test_the_helper_inherits_no_handle_of_the_program(windows):
    windows.mock("gpu.dll", meets=["loading", "go"])
    result = windows.run(windows.program("subject.exe"), "pipe", "OpenCL.dll")
    assert result.errors.split() == ["closed"]


@pytest.mark.parametrize("helper", [None, FOREIGN_HELPER])
def test_without_a_helper_of_its_own_bitness_the_loader_still_works(windows, helper):
    windows.mock("gpu.dll")
    program = windows.program("list_devices.exe")
    os.remove(program.parent / "anycl-probe.exe")
    if helper:
        windows.copy(helper, program.parent)
    result = windows.run(program, ANYCL_LOG="1")
    assert result.output == "gpu\n"
    assert "without a probe: anycl-probe.exe is not beside the library" in result.errors


@pytest.mark.parametrize("icd2", [{}, {"icd2": 1}])
def test_each_direct3d_function_reaches_its_slot(windows, icd2):
    windows.mock("gpu.dll", without="clCreateFromD3D11BufferKHR", **icd2)
    lines = windows.run(
        windows.program("subject.exe"), "direct3d", "OpenCL.dll"
    ).errors.splitlines()
    assert len(lines) == 16
    assert [line for line in lines if not line.endswith(" arrives")] == [
        "clCreateFromD3D11BufferKHR is refused, and is not offered"
    ]


def test_direct3d_slots_past_the_end_of_an_old_table_are_not_called(windows):
    windows.mock("gpu.dll", version="1.1", neighbours=1)
    lines = windows.run(
        windows.program("subject.exe"), "direct3d", "OpenCL.dll"
    ).errors.splitlines()
    assert len(lines) == 16
    assert all(line.endswith(" arrives") == ("D3D10" in line) for line in lines)
