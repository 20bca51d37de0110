"""NumPy's linear algebra, with solve_triangular() as an addition."""

import numpy.linalg as _numpys
from numpy.linalg import LinAlgError

from anycl.array._linear_algebra import norm
from anycl.array._on_demand.linalg._decompositions import (
    cholesky,
    eig,
    eigh,
    eigvals,
    eigvalsh,
    qr,
    svd,
    svdvals,
)
from anycl.array._on_demand.linalg._least_squares import lstsq, matrix_rank, pinv
from anycl.array._on_demand.linalg._norms import cond, matrix_norm, vector_norm
from anycl.array._on_demand.linalg._products import (
    cross,
    diagonal,
    matmul,
    matrix_power,
    matrix_transpose,
    multi_dot,
    outer,
    tensordot,
    trace,
    vecdot,
)
from anycl.array._on_demand.linalg._systems import (
    det,
    inv,
    slogdet,
    solve,
    solve_triangular,
    tensorinv,
    tensorsolve,
)
from anycl.numpy import _delegation

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]

_delegation.add_delegation(globals(), _numpys)
