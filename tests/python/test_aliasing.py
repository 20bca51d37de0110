"""`python -m anycl`, and the name `pyopencl`."""

import os
import pty
import subprocess
import sys

import pytest

import anycl as cl

# A program as people write them for PyOpenCL.
COPY_PROGRAM = """
import numpy as np
import pyopencl as cl

device = cl.get_platforms()[0].get_devices()[0]
assert device.get_info(cl.device_info.MAX_WORK_ITEM_SIZES)[0] >= 8
context = cl.Context(devices=[device])
queue = cl.CommandQueue(context)
host = np.arange(64, dtype=np.int32)
source = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=host)
target = cl.Buffer(context, cl.mem_flags.READ_WRITE, size=host.nbytes)
kernel = cl.Program(context, '''kernel void rows(global const int *a, global int *b, uint width) {
    uint start = get_global_id(0) * width;
    for (uint i = start; i < start + width; ++i) b[i] = a[i];
}''').build().rows
kernel.set_scalar_arg_dtypes([None, None, np.uint32])
kernel(queue, (8,), None, source, target, 8).wait()
result = np.zeros_like(host)
cl.enqueue_copy(queue, result, target)
print(result.sum())
"""

FAMILY = """
import multiprocessing, subprocess, sys
import pyopencl.tools

def who():
    import pyopencl.characterize.performance as module
    return module.__name__

if __name__ == "__main__":
    print(pyopencl.__name__, pyopencl.__version__, sys.argv[1:], flush=True)
    subprocess.run([sys.executable, "-c", "from pyopencl import tools; print(tools.__name__)"])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(who))
    sys.exit(3)
"""


@pytest.fixture
def rival(machine):
    """A machine with another package named pyopencl."""
    package = machine.folder / "site/pyopencl"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("def get_platforms(): return []")
    machine.environment["PYTHONPATH"] += f":{package.parent}"
    return machine


def test_a_pyopencl_program_runs_unchanged(pocl_machine):
    (pocl_machine.folder / "program.py").write_text(COPY_PROGRAM)
    result = pocl_machine.python("-m", "anycl", "program.py")
    assert (result.stdout, result.stderr) == (f"{sum(range(64))}\n", "")


@pytest.mark.parametrize("how", [["family.py"], ["-m", "family"]])
def test_a_program_and_its_children_get_anycl(rival, how):
    (rival.folder / "family.py").write_text(FAMILY)
    result = rival.python("-m", "anycl", *how, "-x", "y")
    assert result.stdout.splitlines() == [
        "anycl 2026.1.1 ['-x', 'y']",
        "anycl.tools",
        "anycl.characterize.performance",
    ], result.stderr
    assert result.returncode == 3


def test_the_metadata_are_anycls_here_and_in_children(rival):
    (rival.folder / "site/pyopencl-1.0.dist-info").mkdir()
    (rival.folder / "site/pyopencl-1.0.dist-info/METADATA").write_text("Version: 1.0\n")
    ask = "import importlib.metadata as m; print(m.version('pyopencl'), flush=True)"
    both = f"{ask}; import subprocess, sys; subprocess.run([sys.executable, '-c', {ask!r}])"
    assert rival.run(ask) == "1.0"
    assert rival.python("-m", "anycl", "-c", both).stdout.split() == [cl.VERSION_TEXT] * 2


TOOL = """
import sys, pyopencl

def main():
    print(pyopencl.__name__, sys.argv[0].rpartition("/")[2], *sys.argv[1:])
    return 3
"""


def test_a_console_script_runs_even_beside_a_folder_of_its_name(rival):
    site = rival.folder / "site"
    (site / "tool.py").write_text(TOOL)
    (site / "tool-1.dist-info").mkdir()
    (site / "tool-1.dist-info/METADATA").write_text("Name: tool\nVersion: 1\n")
    (site / "tool-1.dist-info/entry_points.txt").write_text("[console_scripts]\ngo = tool:main")
    (rival.folder / "go").mkdir()
    (rival.folder / "tool.py").write_text("raise SystemExit('the current folder was searched')")
    result = rival.python("-m", "anycl", "go", "-x")
    assert (result.stdout, result.stderr, result.returncode) == ("anycl go -x\n", "", 3)


def test_a_script_on_the_path_runs_if_it_is_python(rival):
    folder = rival.folder / "bin"
    folder.mkdir()
    for name, interpreter in (("go", "python3"), ("other", "sh")):
        (folder / name).write_text(f"#!/usr/bin/env {interpreter}{TOOL}sys.exit(main())")
        (folder / name).chmod(0o755)
    result = rival.python("-m", "anycl", "go", "-x", PATH=str(folder))
    assert (result.stdout, result.returncode) == ("anycl go -x\n", 3)
    assert "is not a Python script" in rival.python("-m", "anycl", "other", PATH=str(folder)).stderr


