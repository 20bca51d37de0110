"""The wheel `pyopencl` under a real pip."""

import email
import zipfile

import pytest
from roots import file_of

WHO = "import pyopencl; print(pyopencl.__name__)"


@pytest.fixture
def stand_in():
    return file_of("pyopencl-*+anycl-*.whl")


def release_of(stand_in):
    return stand_in.name.split("-")[1].removesuffix("+anycl")


def requirements_of(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        metadata = email.message_from_bytes(archive.read(name))
    return {*metadata.get_all("Requires-Dist"), *metadata.get_all("Provides-Extra")}


NOTEBOOK = """
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel()
    try:
        for cell in (
            "%load_ext pyopencl.ipython_ext",
            "import pyopencl as cl; ctx = cl.create_some_context()",
            "%%cl_kernel\\nkernel void one(global int *x) { *x = 1; }",
            "print(type(one).__module__, one.function_name)",
        ):
            assert client.execute_interactive(cell, timeout=300)["content"]["status"] == "ok"
    finally:
        manager.shutdown_kernel(now=True)
"""

USERS_TEST = """
import numpy as np
from pyopencl.tools import pytest_generate_tests_for_pyopencl as pytest_generate_tests
from silx.opencl.statistics import Statistics

def test_statistics(ctx_factory):
    context = ctx_factory()
    assert type(context).__module__ == "anycl"
    data = np.arange(1000, dtype=np.float32)
    result = Statistics(template=data, ctx=context)(data)
    assert (result.min, result.max, result.sum) == (0, 999, 499500)
"""

TYPED = """
import pyopencl as cl
from pyopencl.array import zeros

reveal_type(zeros(cl.CommandQueue(cl.create_some_context()), 3))
"""


def test_dependants_and_tools_need_no_launcher(venv, stand_in):
    venv.install(stand_in)
    venv.install("silx[opencl]", "pytest", "ipykernel", "mypy")
    assert venv.versions() == [f"{release_of(stand_in)}+anycl"]

    (venv.folder / "test_user.py").write_text(USERS_TEST)
    assert "1 passed" in venv.run("pytest", "test_user.py", PYOPENCL_TEST="portable")
    assert venv.python(NOTEBOOK) == "anycl one"
    (venv.folder / "typed.py").write_text(TYPED)
    assert '"anycl.array._array.Array"' in venv.run("mypy", "typed.py")


def test_it_replaces_pyopencl_and_is_replaced_by_it(venv, stand_in):
    real = f"pyopencl==={release_of(stand_in)}"
    venv.run("pip", "download", "--no-deps", "--dest", "real", real)
    (wheel,) = (venv.folder / "real").iterdir()
    (pin,) = requirements_of(stand_in) - requirements_of(wheel)
    assert pin.startswith("anycl==")
    assert all('< "3.9"' in each for each in requirements_of(wheel) - requirements_of(stand_in))

    venv.install(wheel)
    assert venv.python(WHO) == "pyopencl"
    venv.install(stand_in)
    venv.install(f"pyopencl=={release_of(stand_in)}")
    assert venv.python(WHO) == "anycl"
    assert venv.versions("anycl") == [pin.removeprefix("anycl==")]

    venv.install("--upgrade", "pyopencl")
    assert "+" not in venv.versions()[0]
    assert venv.python("import pyopencl.array as a; print(a.__name__)") == "pyopencl.array"

    venv.install(stand_in)
    assert venv.python(WHO) == "anycl"
    venv.run("pip", "uninstall", "--yes", "pyopencl")
    assert "No module named 'pyopencl'" in venv.python(WHO, status=1)


def test_pips_driver_shares_its_folder(venv, stand_in):
    def has_the_driver(prelude):
        # That release of PoCL names itself so.
        return "PoCL 3.0" in venv.python(f"{prelude}; print([p.version for p in get_platforms()])")

    venv.install(f"{stand_in}[pocl]")
    assert has_the_driver("from pyopencl import get_platforms")

    venv.run("pip", "uninstall", "--yes", "pyopencl")
    assert venv.python("import pyopencl; print(pyopencl.__file__)") == "None"
    assert has_the_driver("from anycl import get_platforms")
    assert venv.run("python", "-m", "anycl", "-c", WHO) == "anycl"

    venv.install(stand_in)
    assert has_the_driver("from pyopencl import get_platforms")
    venv.run("pip", "uninstall", "--yes", "pocl-binary-distribution")
    assert venv.python(WHO) == "anycl"
