"""Times the programs in several libraries, each in a process of its own.

The processes start, compile and upload at the same time, but only one works while it is timed.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import program_inputs
from program_worker import find_mismatch
from programs import Program

#: By program and library, this has the seconds and the peak memory.
ProgramResults = dict[str, dict[str, dict[str, Any]]]


class WorkerProcess:
    def __init__(self, library: str, processes: ExitStack) -> None:
        command = [sys.executable, str(Path(__file__).with_name("program_worker.py")), library]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        processes.enter_context(process)
        assert process.stdin and process.stdout
        self.library, self.requests, self.replies = library, process.stdin, process.stdout

    def send(self, method: str, *arguments: Any) -> None:
        print(json.dumps([method, *arguments]), file=self.requests, flush=True)

    def receive(self) -> Any:
        if not (line := self.replies.readline()):
            raise SystemExit(f"the process for {self.library} failed")
        return json.loads(line)

    def call(self, method: str, *arguments: Any) -> Any:
        self.send(method, *arguments)
        return self.receive()


def require_checks_passed(worker: WorkerProcess, programs: list[Program]) -> None:
    for program, mismatch in zip(programs, worker.receive(), strict=True):
        if mismatch:
            raise SystemExit(f"{worker.library} got '{program.name}' wrong: {mismatch}")


def require_equal_samples(program: Program, samples: dict[str, list[Any]]) -> None:
    """NumPy would take minutes at a GPU's sizes, so there another library is the reference."""
    reference = "numpy" if "numpy" in samples else list(samples)[-1]
    for library in samples.keys() - {reference}:
        if mismatch := find_mismatch(program, samples[library], samples[reference]):
            raise SystemExit(
                f"{library} differs from {reference} in '{program.name}' at full size: {mismatch}"
            )


def time_programs(
    programs: list[Program], libraries: list[str], size: int, is_quick: bool
) -> ProgramResults:
    warm_up_seconds, seconds = (0.15, 0.1) if is_quick else (1.5, 2)
    results: ProgramResults = {}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as processes:
        workers = [WorkerProcess(library, processes) for library in libraries]
        for worker in workers:
            worker.send("check", [program.name for program in programs])
        numbers_path = Path(folder) / "numbers.npy"
        program_inputs.save(numbers_path, size)
        for worker in workers:
            require_checks_passed(worker, programs)
            print(f"{worker.library} runs on {worker.call('device')}", file=sys.stderr)

        for program in programs:
            for worker in workers:
                worker.send("load", program.name, str(numbers_path), size)
            require_equal_samples(program, {worker.library: worker.receive() for worker in workers})
            results[program.name] = {
                worker.library: worker.call("measure", warm_up_seconds, seconds)
                for worker in workers
            }
            # A run that is cut short still leaves its times.
            times = (
                f"{library} {figures['seconds'] * 1e3:.4g} ms"
                for library, figures in results[program.name].items()
            )
            print(f"{program.name}: {', '.join(times)}", file=sys.stderr)
    return results
