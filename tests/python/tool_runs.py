"""Runs tests/layers/subject, or any program, under `anycl trace` and `anycl sanitize`."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from comparing import IS_LONG

import anycl as cl

BUILD = Path(cl.__file__).absolute().parents[2]
ANYCL = BUILD / "bin/anycl"
SUBJECT = BUILD / "bin/layers_subject"
VENDOR_LAYER = BUILD / "tests/layers/libvendor_layer.so"
UNSUPPORTED = 77
#: The subject's tables of sound scenarios.
SOUND_TABLES = ["ordering", "sharing", "objects"]

long = pytest.mark.skipif(not IS_LONG, reason="ANYCL_TEST_LONG=1 asks for it")


def only_long(*values):
    return pytest.param(*values, marks=long)


@dataclass
class Run:
    #: Negative for a signal.
    status: int
    output: str
    errors: str
    report: dict | None = None

    @property
    def findings(self):
        return self.report["findings"]

    @property
    def ids(self):
        return [finding["id"] for finding in self.findings]

    def finding(self, id):
        assert self.ids.count(id) == 1, self.errors
        return self.findings[self.ids.index(id)]


class Tools:
    def __init__(self, machine):
        self.folder = machine.folder
        self.environment = dict(machine.environment)
        # With a cache of its own, each test would probe the driver again.
        del self.environment["ANYCL_CACHE_DIR"]

    def run(self, *command, input=b"", **variables):
        done = subprocess.run(
            command,
            env=self.environment | variables,
            cwd=self.folder,
            input=input,
            capture_output=True,
            timeout=300,
        )
        if done.returncode == UNSUPPORTED:
            pytest.skip(done.stdout.decode())
        errors = done.stderr.decode(errors="replace")
        return Run(done.returncode, done.stdout.decode(errors="replace"), errors)

    def under(self, tool, *command, options=(), **variables):
        report = self.folder / "report.json"
        report.unlink(missing_ok=True)
        run = self.run(ANYCL, tool, *options, "--json", report, "--", *command, **variables)
        assert report.exists(), run.errors
        run.report = read_json(report)
        return run

    def trace(self, *scenarios, **settings):
        return self.under("trace", SUBJECT, *scenarios, **settings)

    def sanitize(self, *scenarios, **settings):
        return self.under("sanitize", SUBJECT, *scenarios, **settings)

    def check_unchanged(self, tool, *scenarios, **settings):
        """The sound scenarios succeed, and print what they do without the tool."""
        alone = self.run(SUBJECT, *scenarios, "sound")
        assert alone.status == 0, alone.errors
        run = self.under(tool, SUBJECT, *scenarios, "sound", **settings)
        assert run.output.splitlines() == alone.output.splitlines(), run.errors[-1000:]
        assert run.status == 0, run.errors
        return run


def read_json(path):
    """Unlike Python's default, this refuses NaN and the infinities, as browsers do."""
    return json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)


def words_of(finding):
    return "\n".join([finding["summary"], *finding["evidence"], finding["fix"] or ""])
