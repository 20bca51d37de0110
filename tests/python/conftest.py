"""Run with `PYTHONPATH=build/test/python build/venv/bin/pytest`, or `ctest -L python`."""

import os
import signal
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import numpy as np
import pytest
from comparing import has_float64, require
from hypothesis import settings

import anycl as cl
import anycl.array as cla
import anycl.characterize

# A test file may import this plugin before pytest has registered it.
pytest.register_assert_rewrite("kernel_variants")

BUILD = Path(cl.__file__).absolute().parents[2]
TOOL_VARIABLES = ("ANYCL_TRACE_", "ANYCL_SANITIZE_", "LD_PRELOAD")
DRIVER_BUGS = os.environ.get("ANYCL_TEST_DRIVER_BUGS", "").split()

# Neither the developer's settings nor their caches may decide a result.
for variable in list(os.environ):
    if variable.startswith(("OCL_ICD_", "OPENCL_", "PYOPENCL_", "CONDA_PREFIX", "VIRTUAL_ENV")):
        del os.environ[variable]
# scripts/on-driver chooses another driver than PoCL.
if "ANYCL_TEST_DRIVER" in os.environ:
    os.environ["OCL_ICD_VENDORS"] = os.environ["ANYCL_TEST_DRIVER"]
os.environ["XDG_CACHE_HOME"] = str(BUILD / "test-cache")
# Storing a kernel for later runs makes its first build half as slow again.
os.environ["PYOPENCL_NO_CACHE"] = "1"
# A shell's background job starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", max_examples=50, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(config, items):
    """On another driver, a test that brings its own drivers would only repeat itself."""
    if "ANYCL_TEST_DRIVER" in os.environ:
        unaffected = [each for each in items if not {"context", "driver"} & {*each.fixturenames}]
        config.hook.pytest_deselected(items=unaffected)
        items[:] = [each for each in items if each not in unaffected]


@pytest.fixture(scope="session")
def context():
    """On the driver under test."""
    platform = "0" if "ANYCL_TEST_DRIVER" in os.environ else "portable"
    return cl.create_some_context(answers=[platform])


@pytest.fixture(autouse=True, scope="session")
def skip_for_driver_bugs():
    if "flush_blocks" in DRIVER_BUGS:
        reason = "a user event hangs this driver: see tests/driver_bugs/flush_blocks.c"
        cl.UserEvent.__init__ = lambda *_: pytest.skip(reason)


@pytest.fixture(autouse=True)
def allow_float32_for_float64(request):
    """A test that cannot do with that takes `needs_float64`."""
    if "context" not in request.fixturenames:
        return
    if not has_float64(request.getfixturevalue("context").devices[0]):
        warnings.simplefilter("ignore", cla.DoubleDowncastWarning)


@pytest.fixture(scope="session")
def context_for_special_kernels(context):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANYCL_INTERPRETER", "0")
        # The variable is read for a context's first array, which must stay.
        first = cla.empty(cl.CommandQueue(cl.Context(context.devices[:1])), 1, "u1")
    yield first.context


@pytest.fixture
def queue(context, request):
    if request.node.get_closest_marker("special_kernels"):
        context = request.getfixturevalue("context_for_special_kernels")
    return cl.CommandQueue(context)


@pytest.fixture
def needs_float64(context):
    require(context.devices[0], np.float64)


@pytest.fixture
def needs_groups(context):
    source = "kernel void wait(global int* a) { barrier(CLK_GLOBAL_MEM_FENCE); *a = 0; }"
    kernel = cl.Program(context, source).build().wait
    query = cl.kernel_work_group_info.WORK_GROUP_SIZE
    if kernel.get_work_group_info(query, context.devices[0]) == 1:
        pytest.skip("the device has groups of one work-item")


@pytest.fixture
def needs_groups_in_gpu_variant(request):
    if os.environ.get("ANYCL_KERNEL_VARIANT") == "gpu":
        request.getfixturevalue("needs_groups")


@pytest.fixture
def needs_threads():
    if "crashes_on_threads" in DRIVER_BUGS:
        pytest.skip("see tests/driver_bugs/crashes_on_threads.c")


@pytest.fixture
def needs_svm(context):
    if not cl.characterize.has_coarse_grain_buffer_svm(context.devices[0]):
        pytest.skip("the device has no shared virtual memory")


class Machine:
    """Runs Python in a child that sees only the drivers which a test adds."""

    def __init__(self, folder):
        self.folder = folder
        self.vendors = folder / "vendors"
        self.vendors.mkdir()
        # The suite may itself run under `anycl trace` or `anycl sanitize`.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(TOOL_VARIABLES)}
        self.environment = inherited | {
            "OCL_ICD_VENDORS": str(self.vendors),
            "ANYCL_CACHE_DIR": str(folder / "cache"),
            "PYOPENCL_NO_CACHE": "0",
            "PYTHONPATH": str(BUILD / "python"),
        }

    def add_real(self, name):
        (self.vendors / f"{name}.icd").write_text(
            Path(f"/etc/OpenCL/vendors/{name}.icd").read_text()
        )

    def add_mock(self, name, *settings):
        """`settings` are those of tests/mock/mock_driver.hpp, such as "fails-load=crash"."""
        scenario = "".join(f"{setting}\x1e" for setting in settings)
        library = self.folder / f"{name}.so"
        mock = (BUILD / "tests/mock/libanycl_mock_library.so").read_bytes()
        library.write_bytes(mock + f"{scenario}\x1f{len(scenario)}".encode())
        (self.vendors / f"{name}.icd").write_text(f"{library}\n")

    def python(self, *arguments, **variables):
        return subprocess.run(
            [sys.executable, *arguments],
            env=self.environment | variables,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=400,
        )

    def run(self, code, **variables):
        """The output of `code`, which has `cl` and `np` and must succeed."""
        prelude = "import anycl as cl, numpy as np\n"
        result = self.python("-c", prelude + textwrap.dedent(code), **variables)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def pocl_machine(machine):
    machine.add_real("pocl")
    return machine


@pytest.fixture
def driver(machine):
    """A machine with the driver under test."""
    machine.environment["OCL_ICD_VENDORS"] = os.environ.get(
        "ANYCL_TEST_DRIVER", "/etc/OpenCL/vendors/pocl.icd"
    )
    return machine
