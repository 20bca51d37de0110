"""Times the cases of `functions` in anycl.numpy and in one peer, and compares their results."""

from __future__ import annotations

import argparse
import re
import sys
from functools import partial
from typing import Any

import numpy as np
from functions import SUBJECTS
from functions.case import Case
from libraries import LIBRARIES, NumPy
from measure import median_seconds
from tables import amount, print_times

import anycl.numpy

#: The rounds of a slow case stop after about this long.
SECONDS = 0.5


def run_to_completion(library: NumPy, xp: Any, case: Case, inputs: list[Any]) -> list[Any]:
    result = case.run(xp, *inputs)
    results = list(result) if isinstance(result, tuple | list) else [result]
    library.finish(*results)
    return results


def check(case: Case, got: list[Any], expected: list[Any]) -> None:
    if case.tolerance is None:
        return
    for ours, theirs in zip(got, expected, strict=True):
        wide = np.asarray(theirs, np.result_type(theirs, float))
        if ours.shape != wide.shape or not (
            np.linalg.norm((ours - wide).ravel()) <= case.tolerance * np.linalg.norm(wide.ravel())
        ):
            raise SystemExit(f"anycl and its peer disagree on '{case.name}'")


def time_case(case: Case, libraries: dict[str, NumPy], size: int) -> tuple[dict[str, float], float]:
    """Returns each library's seconds, and anycl's peak memory in units of the largest array."""
    hosts = case.inputs(np.random.default_rng(1), size)
    seconds, results, peak = {}, {}, 0
    for name, library in libraries.items():
        xp = anycl.numpy if name == "anycl" else library.xp
        put = anycl.numpy.asarray if name == "anycl" else library.put
        inputs = [put(host) for host in hosts]
        run = partial(run_to_completion, library, xp, case, inputs)
        results[name] = [library.get(each) for each in run()]
        seconds[name] = median_seconds(run, SECONDS)
        if name == "anycl":
            peak = library.peak_bytes(run) or 0
        library.free_cached_memory()
    ours = results.pop("anycl")
    for theirs in results.values():
        check(case, ours, theirs)
    return seconds, peak / max(each.nbytes for each in (*hosts, *ours))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=", ".join(SUBJECTS))
    parser.add_argument("--scale", type=int, default=22, metavar="POWER", help="of two")
    parser.add_argument("--peer", choices=("cupy", "numpy"), default="numpy")
    parser.add_argument("--only", default="", help="a pattern for the names of the cases")
    options = parser.parse_args()

    libraries = {name: LIBRARIES[name]() for name in ("anycl", options.peer)}
    for subject in options.subjects or SUBJECTS:
        times, memory = {}, []
        for case in SUBJECTS[subject]:
            if re.search(options.only, case.name):
                times[case.name], peak = time_case(case, libraries, 1 << options.scale)
                memory.append(amount(peak))
                print(case.name, times[case.name], file=sys.stderr)
        if times:
            print_times(f"{subject}, 2^{options.scale} elements", times, {"Memory": memory})


if __name__ == "__main__":
    main()
