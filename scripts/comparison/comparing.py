"""Compares the two packages on one file of tests."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass

from comparison.outcomes import Outcome, Outcomes, is_fault, without_parameters
from comparison.running import PROCESS, Runner


@dataclass(frozen=True)
class Comparison:
    on_anycl: Outcomes
    #: Only of the tests that did not pass on anycl.
    on_pyopencl: Outcomes
    faults: list[str]
    on_purpose: list[str]


def compare(
    anycl: Runner,
    pyopencl: Runner,
    file: str,
    tests: Sequence[str],
    fail_on_purpose: Container[str],
) -> Comparison:
    ours = anycl.run(file, tests)
    # A crash at exit could be any test's doing.
    doubtful = [test for test in tests if ours[test] != Outcome.PASSED or PROCESS in ours]
    theirs = pyopencl.run(file, doubtful)
    differing = [test for test in ours if is_fault(ours[test], theirs.get(test, Outcome.PASSED))]
    on_purpose = [
        test
        for test in differing
        if ours[test] == Outcome.FAILED and without_parameters(test) in fail_on_purpose
    ]
    faults = [test for test in differing if test not in on_purpose]
    return Comparison(ours, theirs, faults, on_purpose)
