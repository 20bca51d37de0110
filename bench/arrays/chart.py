"""Draws the programs, and below them the main workloads, of a report of run.py.

usage: chart.py arrays.json CHART.svg
"""

from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import Any

import matplotlib
from libraries import LABELS
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WORKLOADS = ["x + y", "sum", "dot", "int32 cumsum", "uint32 sort", "uniform"]
COLOURS = {
    "anycl": "#d9480f",
    "jax": "#2b8a3e",
    "cub": "#1864ab",
    "cupy": "#74c0fc",
    "numpy": "#74c0fc",
    "pyopencl": "#adb5bd",
}
COLUMNS = 3

#: By panel and library, this has the figures of one measurement.
Panels = dict[str, dict[str, Any]]


def workload_panels(report: dict[str, Any]) -> Panels:
    by_library = report["results"].get(report["main"], {})
    return {
        name: {library: each[name] for library, each in by_library.items() if name in each}
        for name in WORKLOADS
        if name in by_library.get("anycl", {})
    }


def draw_panel(axes: Axes, title: str, by_library: dict[str, Any]) -> None:
    names = [name for name in LABELS if name in by_library]
    times = [by_library[name]["seconds"] * 1e3 for name in names]
    bars = axes.barh([LABELS[name] for name in names], times, color=[COLOURS[n] for n in names])
    axes.bar_label(bars, fmt="%.3g", padding=2, fontsize=8)
    axes.set_title(title, loc="left", fontsize=9, fontweight="bold", pad=2)
    axes.set(xticks=[], xlim=(0, 1.2 * max(times)))
    axes.tick_params(length=0, labelsize=8)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)


def draw(report: dict[str, Any], path: Path) -> None:
    """Writes nothing if the report has neither programs nor the main workloads."""
    titled = {
        f"Whole programs, 2^{report['scale']} elements": report.get("programs"),
        f"Single operations, 2^{report['main']} elements": workload_panels(report),
    }
    sections = {title: panels for title, panels in titled.items() if panels}
    if not sections:
        return
    rows = [math.ceil(len(panels) / COLUMNS) for panels in sections.values()]
    heights = [0.3 + 0.85 * count for count in rows]
    figure = Figure(figsize=(9, 0.3 + sum(heights)), layout="constrained")
    figure.suptitle(f"Milliseconds on {report['device']}; shorter is better")
    parts = figure.subfigures(len(sections), height_ratios=heights, squeeze=False).flat
    for part, count, (title, panels) in zip(parts, rows, sections.items(), strict=True):
        part.suptitle(title, fontsize=10)
        for index, (name, by_library) in enumerate(panels.items(), 1):
            draw_panel(part.add_subplot(count, COLUMNS, index), name, by_library)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "anycl"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


if __name__ == "__main__":
    draw(json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
