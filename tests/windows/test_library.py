"""The C++ library, as a user's project takes it from the zip."""

import shutil
import subprocess
import zipfile

from wine import DIST, IS_32_BIT, RELEASE, ROOT


def test_a_cmake_project_builds_with_it_and_runs_a_kernel(windows, tmp_path):
    (archive,) = (RELEASE or DIST).glob(f"anycl-*-win{32 if IS_32_BIT else 64}.zip")
    with zipfile.ZipFile(archive) as files:
        files.extractall(tmp_path / "anycl")
    source = shutil.copytree(ROOT / "tests/install/consumer", tmp_path / "user")
    shutil.copy(ROOT / "examples/copy.cpp", source)
    toolchain = ROOT / f"cmake/windows/mingw-{'i686' if IS_32_BIT else 'x86_64'}.cmake"
    options = [f"--toolchain={toolchain}", f"-Danycl_DIR={tmp_path}/anycl/lib/cmake/anycl"]
    options += ["-DCMAKE_EXE_LINKER_FLAGS=-static"]
    subprocess.run(["cmake", "-GNinja", "-S", source, "-B", source / "build", *options], check=True)
    subprocess.run(["cmake", "--build", source / "build"], check=True)

    windows.mock("bad.dll", fails_list="crash")
    windows.pocl()
    windows.copy(tmp_path / "anycl/anycl-probe.exe", "app")
    result = windows.run(windows.copy(source / "build/copy.exe", "app"))
    assert "Compute units" in result.output and result.status == 0
