"""The Linux files in a bare root with the oldest glibc, and on Arm."""

import json
from pathlib import Path

import pytest
from roots import PLATFORM, PYTHON_PROGRAM, abis, arm_root, file_of, old_root
from routes import run

ROOTS = {"x86_64": old_root, "aarch64": arm_root}


@pytest.fixture(scope="module", params=ROOTS)
def root(request, tmp_path_factory):
    file_of(f"anycl-linux-{request.param}")
    return ROOTS[request.param](tmp_path_factory.mktemp("system") / "root")


@pytest.fixture(scope="module")
def anycl(root):
    return root.add(f"anycl-linux-{root.processor}")


def test_the_old_root_is_as_old_as_promised(tmp_path):
    assert "version 2.17" in old_root(tmp_path).run("/lib64/libc.so.6")


def test_the_doctor_runs_a_kernel_and_names_the_crash(root, anycl):
    root.check_doctor(anycl)


def test_run_gives_a_program_the_loader(root, anycl):
    root.check_run(anycl)


@pytest.mark.parametrize("option", ["ro", "noexec"])
def test_the_home_may_be_read_only_or_noexec(root, anycl, option):
    root.preparations.append(f"mount -t tmpfs -o {option} none home")
    try:
        # PoCL loads each kernel from its cache.
        root.check_doctor(anycl, before="POCL_CACHE_DIR=/tmp/pocl ")
        root.check_run(anycl, before="POCL_CACHE_DIR=/tmp/pocl ")
    finally:
        root.preparations.pop()


def test_the_other_commands_work(root, anycl):
    kernel = root.write("/tmp/a.cl", "kernel void f(global int* x) { x[0] = unknown; }")
    assert "undeclared identifier 'unknown'" in root.attempt(f"{anycl} check {kernel}").stdout
    assert PLATFORM in root.run(f"{anycl} info")
    assert "libc.so.6" in root.run(f"{anycl} deps {anycl}")
    assert f"next: {anycl} doctor" in root.run(f"{anycl} explain -1001")


def test_a_running_process_can_be_examined(root, anycl):
    if root.processor == "aarch64":
        pytest.skip("to the kernel, each program there is QEMU")
    result = root.attempt(f"sleep 600 >&- 2>&- & {anycl} doctor --pid $! || true; kill $!")
    assert "1 of 1 device" in result.stdout, result.stderr
    assert "process-unexamined" not in result.stdout


def test_a_helper_that_cannot_start_is_told_from_a_driver_s_fault(root):
    tarball = root.add(f"anycl-*-linux-{root.processor}.tar.gz")
    run("tar", "-C", root.path("/tmp"), "--strip-components=1", "-xf", root.path(tarball))
    root.path("/tmp/lib/anycl/anycl-probe").chmod(0o644)
    assert "does not start: Permission denied" in root.attempt("/tmp/bin/anycl doctor").stderr


def test_the_array_engine_passes_its_own_checks(root, anycl):
    report = root.attempt(f"{anycl} doctor --thorough --checks arithmetic --seconds 600 --json")
    (device,) = json.loads(report.stdout)["devices"]
    assert '"passed"' in json.dumps(device)


def test_the_tarball_works(root):
    tarball = root.add(f"anycl-*-linux-{root.processor}.tar.gz")
    run("tar", "-C", root.path("/opt"), "-xf", root.path(tarball))
    command = tarball.removesuffix(".tar.gz") + "/bin/anycl"
    root.check_doctor(command)
    root.check_run(command)


@pytest.mark.parametrize(
    ("root", "abi"), [(name, abi) for name in ROOTS for abi in abis(name)], indirect=["root"]
)
def test_a_wheel_installs_and_computes(root, abi):
    python = root.with_python(abi)
    result = root.attempt(f"{python} {root.write('/tmp/program.py', PYTHON_PROGRAM)}")
    assert result.stdout == PLATFORM + "\n", result.stderr
    # A free-threaded Python keeps its lock for the module, and says so.
    assert ("(GIL) has been enabled" in result.stderr) == abi.endswith("t")
    root.check_doctor("/home/.local/bin/anycl")

    source = Path(__file__).with_name("scientific_program.py").read_text()
    result = root.attempt(f"{python} {root.write('/tmp/scientific.py', source)}")
    assert result.stdout == "True\nTrue\n", result.stderr
