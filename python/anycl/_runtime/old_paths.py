"""Keeps the private modules of release 0.1 importable.

A pickle names the module in which a class or function was defined, and the `pyopencl` wheel of that
release imports `anycl._aliasing`. Each old module looks its names up in their present modules.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_ONLY_MOVED = (
    "aliasing copies devices errors events formats gl handles images kernels maps memory pools "
    "programs svm svm_arrays"
)
_IN_ARRAY = "dlpack functions gathering methods scans selecting totals transfers views"

#: For each old module, these are the present ones that have its names, in the order of lookup.
_NEW_PATHS: dict[str, Sequence[str]] = {
    **{f"anycl._{name}": [f"anycl._runtime.{name}"] for name in _ONLY_MOVED.split()},
    "anycl._answers": ["anycl._runtime.info"],
    "anycl._choosing": ["anycl._runtime.device_selection"],
    "anycl._doctor": ["anycl._runtime.report"],
    "anycl._host": ["anycl._runtime.host_arrays"],
    "anycl._old_numpy": ["anycl._runtime.numpy_compat"],
    "anycl.array._joining": ["anycl.array._manipulation"],
    "anycl.array._elementwise": ["anycl.array._math_functions", "anycl.array"],
    **{f"anycl.array._{name}": ["anycl.array"] for name in _IN_ARRAY.split()},
}

#: These base classes of Array defined some of its methods.
_NEW_NAMES = {"NumpyMethods": "Array", "Transfers": "Array", "Views": "Array"}


def _look_up(old_path: str, name: str) -> Any:
    if not name.startswith("__"):
        for path in _NEW_PATHS[old_path]:
            found = getattr(importlib.import_module(path), _NEW_NAMES.get(name, name), None)
            if found is not None:
                return found
    raise AttributeError(f"module {old_path!r} has no attribute {name!r}")


class _OldPathFinder:
    """Python asks this finder last, so it sees only the modules that do not exist."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _NEW_PATHS else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Lets Python make an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)


def install() -> None:
    """Makes the old paths importable."""
    sys.meta_path.append(_OldPathFinder())