def test_modules_exist_once_under_both_names(rival):
    output = rival.run("""
        import importlib.util
        cl.install_as_pyopencl()
        cl.install_as_pyopencl()
        from pyopencl import *
        from pyopencl.compyte.dtypes import TYPE_REGISTRY
        import pyopencl._cl, anycl.compyte.dtypes as own
        assert TYPE_REGISTRY is own.TYPE_REGISTRY and pyopencl._cl.LogicError is LogicError
        assert importlib.util.find_spec("pyopencl.nonesuch") is None
        print(own.__spec__.name, mem_flags.READ_WRITE)
    """)
    assert output == "anycl.compyte.dtypes 1"


def test_installing_after_the_real_import_is_refused(rival):
    result = rival.python("-c", "import pyopencl, anycl; anycl.install_as_pyopencl()")
    assert "PyOpenCL is imported already" in result.stderr


def test_the_empty_package_of_pips_drivers_is_filled(rival):
    (rival.folder / "site/pyopencl/__init__.py").unlink()
    output = rival.run("""
        import sys
        del sys.path[3:]  # The real PyOpenCL would come before an empty package.
        import pyopencl as empty
        assert empty.__file__ is None
        cl.install_as_pyopencl()
        import pyopencl
        print(pyopencl is cl, empty.Context is cl.Context)
    """)
    assert output == "True True"


def test_nothing_is_left_of_a_pyopencl_that_failed_to_load(rival):
    (rival.folder / "site/pyopencl/tools.py").touch()
    (rival.folder / "site/pyopencl/__init__.py").write_text("from . import tools, _cl")
    output = rival.run("""
        try:
            import pyopencl
        except ImportError:
            cl.install_as_pyopencl()
        from pyopencl.tools import ScalarArg
        print(ScalarArg is cl.tools.ScalarArg)
    """)
    assert output == "True"


@pytest.mark.parametrize("arguments", [[], ["-", "-x"]])
def test_a_piped_program_runs_as_in_python(rival, arguments):
    program = """# coding: latin-1
import sys, pyopencl
def f(x: int): pass
print(__name__, __file__, sys.argv, repr(sys.path[0]), ascii("\xe9"), f.__annotations__)
sys.exit(3 if pyopencl.__name__ == "anycl" else 4)
"""
    (rival.folder / "piped").write_bytes(program.encode("latin-1"))

    def run(*launcher):
        with open(rival.folder / "piped") as file:
            command = [sys.executable, *launcher, *arguments]
            return subprocess.run(command, env=rival.environment, stdin=file, capture_output=True)

    ours, pythons = run("-m", "anycl"), run()
    assert (ours.stdout, ours.returncode, pythons.returncode) == (pythons.stdout, 3, 4)


@pytest.mark.parametrize("option", ["-s", "-E"])
def test_a_terminal_gets_pythons_prompt(rival, option):
    (rival.folder / "startup.py").write_text("started = True")
    (rival.folder / "anycl").symlink_to(os.path.dirname(cl.__file__))  # -E ignores PYTHONPATH.
    variables = {"PYTHONSTARTUP": "startup.py", "HOME": str(rival.folder), "TERM": "dumb"}
    keyboard, terminal = pty.openpty()
    typed = "import sys, pyopencl; (pyopencl.__name__, 'started' in dir(), sys.ps1)\n"
    os.write(keyboard, f"1 / 0\n{typed}exit(3)\n".encode())
    result = subprocess.run(
        [sys.executable, option, "-m", "anycl"],
        env=rival.environment | variables,
        cwd=rival.folder,
        stdin=terminal,
        capture_output=True,
        text=True,
        timeout=400,
    )
    os.close(keyboard)
    os.close(terminal)
    assert (result.stdout, result.returncode) == (f"('anycl', {option != '-E'}, '>>> ')\n", 3)


@pytest.mark.parametrize(
    ("arguments", "text"), [(["-x"], "usage:"), (["gone.py"], "no file 'gone.py'")]
)
def test_a_wrong_call_is_explained(machine, arguments, text):
    result = machine.python("-m", "anycl", *arguments)
    assert result.returncode == 2
    assert text in result.stderr


def test_the_package_carries_the_command(machine):
    machine.add_mock("only", "device=gpu|Only GPU|")
    result = machine.python("-c", "from anycl._runtime.command import main; main()", "info")
    assert "Only GPU" in result.stdout
