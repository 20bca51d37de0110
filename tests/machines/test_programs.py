"""The doctor sees what a program sees: all drivers at once, its libraries, mounts and rights."""

import shutil
from pathlib import Path

import pytest
from machine import AS_SAM, BUILD, LIB, VENDORS

LISTER = """
int clGetPlatformIDs(int, void*, int*);
void* clCreateImage();
int main(int count, char** words) {
    return count > 9 ? !clCreateImage() : clGetPlatformIDs(0, 0, &count);
}
"""
LOADER = f"{LIB}/libOpenCL.so.1"
#: Runs a command in which no file opens for appending.
BARRING = """
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
int main(int count, char** words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_APPEND, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOEXEC),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {6, steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execvp(words[1], words + 1);
}
"""


def test_drivers_that_clash_at_the_first_build(machine):
    machine.driver("liba.so", "device=cpu|cpu", "build-group=llvm")
    machine.driver("libb.so", "device=gpu|gpu", "build-group=llvm")
    finding = machine.doctor().only("error driver-conflict")
    assert "registered more than once" in finding.text
    cured = machine.after(finding)
    assert (cured.working, cured.complaints) == (["gpu"], [])


def test_a_conflict_takes_no_gpus_only_driver(machine):
    machine.nvidia_card()
    machine.card("0000:00:02.0", "8086:9a49", "i915", "renderD128")
    machine.driver("libnvidia-opencl.so.1", "device=gpu|NVIDIA L4", "build-group=llvm")
    machine.driver("libigdrcl.so", "device=igpu|Intel Iris Xe", "build-group=llvm")
    machine.cpu()
    finding = machine.doctor().only("error driver-conflict")
    assert VENDORS not in finding.command
    assert machine.after(finding).working == ["NVIDIA L4", "cpu"]
    # The fix holds for the system's loader too, and can be run twice.
    listed = machine.run(f"{{ {finding.fix}\n}} >&2; clinfo --list").stdout
    assert (listed.count("Device #"), "Iris" in listed) == (2, False)


def in_conda(machine, *settings):
    machine.variables["CONDA_PREFIX"] = "/opt/env"
    machine.write("/opt/env/conda-meta/history")
    library = machine.mock("/opt/env/lib/libown.so", *settings)
    machine.write("/opt/env/etc/OpenCL/vendors/own.icd", library + "\n")


def test_the_environments_device_does_not_vanish(machine):
    machine.driver("libsystem.so", "device=cpu|system's", "yields-to=pocl")
    in_conda(machine, "device=cpu|environment's", "yields-to=pocl")
    report = machine.doctor()
    assert report.working == ["environment's"]
    finding = report.only("warning driver-conflict")
    assert "loses a device" in finding.text
    assert VENDORS not in finding.command
    assert not machine.after(finding).complaints


def test_a_gpu_still_beats_the_environment(machine):
    machine.driver("libsystem.so", "device=gpu|system's", "yields-to=llvm")
    in_conda(machine, "device=cpu|environment's", "yields-to=llvm")
    assert machine.doctor().working == ["system's"]


def test_a_device_without_images_gets_a_note(machine):
    machine.driver("libvendor.so", "device=gpu|plain", "no-images=1")
    report = machine.doctor("--for " + machine.compile("/opt/app", LISTER, LOADER))
    assert report.ok
    assert "imports clCreateImage" in report.find("note images-unsupported").text


def test_an_empty_platform_that_comes_first_is_named(machine):
    machine.driver("libempty.so", "no-devices=1")
    machine.cpu()
    # ocl-icd then keeps the order of the folder, which is the file system's to choose.
    machine.variables["OCL_ICD_PLATFORM_SORT"] = "none"
    first, second = machine.path(VENDORS).iterdir()
    first.write_text(f"{LIB}/libempty.so\n")
    second.write_text(f"{LIB}/libcpu.so\n")
    report = machine.doctor("--for " + machine.compile("/opt/app", LISTER, LOADER))
    assert "libempty" in report.only("warning platform-empty").summary


def test_a_driver_is_tried_with_the_programs_libraries(machine):
    runtime = machine.compile("/opt/lib/libruntime.so", "int of_runtime;", "-shared")
    real = machine.mock(f"{LIB}/libreal.so", "device=gpu|gpu")
    user = "extern int of_runtime; int* needs = &of_runtime;"
    linked = "-shared", "-Wl,--no-as-needed", f"-L{machine.path(real).parent}", "-l:libreal.so"
    machine.register(machine.compile(f"{LIB}/libvendor.so", user, *linked))
    machine.doctor().only("error driver-library-clash")

    own = "-Wl,--no-as-needed,-rpath,/opt/lib", f"-L{machine.path(runtime).parent}", "-lruntime"
    report = machine.doctor("--for " + machine.compile("/opt/app", LISTER, LOADER, *own))
    assert (report.working, report.complaints) == (["gpu"], [])


