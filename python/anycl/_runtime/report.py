"""The doctor's report, with its findings and the result for each device."""

from __future__ import annotations

import html
from collections.abc import Iterator
from dataclasses import dataclass

from anycl import _core


@dataclass(frozen=True)
class Finding:
    """One root cause of a problem. `anycl doctor --explain ID` describes its kind."""

    id: str
    #: The severity is "error", "warning" or "note".
    severity: str
    summary: str
    evidence: list[str]
    fix: str

    def __str__(self) -> str:
        fix = [f"fix: {self.fix}"] if self.fix else []
        lines = [f"{self.severity}[{self.id}]: {self.summary}", *self.evidence, *fix]
        return "\n  ".join(map(_core.printable, lines))


@dataclass(frozen=True)
class DeviceResult:
    """The result of building and running a test kernel on one device."""

    name: str
    platform: str
    type: str
    driver: str
    works: bool
    #: The number that selects the device in ANYCL_DEVICES.
    index: int

    def __str__(self) -> str:
        verdict = "works" if self.works else "FAILS"
        return _core.printable(f"{verdict}  {self.name} ({self.type}, {self.platform})")


@dataclass(frozen=True, repr=False)
class Report:
    """Each device's result, and the findings, most severe first. Iterating yields the findings."""

    ok: bool
    devices: list[DeviceResult]
    findings: list[Finding]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __repr__(self) -> str:
        devices = "\n".join(map(str, self.devices)) or "No device was found."
        return "\n\n".join([devices, *map(str, self.findings)])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{'&#10003; works' if device.works else '&#10007; fails'}</td>"
            + "".join(
                f"<td>{html.escape(cell)}</td>"
                for cell in (device.name, device.type, device.platform, device.driver)
            )
            + "</tr>"
            for device in self.devices
        )
        findings = "".join(f"<pre>{html.escape(str(finding))}</pre>" for finding in self.findings)
        return (f"<table>{rows}</table>" if rows else "<p>No device was found.</p>") + findings
