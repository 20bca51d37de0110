"""An old DLL that shadows conda's, with a real Python, PyOpenCL and Khronos loader.

The old OpenCL.dll in System32 is a stand-in, as only drivers' installers have real ones.
"""

import json
import re
import shutil

import pytest
from conda import CURRENT, EARLY_3_8, LATE_3_8, PYTHON_3_7, Conda, carried_loader
from findings import apply, complaints, cure
from wine import long, windows_path

pytestmark = pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")

SQUARES = """
import numpy as np
import pyopencl as cl

[platform] = cl.get_platforms()
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
source = "kernel void square(global int* x) { int i = get_global_id(0); x[i] = i * i; }"
squares = np.zeros(4, np.int32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, squares.nbytes)
cl.Program(context, source).build().square(queue, squares.shape, None, buffer)
cl.enqueue_copy(queue, squares, buffer)
print(platform.name, squares)
"""
SQUARES_OUTPUT = "Portable Computing Language [0 1 4 9]\n"

DEVICES = """
import pyopencl as cl
print(*[device.name for platform in cl.get_platforms() for device in platform.get_devices()])
"""


def names(text, path):
    return windows_path(path).lower() in text.lower()


def deps(conda):
    return json.loads(conda.windows.anycl("deps", "--json", conda.extension).output)


def link_problems(conda):
    # Wine lacks a few functions that a current Python's own DLL imports.
    problems = deps(conda)["problems"]
    return [each for each in problems if not re.search(r"python3\d+\.dll$", each["needed_by"])]


def diagnose(conda):
    result = conda.windows.anycl("doctor", "--json", "--for", conda.python)
    assert result.output, result
    return json.loads(result.output)["findings"]


def assert_all_is_well(conda, loader):
    """The doctor says only that Python gets `loader`, and that this lists a device."""
    [note] = diagnose(conda)
    assert (note["severity"], note["id"]) == ("note", "program-loader")
    assert names(note["summary"], loader)
    assert re.match("that loader lists (?!no device)", note["evidence"][0])


@pytest.mark.parametrize(
    ("release", "old_version", "lacking"),
    [(EARLY_3_8, "2.0", "clCreateProgramWithIL"), (PYTHON_3_7, "1.2", "clSVMAlloc")],
    ids=["python_3_8_with_a_2_0_dll", "python_3_7_with_a_1_2_dll"],
)
def test_system32_s_old_dll_shadows_conda_s(windows, release, old_version, lacking):
    conda = Conda(windows, release)
    new, old = conda.install_loader(), windows.old_loader(old_version)
    windows.pocl()
    unresolved = conda.unresolved_imports()
    assert lacking in unresolved

    walk = deps(conda)
    assert not walk["loads"]
    assert {problem["symbol"] for problem in walk["problems"]} == unresolved
    for problem in walk["problems"]:
        assert names(walk["modules"][problem["module"]]["path"], old)
        assert names(problem["would_do"], new)

    [finding] = complaints(windows, "--for", conda.python)
    assert (finding["severity"], finding["id"]) == ("error", "loader-outdated")
    assert names(finding["summary"], old)
    assert set(re.findall(r"\bcl[A-Z]\w+", finding["text"])) == unresolved
    assert f"{windows_path(new)} would do, and is shadowed" in finding["evidence"]
    assert f"load mode: altered (conda's Python {release.python})" in finding["evidence"]

    apply(windows, finding)
    assert conda.unresolved_imports() == set()
    assert conda.run(SQUARES).output == SQUARES_OUTPUT
    assert link_problems(conda) == []
    assert_all_is_well(conda, conda.extension.with_name("OpenCL.dll"))


def test_an_apple_icd_that_came_along_from_a_mac_does_not_hide_the_cause(windows):
    conda = Conda(windows, EARLY_3_8)
    conda.install_loader()
    windows.old_loader("2.0")
    windows.mock("gpu.dll")
    manifest = conda.prefix / "Library/etc/OpenCL/vendors/apple.icd"
    windows.write(manifest, "/Users/ana/anaconda3/lib/libocl_icd_wrapper_apple.dylib\n")

    [cause, leftover] = diagnose(conda)
    assert (cause["id"], leftover["id"]) == ("loader-outdated", "manifest-broken")
    assert names(leftover["summary"], manifest)
    apply(windows, cause)
    assert conda.run(DEVICES).output == "gpu\n"
    apply(windows, leftover)
    assert complaints(windows, "--for", conda.python) == []


def test_with_no_better_copy_python_is_given_ours(windows):
    conda = Conda(windows, EARLY_3_8)
    windows.old_loader("2.0")
    windows.pocl()
    assert "clCreateProgramWithIL" in cure(windows, "error loader-outdated", "--for", conda.python)
    assert conda.unresolved_imports() == set()
    result = conda.run(SQUARES, ANYCL_LOG="1")
    assert result.output == SQUARES_OUTPUT
    assert "anycl: " in result.errors


@pytest.mark.parametrize(
    ("release", "variables"),
    [
        pytest.param(LATE_3_8, {}, marks=long),
        (EARLY_3_8, {"CONDA_DLL_SEARCH_MODIFICATION_ENABLE": "1"}),
    ],
    ids=["later_release", "by_variable"],
)
def test_a_conda_that_looks_in_its_own_folders_first_is_not_blamed(windows, release, variables):
    conda = Conda(windows, release)
    loader = conda.install_loader()
    windows.old_loader("2.0")
    windows.mock("gpu.dll")
    windows.environment |= variables
    assert conda.run(DEVICES).output == "gpu\n"
    assert link_problems(conda) == []
    assert_all_is_well(conda, loader)


def test_the_interpreter_is_believed_where_a_start_up_script_loads_the_better_copy(windows):
    conda = Conda(windows, EARLY_3_8)
    loader = conda.install_loader()
    windows.old_loader("2.0")
    windows.mock("gpu.dll")
    script = f"import ctypes; ctypes.WinDLL({windows_path(loader)!r})"
    windows.write(conda.prefix / "Lib/site-packages/sitecustomize.py", script)
    assert conda.run(DEVICES).output == "gpu\n"
    assert_all_is_well(conda, loader)


def test_a_wheel_that_carries_its_loader_is_not_blamed(windows):
    conda = Conda(windows, CURRENT)
    windows.old_loader("2.0")
    windows.pocl()
    assert conda.run(SQUARES).output == SQUARES_OUTPUT
    assert link_problems(conda) == []
    assert_all_is_well(conda, carried_loader(conda.prefix))


def test_a_missing_dll_that_the_loader_only_delays_is_no_error(windows):
    conda = Conda(windows, CURRENT)
    loader = carried_loader(conda.prefix)
    windows.write(loader, loader.read_bytes().replace(b"ext-ms-win-dx-", b"not-installed-"))
    windows.mock("gpu.dll")
    assert [each["effect"] for each in link_problems(conda)] == ["stops-call"]
    assert_all_is_well(conda, loader)
