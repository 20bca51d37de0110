"""What a Python program learns of a driver that failed in its own process."""

import os
import pty
import subprocess
import sys

import pytest

from anycl._runtime.command import PATH as COMMAND

ESCAPED_NAME = r"two\x0alines\x1b[2J"


@pytest.fixture
def lost_gpu(machine):
    machine.add_mock("crasher", "fails-load=crash")
    machine.add_mock("cpu", "device=cpu|Xeon|")
    return machine


def compile_library(path, source, *flags):
    path.parent.mkdir(exist_ok=True)
    command = ["cc", "-shared", "-fPIC", "-o", path, "-xc", "-", "-xnone", *flags]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def compile_dependency(folder, version):
    """A libdep.so.1 whose function has this symbol version."""
    script = folder / f"{version}.map"
    script.write_text(f"{version} {{ global: dep; }};")
    flags = f"-Wl,-soname,libdep.so.1,--version-script={script}"
    return compile_library(folder / version / "libdep.so.1", "void dep(void) {}", flags)


@pytest.fixture
def needy(machine):
    """The machine's only driver, which needs DEP_2/libdep.so.1."""
    machine.add_mock("needy")
    dependency = compile_dependency(machine.folder, "DEP_2")
    front = compile_library(
        machine.folder / "front.so",
        "void dep(void); void use(void) { dep(); }",
        f"-Wl,--no-as-needed,-rpath,{dependency.parent}",
        dependency,
        machine.folder / "needy.so",
    )
    (machine.vendors / "needy.icd").write_text(f"{front}\n")
    return machine


def error_after(machine, preparation="", **variables):
    """The ids of the findings, and the lines of the message."""
    code = f"""
        import ctypes, os
        {preparation}
        try:
            cl.create_some_context()
        except cl.Error as error:
            print(*(finding.id for finding in error.findings), end=";")
            print(str(error).replace(f"--pid {{os.getpid()}}", "--pid OURS"))
    """
    ids, _, message = machine.run(code, **variables).partition(";")
    return ids.split(), message.split("\n")


def on_a_terminal(machine, *command):
    """What the command writes to standard error."""
    master, terminal = pty.openpty()
    with open(master, "rb", buffering=0) as screen:
        options = {"env": machine.environment, "stdout": subprocess.DEVNULL, "stderr": terminal}
        subprocess.run(command, **options, check=False)
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += screen.read(4096)
        os.close(terminal)
    return shown.decode()


@pytest.mark.parametrize(
    "route",
    [
        "cl.get_platforms()",
        "cl.create_some_context()",
        "cl.Context(dev_type=cl.device_type.CPU)",
        "cl.array.default_queue()",
    ],
)
def test_a_lost_gpu_gives_one_warning_at_the_users_line(lost_gpu, route):
    code = f"import anycl as cl\n{route}\n{route}\ncl.get_platforms()"
    [line] = [
        line
        for line in lost_gpu.python("-W", "always", "-c", code).stderr.splitlines()
        if "Warning" in line
    ]
    assert line.startswith("<string>:2: LostGPUWarning: ")
    assert "crasher.so crashes (SIGSEGV)" in line
    assert "`anycl doctor`" in line


@pytest.mark.parametrize("variables", [{"ANYCL_QUIET": "1"}, {"ANYCL_DEVICES": "cpu"}])
def test_the_loaders_variables_silence_the_warning(lost_gpu, variables):
    result = lost_gpu.python("-c", "import anycl; anycl.get_platforms()", **variables)
    assert (result.returncode, result.stderr) == (0, "")


def test_with_warnings_as_errors_the_second_call_works(lost_gpu):
    output = lost_gpu.run("""
        import warnings
        warnings.simplefilter("error")
        try:
            cl.array.default_queue()
        except cl.LostGPUWarning:
            print(type(cl.array.default_queue()).__name__)
    """)
    assert output == "CommandQueue"


def test_on_a_terminal_the_warning_replaces_the_line_of_every_copy(lost_gpu):
    code = """if True:
        import ctypes, anycl
        anycl.get_platforms()
        loader = ctypes.CDLL(anycl.__path__[0] + "/anycl/libOpenCL.so.1")
        assert loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint())) == 0
    """
    shown = on_a_terminal(lost_gpu, sys.executable, "-c", code)
    assert shown.count("crasher.so") == 1
    assert "LostGPUWarning" in shown
    assert "Traceback" not in shown


@pytest.mark.parametrize(("subcommand", "lines"), [("info --all", 1), ("doctor", 0)])
def test_the_command_prints_the_line_at_most_once(lost_gpu, subcommand, lines):
    shown = on_a_terminal(lost_gpu, COMMAND, *subcommand.split())
    assert shown.count("a GPU may be missing") == lines


def test_a_clash_with_a_loaded_library_is_told_in_the_linkers_words(needy):
    assert needy.run("print(cl.Context().devices[0].name)") == "needy"
    older = compile_dependency(needy.folder, "DEP_1")
    # The doctor remarks on this value, which has nothing to do with the clash.
    ids, lines = error_after(needy, f"ctypes.CDLL('{older}')", ANYCL_STRICT="maybe")
    assert f"{older}: version `DEP_2' not found" in lines[1]
    assert ids[0] == "driver-library-clash"
    assert "setting-ignored" in ids
    assert [line.partition(":")[0] for line in lines[1:] if not line.startswith(" ")] == [
        "error[driver-library-clash]"
    ]
    assert "`anycl doctor --pid OURS" in lines[-1]
    assert f"`anycl doctor --for {sys.executable}`" in lines[-1]


def test_a_fault_that_the_doctor_sees_too_gets_the_doctors_finding(needy):
    (needy.folder / "DEP_2/libdep.so.1").unlink()
    ids, lines = error_after(needy)
    assert "libdep.so.1: cannot open shared object file" in lines[1]
    assert ids.count("driver-missing-dependency") == 1
    assert "fails in this process" not in "".join(lines)


def test_a_library_that_only_the_doctor_finds_is_a_missing_dependency(needy):
    moved = (needy.folder / "DEP_2").rename(needy.folder / "moved")
    # The linker of a running process no longer reads this, but the doctor's does.
    ids, _ = error_after(needy, f"os.environ['LD_LIBRARY_PATH'] = '{moved}'")
    assert ids[0] == "driver-missing-dependency"


def test_a_devices_name_stays_on_its_line_in_every_message(machine):
    machine.add_mock("odd", "version=1.2", "device=gpu|two\nlines\x1b[2J|")
    _, lines = error_after(machine, ANYCL_DEVICES="cpu")
    assert ESCAPED_NAME in lines[1]
    assert not [line for line in lines if line.lstrip().startswith("lines")]

    output = machine.run("""
        for mistake in (lambda: cl.choose_devices(answers=["0", "none"]),
                        lambda: cl.SVMAllocation(cl.Context(), 4, 0, 0)):
            try:
                mistake()
            except cl.Error as error:
                print(error)
        print(cl.doctor())
    """)
    assert output.count(ESCAPED_NAME) == 3

    (machine.folder / "k.cl").write_text("kernel void k() {}")
    machine.environment["ANYCL_DEVICES"] = "cpu"
    for arguments in (
        ["info"],
        ["check", machine.folder / "k.cl"],
        ["run", "--device=cpu", "true"],
    ):
        assert ESCAPED_NAME in on_a_terminal(machine, COMMAND, *arguments)
