"""Times the array workloads in anycl and in each peer that is installed, and prints the ratios."""

from __future__ import annotations

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import anycl

HERE = Path(__file__).resolve().parent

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


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} µs" if seconds < 999.5e-6 else f"{seconds * 1e3:.4g} ms"


def print_table(power: int, by_library: dict[str, dict[str, Any]]) -> None:
    """A ratio is anycl's time over the peer's. Memory counts float32 arrays, with the result."""
    peers = [name for name in by_library if name != "anycl" and by_library[name]]
    print(f"\n| 2^{power} elements | anycl | Memory | " + " | ".join(peers) + " |")
    print("|---" * (3 + len(peers)) + "|")
    for workload, own in by_library["anycl"].items():
        memory = "" if own["bytes"] is None else f"{own['bytes'] / (4 << power):.2f}"
        cells = [workload, duration(own["seconds"]), memory]
        for peer in peers:
            other = by_library[peer].get(workload.removesuffix(", fused"))
            cells.append(
                f"{duration(other['seconds'])} ({own['seconds'] / other['seconds']:.2f})"
                if other
                else ""
            )
        print("| " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for arrays.json, arrays.svg and the CUB program")
    parser.add_argument("--powers", type=int, nargs="+", help="of two; by default 10 to 28")
    parser.add_argument("--peers", nargs="*", help="by default all that are installed")
    parser.add_argument("--only", default="", help="a pattern for the workloads' names")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    device = anycl.create_some_context(interactive=False).devices[0]
    is_gpu = bool(device.type & anycl.device_type.GPU)
    main_power = 26 if is_gpu else 24
    # The workloads keep about 16 arrays at once.
    powers = options.powers or [
        p for p in (10, 16, 20, 24, 26, 28) if 64 << p <= device.global_mem_size
    ]
    peers = options.peers
    if peers is None:
        peers = [
            name
            for name in ("pyopencl", "cupy" if is_gpu else "numpy")
            if importlib.util.find_spec(name)
        ]
        peers += ["cub"] * ("cupy" in peers)

    results: Results = {}
    for power in powers:
        is_main = power == main_power or len(powers) == 1
        # Past the main size, PyOpenCL on a CPU would take many minutes.
        names = [
            name
            for name in ["anycl", *peers]
            if is_gpu or power <= main_power or name != "pyopencl"
        ]
        results[str(power)] = {name: measure(name, power, is_main, options) for name in names}
        print_table(power, results[str(power)])
    report = {"device": device.name, "main": str(main_power), "results": results}
    (options.folder / "arrays.json").write_text(json.dumps(report))
    if str(main_power) in results and importlib.util.find_spec("matplotlib"):
        from chart import draw

        draw(report, options.folder / "arrays.svg")


if __name__ == "__main__":
    main()
