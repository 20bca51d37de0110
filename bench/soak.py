"""Works the Python package from several threads, and fails if the process grows.

    PYTHONPATH=BUILD/python python bench/soak.py BUILD [--seconds 600] [--plant events]

Work comes in rounds, and the process is measured at rest after each.
"""

from __future__ import annotations

import argparse
import ctypes
import gc
import os
import sys
import threading
import time
from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median_high

import numpy as np
from soak_workloads import JOBS, SIZES, Job, Shared

import anycl as cl
import anycl.array as cla

Sample = dict[str, int]

THREADS = 4
#: These build the kernels and fill the caches, and are not judged.
WARM_ROUNDS = 3
LEAST_ROUNDS = 6
#: What each may grow by over a whole run. All others may not grow at all. PoCL 3.1 itself
#: keeps about 1 KiB of each program that it loads from a binary.
SLACK = {"resident KiB": 4096, "heap KiB": 4096, "Python blocks": 1000}

#: For each measure, something that raises it if it is kept.
LEAKS: dict[str, Callable[[Shared], object]] = {
    "resident KiB": lambda shared: np.ones(1 << 20),
    "heap KiB": lambda shared: np.empty(1 << 20),
    "Python blocks": lambda shared: [object() for _ in range(1000)],
    "descriptors": lambda shared: os.dup(1),
    "threads": lambda shared: threading.Thread(target=threading.Event().wait, daemon=True).start(),
    "contexts": lambda shared: cl.Context(shared.context.devices),
    "queues": lambda shared: cl.CommandQueue(shared.context),
    "buffers": lambda shared: cla.empty(shared.queue, 1),
    "samplers": lambda shared: cl.Sampler(
        shared.context, False, cl.addressing_mode.NONE, cl.filter_mode.NEAREST
    ),
    "programs": lambda shared: cl.Program.from_int_ptr(shared.program.int_ptr),
    "kernels": lambda shared: shared.program.all_kernels(),
    "events": lambda shared: cl.enqueue_marker(shared.queue),
}


class HeapUse(ctypes.Structure):
    """This mirrors glibc's struct mallinfo2."""

    _names = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"
    _fields_ = [(name, ctypes.c_size_t) for name in _names.split()]


def measure(shared: Shared, driver: str) -> Sample:
    # Bounded caches are emptied, so that what is left must be the same each time. Queues and
    # programs that were dropped go when a new context builds a kernel for its first array.
    gc.collect()
    # Python keeps up to 4096 names of attributes.
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
    shared.queue.finish()
    shared.pool.free_held()
    cla.free_pooled_memory(shared.queue)
    fresh = cla.empty(cl.CommandQueue(cl.Context(shared.context.devices)), 64, np.int32)
    (fresh + fresh).get()

    libc = ctypes.CDLL(None)
    libc.mallinfo2.restype = HeapUse
    libc.malloc_trim(0)
    heap = libc.mallinfo2()
    resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
    sample = {
        "resident KiB": resident_pages * os.sysconf("SC_PAGESIZE") // 1024,
        "heap KiB": (heap.uordblks + heap.hblkhd) // 1024,
        "Python blocks": sys.getallocatedblocks(),
        "descriptors": len(os.listdir("/proc/self/fd")),
        "threads": len(os.listdir("/proc/self/task")),
    }
    report = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_long)
    ctypes.CDLL(driver).report_references(report(lambda kind, n: sample.update({kind.decode(): n})))
    return sample


def run_round(shared: Shared, jobs: list[Job], number: int) -> None:
    def work(thread: int) -> None:
        random = np.random.default_rng([number, thread])
        for index in random.permutation(len(jobs)):
            size = SIZES[(index + thread) % len(SIZES)]
            jobs[index](shared, random.integers(100, size=size, dtype=np.int32))

    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(work, range(THREADS)))


def judge(history: dict[str, array[int]]) -> list[str]:
    """Prints the medians of the run's three thirds, and names the measures that grew."""
    print(f"\n{'':14}{'first':>10}{'middle':>10}{'last':>10}{'may grow':>10}")
    grown = []
    for name, values in history.items():
        thirds = [median_high(part) for part in np.array_split(values, 3)]
        slack = SLACK.get(name, 0)
        print(f"{name:14}" + "".join(f"{value:10}" for value in (*thirds, slack)))
        if thirds[-1] > thirds[0] + slack:
            grown.append(name)
    return grown


def main() -> int:
    names = {job.__name__: job for job in JOBS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the benchmarks")
    parser.add_argument("--seconds", type=float, default=600, help="after the warm-up")
    parser.add_argument("--driver", default="libpocl.so.2", help="a driver of OpenCL 3.0")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="run these jobs")
    parser.add_argument("--plant", nargs="+", choices=LEAKS, default=[], help="leak in each round")
    options = parser.parse_args()

    driver = str(options.build.absolute() / "bench/libcounting_driver.so")
    os.environ.update(OCL_ICD_VENDORS=driver, COUNTED_DRIVER=options.driver)
    os.environ.pop("OCL_ICD_FILENAMES", None)
    shared = Shared()
    jobs = [names[name] for name in options.only for _ in range(JOBS[names[name]])]
    for number in range(WARM_ROUNDS):
        run_round(shared, jobs, number)
        sample = measure(shared, driver)

    print("at rest:", ", ".join(sample))
    history = {name: array("q") for name in sample}  # A list would add Python blocks.
    planted, rounds, start = [], 0, time.monotonic()
    while rounds < LEAST_ROUNDS or time.monotonic() < start + options.seconds:
        run_round(shared, jobs, WARM_ROUNDS + rounds)
        planted += [LEAKS[name](shared) for name in options.plant]
        sample = measure(shared, driver)
        for name, value in sample.items():
            history[name].append(value)
        rounds += 1
        if rounds % 10 == 1:
            print(f"{time.monotonic() - start:4.0f} s:", *sample.values(), flush=True)

    grown = judge(history)
    print(f"\n{rounds} rounds, {rounds * THREADS * len(jobs)} jobs on {THREADS} threads")
    print(f"GROWING: {', '.join(grown)}" if grown else "flat")
    return 1 if grown else 0


if __name__ == "__main__":
    sys.exit(main())
