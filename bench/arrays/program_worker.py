"""Runs the programs in one library for program_runner.py, which starts a process for each.

usage: program_worker.py LIBRARY

Each line of input is a JSON list of a method of `Worker` and its arguments, and gets one line back.
"""

from __future__ import annotations

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import program_inputs
from libraries import LIBRARIES, NumPy
from measure import median_seconds
from program_inputs import Inputs
from programs import BY_NAME, Program

#: NumPy repeats each program at this size.
CHECKED_SIZE = 1 << 16
#: The libraries compare about this many elements of each result at the timed size.
SAMPLE_SIZE = 20_011


def as_tuple(results: Any) -> tuple[Any, ...]:
    return results if isinstance(results, tuple) else (results,)


def find_mismatch(program: Program, results: list[Any], references: list[Any]) -> str | None:
    """Says how the results differ from the references, or returns None if they agree."""
    for result, reference in zip(results, references, strict=True):
        got, expected = np.asarray(result, np.float64), np.asarray(reference, np.float64)
        if got.shape != expected.shape:
            return f"its shape is {got.shape} instead of {expected.shape}"
        error = np.linalg.norm(got - expected) / np.linalg.norm(expected)
        if not error <= program.tolerance:
            return f"its relative error is {error:.2g}"
    return None


def sample_of(result: Any) -> Any:
    if result.size <= SAMPLE_SIZE:
        return result.ravel().tolist()
    return result.flat[np.random.default_rng(3).integers(0, result.size, SAMPLE_SIZE)].tolist()


class LoadedProgram:
    """A program whose inputs are on the library's device."""

    def __init__(self, library: NumPy, program: Program, hosts: list[Any]) -> None:
        self.library = library
        self.updated_inputs = program.updated_inputs
        self.function = library.compile(program.function, program.updated_inputs)
        self.arrays = [library.put(host) for host in hosts]
        self.largest_input_bytes = max(host.nbytes for host in hosts)

    def run(self) -> tuple[Any, ...]:
        """Returns the results once the device has computed all of them."""
        results = as_tuple(self.function(*self.arrays))
        self.library.finish(*results)
        self.arrays[: self.updated_inputs] = results[: self.updated_inputs]
        return results

    def host_results(self) -> list[Any]:
        return [np.asarray(self.library.get(result)) for result in self.run()]

    def peak_memory(self) -> float | None:
        """Returns the most that a call allocates at once, in units of the largest input."""
        peak = self.library.planned_bytes(self.function, self.arrays)
        if peak is None:
            peak = self.library.peak_bytes(self.run)
        return None if peak is None else peak / self.largest_input_bytes


class Worker:
    def __init__(self, library: NumPy) -> None:
        self.library = library
        self.loaded: LoadedProgram | None = None

    def check(self, names: list[str]) -> list[str | None]:
        """Returns each program's mismatch with NumPy. It also fills the compiler's caches."""
        numbers = program_inputs.random_floats(CHECKED_SIZE)

        def mismatch(name: str) -> str | None:
            program = BY_NAME[name]
            hosts = program.inputs(Inputs(numbers, CHECKED_SIZE))
            results = LoadedProgram(self.library, program, hosts).host_results()
            return find_mismatch(
                program, results, LoadedProgram(NumPy(), program, hosts).host_results()
            )

        with ThreadPoolExecutor(self.library.compiler_threads) as threads:
            return list(threads.map(mismatch, names))

    def load(self, name: str, numbers_path: str, size: int) -> list[Any]:
        """Uploads and compiles a program, and returns a sample of each result of its second run."""
        self.loaded = None
        self.library.free_cached_memory()
        program = BY_NAME[name]
        hosts = program.inputs(Inputs(program_inputs.load(Path(numbers_path)), size))
        self.loaded = LoadedProgram(self.library, program, hosts)
        self.loaded.run()
        return [sample_of(result) for result in self.loaded.host_results()]

    def measure(self, warm_up_seconds: float, seconds: float) -> dict[str, float | None]:
        assert self.loaded is not None
        warm_at = time.perf_counter() + warm_up_seconds
        while time.perf_counter() < warm_at:
            self.loaded.run()
        figures = {
            "seconds": median_seconds(self.loaded.run, seconds),
            "memory": self.loaded.peak_memory(),
        }
        # The next library may need the memory.
        self.loaded = None
        self.library.free_cached_memory()
        return figures

    def device(self) -> str:
        return self.library.device


def main(library: str) -> None:
    worker = Worker(LIBRARIES[library]())
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(worker, method)(*arguments)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
