"""The error for a name that NumPy has and this namespace lacks."""

from __future__ import annotations

import functools
from typing import NoReturn

import numpy as np


def refuse(module: str, name: str) -> NoReturn:
    """Implements `__getattr__()` for one of this package's modules."""
    path = module.removeprefix("anycl.")
    message = f"module {module!r} has no attribute {name!r}"
    numpys = functools.reduce(getattr, path.split(".")[1:], np)
    if not name.startswith("_") and name in dir(numpys):
        message += f"; {path}.{name} has no version for the device, and works on what get() returns"
    raise AttributeError(message)
