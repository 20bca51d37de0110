"""Draws normal vectors. Their covariance matrix is small, so NumPy factorises it on the host."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from anycl._runtime.errors import warn
from anycl.array._host import as_array, stack_or_convert, to_host
from anycl.array._on_demand.random.source import Source
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _factorise(cov: NDArray[Any], method: str, tol: float) -> tuple[NDArray[Any], bool]:
    """Returns a matrix whose product with its transpose is `cov`, and whether there is one."""
    if method == "cholesky":
        return np.linalg.cholesky(cov), True
    if method == "eigh":
        variances, directions = np.linalg.eigh(cov)
        return directions * np.sqrt(abs(variances)), bool(np.all(variances >= -tol))
    directions, variances, _ = np.linalg.svd(cov)
    factor = directions * np.sqrt(variances)
    return factor, np.allclose(factor @ factor.T, cov, rtol=tol, atol=tol)


def multivariate_normal(
    source: Source, mean: Any, cov: Any, size: Any, check_valid: str, tol: float, method: str
) -> Array:
    if method not in ("svd", "eigh", "cholesky"):
        raise ValueError(f"`method` is 'svd', 'eigh' or 'cholesky', but got {method!r}")
    if check_valid not in ("warn", "raise", "ignore"):
        raise ValueError(f"`check_valid` is 'warn', 'raise' or 'ignore', but got {check_valid!r}")
    mean, cov = stack_or_convert(mean), stack_or_convert(cov)
    if "c" in (mean.dtype.kind, cov.dtype.kind):
        raise TypeError("the mean and the covariance must be real")
    if mean.ndim != 1 or cov.shape != (mean.size, mean.size):
        raise ValueError(
            "the mean is a vector and the covariance a square matrix of its length, "
            f"but they have the shapes {mean.shape} and {cov.shape}"
        )
    factor, is_valid = _factorise(to_host(cov).astype(np.float64), method, tol)
    if not is_valid and check_valid != "ignore":
        message = "the covariance is not symmetric positive-semidefinite"
        if check_valid == "raise":
            raise ValueError(message)
        warn(message, RuntimeWarning)
    place = source.place_for(mean, cov)
    return source.on_device("multivariate_normal", size, as_array(mean, place), factor)
