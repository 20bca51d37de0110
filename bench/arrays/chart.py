"""Draws the main workloads of a report of run.py.

usage: chart.py arrays.json CHART.svg
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

WORKLOADS = [
    "x + y",
    "expression",
    "expression, fused",
    "sum",
    "dot",
    "int32 cumsum",
    "uint32 sort",
    "uniform",
]
LIBRARIES = {
    "anycl": ("anycl", "#d9480f"),
    "cub": ("CUB", "#1864ab"),
    "cupy": ("CuPy", "#74c0fc"),
    "numpy": ("NumPy", "#74c0fc"),
    "pyopencl": ("PyOpenCL", "#adb5bd"),
}


def draw(report: dict[str, Any], path: Path) -> None:
    results = report["results"][report["main"]]
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    figure.suptitle(
        f"Milliseconds for 2^{report['main']} elements on {report['device']}; shorter is better"
    )
    for axes, workload in zip(figure.subplots(4, 2).flat, WORKLOADS, strict=True):
        bars = [
            (label, colour, figures["seconds"] * 1e3)
            for name, (label, colour) in LIBRARIES.items()
            if (
                figures := results.get(name, {}).get(
                    workload if name == "anycl" else workload.removesuffix(", fused")
                )
            )
        ]
        if not bars:
            continue
        labels, colours, times = zip(*bars, strict=True)
        axes.bar_label(axes.barh(labels, times, color=colours), fmt="%.3g", padding=2, fontsize=8)
        axes.set_title(workload, loc="left", fontsize=9, fontweight="bold", pad=2)
        axes.set(xticks=[], xlim=(0, 1.15 * max(times)))
        axes.tick_params(length=0, labelsize=8)
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "anycl"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


if __name__ == "__main__":
    draw(json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
