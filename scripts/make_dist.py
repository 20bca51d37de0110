"""Builds the files that users download into build/dist. docs/installing.md lists them."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from macos_sdk import OLDEST_MACOS, make_sdk

ROOT = Path(__file__).absolute().parents[1]
DIST = ROOT / "build/dist"
CONDA = ROOT / "build/conda"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.14t"]


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def conda_env(name: str, platform: str, *packages: str) -> Path:
    run(ROOT / "scripts/conda-env", CONDA / name, platform, *packages)
    return CONDA / name


def python_package(abi: str) -> str:
    """conda-forge's Python for a wheel's ABI tag, such as cp314t."""
    minor = int(abi.removeprefix("cp3").removesuffix("t"))
    return f"python=3.{minor}=*_{abi if minor >= 13 else 'cpython'}"


def python_build(*arguments: str | Path) -> None:
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", DIST, *arguments)


@dataclass(frozen=True)
class Target:
    name: str
    toolchain: str
    #: conda-forge's name for the platform, and the wheels' tags for it. Some have no wheels.
    conda_platform: str = ""
    wheel_platforms: tuple[str, ...] = ()
    #: The packages of conda-forge that the toolchain file names.
    compiler: tuple[str, ...] = ()

    @property
    def is_windows(self) -> bool:
        return self.name.startswith("windows")

    @property
    def is_macos(self) -> bool:
        return self.name.startswith("macos")

    @property
    def folder(self) -> Path:
        return ROOT / "build/portable" / self.name

    def install_compiler(self) -> None:
        if self.is_macos:
            conda_env("lld", "linux-64", *self.compiler)
            make_sdk(self.name.removeprefix("macos-"))
            return
        for specs in conda_env(self.name, "linux-64", *self.compiler).glob("lib/gcc/*/*/specs"):
            # conda's GCC would give each binary a run path to the compiler's own libraries.
            specs.write_text(re.sub(r"%\{!static:-rpath [^}]*\}", "", specs.read_text()))

    def start_configuration(self) -> dict[str, str]:
        """The wheels and the other files share their objects, but none of CMake's settings."""
        (self.folder / "CMakeCache.txt").unlink(missing_ok=True)
        settings = {
            "CMAKE_TOOLCHAIN_FILE": str(ROOT / self.toolchain),
            "ANYCL_WARNINGS_AS_ERRORS": os.environ.get("CI", ""),
            "ANYCL_BUILD_EXAMPLES": "OFF",
            "ANYCL_VKFFT": "ON",
        }
        return settings | ({"CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG"} if self.is_windows else {})

    def build_wheel(self, python: str) -> None:
        abi = "cp" + python.replace(".", "")
        package = python_package(abi)
        headers = conda_env(f"{self.name}-{abi}", self.conda_platform, "--no-deps", package)
        settings = self.start_configuration()
        settings |= {"ANYCL_TARGET_PYTHON": str(headers), "ANYCL_TARGET_ABI": abi}
        python_build(
            "--wheel",
            f"-Cbuild-dir={self.folder}",
            *(f"-Cwheel.tags={abi.removesuffix('t')}-{abi}-{tag}" for tag in self.wheel_platforms),
            *(f"-Ccmake.define.{name}={value}" for name, value in settings.items()),
        )

    def build_command_and_archives(self) -> None:
        staged = self.folder / "staged"
        shutil.rmtree(staged, ignore_errors=True)
        settings = self.start_configuration() | {"CMAKE_INSTALL_PREFIX": str(staged)}
        run("cmake", "-GNinja", "-B", self.folder, *(f"-D{k}={v}" for k, v in settings.items()))
        run("cmake", "--build", self.folder, "--target", "anycl_standalone")
        # macOS has no archive, since a C++ library must use the same libc++ as its programs.
        if self.is_windows:
            run("cmake", "--build", self.folder, "--target", "dist")
        elif not self.is_macos:
            run("cmake", "--build", self.folder)
            run("cpack", "--config", self.folder / "CPackConfig.cmake", "-B", staged)
        for archive in staged.glob("anycl[-_][0-9]*"):
            shutil.copy(archive, DIST)
        (command,) = (self.folder / "standalone").glob("anycl*")
        shutil.copy(command, DIST / f"anycl-{self.name}{command.suffix}")


def linux(processor: str, platform: str, gcc: int) -> Target:
    return Target(
        f"linux-{processor}",
        f"cmake/portable/linux-{processor}.cmake",
        platform,
        (f"manylinux_2_17_{processor}", f"manylinux2014_{processor}"),
        (f"gxx_impl_{platform}={gcc}", f"sysroot_{platform}=2.17"),
    )


def macos(architecture: str, platform: str) -> Target:
    return Target(
        f"macos-{architecture}",
        f"cmake/macos/zig-{architecture}.cmake",
        platform,
        (f"macosx_{OLDEST_MACOS.replace('.', '_')}_{architecture}",),
        ("lld=22",),
    )


# The C++ library must load with GCC 12's libstdc++; cmake/portable/older_runtime.cpp sees to that.
TARGETS = {
    target.name: target
    for target in (
        linux("x86_64", "linux-64", gcc=12),
        linux("aarch64", "linux-aarch64", gcc=14),
        macos("arm64", "osx-arm64"),
        macos("x86_64", "osx-64"),
        Target("windows-x86_64", "cmake/windows/mingw-x86_64.cmake", "win-64", ("win_amd64",)),
        Target("windows-x86", "cmake/windows/mingw-i686.cmake"),
    )
}


def write_checksums() -> None:
    """In the form that `sha256sum --check` reads."""
    sums = DIST / "SHA256SUMS"
    files = sorted(file for file in DIST.iterdir() if file != sums)
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    sums.write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="*", choices=TARGETS, help="by default, all")
    parser.add_argument("--pythons", nargs="*", choices=[*PYTHONS, "none"], help="by default, all")
    options = parser.parse_args()
    pythons = [python for python in options.pythons or PYTHONS if python != "none"]

    # Platforms that are built one by one add up, but a whole release must hold nothing stale.
    if not options.targets and not options.pythons:
        shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir(parents=True, exist_ok=True)
    (DIST / "SHA256SUMS").unlink(missing_ok=True)
    for target in (TARGETS[name] for name in options.targets or TARGETS):
        if target.compiler:
            target.install_compiler()
        for python in pythons if target.wheel_platforms else []:
            target.build_wheel(python)
        target.build_command_and_archives()
    python_build("--sdist")
    python_build("--wheel", "packaging/pyopencl")
    write_checksums()


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"make_dist: {error}")
