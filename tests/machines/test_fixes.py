"""A fix suits the container, sandbox or service, is permanent, and does no harm."""

import pytest
from machine import AS_SAM, LIB, VENDORS

NODE = "/dev/dri/renderD128"
MARKS = {
    "docker": ("/.dockerenv", ""),
    "podman": ("/run/.containerenv", ""),
    "apptainer": ("/.singularity.d/runscript", ""),
    "lxc": ("/run/systemd/container", "lxc\n"),
    "flatpak": ("/.flatpak-info", "[Application]\nname=org.darktable.Darktable\n"),
}


@pytest.fixture
def with_gpu(machine):
    machine.card("0000:00:02.0", "8086:9a49", "i915", "renderD128")
    machine.driver("libigdrcl.so", "device=igpu|Intel Iris Xe", f"needs-file={NODE}")
    return machine


@pytest.mark.parametrize(
    "fault",
    [
        ["fails-load=crash"],
        ["fails-build=crash"],
        ["fails-exit=crash"],
        ["fails-context=error"],
        ["fails-build=error", "build-log=cannot open file gfx1010.bc'"],
        ["wrong-results=1"],
        ["nonsense=null-device"],
    ],
    ids=lambda fault: fault[0],
)
@pytest.mark.parametrize("beside_a_cpu", [False, True])
def test_no_fix_takes_away_the_only_driver(machine, fault, beside_a_cpu):
    machine.driver("libigdrcl.so" if beside_a_cpu else "libvendor.so", "device=gpu|Intel", *fault)
    if beside_a_cpu:
        machine.card("0000:00:02.0", "8086:9a49", "i915", "renderD128")
        machine.cpu()
    report = machine.doctor()
    assert report.complaints
    assert ".disabled" not in repr(report)
    assert beside_a_cpu or "ANYCL_DEVICES" not in repr(report)


def test_no_fix_moves_an_unregistered_library(machine):
    machine.cpu()
    machine.mock(f"{LIB}/intel-opencl/libigdrcl.so", "fails-list=crash")
    assert "mv " not in machine.doctor().only("warning driver-crash").fix


def test_clangs_header_has_a_package(machine):
    log = "build-log=fatal error: 'opencl-c-base.h' file not found"
    machine.compile(f"{LIB}/libLLVM-15.so.1", "", "-shared")
    machine.driver("libvendor.so", "needs-library=libLLVM-15.so.1", "fails-build=error", log)
    assert (
        machine.doctor().only("error compiler-broken").fix == "apt install libclang-common-15-dev"
    )


def test_no_fix_destroys_a_file(machine):
    machine.register(machine.mock(f"{LIB}/liba.so"), "x.icd")
    machine.register(machine.mock(f"{LIB}/libb.so"), "x.ICD")
    machine.write(f"{VENDORS}/x.ICD.disabled", "older")
    with machine.keeping(VENDORS):
        cured = machine.after(machine.doctor().only("warning manifest-broken"))
    assert (sorted(cured.working), cured.complaints) == (["liba", "libb"], [])

    machine.write(f"{VENDORS}/x.icd", f"{LIB}/liba.so\r\n")
    with machine.keeping(VENDORS):
        assert not machine.after(machine.doctor().only("warning manifest-broken")).complaints


def test_no_fix_drops_another_adopted_driver(with_gpu):
    with_gpu.path(f"{VENDORS}/libigdrcl.icd").unlink()
    with_gpu.mock(f"{LIB}/libamdocl64.so", "device=gpu|spare", "build-group=llvm")
    with_gpu.nvidia_card()
    with_gpu.driver("libnvidia-opencl.so.1", "device=gpu|NVIDIA L4", "build-group=llvm")
    finding = with_gpu.doctor().find("error driver-conflict")
    assert sorted(with_gpu.after(finding).working) == ["Intel Iris Xe", "NVIDIA L4"]


def test_registering_in_a_sandbox_keeps_the_other_drivers(with_gpu):
    with_gpu.write(*MARKS["flatpak"])
    with_gpu.nvidia_card()
    with_gpu.mock(f"{LIB}/libnvidia-opencl.so.1", "device=gpu|NVIDIA L4")
    report = with_gpu.doctor()
    finding = report.only("warning driver-unregistered")
    assert "/.var/app/org.darktable.Darktable/" in finding.command
    cured = with_gpu.after(finding)
    assert (cured.working, cured.complaints) == (report.working, [])


def test_one_fix_sets_aside_every_spare_manifest(machine):
    library = machine.driver("libvendor.so")
    for release in range(4):
        machine.register(library, f"vendor_{release}.icd")
    assert not machine.after(machine.doctor().only("warning driver-duplicate")).complaints


def test_a_driver_in_a_closed_folder_is_not_called_absent(machine):
    machine.cpu()
    machine.register(machine.mock("/opt/vendor/lib/libvendor.so"))
    machine.path("/opt/vendor").chmod(0o700)
    finding = machine.doctor(before=AS_SAM).only("error manifest-broken")
    assert "Permission denied" in finding.summary
    machine.run(finding.fix.removeprefix("sudo ")).check_returncode()
    assert len(machine.doctor(before=AS_SAM).working) == 2


