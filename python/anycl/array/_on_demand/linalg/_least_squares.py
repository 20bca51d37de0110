"""Least squares, pseudo-inverses and ranks, which all follow from singular values."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.numpy_compat import NO_VALUE
from anycl.array._host import as_arrays, as_operand, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


def _as_tolerance(value: Any, model: Array) -> Any:
    """Converts a number, or an array with one for each matrix. Python's numbers stay weak."""
    return value if value is None or type(value) in (int, float) else as_operand(value, model)


@implements(np.linalg.lstsq)
def lstsq(a: Any, b: Any, rcond: float | None = None) -> tuple[Array, Array, np.int32, Array]:
    """Returns the shortest x that minimises the norm of `a @ x - b`, and three facts about it.

    Those are the sums of squared residuals, the rank of `a` and its singular values. Any below
    `rcond` times the largest count as zero. The residuals are empty unless `a` is tall, and has
    full rank.
    """
    matrix, sides = as_arrays(a, b)
    solution, residuals, rank, values = _core.linalg.lstsq(
        matrix, sides, None if rcond is None else float(rcond)
    )
    return solution, residuals, np.int32(rank), values


@implements(np.linalg.pinv)
def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = NO_VALUE) -> Array:
    """Returns the Moore-Penrose pseudo-inverse of each matrix.

    Singular values up to `rcond` or `rtol` times the largest count as zero. The default is 1e-15,
    and `rtol=None` means the longer side times the dtype's epsilon.
    """
    if rtol is NO_VALUE:
        rtol = 1e-15 if rcond is None else rcond
    elif rcond is not None:
        raise ValueError("pinv takes `rcond` or `rtol`, but not both")
    matrices = on_device(a)
    return _core.linalg.pinv(matrices, _as_tolerance(rtol, matrices), bool(hermitian))


@implements(np.linalg.matrix_rank)
def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Array:
    """Counts each matrix's singular values above `tol`, or above `rtol` times the largest.

    The default for `rtol` is the longer side times the dtype's epsilon.
    """
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank takes `tol` or `rtol`, but not both")
    matrices = on_device(A)
    tolerance = _as_tolerance(rtol if tol is None else tol, matrices)
    return _core.linalg.matrix_rank(matrices, tolerance, tol is None, bool(hermitian))
