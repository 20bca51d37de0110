"""Square linear systems, inverses and determinants."""

from __future__ import annotations

from operator import index
from typing import Any, NamedTuple

import numpy as np

from anycl import _core
from anycl.array._axes import Axes, as_axes
from anycl.array._host import as_arrays, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


class SlogdetResult(NamedTuple):
    """The determinant is `sign * exp(logabsdet)`."""

    sign: Array
    logabsdet: Array


@implements(np.linalg.solve)
def solve(a: Any, b: Any) -> Array:
    """Solves `a @ x = b`, and raises LinAlgError if a matrix is singular.

    `b` is one vector, or a stack of matrices that broadcasts with the stack `a`.
    """
    matrices, sides = as_arrays(a, b)
    return _core.linalg.solve(matrices, sides)


def solve_triangular(
    a: Any, b: Any, trans: int | str = 0, lower: bool = False, unit_diagonal: bool = False
) -> Array:
    """Solves `a @ x = b` for the upper or `lower` triangle of `a`, as SciPy's function does.

    With a `trans` of 1 or "T" the triangle is transposed, and with 2 or "C" also conjugated. `b` is
    as in solve(). A zero on the diagonal raises LinAlgError.
    """
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"`trans` is one of 0, 1, 2, 'N', 'T' and 'C', but got {trans!r}")
    matrices, sides = as_arrays(a, b)
    if trans not in (0, "N") and matrices.ndim >= 2:
        matrices, lower = _core.swapaxes(matrices, -2, -1), not lower
    if trans in (2, "C"):
        matrices = matrices.conj()
    return _core.linalg.solve_triangular(matrices, sides, bool(lower), bool(unit_diagonal))


@implements(np.linalg.inv)
def inv(a: Any) -> Array:
    """Returns the inverse of each matrix, and raises LinAlgError if one is singular."""
    return _core.linalg.inv(on_device(a))


@implements(np.linalg.tensorsolve)
def tensorsolve(a: Any, b: Any, axes: Axes | None = None) -> Array:
    """Solves `tensordot(a, x, x.ndim) = b`, after moving `axes` of `a` to its end."""
    tensor, sides = as_arrays(a, b)
    return _core.linalg.tensorsolve(tensor, sides, () if axes is None else as_axes(axes))


@implements(np.linalg.tensorinv)
def tensorinv(a: Any, ind: int = 2) -> Array:
    """Returns the inverse with respect to tensordot() over the first `ind` axes of `a`."""
    return _core.linalg.tensorinv(on_device(a), index(ind))


@implements(np.linalg.det)
def det(a: Any) -> Array:
    """Returns the determinant of each matrix."""
    return _core.linalg.det(on_device(a))


@implements(np.linalg.slogdet)
def slogdet(a: Any) -> SlogdetResult:
    """Returns the sign of each determinant, and the logarithm of its absolute value."""
    return SlogdetResult(*_core.linalg.slogdet(on_device(a)))
