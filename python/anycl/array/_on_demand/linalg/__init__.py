"""Matrix factorisations, and what follows from them.

Only the functions of NumPy's top level are named here. `anycl.numpy.linalg` names the others.
"""

from anycl.array._on_demand.linalg import (
    _decompositions,
    _least_squares,
    _norms,
    _products,
    _systems,
)
from anycl.array._on_demand.linalg._polynomials import poly, polyfit, roots

__all__ = ["poly", "polyfit", "roots"]
