"""The registry that maps NumPy's functions to their versions for device arrays.

Importing `anycl.array` registers the functions that it names, and importing `_on_demand` the rest.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_implementations: dict[object, Callable[..., Any]] = {}


def _numpy_function(name: str) -> object:
    """Returns NumPy's function for a name such as "linalg.vecdot", or None if it has none."""
    *modules, function = name.split(".")
    return vars(functools.reduce(getattr, modules, np)).get(function)


def implements(*functions: object) -> Callable[[Function], Function]:
    """Registers the decorated function as the device version of NumPy's `functions`.

    A function that an older NumPy lacks is given by its name, such as "linalg.vecdot".
    """
    found = [_numpy_function(each) if isinstance(each, str) else each for each in functions]

    def register(implementation: Function) -> Function:
        _implementations.update(dict.fromkeys(filter(None, found), implementation))
        return implementation

    return register


def find(function: object) -> Any:
    """Returns the device version of NumPy's `function`, or None."""
    return _implementations.get(function)
