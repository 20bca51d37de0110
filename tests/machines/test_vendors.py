"""The doctor on the vendors' real libraries, with no GPU. `make test-vendors` runs these.

A mock driver does only what its author expected. A real driver also makes nodes, and tries
libraries that it does not need.
"""

import os
import platform
import re
import shutil
from importlib.metadata import distributions

import pytest
import vendors
from machine import AS_SAM, DRIVERS, LIB, VENDORS

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the drivers are for x86-64")

VENV = "/opt/venv"
INTELS_WHEELS = {"intel-opencl-rt", "intel-cmplr-lib-rt", "tbb"}


def fetched(fetch, name):
    try:
        return fetch(name)
    except vendors.Unavailable as reason:
        pytest.skip(str(reason))


def install(machine, name):
    """Does what dpkg would, and returns the folder with the unpacked libraries."""
    if name.startswith("nvidia") and os.path.exists("/proc/driver/nvidia"):
        pytest.skip("the driver would reach this machine's real GPU")
    # As root, NVIDIA's driver would load a module into this machine's kernel.
    machine.remove_from_usr("/usr/sbin/modprobe")
    folder = fetched(vendors.from_debian, name)
    machine.layers.append(folder / "usr")
    libraries = folder / LIB.lstrip("/")
    # What hides this machine's own drivers would hide these too.
    for pattern in DRIVERS:
        for path in libraries.glob(pattern):
            if (hider := machine.path(f"{LIB}/{path.name}")).is_char_device():
                hider.unlink()
    shutil.copytree(folder / VENDORS.lstrip("/"), machine.path(VENDORS), dirs_exist_ok=True)
    # These are the links that update-alternatives would make.
    for path in libraries.glob("nvidia/current/*.so.?"):
        machine.link(f"{LIB}/{path.name}", f"nvidia/current/{path.name}")
    if name == "rocm":
        machine.distribution("debian", "13", "trixie")
    ldconfig(machine)
    return libraries


def ldconfig(machine):
    # The machine's /usr is read-only, so no links can be made there.
    machine.run("ldconfig -X").check_returncode()


def release_of(nvidia):
    (library,) = nvidia.glob("nvidia/current/libnvidia-opencl.so.*.*")
    return library.name.removeprefix("libnvidia-opencl.so.")


def assert_only_the_cpu_is_missing(report, sudo=""):
    assert report.only("error platform-empty").command == f"{sudo}apt install pocl-opencl-icd"
    assert "GPU is there" not in repr(report)


# NVIDIA


def test_nvidia_without_a_card_finds_no_gpu_in_its_own_nodes(machine):
    install(machine, "nvidia-535")
    first = machine.doctor()
    assert_only_the_cpu_is_missing(first)
    assert machine.path("/dev/nvidiactl").exists(), "the driver no longer makes its node"
    assert repr(machine.doctor()) == repr(first)


def test_nvidia_without_a_card_for_a_user(machine):
    install(machine, "nvidia-535")
    machine.variables["HOME"] = "/home/sam"
    assert_only_the_cpu_is_missing(machine.doctor(before=AS_SAM), "sudo ")

    # Root's run leaves a node behind.
    machine.doctor(before="HOME=/root ")
    assert_only_the_cpu_is_missing(machine.doctor(before=AS_SAM), "sudo ")


def test_nvidia_with_a_card_needs_its_module(machine):
    install(machine, "nvidia-535")
    machine.card("0000:01:00.0", "10de:2684")
    first = machine.doctor()
    assert "modprobe nvidia" in first.only("error kernel-module").command
    assert repr(machine.doctor()) == repr(first)


@pytest.fixture
def missing_nodes(machine):
    machine.nvidia_card(release_of(install(machine, "nvidia-535")))
    for node in machine.path("/dev").glob("nvidia*"):
        node.unlink()
    machine.variables["HOME"] = "/home/sam"
    machine.remove_from_usr("/usr/bin/nvidia-modprobe")
    return machine.doctor(before=AS_SAM).only("error device-node-missing")


def test_nvidia_with_a_module_needs_its_nodes(missing_nodes):
    assert "/dev/nvidiactl" in missing_nodes.summary


