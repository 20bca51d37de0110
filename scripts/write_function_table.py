"""Writes docs/functions.md from the package. Usage: write_function_table.py FILE"""

from __future__ import annotations

import inspect
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import anycl.numpy as np

INTRODUCTION = """# Functions

These are the names of [`anycl.numpy`](numpy.md), and `help()` describes each. NumPy's own function
of such a name does the same when it is given a device array.
`scripts/write_function_table.py` writes this page from the package.
"""

#: The heading for the functions of each module, or of each package that is imported on demand.
SUBJECTS = {
    "New arrays": ["_creation", "_creation_like", "ranges"],
    "Conversion": ["_conversion"],
    "Files and text": ["_input", "output"],
    "Shapes, joining and indexing": [
        "_shapes",
        "_manipulation",
        "_padding",
        "_indexing",
        "arranging",
    ],
    "Ufuncs": ["numpy"],
    "Other elementwise functions, and windows": ["_math_functions", "ufuncs"],
    "Reductions, scans and masks": ["_reductions", "_scan_functions"],
    "Sorting, statistics and calculus": ["_sorting", "_histograms", "statistics"],
    "Products": ["_linear_algebra", "contractions"],
    "Convolution and polynomials": ["signal", "linalg"],
    "Devices, settings and dtypes": ["_default_device", "_host_copies", "_inspection"],
}
HEADINGS = {module: heading for heading, modules in SUBJECTS.items() for module in modules}


def heading_of(value: object) -> str:
    value = getattr(value, "__wrapped__", value) if inspect.isfunction(value) else value
    module = getattr(value, "__module__", type(value).__module__)
    if not module.startswith("anycl"):
        return "NumPy's own, which need no device"
    if isinstance(value, type) and module == "anycl.numpy":
        return "Classes"
    return HEADINGS[module.replace("._on_demand", "").split(".")[:3][-1]]


def public_names(owner: object) -> list[str]:
    return sorted(name for name in getattr(owner, "__all__", dir(owner)) if name[0] != "_")


def row(heading: str, names: Iterable[str]) -> str:
    return f"| {heading} | {', '.join(f'`{name}`' for name in names)} |\n"


def page() -> str:
    groups: dict[str, list[str]] = defaultdict(list, {heading: [] for heading in SUBJECTS})
    for name in public_names(np):
        if not inspect.ismodule(value := getattr(np, name)):
            groups[heading_of(value)].append(name)
    owners = {
        "`linalg`": np.linalg,
        "`fft`": np.fft,
        "`random`": np.random,
        "Methods of `random.Generator`": np.random.Generator,
        "`special`": np.special,
        "`lib.stride_tricks`": np.lib.stride_tricks,
        "`testing`": np.testing,
        "Members of `ndarray`": np.ndarray,
        "Methods of a ufunc": np.ufunc,
    }
    groups |= {heading: public_names(owner) for heading, owner in owners.items()}
    rows = "".join(row(heading, names) for heading, names in groups.items())
    return f"{INTRODUCTION}\n| Subject | Names |\n|---|---|\n{rows}"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), encoding="utf-8")
