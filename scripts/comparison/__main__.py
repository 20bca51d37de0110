"""Runs the tests of PyOpenCL and its dependants on anycl, then on PyOpenCL those that did not pass.

It fails if a test fails, crashes, skips or is missing on anycl alone. PYOPENCL_TEST chooses the
device, by default PoCL's, and PRESET the build of anycl, by default test.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from subprocess import CalledProcessError

from comparison.comparing import Comparison, compare
from comparison.installing import PYTHON, WORK, install_packages, tests_folder, unpack_tests
from comparison.outcomes import Outcome, sample, tally, without_parameters
from comparison.running import Runner
from comparison.suites import PYOPENCL, SUITES, Suite

BUILT = Path("build", os.environ.get("PRESET") or "test", "python").absolute()
RESULTS = WORK / "results"


class NothingToCompare(Exception):
    """Tests that were asked for cannot be found."""


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/compat", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help=f"a suite ({', '.join(SUITES)}), SUITE:FILE, or PyOpenCL's FILE")
    add("--short", action="store_true", help="only a few tests of each suite, as in CI")
    add("--cases", type=int, metavar="N", help="at most N parameter sets of each test")
    add("--resume", action="store_true", help="leave out what passed in earlier runs")
    add("--jobs", type=int, metavar="N", default=len(os.sched_getaffinity(0)), help="files at once")
    options = parser.parse_args()
    if options.jobs < 1 or (options.cases is not None and options.cases < 1):
        parser.error("--jobs and --cases are at least 1")
    return options


def parse_names(names: list[str]) -> dict[Suite, list[str]]:
    """The patterns of the files that were asked for, by suite."""
    patterns = defaultdict(list)
    for name in names or SUITES:
        suite, _, file = name.rpartition(":")
        if name in SUITES:
            suite, file = name, "*"
        if suite and suite not in SUITES:
            raise NothingToCompare(f"there is no suite {suite!r}, only {', '.join(SUITES)}")
        patterns[SUITES[suite] if suite else PYOPENCL].append(file)
    return patterns


def make_runner(suite: Suite, package: str) -> Runner:
    front = ["-m", "anycl"] if package == "anycl" else []
    # Compiling takes most of the time, so the driver's cache outlives a run.
    variables = {"POCL_CACHE_DIR": str(WORK / "pocl-cache"), "PYTHONPATH": str(BUILT)}
    command = [str(PYTHON), *front, "-m", "pytest", *suite.options]
    return Runner(command, tests_folder(suite), RESULTS / suite.name / package, variables)


def find_files(suite: Suite, patterns: list[str]) -> list[str]:
    folder = tests_folder(suite)
    known = {str(path.relative_to(folder)) for glob in suite.files for path in folder.glob(glob)}
    found = set()
    for pattern in patterns:
        matches = {
            file for file in known if fnmatch(file, pattern) or fnmatch(file, f"*/{pattern}")
        }
        if not matches:
            raise NothingToCompare(f"{suite.name} has no test file {pattern!r}")
        found |= matches
    return sorted(found)


def choose_tests(
    suite: Suite, patterns: list[str], options: argparse.Namespace
) -> dict[str, list[str]]:
    """By file, the tests to run, out of those that exist on PyOpenCL."""
    files = find_files(suite, patterns)
    short = [pattern for pattern in suite.short if pattern.partition("::")[0] in files]
    if options.short:
        files = sorted({pattern.partition("::")[0] for pattern in short})
    pyopencl = make_runner(suite, "pyopencl")
    tests = pyopencl.collect(files) if files else []
    if not tests:
        raise NothingToCompare(f"found no test of {suite.name}; see {pyopencl.log('collection')}")
    if options.short:
        chosen = set()
        for pattern in short:
            matches = {test for test in tests if fnmatch(without_parameters(test), pattern)}
            if not matches:
                raise NothingToCompare(f"{suite.name} has no test {pattern!r}")
            chosen |= matches
        tests = [test for test in tests if test in chosen]
    by_file = defaultdict(list)
    for test in sample(tests, options.cases or (1 if options.short else None)):
        by_file[test.partition("::")[0]].append(test)
    return by_file


def report(suite: Suite, comparisons: dict[str, Future[Comparison]]) -> bool:
    """Prints each file's result when it is there, and says whether all is well."""
    outcomes: list[Outcome] = []
    faults = 0
    for file, future in comparisons.items():
        result = future.result()
        outcomes += result.on_anycl.values()
        faults += len(result.faults)
        print(f"{suite.name}:{file}: {tally(result.on_anycl.values())}")
        for test in result.on_purpose:
            print(f"    fails on purpose: {test}")
        for test in result.faults:
            theirs = result.on_pyopencl.get(test, Outcome.PASSED)
            print(f"    {result.on_anycl[test]} on anycl, {theirs} on PyOpenCL: {test}")
        sys.stdout.flush()
    print(f"== {suite.name} {suite.version}: {tally(outcomes)}; {faults} on anycl alone")
    if Outcome.PASSED not in outcomes:
        print("    Nothing passed, so nothing was shown.")
    return faults == 0 and Outcome.PASSED in outcomes


def run(pool: ThreadPoolExecutor, options: argparse.Namespace) -> bool:
    asked = parse_names(options.names)
    if not (BUILT / "anycl").is_dir():
        raise NothingToCompare(f"anycl is not built in {BUILT}; run `make compat`")
    for step in [pool.submit(each, list(asked)) for each in (install_packages, unpack_tests)]:
        step.result()
    if not options.resume:
        for suite in asked:
            shutil.rmtree(RESULTS / suite.name, ignore_errors=True)

    chosen = {suite: pool.submit(choose_tests, suite, asked[suite], options) for suite in asked}
    comparisons = {}
    for suite, by_file in chosen.items():
        runners = make_runner(suite, "anycl"), make_runner(suite, "pyopencl")
        comparisons[suite] = {
            file: pool.submit(compare, *runners, file, tests, suite.fail_on_purpose)
            for file, tests in by_file.result().items()
        }
    verdicts = [report(suite, files) for suite, files in comparisons.items()]
    print(f"The logs are in {RESULTS}.")
    return all(verdicts)


def main() -> int:
    options = parse_options()
    pool = ThreadPoolExecutor(options.jobs)
    try:
        return 0 if run(pool, options) else 1
    except (NothingToCompare, CalledProcessError) as error:
        print(f"scripts/compat: {error}", file=sys.stderr)
        return 2
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    sys.exit(main())
