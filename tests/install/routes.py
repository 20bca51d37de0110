"""What the tests of each way to install share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).absolute().parents[2]
BUILD = Path(os.environ.get("ANYCL_TEST_BUILD", SOURCE / "build/test")).absolute()
# The results of `make packages`. Without them, the tests pack BUILD.
PACKAGES = (
    "ANYCL_TEST_PACKAGES" in os.environ and Path(os.environ["ANYCL_TEST_PACKAGES"]).absolute()
)


def attempt(*command, **options):
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )


def run(*command, **options):
    """The output of a command that must succeed."""
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def require(program):
    """CI installs everything, so there a skip would hide a fault."""
    if not shutil.which(program):
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"{program} is not installed")


def the(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def tracked_files():
    if not (SOURCE / ".git").exists():
        pytest.skip("this is no git checkout")
    names = run("git", "ls-files", "-z", cwd=SOURCE).split("\0")
    return {name for name in names if (SOURCE / name).is_file()}


def copy_of_source(folder):
    for name in tracked_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / name, folder / name)
    return folder


def consumer(folder, *options):
    """Configures a user's project in `folder`, and returns its build folder."""
    shutil.copytree(SOURCE / "tests/install/consumer", folder)
    shutil.copy(SOURCE / "examples/copy.cpp", folder)
    run("cmake", "-GNinja", "-S", folder, "-B", folder / "build", *options)
    return folder / "build"


class Machine:
    """Has PoCL and a driver that crashes, so a program works only if it finds the probe helper."""

    def __init__(self, folder):
        (folder / "crash.c").write_text(
            "__attribute__((constructor)) void f() { __builtin_trap(); }"
        )
        run("cc", "-shared", "-fPIC", "crash.c", "-o", "crash.so", cwd=folder)
        (folder / "crash.icd").write_text(f"{folder}/crash.so\n")
        (folder / "pocl.icd").write_text("libpocl.so.2\n")
        self.folder = folder
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "OCL_ICD_VENDORS": str(folder),
            "POCL_CACHE_DIR": str(BUILD / "test-cache/pocl"),
        }

    def attempt(self, *command, **variables):
        return attempt(*command, env=self.environment | variables, cwd=self.folder)

    def run(self, *command, **variables):
        return run(*command, env=self.environment | variables, cwd=self.folder)

    def check_command(self, anycl):
        report = json.loads(self.attempt(anycl, "doctor", "--json").stdout)
        assert [device["works"] for device in report["devices"]] == [True]
        assert "driver-crash" in {finding["id"] for finding in report["findings"]}
        assert "Portable Computing Language" in self.run(anycl, "run", "clinfo", "-l")

    def check_copy(self, program, **variables):
        """Runs examples/copy.cpp, whose status says whether its kernel's output is right."""
        assert "Compute units" in self.run(program, **variables)
