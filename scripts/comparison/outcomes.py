"""What became of a test, and when anycl is to blame."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    XFAILED = "xfailed"
    CRASHED = "crashed"
    MISSING = "missing"
    COLLECTED = "collected"


Outcomes = dict[str, Outcome]


def is_fault(on_anycl: Outcome, on_pyopencl: Outcome) -> bool:
    """Whether a test did not pass on anycl, and PyOpenCL gives no excuse by doing the same."""
    if on_anycl == Outcome.MISSING:
        return True
    if (on_anycl, on_pyopencl) == (Outcome.FAILED, Outcome.CRASHED):
        return False
    return on_anycl not in (Outcome.PASSED, on_pyopencl)


def without_parameters(test: str) -> str:
    return test.partition("[")[0]


def sample(tests: Iterable[str], cases: int | None) -> list[str]:
    """Every test function, with at most `cases` of its parameter sets, the same ones each time."""
    by_function = defaultdict(list)
    for test in tests:
        by_function[without_parameters(test)].append(test)
    chosen = []
    for function, variants in by_function.items():
        random.Random(function).shuffle(variants)
        chosen += variants[:cases]
    return chosen


def tally(outcomes: Iterable[Outcome]) -> str:
    counts = Counter(outcomes)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])
