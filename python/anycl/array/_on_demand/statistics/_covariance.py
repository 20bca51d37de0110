"""NumPy's covariances and correlations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array._arguments import arrays_or_none
from anycl.array._host import in_default_precision
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _check_weights_shape(name: str, weights: Array | None, m: Array, rowvar: bool) -> None:
    """Raises NumPy's RuntimeError, for which the engine has no kind of error."""
    if weights is None or m.ndim not in (1, 2):
        return
    observations = m.shape[-1 if rowvar else 0]
    if weights.shape != (observations,):
        raise RuntimeError(
            f"`{name}` has the shape {weights.shape}, but there are {observations} observations"
        )


@implements(np.cov)
def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Returns the covariance of each pair of the variables in `m` and `y`.

    A variable is a row, or without `rowvar` a column. The sums are divided by the number of
    observations less `ddof`, which is 1 by default, or 0 with `bias`. `fweights` says how often
    each observation occurred, and `aweights` how reliable it is.
    """
    if ddof is None:
        ddof = 0 if bias else 1
    elif ddof != int(ddof):
        raise ValueError(f"`ddof` must be a whole number, but is {ddof}")
    m, y, fweights, aweights = arrays_or_none(m, y, fweights, aweights)
    _check_weights_shape("fweights", fweights, m, rowvar)
    _check_weights_shape("aweights", aweights, m, rowvar)
    dtype = in_default_precision(dtype, m)
    return _core.statistics.cov(m, y, bool(rowvar), int(ddof), fweights, aweights, dtype)


@implements(np.corrcoef)
def corrcoef(
    x: Any, y: Any = None, rowvar: bool = True, *, dtype: DTypeLike | None = None
) -> Array:
    """Returns Pearson's correlation coefficient of each pair of the variables in `x` and `y`.

    A variable is a row, or without `rowvar` a column.
    """
    x, y = arrays_or_none(x, y)
    return _core.statistics.corrcoef(x, y, bool(rowvar), in_default_precision(dtype, x))
