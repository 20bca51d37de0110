"""Runs the doctor. It is a separate process, so a driver that crashes cannot harm this one."""

from __future__ import annotations

import json
import subprocess
from dataclasses import fields
from typing import Any, TypeVar

from anycl import _core
from anycl._runtime import command
from anycl._runtime.constants import status_code
from anycl._runtime.errors import RuntimeError
from anycl._runtime.report import DeviceResult, Finding, Report

Record = TypeVar("Record", Finding, DeviceResult)


def _records(kind: type[Record], objects: list[dict[str, Any]]) -> list[Record]:
    return [kind(*(each[field.name] for field in fields(kind))) for each in objects]


def run_doctor() -> Report:
    """Runs `anycl doctor --json`, and returns its report."""
    try:
        result = subprocess.run(
            [command.PATH, "doctor", "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            # Without this flag, a console window flashes up under pythonw.exe.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if not result.stdout:
            raise ValueError(result.stderr.decode(errors="replace") or "it gave no report")
        report = json.loads(result.stdout)
    except (OSError, ValueError) as error:
        message = _core.printable_lines(f"the doctor could not run: {error}")
        raise RuntimeError(message, status_code.INVALID_OPERATION, "doctor") from error
    return Report(
        report["ok"],
        _records(DeviceResult, report["devices"]),
        _records(Finding, report["findings"]),
    )
