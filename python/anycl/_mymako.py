"""Mako, as dependants import it through PyOpenCL: `import pyopencl._mymako as mako`."""

from __future__ import annotations

import importlib
from typing import Any

try:
    from mako import template  # noqa: F401
except ImportError as error:
    raise ImportError("these templates need Mako; run `pip install mako`", name="mako") from error


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(importlib.import_module("mako"), name)
