"""Times one library at one size, and prints JSON. run.py starts it, in a process for each."""

from __future__ import annotations

import argparse
import json
import re
import time
from functools import partial
from statistics import median
from typing import Any

import numpy as np
from libraries import LIBRARIES, Call, NumPy
from workloads import Workload, workloads

#: The rounds of a slow workload stop after about this long.
SECONDS = 2
#: The host's time to issue a call is the mean of this many calls in a row.
ISSUED_CALLS = 200


def check(library: NumPy, workload: Workload, call: Call) -> None:
    result = call()
    got = workload.summary(result if isinstance(result, np.ndarray) else library.get(result))
    expected = workload.expected()
    is_right = np.shape(got) == np.shape(expected) and (
        np.array_equal(got, expected) or np.allclose(got, expected, workload.tolerance, 0)
    )
    if not is_right:
        raise SystemExit(f"{type(library).__name__} got '{workload.name}' wrong")


def median_seconds(call: Call, limit: float, after_each: Call = lambda: None) -> float:
    """Times 3 to 25 calls after two more, as many as fit in `limit` seconds."""
    samples: list[float] = []
    while len(samples) < 5 or (len(samples) < 27 and sum(samples) < limit):
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
        after_each()
    return median(samples[2:])


def run_to_completion(library: NumPy, call: Call) -> None:
    """Holds the result until it is computed, as a library may skip the work for a dropped one."""
    library.finish(call())


def issue_repeatedly(call: Call) -> None:
    for _ in range(ISSUED_CALLS):
        call()


def measure(library: NumPy, call: Call, waits: bool) -> dict[str, float | None]:
    """Times a call until the device has finished, or else only until the host has issued it."""
    if waits:
        run = partial(run_to_completion, library, call)
        return {"seconds": median_seconds(run, SECONDS), "bytes": library.peak_bytes(run)}
    seconds = median_seconds(partial(issue_repeatedly, call), SECONDS, library.finish)
    return {"seconds": seconds / ISSUED_CALLS, "bytes": None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=LIBRARIES)
    parser.add_argument("size", type=int)
    parser.add_argument("--variations", action="store_true")
    parser.add_argument("--only", default="")
    options = parser.parse_args()

    library = LIBRARIES[options.library]()
    figures: dict[str, Any] = {}
    for workload in workloads(library, options.size, options.variations):
        if workload.call and re.search(options.only, workload.name):
            check(library, workload, workload.call)
            figures[workload.name] = measure(library, workload.call, workload.waits)
    print(json.dumps({"device": library.device, "figures": figures}))


if __name__ == "__main__":
    main()
