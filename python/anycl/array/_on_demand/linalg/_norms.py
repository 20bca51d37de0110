"""The array API's norms, and condition numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._axes import Axes, as_axes
from anycl.array._host import on_device
from anycl.array._linear_algebra import as_order
from anycl.array._registry import implements
from anycl.array._typing import Array


@implements("linalg.vector_norm")
def vector_norm(
    x: Any, /, *, axis: Axes | None = None, keepdims: bool = False, ord: float = 2
) -> Array:
    """Returns the norms of the vectors that run over any axes, by default all of them."""
    order = 2.0 if ord is None else float(as_order(ord, axis_count=1))
    return _core.linalg.vector_norm(on_device(x), order, as_axes(axis), bool(keepdims))


@implements("linalg.matrix_norm")
def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: float | str | None = "fro") -> Array:
    """Returns the norms of the matrices in the last two axes. The orders are those of norm()."""
    order = "fro" if ord is None else as_order(ord, axis_count=2)
    return _core.linalg.matrix_norm(on_device(x), order, (-2, -1), bool(keepdims))


@implements(np.linalg.cond)
def cond(x: Any, p: float | str | None = None) -> Array:
    """Returns each matrix's condition number in the norm of order `p`, by default 2.

    That of a singular matrix is infinite.
    """
    return _core.linalg.cond(on_device(x), 2.0 if p is None else as_order(p, axis_count=2))
