"""Polynomials from samples and from roots, and their roots."""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl._runtime.errors import warn
from anycl.array._host import as_arrays, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array

#: NumPy 2 moved this class.
_RankWarning: Any = vars(np.exceptions).get("RankWarning") or vars(np)["RankWarning"]


@implements(np.polyfit)
def polyfit(
    x: Any,
    y: Any,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: Any = None,
    cov: bool | str = False,
) -> Any:
    """Fits a polynomial to the samples `y`, or to each column of them, by least squares.

    The coefficients start with the highest power. `w` weighs the residuals before they are squared.
    With `full`, what lstsq() says of the fit follows, and `rcond`. Otherwise `cov` asks for the
    coefficients' covariance too, which is scaled by the residuals unless `cov` is "unscaled".
    """
    points, samples, *weights = as_arrays(x, y) if w is None else as_arrays(x, y, w)
    (coefficients, residuals, rank, values), rcond, covariance = _core.linalg.polyfit(
        points,
        samples,
        int(deg),
        None if rcond is None else float(rcond),
        weights[0] if weights else None,
        bool(cov) and not full,
        cov != "unscaled",
    )
    if full:
        return coefficients, residuals, np.int32(rank), values, rcond
    if rank != len(coefficients):
        warn(f"the fit is poorly conditioned: its matrix has the rank {rank} only", _RankWarning)
    return coefficients if covariance is None else (coefficients, covariance)


@implements(np.roots)
def roots(p: Any) -> Array:
    """Returns the roots of the polynomial whose coefficients start with the highest power."""
    return _core.linalg.roots(on_device(p))


@implements(np.poly)
def poly(seq_of_zeros: Any) -> Array:
    """Returns the monic polynomial with these roots, or the characteristic one of a matrix."""
    return _core.linalg.poly(on_device(seq_of_zeros))
