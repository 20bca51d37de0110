"""Puts the suites, and PyOpenCL itself, into build/compat."""

from __future__ import annotations

import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path

from comparison.suites import PYOPENCL, Suite

WORK = Path("build/compat").absolute()
VENV = WORK / "venv"
PYTHON = VENV / "bin/python"


def _pip(environment: Path, *arguments: str) -> None:
    pip = [sys.executable, "-m", "pip", "--quiet", f"--python={environment}"]
    subprocess.run([*pip, *arguments], check=True)


def _sdist_folder(suite: Suite) -> Path:
    return WORK / f"{suite.name}-{suite.version}"


def tests_folder(suite: Suite) -> Path:
    if suite.folder is None:
        return Path(sysconfig.get_path("purelib", "venv", {"base": str(VENV)}))
    return _sdist_folder(suite) / suite.folder


def _install(environment: Path, wanted: set[str]) -> None:
    stamp = environment / "installed"
    present = set(stamp.read_text().splitlines()) if stamp.exists() else set()
    if wanted <= present:
        return
    print(f"Installing into {environment}:", *sorted(wanted - present), flush=True)
    if not present:
        venv.create(environment, clear=True, symlinks=True)
    _pip(environment, "install", "--no-compile", *sorted(wanted))
    names = {requirement.partition("==")[0] for requirement in wanted}
    untouched = {each for each in present if each.partition("==")[0] not in names}
    stamp.write_text("\n".join(sorted(wanted | untouched)))


def install_packages(suites: Sequence[Suite]) -> None:
    wanted = {need for suite in (PYOPENCL, *suites) for need in suite.needs}
    _install(VENV, wanted | {each.requirement for each in (PYOPENCL, *suites) if each.is_installed})


def unpack_tests(suites: Sequence[Suite]) -> None:
    lacking = [suite for suite in suites if suite.folder and not _sdist_folder(suite).exists()]
    if not lacking:
        return
    # pip downloads no sdist without asking its build backend for the metadata. One environment
    # for all is several times quicker than the isolated ones that pip would make.
    backends = WORK / "backends"
    _install(backends, {"hatchling", "scikit-build-core", "setuptools>=70.1"})
    requirements = [suite.requirement for suite in lacking]
    print("Downloading the tests of", *requirements, flush=True)
    # Each folder appears in one step, so an interrupted run leaves no half of it.
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", f"--dest={scratch}"]
        _pip(backends, "download", *options, *requirements)
        for folder in map(_sdist_folder, lacking):
            subprocess.run(["tar", "-xzf", f"{folder.name}.tar.gz"], cwd=scratch, check=True)
            Path(scratch, folder.name).rename(folder)
