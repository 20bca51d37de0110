"""The drivers of anycl[pocl] and anycl[intel], as pip lays them out.

Run with `scripts/on-driver pocl-pypi` or `scripts/on-driver intel`, which install the real wheels.
"""

import os
import shutil
from pathlib import Path

import pytest

import anycl as cl

NAME = os.environ.get("ANYCL_TEST_DRIVER_NAME")
pytestmark = [
    pytest.mark.short,
    pytest.mark.skipif(NAME not in ("pocl-pypi", "intel"), reason="it needs a driver from PyPI"),
]
only_pocl = pytest.mark.skipif(NAME != "pocl-pypi", reason="it is about PyPI's PoCL")

# Wide vectors reach a built-in function wrongly if the kernel is built for another processor.
LAUNCH = """
    queue = cl.CommandQueue(cl.create_some_context(False))
    source = "kernel void k(global float16* x) { *x = pow(*x, 1.5f); }"
    try:
        program = cl.Program(queue.context, source).build()
    except cl.Error as error:
        print(error)
    else:
        x = np.arange(16, dtype="f")
        y = np.empty_like(x)
        buffer = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x)
        program.k(queue, (1,), None, buffer)
        cl.enqueue_copy(queue, y, buffer)
        print(np.allclose(y, x**1.5))
"""


def test_the_package_and_its_command_find_the_driver_beside_them(driver):
    library = Path(os.environ["ANYCL_TEST_DRIVER"])
    installed = next(folder for folder in library.parents if folder.name == NAME)
    prefix = driver.folder / "prefix"
    shutil.copytree(installed, prefix, copy_function=os.symlink)
    packages = next(prefix.glob("lib/python*/site-packages"))
    shutil.copytree(Path(cl.__file__).parent, packages / "anycl")
    del driver.environment["OCL_ICD_VENDORS"], driver.environment["PYTHONPATH"]
    driver.environment["OPENCL_VENDOR_PATH"] = str(driver.vendors)

    code = f"import sys; sys.path.insert(0, {str(packages)!r}); import anycl as cl; "
    code += "print(len(cl.get_platforms()), *(d.driver for d in cl.doctor().devices if d.works))"
    result = driver.python("-c", code)
    assert result.stdout.split() == ["1", str(prefix / library.relative_to(installed))], result


@only_pocl
def test_pocl_is_told_the_processor_unless_that_is_forbidden(driver):
    version = "print(cl.get_platforms()[0].get_devices()[0].version)"
    if not driver.run(version, ANYCL_STRICT="1").endswith("generic"):
        assert driver.run(version) == driver.run(version, ANYCL_STRICT="1")
        return
    assert driver.run(LAUNCH) == "True"
    assert "so anycl has it compile for" in driver.run("print(cl.doctor())")
    assert "pip install intel-opencl-rt" in driver.run(LAUNCH, ANYCL_STRICT="1")


@only_pocl
def test_pocl_without_a_linker_gives_an_error_and_no_abort(driver):
    # The doctor's run leaves the test kernel in PoCL's cache, and the next one a verdict in ours.
    cache = {"POCL_CACHE_DIR": str(driver.folder / "pocl")}
    driver.run("cl.doctor()", **cache)
    assert driver.run(LAUNCH, **cache) == "True"
    error = driver.run(LAUNCH.replace("1.5f", "2.5f"), PATH=str(driver.folder), **cache)
    assert 'Executable "ld" doesn\'t exist' in error
    assert "apt install binutils gcc libc6-dev" in error


@pytest.mark.skipif(NAME != "intel", reason="it is about Intel's wheel")
def test_the_doctor_knows_that_target_drops_intels_libraries(driver):
    target = driver.folder / "target"
    shutil.copytree(Path(os.environ["ANYCL_TEST_DRIVER"]).parents[1] / "etc", target / "etc")
    shutil.copytree(Path(cl.__file__).parent, target / "anycl")
    variables = {"OCL_ICD_VENDORS": "", "OPENCL_VENDOR_PATH": str(driver.vendors)}
    assert "without --target" in driver.run("print(cl.doctor())", PYTHONPATH=target, **variables)
