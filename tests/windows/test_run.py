"""`anycl run`."""

import random
import struct

import pytest
from wine import DIST, FOREIGN_HELPER, IS_32_BIT, SYSTEM32, windows_path


@pytest.fixture
def subject(windows):
    return windows.program("subject.exe", loader=False)


@pytest.mark.parametrize("old_one_in", [SYSTEM32, "app"])
def test_a_program_that_imports_the_dll_gets_ours(windows, old_one_in):
    windows.mock("gpu.dll")
    windows.old_loader("1.2", old_one_in)
    program = windows.program("list_devices.exe", loader=False)
    assert windows.run(program).output == "the old loader was called\n"
    assert windows.anycl("run", program).output == "gpu\n"


def test_a_program_that_loads_the_dll_later_gets_ours(windows, subject):
    windows.mock("gpu.dll")
    windows.old_loader("1.2")
    assert "platform none" in windows.run(subject, "load", "OpenCL.dll").errors
    errors = windows.anycl("run", subject, "load", "OpenCL.dll").errors
    assert f"loaded {windows_path(DIST / 'OpenCL.dll')}\nplatform gpu" in errors


def test_anycl_may_lie_in_a_folder_that_the_code_page_cannot_spell(windows):
    windows.mock("gpu.dll", device=["gpu|first", "cpu|second"])
    windows.old_loader("1.2")
    for name in ("OpenCL.dll", "anycl-probe.exe", "anycl.exe"):
        command = windows.copy(DIST / name, "工具 tools")
    windows.program("list_devices.exe", "программа", loader=False)
    result = windows.run(command, "run", "-d", "cpu", "программа/list_devices")
    assert (result.output, result.errors) == ("second\n", "")


def test_arguments_and_input_arrive_as_they_are(windows, subject):
    chance = random.Random(8)
    words = ["", "a b\\", '\\"', "-d", "/x", "*.exe", "%PATH%", "é😀"]
    words += ["".join(chance.choices('a \t"\\&', k=chance.randrange(7))) for _ in range(200)]
    result = windows.anycl("run", "--", subject, "echo", *words, input="typed")
    assert result.errors == "".join(f"[{word}]\n" for word in words)
    assert result.output == "typed"


def test_all_32_bits_of_the_exit_status_pass_through(windows, subject):
    line = f"@{windows_path(DIST)}\\anycl run app\\subject exit 0x12345678\n@echo %errorlevel%\n"
    assert windows.run("cmd", "/c", windows.write("a.bat", line)).output == f"{0x12345678}\n"


def test_ctrl_c_is_left_to_the_program(windows, subject):
    assert windows.run(subject, "console", DIST / "anycl.exe").errors == "status 7\n"


def test_a_batch_file_gets_its_arguments_as_text(windows):
    windows.write("say.bat", "@echo said %1\n")
    assert windows.anycl("run", "say", "a&b").output == 'said "a&b"\n'
    assert "a batch file cannot be given" in windows.anycl("run", "say", "%PATH%").errors


def test_a_missing_program_is_status_127(windows):
    result = windows.anycl("run", "absent")
    assert result.errors == "anycl: cannot run absent: there is no such program\n"
    assert result.status == 127


def test_a_program_of_the_other_word_size_is_told_which_copy_it_needs(windows):
    own, other = (32, 64) if IS_32_BIT else (64, 32)
    result = windows.anycl("run", windows.copy(FOREIGN_HELPER, "old app"))
    assert f"only as a copy beside it, as it is not a {own}-bit" in result.errors
    assert f'-win{other}.zip -C "C:\\test\\old app" OpenCL.dll anycl-probe.exe' in result.errors
    assert result.status == 126


def test_where_only_a_copy_will_do_the_given_command_works(windows):
    windows.mock("gpu.dll")
    windows.old_loader("1.2")
    program = windows.program("list_devices.exe", "my app", loader=False)
    # With fewer than the usual 16 tables in its header, the program cannot be given an import.
    image = bytearray(program.read_bytes())
    table_count = struct.unpack_from("<I", image, 0x3C)[0] + (116 if IS_32_BIT else 132)
    struct.pack_into("<I", image, table_count, 14)
    program.write_bytes(image)

    refusal = windows.anycl("run", program).errors
    assert "only as a copy beside it" in refusal
    windows.run("cmd", "/c", windows.write("fix.bat", refusal.partition("fix: ")[2]))
    assert windows.anycl("run", program).output == "gpu\n"