def test_apt_is_not_let_remove_a_working_gpus_driver(machine):
    machine.distribution("debian", "13", "trixie")
    machine.card("0000:03:00.0", "1002:73bf", "amdgpu", "renderD128")
    machine.card("0000:04:00.0", "1002:67df", "amdgpu", "renderD129")
    machine.node("/dev/kfd")
    machine.driver("libamdocl64.so", "device=gpu|AMD gfx1030|0000:03:00.0")
    assert machine.doctor().only("error gpu-uncovered").fix.startswith("# install ")


def test_no_fix_opens_a_node_that_is_no_gpus(machine):
    machine.node("/dev/kvm", 0o660, "ssl-cert")
    machine.driver("libvendor.so", "needs-file=/dev/kvm")
    finding = machine.doctor(before=AS_SAM).only("error platform-empty")
    assert "/dev/kvm: Permission denied" in finding.text
    assert "kvm" not in finding.fix


def test_a_broken_driver_gives_way_to_one_that_was_proven(machine):
    machine.card("0000:03:00.0", "1002:731f", "amdgpu", "renderD128")
    device = "device=gpu|AMD Radeon RX 5700"
    log = "build-log=cannot open file 'gfx1010.bc'"
    machine.driver("libMesaOpenCL.so.1", device, "fails-build=error", log)
    machine.driver("libRusticlOpenCL.so.1", device, "needs-variable=RUSTICL_ENABLE")
    finding = machine.doctor().find("error compiler-broken")
    assert machine.after(finding).working == ["AMD Radeon RX 5700"]


def test_clangs_version_may_show_only_in_the_log(machine):
    machine.distribution("fedora", "40", "")
    log = "build-log=/usr/lib64/llvm17/lib/clang/17/include: 'opencl-c-base.h' file not found"
    machine.driver("libvendor.so", "fails-build=error", log)
    assert "clang17-libs" in machine.doctor().only("error compiler-broken").fix


def test_joining_the_gpus_group_cures_a_closed_node(with_gpu):
    with_gpu.node(NODE, 0o660, "render")
    finding = with_gpu.doctor(before=AS_SAM).only("error device-permission")
    assert with_gpu.run(finding.fix.removeprefix("sudo ")).returncode == 0
    assert with_gpu.doctor(before=AS_SAM).ok

    without_groups = "setpriv --reuid sam --regid sam --clear-groups"
    finding = with_gpu.doctor_on_process(without_groups).only("error device-permission")
    assert "SupplementaryGroups=render" in finding.fix
    assert "newgrp" not in finding.fix


@pytest.mark.parametrize(
    ("place", "fix"),
    [
        ("", f"sudo setfacl -m u:sam:rw {NODE}"),
        ("docker", "start the container with --group-add 104"),
        ("podman", "start the container with --group-add keep-groups"),
        ("lxc", f"on the host, give {NODE} the number of the container's group render"),
        ("flatpak", "usermod -aG render sam  # on the host"),
    ],
)
def test_no_fix_joins_another_group(with_gpu, place, fix):
    if place:
        with_gpu.write(*MARKS[place])
    with_gpu.node(NODE, 0o660, "ssl-cert")
    finding = with_gpu.doctor(before=AS_SAM).only("error device-permission")
    assert finding.fix.startswith(fix)
    assert "ssl-cert" not in finding.fix


@pytest.mark.parametrize(
    ("place", "fix"),
    [
        ("", "udevadm trigger"),
        ("docker", f"start the container with --device {NODE}"),
        ("apptainer", "without --contain"),
        ("lxc", "lxc config device add"),
        ("flatpak", "flatpak override --user --device=all org.darktable.Darktable"),
    ],
)
def test_each_kind_of_container_has_its_fix_for_a_missing_node(with_gpu, place, fix):
    if place:
        with_gpu.write(*MARKS[place])
    with_gpu.path(NODE).unlink()
    assert fix in with_gpu.doctor().only("error device-node-missing").fix


def test_a_flatpak_is_never_told_to_use_sudo(machine):
    machine.write(*MARKS["flatpak"])
    machine.card("0000:03:00.0", "1002:73bf", "amdgpu", "renderD128")
    machine.nvidia_card()
    machine.path("/dev/nvidia-uvm").unlink()
    machine.mock(f"{LIB}/intel-opencl/libigdrcl.so")
    machine.driver("libvendor.so", "fails-load=crash")
    machine.driver("libother.so", "needs-library=libtinfo.so.5")
    report = machine.doctor(before=AS_SAM)
    assert len(report.complaints) == 5
    assert "sudo" not in repr(report)


@pytest.mark.parametrize(
    ("place", "way"),
    [
        ("", "~/.profile"),
        ("docker", "--env ROC_ENABLE_PRE_VEGA=1"),
        ("flatpak", "flatpak override --user --env=ROC_ENABLE_PRE_VEGA=1 org.darktable.Darktable"),
    ],
)
def test_a_variable_comes_with_a_way_to_make_it_last(machine, place, way):
    if place:
        machine.write(*MARKS[place])
    machine.driver("libamdocl64.so", "needs-variable=ROC_ENABLE_PRE_VEGA")
    finding = machine.doctor().only("error driver-needs-variable")
    assert way in finding.fix
    assert machine.after(finding).ok
