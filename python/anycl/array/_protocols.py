"""NumPy's functions that work on device arrays."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

#: They are imported one by one, until one has what is asked for.
_MODULES = (
    "_reductions",
    "_shapes",
    "_joining",
    "_elementwise",
    "_selecting",
    "_scans",
    "_linear_algebra",
    "_sorting",
    "_histograms",
)

_implementations: dict[object, Callable[..., Any]] = {}


def _named(name: str) -> object:
    module, _, function = f"numpy.{name}".rpartition(".")
    return vars(importlib.import_module(module)).get(function)


def implements(*functions: object) -> Callable[[Function], Function]:
    """Registers the version for device arrays of NumPy's `functions`.

    One that an older NumPy lacks is given by its name, such as "linalg.vecdot".
    """
    found = [_named(each) if isinstance(each, str) else each for each in functions]

    def register(implementation: Function) -> Function:
        _implementations.update(dict.fromkeys(filter(None, found), implementation))
        return implementation

    return register


def find(function: object) -> Any:
    """The version for device arrays, or None."""
    for name in _MODULES:
        if function in _implementations:
            break
        importlib.import_module(f"anycl.array.{name}")
    return _implementations.get(function)
