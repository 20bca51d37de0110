"""The drivers that the tests run on, and how to install each."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
FOLDER = ROOT / "build/drivers"
BUILD = Path(os.environ.get("ANYCL_TEST_BUILD", ROOT / "build/test")).absolute()


class Unavailable(Exception):
    """This machine cannot have the driver."""


def from_debian(folder: Path) -> None:
    subprocess.run([ROOT / "scripts/install-packages", "test"], check=True)


def from_pypi(*requirements: str) -> Callable[[Path], None]:
    def install(folder: Path) -> None:
        # Never into the venv, where anycl would find the driver in every other test.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        pip += ["--root-user-action=ignore"]
        only_these = ["--no-deps", "--ignore-installed", "--only-binary", ":all:"]
        subprocess.run([*pip, *only_these, "--prefix", folder, *requirements], check=True)

    return install


def from_conda_forge(*requirements: str) -> Callable[[Path], None]:
    def install(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise Unavailable("it needs micromamba on the PATH")
        create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", folder, *requirements], check=True)

    return install


def with_the_hardware(folder: Path) -> None:
    raise Unavailable("it comes with the hardware")


def with_the_tests(folder: Path) -> None:
    raise Unavailable("`make test` builds it")


@dataclass(frozen=True)
class Driver:
    name: str
    #: Patterns for its library or manifest. A relative one starts in the driver's own folder.
    places: tuple[str, ...]
    install: Callable[[Path], None]
    #: The best version of src/algorithms/group/group.cl that it must be able to run.
    group_operations: str = "local-memory"
    #: What it needs for that version, without which anycl would fall back on local memory.
    group_variables: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    short_cpp_tests: str = "GroupOperations.*"
    #: The programs of tests/driver_bugs that succeed on it. Tests are skipped only for these.
    bugs: tuple[str, ...] = ()

    def find(self) -> Path | None:
        for place in self.places:
            pattern = (FOLDER / self.name / place).relative_to("/")
            if found := sorted(Path("/").glob(str(pattern))):
                return found[0]
        return None

    def environment(self) -> dict[str, str]:
        """The variables under which a program or a test gets this driver. It is installed first."""
        if not self.find():
            print(f"Installing the driver {self.name}", flush=True)
            self.install(FOLDER / self.name)
        if not (library := self.find()):
            raise Unavailable(f"there is no {self.places[0]}")
        inherited = {k: v for k, v in os.environ.items() if k != "OCL_ICD_FILENAMES"}
        choice = {
            "OCL_ICD_VENDORS": str(library),
            "ANYCL_TEST_DRIVER": str(library),
            "ANYCL_TEST_DRIVER_NAME": self.name,
            "ANYCL_TEST_DRIVER_BUGS": " ".join(self.bugs),
        }
        return inherited | self.variables | choice


DRIVERS = {
    driver.name: driver
    for driver in (
        Driver("pocl", ("/etc/OpenCL/vendors/pocl.icd",), from_debian),
        Driver(
            "pocl-pypi",
            ("lib/python*/site-packages/pyopencl/.libs/libpocl*.so",),
            from_pypi("pocl-binary-distribution==3.0"),
        ),
        Driver(
            "pocl-7",
            ("etc/OpenCL/vendors/pocl.icd",),
            from_conda_forge("pocl=7", "ocl-icd"),
            group_operations="sub-groups",
            # It reports a whole group as one sub-group, and a ballot holds only 128 work-items.
            group_variables={"POCL_MAX_WORK_GROUP_SIZE": "128"},
            bugs=("misreports_sub_groups",),
        ),
        Driver(
            "intel",
            ("lib/libintelocl.so",),
            from_pypi("intel-opencl-rt==2026.2.1", "intel-cmplr-lib-rt==2026.2.1", "tbb==2023.2.0"),
            group_operations="sub-groups",
        ),
        Driver(
            "rusticl",
            ("/etc/OpenCL/vendors/rusticl.icd",),
            from_debian,
            variables={"RUSTICL_ENABLE": "llvmpipe", "LP_CL": "1"},
        ),
        Driver(
            "oclgrind",
            ("/usr/lib/oclgrind/liboclgrind-rt-icd.so",),
            from_debian,
            variables={"OCLGRIND_DATA_RACES": "1"},
            bugs=("crashes_on_threads", "flush_blocks", "inexact_sinpi"),
            # It alone finds races, and builds a kernel in no time.
            short_cpp_tests="GroupOperations.*:Random.FillsAnyView*:Random.Stays*:"
            "Matmul.StaysInside*:Matmul.Broadcasts*:*Scans.*:ScanLookingBack.Needs*:TiledSort.*:"
            "Sorts.Search*:Histograms.Count*:Histograms.Put*",
        ),
        # The two stand-ins for Apple's framework, from tests/direct.
        Driver("direct", (str(BUILD / "tests/direct/libdirect_driver.so"),), with_the_tests),
        Driver(
            "direct-by-kernel",
            (str(BUILD / "tests/direct/libdirect_driver.so"),),
            with_the_tests,
            variables={"DIRECT_GROUPS": "by-kernel"},
        ),
        Driver(
            "nvidia",
            ("/etc/OpenCL/vendors/nvidia.icd", "/usr/local/nvidia/lib64/libnvidia-opencl.so.1"),
            with_the_hardware,
            group_operations="ptx",
        ),
    )
}