def test_the_environments_copy_of_a_library_is_found(machine, tmp_path):
    in_conda(machine, "device=cpu|cpu")

    def library(name, version):
        (tmp_path / "map").write_text(f"{version} {{ f; }};")
        flags = "-shared", f"-Wl,-soname,libcxx.so.6,--version-script={tmp_path / 'map'}"
        return machine.path(machine.compile(name, 'void f(void) { puts(""); }', *flags))

    library(f"{LIB}/libcxx.so.6", "OLD")
    newer = library("/opt/env/lib/libcxx.so.6", "NEW")
    module = machine.compile("/opt/env/site/module.so", "void g() { f(); }", "-shared", newer)
    finding = machine.doctor(f"--for {module}").only("error program-broken")
    assert "/opt/env/lib/libcxx.so.6 would do" in finding.text
    assert not machine.after(finding, f"--for {module}").complaints


READ_ONLY_TMP = "unshare -m sh -ec 'mount -t tmpfs -o ro none /tmp; exec \"$@\"' - env -u HOME "


def test_a_process_is_examined_in_its_own_mounts(machine):
    machine.real_pocl()
    assert machine.doctor_on_process("env -u HOME").ok
    assert "/tmp" in machine.doctor_on_process(READ_ONLY_TMP).only("error cache-unusable").text


def test_a_process_is_examined_under_its_own_limits(machine):
    machine.driver("libvendor.so", "needs-memory=8000")
    machine.doctor_on_process("prlimit --as=4000000000").only("error resource-limit")


@pytest.mark.parametrize(
    "start", [AS_SAM, "setpriv --bounding-set -all --inh-caps -all"], ids=["user", "bound root"]
)
def test_probes_get_no_privilege_that_the_process_lacks(machine, start):
    secret = machine.write("/opt/secret")
    machine.path(secret).chmod(0)
    machine.driver("libvendor.so", f"needs-file={secret}")
    assert machine.doctor().ok
    assert f"{secret}: Permission denied" in repr(machine.doctor_on_process(start))


def test_a_process_is_examined_under_its_own_seccomp_filter(machine):
    machine.driver("libvendor.so", "needs-file=" + machine.write("/opt/licence"))
    barring = machine.compile("/opt/barring", BARRING)
    if "Seccomp:\t0" in Path("/proc/self/status").read_text():
        # Only a process that has no filter may read another's.
        assert "/opt/licence: Exec format error" in repr(machine.doctor_on_process(barring))
    # The doctor's own filter is no substitute for the process's, though both then have one.
    harmless = machine.compile(
        "/opt/harmless", BARRING.replace("| ENOEXEC", "* 0 + SECCOMP_RET_ALLOW")
    )
    report = machine.doctor_on_process(barring, before=harmless + " ")
    assert "seccomp" in report.only("error process-unexamined").text


def test_a_note_says_that_landlocks_rules_cannot_be_read(machine):
    machine.cpu()
    report = machine.doctor_on_process("setpriv --no-new-privs")
    assert report.ok
    assert "Landlock" in report.find("note process-unexamined").summary


def test_a_process_that_cannot_read_anycl_is_not_passed(machine):
    machine.cpu()
    machine.path("/anycl").chmod(0o700)
    assert "may not read" in machine.doctor_on_process(AS_SAM).only("error process-unexamined").text


def test_the_standalone_command_examines_a_process_that_cannot_read_its_folder(machine):
    machine.cpu()
    shutil.copy(BUILD / "standalone/anycl", machine.prepare("/anycl/bin/anycl"))
    machine.path("/anycl").chmod(0o700)
    assert machine.doctor_on_process(AS_SAM).working == ["cpu"]
    assert machine.doctor_on_process(AS_SAM).complaints == []


def test_a_process_that_cannot_be_entered_is_not_passed(machine):
    machine.cpu()
    report = machine.doctor_on_process(READ_ONLY_TMP + AS_SAM, before=AS_SAM)
    finding = report.only("error process-unexamined")
    assert "mnt namespace" in finding.text
    assert finding.command.startswith("sudo anycl doctor --pid ")