def test_nvidias_helper_is_installed_before_it_is_run(missing_nodes):
    # The driver runs that helper itself, so the nodes are missing where the helper is.
    assert "install nvidia-modprobe" in missing_nodes.fix, missing_nodes


def test_nvidia_of_another_release_than_the_module(machine):
    release = release_of(install(machine, "nvidia-550"))
    machine.nvidia_card("535.183.01")
    finding = machine.doctor().only("error kernel-module")
    assert release in finding.text
    assert "535.183.01" in finding.text


@pytest.mark.parametrize(
    "folder", ["", "nvidia/current/"], ids=["as-in-a-container", "as-on-debian"]
)
def test_nvidias_two_releases_side_by_side(machine, folder):
    older = fetched(vendors.from_debian, "nvidia-535") / LIB.lstrip("/")
    newer = install(machine, "nvidia-550")
    for libraries in older, newer:
        for path in libraries.glob("nvidia/current/*.so.*.*"):
            shutil.copy(path, machine.prepare(f"{LIB}/{folder}{path.name}"))
    for path in newer.glob("nvidia/current/*.so.?"):
        machine.link(f"{LIB}/{path.name}", f"{folder}{path.readlink()}")
    ldconfig(machine)
    machine.nvidia_card(release_of(older))
    # No release can list a made-up card, but the one that fits the module must be advised.
    finding = machine.doctor().only("error kernel-module")
    assert f"libnvidia-opencl.so.{release_of(older)}" in finding.command
    with machine.keeping(VENDORS):
        report = machine.after(finding)
    # The other release may still be blamed, but a second manifest for one library cures nothing.
    assert not any(".icd" in other.command for other in report.complaints), report


# ROCm


def amd_card(machine, model):
    machine.card("0000:03:00.0", f"1002:{model}", "amdgpu", "renderD128")
    machine.node("/dev/kfd")


def test_rocm_without_a_card(machine):
    install(machine, "rocm")
    report = machine.doctor()
    assert_only_the_cpu_is_missing(report)
    assert "orca" not in repr(report)


def test_rocm_leaves_polaris_to_mesa(machine):
    install(machine, "rocm")
    amd_card(machine, "67df")
    report = machine.doctor()
    assert report.only("error gpu-uncovered").command == "apt install mesa-opencl-icd"
    assert "orca" not in repr(report)


def test_rocms_release_is_not_its_build_number(machine):
    install(machine, "rocm")
    finding = machine.doctor().only("error platform-empty")
    # The platform calls itself "AMD-APP (3590.0)", and no release of ROCm has that number.
    assert not re.search(r"release is \d{4}", finding.text), finding


def test_rocm_without_its_compiler(machine):
    libraries = install(machine, "rocm")
    for path in libraries.glob("libamd_comgr.so*"):
        machine.remove_from_usr(f"{LIB}/{path.name}")
    ldconfig(machine)
    amd_card(machine, "73bf")
    report = machine.doctor()
    finding = report.only("error driver-missing-dependency")
    assert "libamd_comgr.so.2" in finding.summary
    assert "libamd-comgr2" in finding.command
    assert "orca" not in repr(report)


def test_rocm_with_a_closed_node(machine):
    install(machine, "rocm")
    amd_card(machine, "73bf")
    machine.node("/dev/kfd", 0o660, "render")
    machine.variables["HOME"] = "/home/sam"
    report = machine.doctor(before=AS_SAM)
    finding = report.only("error device-permission")
    assert "/dev/kfd" in finding.text
    assert "usermod -aG render" in finding.command
    assert "orca" not in repr(report)


# Intel's GPUs


def test_intel_without_a_gpu(machine):
    install(machine, "intel")
    assert_only_the_cpu_is_missing(machine.doctor())


@pytest.fixture
def lunar_lake(machine):
    install(machine, "intel")
    machine.kernel("6.12.9-amd64")
    machine.card("0000:00:02.0", "8086:64a0", "xe", "renderD128")
    return machine.doctor().only("error gpu-uncovered")


