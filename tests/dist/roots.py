"""Other Linux systems, each in a folder that becomes the root of a private namespace."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from make_dist import CONDA, TARGETS, conda_env, python_package
from routes import attempt, run
from vendors import from_debian

DIST = Path(os.environ["ANYCL_TEST_DIST"]).absolute()
PLATFORM = "Portable Computing Language"

#: A kernel and a few array operations, checked against NumPy.
PYTHON_PROGRAM = """
import numpy as np, anycl as cl, anycl.array as cla
queue = cl.CommandQueue(cl.create_some_context())
host = np.random.default_rng(1).integers(-100, 100, 5000).astype(np.int8)
x = cla.to_device(queue, host)
source = "kernel void halve(global char* x) { x[get_global_id(0)] >>= 1; }"
cl.Program(queue.context, source).build().halve(queue, x.shape, None, x)
host >>= 1
for f in (lambda a: a * 3 - 1, lambda a: a / 7, np.sort, np.cumsum, np.min):
    np.testing.assert_array_equal(f(x).get(), f(host), strict=True)
print(queue.device.platform.name)
"""


def file_of(pattern):
    """TARGETS may have left it out."""
    return next(DIST.glob(pattern), None) or pytest.skip(f"there is no {pattern}")


def wheel_pattern(abi=f"cp3{sys.version_info.minor}", platform="linux*x86_64"):
    """The ABI tag picks the wheel, as a free-threaded one has the same Python tag."""
    return f"anycl-*-cp*-{abi}-*{platform}*.whl"


def abis(processor):
    return sorted(wheel.name.split("-")[3] for wheel in DIST.glob(f"anycl-*linux*{processor}.whl"))


class Root:
    """Besides PoCL it has a driver that crashes, so a program works only if that is contained."""

    def __init__(self, folder, target):
        self.folder = folder
        self.target = TARGETS[target]
        self.processor = target.removeprefix("linux-")
        #: Commands that run outside the root, after its folder has become the working one.
        self.preparations = []
        self.variables = {"PATH": "/usr/bin:/bin", "HOME": "/home"}
        for name in "dev proc sys tmp home opt etc/OpenCL/vendors".split():
            (folder / name).mkdir(parents=True, exist_ok=True)
        self.target.install_compiler()
        self.compile(
            "/crash.so", "__attribute__((constructor)) void f() { __builtin_trap(); }", "-shared"
        )
        self.write("/etc/OpenCL/vendors/crash.icd", "/crash.so\n")

    def path(self, name):
        return self.folder / name.lstrip("/")

    def write(self, name, text):
        self.path(name).write_text(text)
        return name

    def add(self, pattern):
        """Copies a result of `make dist` to the root's /opt."""
        return "/opt/" + Path(shutil.copy(file_of(pattern), self.path("/opt"))).name

    def compile(self, name, source, *flags):
        gcc = CONDA / self.target.name / f"bin/{self.processor}-conda-linux-gnu-gcc"
        run(gcc, "-fPIC", self.path(self.write("/tmp/a.c", source)), "-o", self.path(name), *flags)
        return name

    def share(self, folder):
        """Makes a folder of this machine appear, read-only, under its own name."""
        self.preparations.append(shlex.join(["mount", "--mkdir", "-Br", str(folder), f".{folder}"]))

    def with_python(self, abi):
        """conda-forge's Python, with the wheel as pip installs it there."""
        packages = [python_package(abi), "pip"]
        if self.processor == "x86_64":
            # PyPI has no NumPy for both glibc 2.17 and Python 3.14.
            packages.append("numpy")
        else:
            options = ["--platform=manylinux_2_28_aarch64", "--only-binary=:all:", f"--abi={abi}"]
            options += [f"--python-version={abi[2:].removesuffix('t')}", "-d", self.path("/opt")]
            run(sys.executable, "-m", "pip", "download", *options, "numpy")
        prefix = conda_env(f"{self.target.name}-{abi}-whole", self.target.conda_platform, *packages)
        self.share(prefix)
        self.add(wheel_pattern(abi, f"linux*{self.processor}"))
        python = prefix / "bin/python"
        self.run(f"{python} -m pip install --user --no-index --find-links /opt anycl")
        return python

    def attempt(self, script):
        steps = [
            *(f"mount --rbind /{name} {name}" for name in ("dev", "proc", "sys")),
            *self.preparations,
            shlex.join(["exec", "env", "-i", *map("=".join, self.variables.items())])
            + f" {shutil.which('chroot')} . /bin/sh -ec {shlex.quote(script)}",
        ]
        return attempt("unshare", "-Urm", "sh", "-ec", "\n".join(steps), cwd=self.folder)

    def run(self, script):
        result = self.attempt(script)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def check_doctor(self, anycl, before=""):
        result = self.attempt(f"{before}{anycl} doctor --json")
        assert result.stdout, result.stderr
        report = json.loads(result.stdout)
        assert [device["works"] for device in report["devices"]] == [True], report
        assert {each["id"] for each in report["findings"] if each["severity"] == "error"} == {
            "driver-crash"
        }

    def check_run(self, anycl, before=""):
        """A program with no threads of its own opens a loader, where the root may have none."""
        source = """
            #include <dlfcn.h>
            #include <stdio.h>
            int main(void) {
                char name[99] = "";
                int (*get)(void*, unsigned, size_t, void*, void*) =
                    dlsym(dlopen("libOpenCL.so", RTLD_NOW), "clGetPlatformInfo");
                get(0, 0x902, sizeof name, name, 0);
                puts(name);
            }"""
        program = self.compile("/opt/name", source, "-ldl")
        assert self.run(f"{before}{anycl} run -- {program}") == PLATFORM + "\n"


def old_root(folder):
    """CentOS 7's glibc 2.17, BusyBox, and conda-forge's PoCL and linker."""
    root = Root(folder, "linux-x86_64")
    (sysroot,) = (CONDA / root.target.name).glob("*/sysroot")
    root.path("/lib64").mkdir()
    for library in (sysroot / "lib64").glob("*.so.*"):
        if library.exists():
            shutil.copy(library, root.path("/lib64"))
    root.path("/bin").mkdir()
    shutil.copy(shutil.which("busybox"), root.path("/bin"))
    for name in "sh", "sleep":
        root.path(f"/bin/{name}").symlink_to("busybox")
    pocl = conda_env("pocl", "linux-64", "pocl", "ld_impl_linux-64")
    root.path("/bin/ld").symlink_to(pocl / "bin/x86_64-conda-linux-gnu-ld")
    root.share(pocl)
    shutil.copy(pocl / "etc/OpenCL/vendors/pocl.icd", root.path("/etc/OpenCL/vendors"))
    return root


def arm_root(folder):
    """Debian 12 for aarch64 with its PoCL, under QEMU."""
    run("cp", "-a", "--reflink=auto", from_debian("arm"), folder)
    root = Root(folder, "linux-aarch64")
    # In a namespace of its own, the registration does not reach this machine.
    root.preparations += [
        "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc",
        "cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register",
    ]
    root.variables["ANYCL_PROBE_TIMEOUT"] = "300"
    return root
