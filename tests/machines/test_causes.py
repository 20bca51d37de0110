"""The doctor names a cause only on evidence."""

import pytest
from machine import AS_SAM, LIB


def test_a_library_that_a_driver_merely_tries_is_no_dependency(machine):
    machine.cpu()
    machine.driver("libvendor.so", "tries-library=libprofiler.so.2", "fails-list=crash")
    finding = machine.doctor().only("error driver-crash")
    assert "the cause is unknown" in finding.text

    machine.driver("libvendor.so", "tries-library=libprofiler.so.2", "needs-library=libjit.so.3")
    finding = machine.doctor().only("error driver-missing-dependency")
    assert "does not work, because libjit.so.3" in finding.summary
    assert "libprofiler" not in finding.text


def test_a_driver_without_its_hardware_is_blamed_for_no_library(machine):
    machine.driver("libamdocl64.so", "tries-library=libamd_comgr.so.2", "no-devices=1")
    assert "no hardware" in machine.doctor().only("error platform-empty").text
    machine.card("0000:03:00.0", "1002:73bf", "amdgpu", "renderD128")
    machine.node("/dev/kfd")
    finding = machine.doctor().only("error driver-missing-dependency")
    assert "probably because libamd_comgr.so.2" in finding.summary


def test_the_files_that_a_driver_could_not_open_are_evidence(machine):
    machine.driver("libvendor.so", "needs-file=" + machine.write("/opt/vendor/licence"))
    finding = machine.doctor(before=AS_SAM).only("error platform-empty")
    assert "it could not open /opt/vendor/licence: Permission denied" in finding.text


def test_a_node_that_the_doctor_does_not_know_is_found_through_the_driver(machine):
    machine.node("/dev/accel0", 0o660, "render")
    machine.driver("libvendor.so", "needs-file=/dev/accel0")
    finding = machine.doctor(before=AS_SAM).only("error device-permission")
    assert finding.command == "sudo usermod -aG render sam"


def test_a_workaround_counts_only_if_the_failure_returns_without_it(machine):
    machine.cpu()
    flaky = "fails-list=error", "trace=/tmp/loads", "for-loads=3"
    machine.card("0000:03:00.0", "1002:73bf", "amdgpu", "renderD128")
    machine.node("/dev/kfd")
    machine.driver("libamdocl64.so", *flaky)
    report = machine.doctor()
    assert "it worked on a later try" in repr(report)
    assert "ROC_ENABLE_PRE_VEGA" not in repr(report)


@pytest.mark.parametrize("kibibytes", [150_000, 330_000])
def test_real_pocl_under_a_hard_limit_names_the_limit(machine, kibibytes):
    machine.real_pocl()
    finding = machine.doctor(before=f"ulimit -v {kibibytes}; ").only("error resource-limit")
    assert f"address space, {kibibytes // 1024} MiB (ulimit -v)" in finding.summary
    assert ".disabled" not in finding.fix


@pytest.mark.parametrize("mebibytes", [280, 315, 350, 450, 600])
def test_drivers_that_do_not_fit_under_a_limit_together_are_in_no_conflict(machine, mebibytes):
    machine.real_pocl()
    machine.real_rusticl()
    machine.register("libMesaOpenCL.so.1")
    report = machine.doctor(before=f"ulimit -v {mebibytes * 1024}; ")
    assert "driver-conflict" not in repr(report)
    assert ".disabled" not in repr(report)
    assert report.working or report.find("error resource-limit")


def test_a_soft_limit_is_proven_by_lifting_it(machine):
    machine.driver("libvendor.so", "needs-memory=8000")
    limit = "ulimit -S -v 4000000; "
    finding = machine.doctor(before=limit).only("error resource-limit")
    assert "with the limit lifted, it works" in finding.text
    assert machine.doctor(before=f"{limit}{finding.fix}\n").ok


def test_a_stack_limit_can_be_too_high(machine):
    machine.real_pocl()
    limit = "ulimit -s 400000000000; "
    finding = machine.doctor(before=limit).only("error resource-limit")
    assert "too high" in finding.text
    assert machine.doctor(before=f"{limit}{finding.fix}\n").ok
    assert "pthread" in machine.run(f"({limit}anycl info >&2) || anycl info").stdout


def test_a_limit_that_makes_no_difference_is_not_blamed(machine):
    machine.driver("libvendor.so", "fails-list=crash")
    finding = machine.doctor(before="ulimit -S -v 1000000; ").only("error driver-crash")
    assert "it ran under a limit on address space" in finding.text


def test_one_process_limits_do_not_bind_the_next(machine):
    machine.real_pocl()
    machine.variables["HOME"] = "/home/sam"
    limited = f"{AS_SAM}prlimit --nproc=3 anycl info || echo failed"
    first, _, second = machine.run(f"{limited}; {AS_SAM}anycl info").stdout.partition("failed")
    assert "pthread" not in first
    assert "pthread" in second


def test_a_library_from_another_prefix_is_named(machine):
    machine.cpu()
    machine.compile(f"{LIB}/libjit.so.3", "", "-shared", "-Wl,-soname,libjit.so.3")
    broken = "__attribute__((constructor)) void start(void) { abort(); }"
    machine.compile("/opt/sdk/lib/libjit.so.3", broken, "-shared", "-Wl,-soname,libjit.so.3")
    machine.driver("libvendor.so", "needs-library=libjit.so.3")
    machine.variables["LD_LIBRARY_PATH"] = "/opt/sdk/lib"
    finding = machine.doctor().only("error driver-library-clash")
    assert "it loads /opt/sdk/lib/libjit.so.3 in place of /" in finding.text
    assert not machine.after(finding).complaints


def test_a_fixed_folder_that_is_read_only_is_named(machine):
    machine.driver("libvendor.so", "device=cpu|cpu", "context-needs-file=/opt/kernel")
    finding = machine.doctor(before="mount -t tmpfs -o ro none /opt; ").only("error cache-unusable")
    assert "/opt/kernel: Read-only file system" in finding.text


def test_a_classic_snaps_terminal_confines_nothing(machine):
    machine.card("0000:00:02.0", "8086:9a49", "i915", "renderD128")
    machine.cpu()
    machine.variables |= {"SNAP": "/snap/code/1", "SNAP_NAME": "code"}
    machine.write("/snap/code/1/meta/snap.yaml", "name: code\nconfinement: classic\n")
    assert machine.doctor().only("error gpu-uncovered").fix == "apt install intel-opencl-icd"
    machine.write("/snap/code/1/meta/snap.yaml", "name: code\nconfinement: strict\n")
    assert machine.doctor().only("error gpu-uncovered").command == "snap refresh code"
