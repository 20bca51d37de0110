"""Runs pytest on one of the two packages."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from comparison.outcomes import Outcome, Outcomes

#: The name under which a run is recorded whose process died outside any test, as at its exit.
PROCESS = "(the process)"

_SCRIPTS = Path(__file__).absolute().parents[1]
_POCL = Path("/etc/OpenCL/vendors/pocl.icd")
#: pytest's statuses for success, failed tests, and no tests.
_ORDERLY_EXITS = (0, 1, 5)


def _device_variables() -> dict[str, str]:
    if chosen := os.environ.get("PYOPENCL_TEST"):
        return {"PYOPENCL_CTX": chosen.partition(";")[0]}
    # reikna and silx heed neither variable, and would try every driver.
    only_pocl = {"OCL_ICD_VENDORS": str(_POCL)} if _POCL.exists() else {}
    return {"PYOPENCL_TEST": "portable", "PYOPENCL_CTX": "portable", **only_pocl}


def _read(record: Path) -> Outcomes:
    lines = record.read_text().splitlines() if record.exists() else []
    return {test: Outcome(outcome) for test, outcome in map(json.loads, lines)}


@dataclass(frozen=True)
class Runner:
    """Runs the tests of one suite on one package."""

    #: The command that starts pytest, with the suite's options.
    pytest: Sequence[str]
    tests_folder: Path
    #: For logs and records, and the home of whatever the tests cache.
    results: Path
    variables: dict[str, str]

    def collect(self, files: Sequence[str]) -> list[str]:
        record = self._path("collection", "jsonl")
        record.unlink(missing_ok=True)
        self._run_pytest("collection", "--collect-only", *files)
        return list(_read(record))

    def log(self, file: str) -> Path:
        return self._path(file, "log")

    def run(self, file: str, tests: Iterable[str]) -> Outcomes:
        """Runs those of the tests that have not passed yet, and goes on after a crash."""
        record, tests = self._path(file, "jsonl"), list(tests)
        passed = {test for test, outcome in _read(record).items() if outcome == Outcome.PASSED}
        record.write_text("".join(json.dumps([test, Outcome.PASSED]) + "\n" for test in passed))
        self.log(file).write_text("")

        process: Outcomes = {}
        waiting = [test for test in tests if test not in passed]
        while waiting:
            wanted = self._path(file, "json")
            wanted.write_text(json.dumps(waiting))
            status = self._run_pytest(file, f"--wanted={wanted}", file)
            seen = _read(record)
            if not any(seen.get(test) == Outcome.CRASHED for test in waiting):
                if status not in _ORDERLY_EXITS:
                    process[PROCESS] = Outcome.CRASHED
                break
            waiting = [test for test in waiting if seen.get(test) == Outcome.COLLECTED]

        ended = {test: end for test, end in _read(record).items() if end != Outcome.COLLECTED}
        return {test: ended.get(test, Outcome.MISSING) for test in tests} | process

    def _path(self, file: str, suffix: str) -> Path:
        self.results.mkdir(parents=True, exist_ok=True)
        return self.results / f"{file.replace('/', '.')}.{suffix}"

    def _run_pytest(self, name: str, *arguments: str) -> int:
        options = [
            *("-q", "-rfEsx", "--tb=short", "--durations=20", "--continue-on-collection-errors"),
            *("-c", os.devnull, "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider"),
            *("-p", "comparison.recorder", f"--record={self._path(name, 'jsonl')}"),
        ]
        home = str(self.results / "home")
        environment = {**os.environ, **_device_variables(), **self.variables}
        environment |= {"HOME": home, "XDG_CACHE_HOME": home, "PYTHONHASHSEED": "0"}
        search_path = [str(_SCRIPTS), self.variables.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
        with self.log(name).open("a") as log:
            return subprocess.run(
                [*self.pytest, *options, *arguments],
                cwd=self.tests_folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            ).returncode
