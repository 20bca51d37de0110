"""Prints the results as Markdown tables. In brackets is anycl's time over the peer's."""

from __future__ import annotations

from statistics import geometric_mean
from typing import Any

from libraries import LABELS
from program_runner import ProgramResults


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} µs" if seconds < 999.5e-6 else f"{seconds * 1e3:.4g} ms"


def amount(arrays: float | None) -> str:
    return "" if arrays is None else f"{arrays:.2f}" if arrays < 100 else f"{arrays:,.0f}"


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    print("\n| " + " | ".join(heading) + " |")
    print("|---" * len(heading) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def print_times(
    title: str, times: dict[str, dict[str, float]], memory: dict[str, list[str]]
) -> None:
    """`times` is by row and library, and `memory` has further columns by their headings."""
    peers = [name for name in LABELS if name != "anycl" and any(name in t for t in times.values())]
    ratios: dict[str, list[float]] = {peer: [] for peer in peers}
    rows = []
    for index, (name, seconds) in enumerate(times.items()):
        row = [name, duration(seconds["anycl"])]
        for peer in peers:
            if peer in seconds:
                ratios[peer].append(seconds["anycl"] / seconds[peer])
                row.append(f"{duration(seconds[peer])} ({ratios[peer][-1]:.2f})")
            else:
                row.append("")
        rows.append(row + [column[index] for column in memory.values()])
    if peers:
        means = [f"({geometric_mean(ratios[peer]):.2f})" for peer in peers]
        rows.append(["Geometric mean", "", *means, *[""] * len(memory)])
    print_table([title, "anycl", *(LABELS[peer] for peer in peers), *memory], rows)


def print_programs(title: str, results: ProgramResults) -> None:
    """Memory is the peak of one call, with its results, in units of the largest input."""
    if not results:
        return
    times = {
        name: {library: figures["seconds"] for library, figures in by_library.items()}
        for name, by_library in results.items()
    }
    memory = {
        f"{label}'s memory": [amount(each[library]["memory"]) for each in results.values()]
        for library, label in LABELS.items()
        if all(library in each for each in results.values())
    }
    print_times(title, times, memory)


def print_workloads(power: int, by_library: dict[str, dict[str, Any]]) -> None:
    """Memory is anycl's peak in one call, with its result, in float32 arrays of that size."""
    own = by_library["anycl"]
    if not own:
        return
    times = {
        name: {
            library: figures["seconds"]
            for library, workloads in by_library.items()
            if (figures := workloads.get(name) or workloads.get(name.removesuffix(", fused")))
        }
        for name in own
    }
    memory = [amount(each["bytes"] and each["bytes"] / (4 << power)) for each in own.values()]
    print_times(f"2^{power} elements", times, {"anycl's memory": memory})
