"""Times the package's import and a kernel call, beside PyOpenCL if it is installed.

usage: python_bench.py BUILD_FOLDER
"""

from __future__ import annotations

import ctypes
import importlib
import importlib.util
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import anycl

SOURCE = """kernel void axpy(float a, global const float *x, global float *y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}"""
ROUNDS = 200
REPETITIONS = 300

Loop = Callable[[], None]


def import_milliseconds(package: str) -> float:
    code = (
        "import numpy, time; start = time.perf_counter();"
        f"import {package}; print(time.perf_counter() - start)"
    )
    # An installed package has its bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", code]
    times = [float(subprocess.check_output(command, env=environment)) for _ in range(15)]
    return median(times) * 1e3


def python_loops(cl: Any, shared_queue: anycl.CommandQueue) -> dict[str, Loop]:
    queue = cl.CommandQueue.from_int_ptr(shared_queue.int_ptr)
    program = cl.Program(queue.context, SOURCE).build()
    x, y = (cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 64) for _ in range(2))
    kernel, declared, factor = program.axpy, program.axpy, np.float32(2)
    declared.set_scalar_arg_dtypes([np.float32, None, None])

    def kept() -> None:
        for _ in range(ROUNDS):
            kernel(queue, (16,), None, factor, x, y)

    def looked_up() -> None:
        for _ in range(ROUNDS):
            program.axpy(queue, (16,), None, factor, x, y)

    def with_dtypes() -> None:
        for _ in range(ROUNDS):
            declared(queue, (16,), None, 2.0, x, y)

    loops = {"kernel(...)": kept, "program.axpy(...)": looked_up, "declared dtypes": with_dtypes}
    return {f"{cl.__name__}: {name}": loop for name, loop in loops.items()}


def c_loop(build: Path, queue: anycl.CommandQueue) -> Loop:
    launch = ctypes.CDLL(str(build / "bench/liblaunch_baseline.so")).launch_from_c
    buffers = [anycl.Buffer(queue.context, anycl.mem_flags.READ_WRITE, 64) for _ in range(2)]
    kernel = anycl.Program(queue.context, SOURCE).build().axpy

    def loop() -> None:
        handles = (ctypes.c_void_p(each.int_ptr) for each in (queue, kernel, *buffers))
        if code := launch(*handles, ROUNDS):
            raise RuntimeError(f"the launch from C failed with {code}")

    return loop


def call_microseconds(queue: anycl.CommandQueue, loop: Loop) -> float:
    """The queue is held meanwhile, so that the driver's threads do not compete with the caller."""
    gate = anycl.UserEvent(queue.context)
    anycl.enqueue_barrier(queue, [gate])
    start = time.thread_time()
    loop()
    elapsed = time.thread_time() - start
    gate.set_status(anycl.command_execution_status.COMPLETE)
    queue.finish()
    return elapsed / ROUNDS * 1e6


def main(build: Path) -> None:
    packages = [name for name in ("anycl", "pyopencl") if importlib.util.find_spec(name)]
    for package in packages:
        print(f"import {package:<34}{import_milliseconds(package):8.1f} ms beyond NumPy")

    warnings.simplefilter("ignore")  # PyOpenCL warns of each repeated lookup.
    queue = anycl.CommandQueue(anycl.create_some_context())
    loops = {"C": c_loop(build, queue)}
    for package in packages:
        loops |= python_loops(importlib.import_module(package), queue)
    # The runs alternate, so that a change in the machine's load affects all alike.
    rows = [[call_microseconds(queue, loop) for loop in loops.values()] for _ in range(REPETITIONS)]
    print(f"The calling thread's time for a launch on {queue.device.name}, as a median:")
    for name, times in zip(loops, zip(*rows, strict=True), strict=True):
        print(f"  {name:<39}{median(times):8.2f} us")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
