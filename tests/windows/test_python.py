"""Each wheel, with conda-forge's Windows Python. `make test-windows-python` runs these."""

import subprocess
import sys
import zipfile

import pytest
from wine import BUILD, RELEASE, ROOT, windows_path

sys.path.append(str(ROOT / "scripts"))
from make_dist import python_package

WHEELS = sorted(RELEASE.glob("anycl-*-win_amd64.whl")) if RELEASE else []

ARRAYS = """
import sys, threading
# Wine aborts in the query with which Python 3.12 names the processor for numpy.testing.
sys.modules["_wmi"] = None
import numpy as np
import anycl as cl, anycl.array as ca, anycl.clmath

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
host = np.random.default_rng(1).integers(-2**40, 2**40, 5000)
x = ca.to_device(queue, host)
np.testing.assert_array_equal((x * 3 + 2**35).get(), host * 3 + 2**35)
np.testing.assert_array_equal(x[x > 0].get(), host[host > 0])
np.testing.assert_array_equal(np.sort(x).get(), np.sort(host))
np.testing.assert_array_equal(np.cumsum(x).get(), np.cumsum(host))
assert x.sum().get() == host.sum()
# C's long has 32 bits here, and NumPy has two names for that type.
for kind in "ilqILQ":
    small = np.arange(5, dtype=kind)
    result = (ca.to_device(queue, small) + small[2]).get()
    np.testing.assert_array_equal(result, small + small[2], strict=True)
square = np.arange(64, dtype=np.float32).reshape(8, 8)
y = ca.to_device(queue, square)
np.testing.assert_allclose(anycl.clmath.sqrt(y @ y.T).get(), np.sqrt(square @ square.T), 1e-5)

called = threading.Event()
cl.enqueue_marker(queue).set_callback(cl.command_execution_status.COMPLETE, lambda _: called.set())
assert called.wait(200)
print(queue.device.platform.name)
"""

COUNT = """
import ctypes
count = ctypes.c_uint()
ctypes.WinDLL("OpenCL").clGetPlatformIDs(0, None, ctypes.byref(count))
print(count.value)
exit(5)
"""


@pytest.fixture(params=WHEELS, ids=lambda wheel: wheel.name.split("-")[3])
def wheel(request):
    return request.param


@pytest.fixture
def abi(wheel):
    return wheel.name.split("-")[3]


@pytest.fixture
def site(windows, wheel):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(windows.folder / "site")
    return windows.folder / "site"


@pytest.fixture
def interpreter(abi):
    prefix = BUILD / f"python-{abi}"
    subprocess.check_call([ROOT / "scripts/conda-env", prefix, "win-64", python_package(abi)])
    packages = prefix / "Lib/site-packages"
    if not (packages / "numpy").exists():
        options = ["--platform=win_amd64", "--only-binary=:all:", f"--abi={abi}", "--no-compile"]
        options += [f"--python-version={abi[2:].removesuffix('t')}", "--target", packages]
        subprocess.check_call([sys.executable, "-m", "pip", "install", "-q", *options, "numpy"])
    return prefix / "python.exe"


@pytest.fixture
def python(windows, site, interpreter):
    windows.old_loader("1.2")
    windows.environment["PYTHONPATH"] = windows_path(site)
    windows.environment["WINEPATH"] = windows_path(interpreter.parent / "Library/bin")
    windows.environment["PYTHONWARNINGS"] = "ignore:The global interpreter lock"
    return lambda *arguments: windows.run(interpreter, *arguments)


def test_the_module_imports_no_opencl_dll(site, abi):
    module = site / f"anycl/_core.{abi}-win_amd64.pyd"
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", module], text=True)
    needed = {line.split()[-1].lower() for line in headers.splitlines() if "DLL Name:" in line}
    system = {"advapi32.dll", "cfgmgr32.dll", "kernel32.dll", "msvcrt.dll"}
    assert needed - system == {f"python{abi[2:]}.dll"}
    carried = sorted(path.name for path in (site / "anycl/anycl").iterdir())
    assert carried == ["OpenCL.dll", "anycl-command.exe", "anycl-layers.dll", "anycl-probe.exe"]


def test_a_pyopencl_program_runs_unchanged_though_the_first_driver_fails(windows, python):
    windows.mock("phi.dll", device="gpu|Xeon Phi", fails_list="crash")
    windows.pocl()
    # That file cannot be imported without the package for Linux.
    source = (ROOT / "tests/python/test_aliasing.py").read_text()
    program = source.partition('COPY_PROGRAM = """')[2].partition('\n"""\n')[0]
    result = python("-m", "anycl", windows.write("program.py", program))
    assert result.output == f"{sum(range(64))}\n"
    assert "LostGPUWarning" in result.errors


def test_arrays_give_numpy_s_answers(windows, python):
    windows.pocl()
    result = python(windows.write("arrays.py", ARRAYS))
    assert (result.output, result.errors) == ("Portable Computing Language\n", "")


def test_the_wheel_has_transforms_and_lapack(windows, python):
    windows.pocl()
    source = (ROOT / "tests/dist/scientific_program.py").read_text()
    result = python(windows.write("scientific.py", source))
    assert result.output == "True\nTrue\n", result.errors


def test_without_a_driver_the_error_has_the_doctor_s_findings(python):
    errors = python("-c", "import anycl; anycl.get_platforms()").errors
    assert "no OpenCL platform was found" in errors
    assert "error[" in errors


def test_the_command_runs_python_on_our_dll_and_passes_its_status_on(windows, python, interpreter):
    windows.mock("gpu.dll")
    command = ["-c", "from anycl._runtime.command import main; main()"]
    result = python(*command, "run", interpreter, windows.write("count.py", COUNT))
    assert (result.output, result.status) == ("1\n", 5)
