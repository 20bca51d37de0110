"""The wheel `pyopencl`, unpacked. tests/dist/test_stand_in.py tries it with pip."""

import importlib.metadata
import runpy
import zipfile
from pathlib import Path

import pytest

import anycl as cl

BACKEND = Path(__file__).absolute().parents[2] / "packaging/pyopencl/backend.py"


@pytest.fixture
def site(machine):
    name = runpy.run_path(BACKEND)["build_wheel"](machine.folder)
    site = machine.folder / "site"
    with zipfile.ZipFile(machine.folder / name) as wheel:
        wheel.extractall(site)
    machine.environment["PYTHONPATH"] += f":{site}"
    return site


def output_of(machine, code):
    (machine.folder / "program.py").write_text(code)
    result = machine.python("-Werror", "program.py")
    assert (result.stderr, result.returncode) == ("", 0)
    return result.stdout.split()


def test_its_version_is_pyopencls_and_it_pins_this_anycl(site):
    (distribution,) = importlib.metadata.distributions(path=[str(site)])
    assert (distribution.name, distribution.version) == ("pyopencl", f"{cl.VERSION_TEXT}+anycl")
    assert f"anycl=={cl._core.__version__}" in distribution.requires
    assert "Not PyOpenCL" in distribution.metadata["Summary"]
    unpacked = {path for path in site.rglob("*") if path.is_file()}
    assert {file.locate() for file in distribution.files} == unpacked


FIRST_IMPORT = """
import multiprocessing, os, pickle, sys
before = list(sys.path), dict(os.environ)
from pyopencl.array import Array

def who():
    from pyopencl.compyte import dtypes
    return dtypes.__name__

if __name__ == "__main__":
    import importlib.metadata, importlib.resources, anycl, pyopencl._cl
    assert before == (sys.path, os.environ)
    assert pyopencl is anycl and Array is anycl.array.Array and pyopencl._cl is anycl._cl
    assert pickle.loads(b"cpyopencl.tools\\nScalarArg\\n.") is anycl.tools.ScalarArg
    assert (importlib.resources.files("pyopencl") / "cl/pyopencl-complex.h").is_file()
    assert os.path.isfile(os.path.dirname(pyopencl.__file__) + "/cl/pyopencl-complex.h")
    # The paths after these may have the real PyOpenCL.
    found = importlib.metadata.distributions(name="pyopencl", path=sys.path[:3])
    print(pyopencl.__version__, *(each.version for each in found))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(who))
"""


def test_a_submodule_may_come_first_and_nothing_else_changes(machine, site):
    expected = [cl.VERSION_TEXT, f"{cl.VERSION_TEXT}+anycl", "anycl.compyte.dtypes"]
    assert output_of(machine, FIRST_IMPORT) == expected


THREADS = """
import sys, threading, time
from concurrent.futures import ThreadPoolExecutor

is_reading = threading.Event()

def delay(event, arguments):
    # The package is in sys.modules by now, and none of its code has run.
    if event == "exec" and arguments[0].co_filename.endswith("pyopencl/__init__.py"):
        is_reading.set()
        time.sleep(0.2)

def name_of(statement):
    names = {}
    exec(statement, names)
    return names["it"].__name__

sys.addaudithook(delay)
with ThreadPoolExecutor(8) as pool:
    first = pool.submit(name_of, "import pyopencl as it")
    is_reading.wait()
    print(*pool.map(name_of, [
        "from pyopencl import Context as it",
        "from pyopencl.array import Array as it",
        "from pyopencl.array import zeros as it",
        "from pyopencl.compyte.dtypes import dtype_to_ctype as it",
        "import pyopencl.tools as it",
    ]), first.result())
print(sys.modules["pyopencl.array"] is sys.modules["anycl.array"])
"""


def test_threads_may_import_while_the_first_is_under_way(machine, site):
    expected = ["Context", "Array", "zeros", "dtype_to_ctype", "anycl.tools", "anycl", "True"]
    assert output_of(machine, THREADS) == expected
