"""Times whole programs and single workloads in anycl and each installed peer, and prints ratios."""

from __future__ import annotations

import argparse
import importlib.util
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from program_runner import ProgramResults, time_programs
from programs import OPERATIONS, PROGRAMS
from tables import print_programs, print_workloads

import anycl

HERE = Path(__file__).resolve().parent

#: These peers can run the programs, and these the workloads.
PROGRAM_PEERS = ("jax", "cupy", "numpy")
WORKLOAD_PEERS = ("pyopencl", "cupy", "numpy", "cub")

#: By size, library and workload: the seconds and the bytes.
Results = dict[str, dict[str, dict[str, Any]]]


def output_of(*command: object) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(subprocess.check_output([str(word) for word in command]))
    return result


def cub_peer(folder: Path) -> Path | None:
    program = folder / "cub_peer"
    if not program.exists() and shutil.which("nvcc"):
        flags = ["-O2", "-std=c++17", "-arch=native"]
        subprocess.check_call(["nvcc", *flags, str(HERE / "cub_peer.cu"), "-o", str(program)])
    return program if program.exists() else None


def measure(name: str, power: int, is_main: bool, options: argparse.Namespace) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    if name == "cub":
        program = cub_peer(options.folder)
        return output_of(program, 1 << power)["figures"] if program else figures
    extras = ["--only", options.only] + ["--variations"] * is_main
    result = output_of(sys.executable, HERE / "measure.py", name, 1 << power, *extras)
    print(f"2^{power}: {name} on {result['device']}", file=sys.stderr)
    if is_main and name in ("anycl", "pyopencl") and not options.only:
        figures = output_of(sys.executable, HERE / "startup.py", name)["figures"]
    return dict(result["figures"]) | figures


def installed_peers(is_gpu: bool) -> list[str]:
    """NumPy is a peer only on a CPU, as it would take many minutes at a GPU's sizes."""
    names = ("pyopencl", "jax", "cupy" if is_gpu else "numpy")
    peers = [name for name in names if importlib.util.find_spec(name)]
    return peers + ["cub"] * ("cupy" in peers)


def run_programs(power: int, options: argparse.Namespace) -> dict[str, ProgramResults]:
    groups = {
        group: [each for each in members if re.search(options.only, each.name)]
        for group, members in {"programs": PROGRAMS, "operations": OPERATIONS}.items()
        if group in options.parts
    }
    chosen = [program for members in groups.values() for program in members]
    if not chosen:
        return {}
    libraries = ["anycl", *(name for name in PROGRAM_PEERS if name in options.peers)]
    results = time_programs(chosen, libraries, 1 << power, options.quick)
    by_group = {
        group: {each.name: results[each.name] for each in members}
        for group, members in groups.items()
    }
    for group, members in by_group.items():
        print_programs(f"{group.capitalize()}, 2^{power} elements", members)
    return by_group


def run_workloads(
    powers: list[int], main_power: int, is_gpu: bool, options: argparse.Namespace
) -> Results:
    results: Results = {}
    for power in powers:
        is_main = power == main_power or len(powers) == 1
        # Past the main size, PyOpenCL on a CPU would take many minutes.
        names = [
            name
            for name in ["anycl", *(peer for peer in WORKLOAD_PEERS if peer in options.peers)]
            if is_gpu or power <= main_power or name != "pyopencl"
        ]
        results[str(power)] = {name: measure(name, power, is_main, options) for name in names}
        print_workloads(power, results[str(power)])
    return results


def parse_options() -> argparse.Namespace:
    parts = ["programs", "operations", "workloads", "functions"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for arrays.json, arrays.svg and the CUB program")
    parser.add_argument("--parts", nargs="+", choices=parts, help="by default all")
    parser.add_argument(
        "--quick", action="store_true", help="take few samples, and by default only of the programs"
    )
    parser.add_argument("--only", default="", help="a pattern for the names of what is timed")
    parser.add_argument(
        "--scale",
        type=int,
        choices=range(12, 31),
        metavar="POWER",
        help="of two, for the programs and operations; by default 26 on a GPU and 22 on a CPU",
    )
    parser.add_argument(
        "--powers", type=int, nargs="+", help="of two, for the workloads; by default 10 to 28"
    )
    parser.add_argument(
        "--peers",
        nargs="*",
        choices=sorted({*PROGRAM_PEERS, *WORKLOAD_PEERS}),
        help="by default those that are installed, but NumPy only on a CPU",
    )
    options = parser.parse_args()
    options.parts = options.parts or (["programs"] if options.quick else parts)
    return options


def main() -> None:
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    device = anycl.create_some_context(interactive=False).devices[0]
    is_gpu = bool(device.type & anycl.device_type.GPU)
    if options.peers is None:
        options.peers = installed_peers(is_gpu)

    # Up to three libraries hold about 12 arrays of a program each.
    fitting_scale = (device.global_mem_size // 144).bit_length() - 1
    scale = options.scale or min(26 if is_gpu else 22, fitting_scale)
    report: dict[str, Any] = {"device": device.name, "scale": scale}
    report |= run_programs(scale, options)

    main_power = 26 if is_gpu else 24
    # The workloads keep about 16 arrays at once.
    powers = options.powers or [
        p for p in (10, 16, 20, 24, 26, 28) if 64 << p <= device.global_mem_size
    ]
    report |= {"main": str(main_power), "results": {}}
    if "workloads" in options.parts:
        report["results"] = run_workloads(powers, main_power, is_gpu, options)
    if "functions" in options.parts:
        peer = "cupy" if "cupy" in options.peers else "numpy"
        flags = ["--scale", str(scale), "--peer", peer, "--only", options.only]
        subprocess.check_call([sys.executable, HERE / "time_functions.py", *flags])

    (options.folder / "arrays.json").write_text(json.dumps(report))
    if importlib.util.find_spec("matplotlib"):
        from chart import draw

        draw(report, options.folder / "arrays.svg")


if __name__ == "__main__":
    main()
