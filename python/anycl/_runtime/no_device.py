"""Builds the error that explains why there is no platform or no device.

The doctor runs in a separate process, without the libraries that this one has loaded. So the
message starts with each driver's status in this process, and the doctor's relevant findings follow.
"""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

from anycl import _core
from anycl._runtime.constants import status_code
from anycl._runtime.doctor import run_doctor
from anycl._runtime.errors import Error, error_for_code
from anycl._runtime.report import Finding, Report

#: The finding for each way in which a driver can fail to start.
_FINDING_OF_OUTCOME = {
    "load-failed": "driver-library-clash",
    "crashed": "driver-crash",
    "hung": "driver-hang",
    "nonsense": "driver-invalid",
    "conflict": "driver-conflict",
}
_LINK_FINDINGS = {"driver-library-clash", "driver-missing-dependency", "driver-wrong-architecture"}
#: The dynamic linkers of Linux and Windows report a missing library with these words.
_SIGNS_OF_A_MISSING_LIBRARY = ("cannot open shared object file", "(error 126)")


@dataclass(frozen=True)
class _DriverStatus:
    """The result of starting one driver in this process."""

    #: The path of the driver's manifest, or whatever else configured the driver.
    label: str
    library: str
    outcome: str
    reason: str

    def __str__(self) -> str:
        return "  " + _core.printable(f"{self.label}: {self.reason}")

    def is_subject_of(self, finding: Finding) -> bool:
        text = "\n".join([finding.summary, *finding.evidence])
        return any(name and name in text for name in (self.label, self.library))

    def is_explained_by(self, report: Report) -> bool:
        if any(device.driver == self.library for device in report.devices):
            return False
        ids = {finding.id for finding in report.findings if self.is_subject_of(finding)}
        return bool(ids & _LINK_FINDINGS if self.outcome == "load-failed" else ids)

    def to_finding(self) -> Finding:
        kind = _FINDING_OF_OUTCOME[self.outcome]
        fix = (
            f"run `anycl doctor --pid {os.getpid()}` while this process lives, "
            f"or `anycl doctor --for {sys.executable}`"
        )
        if any(sign in self.reason for sign in _SIGNS_OF_A_MISSING_LIBRARY):
            kind = "driver-missing-dependency"
        elif kind == "driver-library-clash":
            fix += "; if a module brings an older library, update it or call get_platforms() first"
        return Finding(kind, "error", f"{self.library} fails in this process", [self.reason], fix)


# Programs probe for OpenCL again and again, and discovery's answer is fixed for the process.
_run_doctor_once = cache(run_doctor)


def _relevant_findings(report: Report, failures: list[_DriverStatus]) -> list[Finding]:
    """Returns the doctor's findings that may explain why this process has no device."""
    if failures and report.devices:
        # The doctor sees devices, so only findings about the failed drivers can be the cause.
        return [each for each in report if any(failure.is_subject_of(each) for failure in failures)]
    serious = [finding for finding in report if finding.severity != "note"]
    return serious if serious or failures else report.findings


def _extras_with_wheels() -> list[str]:
    """Returns the driver extras that pip can install here.

    This follows the markers in pyproject.toml, and also checks glibc, which a marker cannot.
    """
    if sysconfig.get_platform() == "win-amd64":
        return ["intel"]
    libc, release = platform.libc_ver()
    if sysconfig.get_platform() != "linux-x86_64" or sys.maxsize < 2**32 or libc != "glibc":
        return []
    return ["pocl", "intel"] if [*map(int, release.split(".")[:2])] >= [2, 28] else ["pocl"]


def _install_advice() -> list[str]:
    if not (extras := _extras_with_wheels()):
        return ["PyPI has no driver for this platform, so anycl's extras install none."]
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    install = [sys.executable, "-m", "pip", "install"]
    # The environments that uv makes have no pip.
    if not find_spec("pip") and shutil.which("uv"):
        install = ["uv", "pip", "install", "--python", sys.executable]
    # zsh takes bare brackets for a pattern, and cmd knows no single quotes.
    commands = [f'  {quote(install)} "anycl[{extra}]"' for extra in extras]
    which = "either of these" if len(extras) > 1 else "this"
    return [f"To run on the processor, install a driver with {which}:", *commands]


def no_device_error(what: str, routine: str, code: int) -> Error:
    """Returns the error for a missing "platform" or "device".

    Its `findings` are those that only this process has, followed by all of the doctor's.
    """
    lines = [f"no OpenCL {what} was found ({routine}: CL_{status_code.to_string(code)})"]
    if selection_error := _core.selection_error():
        lines.append(f"  {selection_error}")
    statuses = [_DriverStatus(*fields) for fields in _core.drivers_without_devices()]
    lines += map(str, statuses)

    try:
        report, last_lines = _run_doctor_once(), []
    except Error as error:
        report, last_lines = Report(False, [], []), [str(error)]
    failures = [status for status in statuses if status.outcome in _FINDING_OF_OUTCOME]
    own = [failure.to_finding() for failure in failures if not failure.is_explained_by(report)]
    lines += map(str, own + _relevant_findings(report, failures))
    if not selection_error and not report.devices:
        lines += _install_advice()

    no_device = error_for_code("\n".join(lines + last_lines), code, routine)
    no_device.findings = own + report.findings
    return no_device
