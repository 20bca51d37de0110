"""Times one library at one size, and prints JSON. run.py starts it, in a process for each."""

from __future__ import annotations

import argparse
import json
import re
import time
from statistics import median
from typing import Any

import numpy as np
from libraries import LIBRARIES, Call, NumPy
from workloads import Workload, workloads

#: The rounds of a slow workload stop after about this long.
SECONDS = 2


def check(library: NumPy, workload: Workload, call: Call) -> None:
    result = call()
    got = workload.summary(result if isinstance(result, np.ndarray) else library.get(result))
    expected = workload.expected()
    is_right = np.shape(got) == np.shape(expected) and (
        np.array_equal(got, expected) or np.allclose(got, expected, workload.tolerance, 0)
    )
    if not is_right:
        raise SystemExit(f"{type(library).__name__} got '{workload.name}' wrong")


def seconds(library: NumPy, call: Call, waits: bool) -> float:
    """Times a call until the device has finished, or else only until the host has issued it."""
    calls = 1 if waits else 200
    samples: list[float] = []
    while len(samples) < 5 or (len(samples) < 27 and sum(samples) * calls < SECONDS):
        start = time.perf_counter()
        for _ in range(calls):
            call()
        if waits:
            library.finish()
        samples.append((time.perf_counter() - start) / calls)
        library.finish()
    return median(samples[2:])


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
            figures[workload.name] = {
                "seconds": seconds(library, workload.call, workload.waits),
                "bytes": library.peak_bytes(workload.call) if workload.waits else None,
            }
    print(json.dumps({"device": library.device, "figures": figures}))


if __name__ == "__main__":
    main()
