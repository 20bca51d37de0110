"""Cholesky's factorisation, QR, and the singular value and eigenvalue decompositions."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from anycl import _core
from anycl.array._host import on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


class QRResult(NamedTuple):
    """The matrix is `Q @ R`."""

    Q: Array
    R: Array


class SVDResult(NamedTuple):
    """The matrix is `U @ diag(S) @ Vh`, and `S` descends."""

    U: Array
    S: Array
    Vh: Array


class EigResult(NamedTuple):
    """Each column of `eigenvectors` belongs to the eigenvalue at its position."""

    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
    """The eigenvalues ascend, and each column of `eigenvectors` belongs to one."""

    eigenvalues: Array
    eigenvectors: Array


@implements(np.linalg.cholesky)
def cholesky(a: Any, /, *, upper: bool = False) -> Array:
    """Returns the lower triangular L with `a = L @ L.conj().T`, or with `upper` that transpose.

    It reads only that triangle of `a`, and raises LinAlgError unless `a` is positive definite.
    """
    return _core.linalg.cholesky(on_device(a), bool(upper))


@implements(np.linalg.qr)
def qr(a: Any, mode: str = "reduced") -> Any:
    """Factors each matrix into a Q with orthonormal columns, and an upper triangular R.

    Q is square if `mode` is "complete". The mode "r" returns R alone, and "raw" the Householder
    reflections and their factors.
    """
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"the mode of qr is 'reduced', 'complete', 'r' or 'raw', but got {mode!r}")
    matrices = on_device(a)
    if mode == "r":
        return _core.linalg.qr_r(matrices)
    if mode == "raw":
        return _core.linalg.qr_raw(matrices)
    return QRResult(*_core.linalg.qr(matrices, mode == "complete"))


@implements(np.linalg.svd)
def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """Returns the singular value decompositions, or without `compute_uv` only the values.

    It uses the host's LAPACK. A GPU first reduces a tall or wide matrix to a small square.
    """
    u, s, vh = _core.linalg.svd(
        on_device(a), bool(full_matrices), bool(compute_uv), bool(hermitian)
    )
    return SVDResult(u, s, vh) if compute_uv else s


@implements("linalg.svdvals")
def svdvals(x: Any, /) -> Array:
    """Returns the singular values of each matrix, in descending order."""
    return _core.linalg.svd(on_device(x), False, False, False)[1]


def _is_upper(triangle: str) -> bool:
    if triangle.upper() not in ("L", "U"):
        raise ValueError(f"`UPLO` is 'L' or 'U', but got {triangle!r}")
    return triangle.upper() == "U"


@implements(np.linalg.eigh)
def eigh(a: Any, UPLO: str = "L") -> EighResult:
    """Returns the eigenvalues and eigenvectors of Hermitian matrices, by the host's LAPACK.

    It reads only the lower triangles, or the upper ones if `UPLO` is "U".
    """
    return EighResult(*_core.linalg.eigh(on_device(a), _is_upper(UPLO)))


@implements(np.linalg.eigvalsh)
def eigvalsh(a: Any, UPLO: str = "L") -> Array:
    """Returns only the eigenvalues of eigh()."""
    return _core.linalg.eigvalsh(on_device(a), _is_upper(UPLO))


@implements(np.linalg.eig)
def eig(a: Any) -> EigResult:
    """Returns the eigenvalues and right eigenvectors of square matrices, by the host's LAPACK."""
    return EigResult(*_core.linalg.eig(on_device(a)))


@implements(np.linalg.eigvals)
def eigvals(a: Any) -> Array:
    """Returns only the eigenvalues of eig()."""
    return _core.linalg.eigvals(on_device(a))