def test_intels_release_is_older_than_lunar_lake(lunar_lake):
    assert "its release is 22.43" in lunar_lake.text
    assert "Lunar Lake needs release 24.31" in lunar_lake.text
    assert "github.com/intel/compute-runtime/releases" in lunar_lake.fix


def test_intels_search_for_more_gpus_is_no_evidence(lunar_lake):
    # The GPU's own node opens, and a healthy machine with one GPU has no second one either.
    assert "renderD129" not in lunar_lake.text, lunar_lake


@pytest.mark.parametrize(
    ("name", "file"), [("nvidia-535", "application-profiles"), ("intel", "igdrcl.config")]
)
def test_optional_settings_are_no_evidence(machine, name, file):
    install(machine, name)
    finding = machine.doctor().only("error platform-empty")
    assert file not in finding.text, finding


# Drivers for the CPU


@pytest.mark.parametrize("name", ["nvidia-535", "rocm", "intel"])
def test_a_driver_without_its_card_does_not_trouble_pocl(machine, name):
    machine.real_pocl()
    install(machine, name)
    report = machine.doctor()
    assert len(report.working) == 1, report
    assert not report.complaints, report
    assert len(machine.run("anycl doctor").stdout.splitlines()) == 1


def test_condas_pocl_beside_debians(machine):
    if not shutil.which("micromamba"):
        pytest.skip("conda's PoCL needs micromamba on the PATH")
    prefix = vendors.from_the_test_drivers("pocl-7")
    # The environment holds its own path, and the fix must not change the copy that others use.
    shutil.copytree(prefix, machine.path(str(prefix)), symlinks=True)
    machine.real_pocl()
    (debians,) = machine.doctor().working
    machine.variables["CONDA_PREFIX"] = str(prefix)
    machine.variables["PATH"] = f"{prefix}/bin:{machine.variables['PATH']}"
    (condas,) = machine.doctor(before=f"OCL_ICD_VENDORS={prefix}{VENDORS} ").working
    assert condas != debians

    report = machine.doctor()
    assert condas in report.working, report
    assert [finding.kind.split()[1] for finding in report.complaints] == ["driver-conflict"], report
    cured = machine.after(report.complaints[0])
    assert condas in cured.working, cured
    assert not cured.complaints, cured


def pip_install(machine, *names):
    """Puts each wheel's files where pip would, without its dependencies."""
    prefix = vendors.from_the_test_drivers("intel")
    (site,) = prefix.glob("lib/python*/site-packages")
    for name in names:
        (wheel,) = distributions(name=name, path=[str(site)])
        for file in wheel.files:
            path = os.path.relpath(site / file, prefix)
            shutil.copy(prefix / path, machine.prepare(f"{VENV}/{path}"))


@pytest.fixture
def venv(machine):
    machine.run(f"python3 -m venv --without-pip {VENV}").check_returncode()
    machine.variables["VIRTUAL_ENV"] = VENV
    machine.variables["PATH"] = f"{VENV}/bin:{machine.variables['PATH']}"


# The wheel declares that it needs tbb, and not that it needs the compiler's libraries.
@pytest.mark.parametrize(
    "missing", ["intel-cmplr-lib-rt", "intel-cmplr-lib-rt tbb"], ids=["as-pip-does", "no-deps"]
)
def test_intels_wheel_lacks_its_libraries(machine, venv, missing):
    pip_install(machine, *INTELS_WHEELS - set(missing.split()))
    report = machine.doctor()
    finding = report.find("error driver-missing-dependency")
    assert [other for other in report.findings if other.severity == "error"] == [finding]
    pip, verb, *wheels = finding.command.split()
    assert [pip, verb, *sorted(wheels)] == ["pip", "install", *missing.split()], finding
    pip_install(machine, *wheels)
    report = machine.doctor()
    assert report.ok, report


def test_intels_wheel_with_its_libraries(machine, venv):
    pip_install(machine, *INTELS_WHEELS)
    report = machine.doctor()
    assert report.ok, report
    assert len(report.working) == 1, report
    assert [finding.severity for finding in report.findings if "fpga" in finding.text] == ["note"]
