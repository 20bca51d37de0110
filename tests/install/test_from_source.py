"""The routes that compile the whole project, or use pip. `make test-packages` runs them."""

import os
import re
import shutil
import sys
import zipfile

import pytest
from routes import PACKAGES, consumer, copy_of_source, files_in, run, the, tracked_files

pytestmark = pytest.mark.skipif(not PACKAGES, reason="this is for make test-packages")

PROGRAM = '''
import importlib.metadata, numpy as np, pyopencl as cl, pyopencl.array as cla
assert importlib.metadata.version("pyopencl") == cl.VERSION_TEXT
queue = cl.CommandQueue(cl.create_some_context())
x = cla.arange(queue, 4, dtype=np.float32)
cl.Program(queue.context, """
    #include <pyopencl-complex.h>
    kernel void square(global float *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }
""").build().square(queue, x.shape, None, x.data)
print(x.get(), x.sum().get(), cl.doctor().devices[0].works)
'''


def check_pip_install(requirement, folder, machine, **variables):
    run(sys.executable, "-m", "venv", folder / "venv")
    programs = folder / "venv/bin"
    run(programs / "pip", "install", requirement, cwd=folder, env=os.environ | variables)
    machine.check_command(programs / "anycl")
    assert "complete -F" in machine.run(programs / "anycl", "completion", "bash")
    output = machine.run(programs / "python", "-m", "anycl", "-c", PROGRAM)
    assert output == "[0. 1. 4. 9.] 14.0 True\n"


def test_the_wheel_that_was_made_from_the_sdist(folder, machine):
    check_pip_install(the(PACKAGES, "*.whl"), folder, machine)


def test_the_wheel_holds_the_package_and_four_binaries():
    with zipfile.ZipFile(the(PACKAGES, "*.whl")) as wheel:
        names = {re.sub(r"\.cpython.*", "", name) for name in wheel.namelist()}
    package = {name[7:] for name in tracked_files() if name.startswith("python/anycl/")}
    carried = ["anycl-command", "anycl-probe", "libOpenCL.so.1", "libOpenCL-alias"]
    carried.append("libanycl-layers.so")
    package |= {"anycl/_core"} | {f"anycl/anycl/{name}" for name in carried}
    assert {name for name in names if not re.search(r"^anycl-|/$", name)} == package


def test_pip_builds_from_git(folder, machine):
    repository = copy_of_source(folder / "anycl")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "--force", "."], ["commit", "--message", "All"]):
        run(*git, *step)
    check_pip_install(
        f"git+{repository.as_uri()}", folder, machine, SKBUILD_CMAKE_BUILD_TYPE="None"
    )


def source_folders(folder):
    """Options that give each dependency as its release would, made of the machine's headers."""
    headers = {"OPENCLHEADERS": "CL", "CLI11": "CLI", "FMT": "fmt", "NLOHMANN_JSON": "nlohmann"}
    for name, part in headers.items():
        shutil.copytree(f"/usr/include/{part}", folder / name / "include" / part)
        yield f"-DFETCHCONTENT_SOURCE_DIR_{name}={folder / name}"


def test_a_parent_project_builds_and_installs_it_with_no_dependency_installed(folder, machine):
    build = consumer(
        folder / "user",
        f"-DANYCL_SOURCE={copy_of_source(folder / 'anycl')}",
        "-DANYCL_INSTALL=ON",
        # Habits of parents, which must not change what anycl's files export or are named.
        "-DBUILD_SHARED_LIBS=ON",
        "-DCMAKE_CXX_VISIBILITY_PRESET=hidden",
        "-DCMAKE_BUILD_TYPE=Debug",
        "-DCMAKE_CXX_FLAGS_DEBUG=",
        "-DCMAKE_DEBUG_POSTFIX=d",
        *source_folders(folder / "sources"),
    )
    run("cmake", "--build", build)
    machine.check_copy(build / "copy")

    prefix = folder / "prefix"
    run("cmake", "--install", build, "--prefix", prefix)
    machine.check_command(prefix / "bin/anycl")
    assert {name.split("/")[0] for name in files_in(prefix / "include")} == {"anycl"}
    cache = consumer(folder / "other", f"-DCMAKE_PREFIX_PATH={prefix}") / "CMakeCache.txt"
    assert f"{prefix}/include/anycl/khronos\n" in cache.read_text()
