"""Times what `anycl trace` and `anycl sanitize` add to a program, with tools_bench.cpp."""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

Times = dict[str, float]


@dataclass(frozen=True)
class Mode:
    title: str
    words: tuple[str, ...]
    #: The targets: microseconds for a call, and the percentage for kernels of 100 µs.
    call: float | None = None
    share: float | None = None
    arguments: tuple[str, ...] = ()


BASELINE = Mode("Without a tool", ("run",))
COMPARED = [
    Mode("Without a tool again, which shows the noise", ("run",)),
    Mode("Added by the driver for profiled events alone", ("run",), arguments=("profiled",)),
    Mode("Added by anycl trace", ("trace",), call=3, share=3),
    Mode("Added by anycl trace -o", ("trace", "-o", "timeline.json"), call=3, share=3),
    Mode("Added by anycl sanitize", ("sanitize",), share=15),
]
CALLS = {"call": "clSetKernelArg", "launch": "an empty launch"}
PROGRAMS = {"batched": "kernels, one wait in 100", "waiting": "kernels, a wait after each"}


def measure(build: Path, mode: Mode, device: str | None, *arguments: str) -> Times:
    choice = ["--device", device] if device else []
    anycl, program = str(build / "bin/anycl"), str(build / "bin/tools_bench")
    command = [anycl, *mode.words, *choice, "--", program, *arguments]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return {name: float(value) for name, value in map(str.split, done.stdout.splitlines())}


def print_row(label: str, added: list[float], unit: str, target: float | None) -> None:
    low, middle, high = quantiles(added, method="inclusive")
    verdict = (
        f"target {target:g} {unit}: {'met' if middle <= target else 'MISSED'}" if target else ""
    )
    print(f"  {label:28}{middle:+8.2f} {unit:3}({low:+.2f} to {high:+.2f})  {verdict}".rstrip())


def print_results(samples: dict[Mode, list[Times]]) -> None:
    print(BASELINE.title)
    for name, label in (CALLS | PROGRAMS).items():
        print(f"  {label:28}{median(each[name] for each in samples[BASELINE]):8.2f} µs")
    for mode in COMPARED:
        print(f"{mode.title}: median, and quartiles")
        # Runs of one repetition are compared, as they saw the same load on the machine.
        pairs = list(zip(samples[mode], samples[BASELINE], strict=True))
        for name, label in CALLS.items():
            print_row(label, [tool[name] - plain[name] for tool, plain in pairs], "µs", mode.call)
        for name, label in PROGRAMS.items():
            shares = [100 * (tool[name] / plain[name] - 1) for tool, plain in pairs]
            print_row(label, shares, "%", mode.share)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, such as build/bench")
    parser.add_argument("--device", help="as for anycl run")
    parser.add_argument("--repetitions", type=int, default=15)
    options = parser.parse_args()
    if options.repetitions < 2:
        parser.error("it takes at least 2 repetitions")
    build = options.build.absolute()

    calibration = measure(build, BASELINE, options.device)
    print(f"The kernels take {calibration['kernel']:.0f} µs on the device.")
    rounds = str(int(calibration["rounds"]))
    modes = [BASELINE, *COMPARED]
    samples: dict[Mode, list[Times]] = defaultdict(list)
    for _ in range(options.repetitions):
        for mode in random.sample(modes, len(modes)):
            samples[mode].append(measure(build, mode, options.device, rounds, *mode.arguments))
    print_results(samples)


if __name__ == "__main__":
    main()
