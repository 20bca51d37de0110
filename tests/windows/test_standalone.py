"""The command as one file, in a folder with nothing else."""

import pytest
from findings import complaints, cure
from wine import IS_32_BIT, RELEASE, TREE

NAME = "anycl-windows-x86.exe" if IS_32_BIT else "anycl-windows-x86_64.exe"


@pytest.fixture(autouse=True)
def alone(windows):
    file = RELEASE / NAME if RELEASE else TREE / "standalone/anycl.exe"
    windows.command = windows.write(f"my downloads/{NAME}", file.read_bytes())


def test_the_doctor_s_fix_lets_a_new_program_run_on_a_1_0_driver(windows):
    windows.pocl("1.0")
    windows.old_loader("1.0")
    program = windows.program("new_program.exe", "my app", loader=False)
    assert "the old loader was called" in windows.run(program).output
    assert "42 42 7 7" in windows.anycl("run", program).output

    [finding] = complaints(windows, "--for", program)
    assert "AppData" not in finding["fix"]
    assert "OpenCL 1.1: " in cure(windows, "error loader-outdated", "--for", program)
    assert "42 42 7 7" in windows.run(program).output
    assert [file.name for file in windows.command.parent.iterdir()] == [NAME]


def test_a_driver_that_crashes_is_contained_in_the_doctor_and_under_run(windows):
    windows.mock("bad.dll", fails_list="crash")
    windows.mock("gpu.dll")
    assert [finding["id"] for finding in complaints(windows)] == ["driver-crash"]
    program = windows.program("list_devices.exe", loader=False)
    assert windows.anycl("run", program).output == "gpu\n"

    (loader,) = windows.cache.glob("*/OpenCL.dll")
    loader.write_bytes(b"cut short")
    assert windows.anycl("run", program).output == "gpu\n"


@pytest.mark.skipif(not RELEASE, reason="make test-dist runs it")
def test_the_other_commands_work(windows):
    windows.pocl()
    kernel = windows.write("a.cl", "kernel void f(global int* x) { x[0] = unknown; }")
    assert "undeclared identifier 'unknown'" in windows.anycl("check", kernel).output
    assert "Portable Computing Language" in windows.anycl("info").output
    assert "kernel32.dll" in windows.anycl("deps", windows.command).output.lower()
    thorough = windows.anycl("doctor", "--thorough", "--checks", "arithmetic", "--json")
    assert '"passed"' in thorough.output
