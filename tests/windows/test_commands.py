"""`anycl info`, `anycl check` and the array engine in `anycl doctor --thorough`."""

import json

from wine import DRIVE_C


def test_info_describes_a_real_device_and_builds_on_it(windows):
    windows.pocl()
    assert "Portable Computing Language" in windows.anycl("info").output
    device = json.loads(windows.anycl("info", "--json").output)["platforms"][0]["devices"][0]
    assert device["properties"]["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"] >= 1


def test_the_thorough_doctor_checks_a_real_device(windows):
    windows.pocl()
    result = windows.anycl("doctor", "--json", "--thorough", "--checks", "comparisons")
    assert json.loads(result.output)["devices"][0]["thorough"]["checks"] == [
        {"name": "comparisons", "outcome": "passed", "step": "", "detail": ""}
    ]


def test_names_reach_a_pipe_as_utf_8(windows):
    windows.mock("gpu.dll", device="gpu|Grafikkarte ü 显卡")
    assert "Grafikkarte ü 显卡" in windows.anycl("info").output


def test_check_takes_a_kernel_as_notepad_saves_it(windows):
    windows.pocl()
    source = '#include "näher.h"\r\nkernel void k(global int* x) { *x = ANSWER + MORE; }\r\n'
    windows.write("ядро 1/k.cl", source.encode("utf-16"))
    windows.write("head ers/näher.h", "\ufeff#define ANSWER 42\r\n")
    result = windows.anycl("check", "ядро 1\\k.cl", "-I", "head ers\\", "-DMORE=1")
    assert "builds on" in result.output
    assert result.status == 0
    assert not list(DRIVE_C.glob("users/*/**/anycl-*-0"))


def test_check_shows_where_a_compiler_objects_and_which_one_crashes(windows):
    windows.pocl()
    windows.mock("gpu.dll", fails_build="crash")
    windows.write("inc/bad.h", "\nint f() { return nonsense; }\n")
    windows.write("k.cl", '#include "inc/bad.h"\n')
    result = windows.anycl("check", "k.cl")
    assert "inc\\bad.h:2:18" in result.output
    assert "STATUS_ACCESS_VIOLATION" in result.output
    assert result.status == 1


def test_check_reads_a_drive_letter_in_a_compiler_s_log(windows):
    log = "C:\\test/inc\\bad.h:2:5: error: no good\n"
    windows.mock("gpu.dll", fails_build="error", build_log=log)
    windows.write("inc/bad.h", "\nint f();\n")
    windows.write("k.cl", '#include "inc/bad.h"\n')
    assert "--> inc\\bad.h:2:5\n  |\n2 | int f();" in windows.anycl("check", "k.cl").output


def test_check_never_opens_a_device_or_a_pipe(windows):
    for name, kind in {"CON": "a device", r"\\.\pipe\a": "a FIFO", "C:\\": "a folder"}.items():
        assert windows.anycl("check", name).errors == f"anycl: {name} is {kind}\n"
