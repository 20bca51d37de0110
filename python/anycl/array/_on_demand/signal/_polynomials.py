"""Polynomials, each as the vector of its coefficients, with that of the highest power first."""

from __future__ import annotations

from operator import index
from typing import Any, SupportsIndex

import numpy as np

from anycl import _core
from anycl.array._host import as_arrays, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


def _in_form_of(result: Array, *operands: Any) -> Any:
    """As in NumPy, a poly1d among the operands makes the result one. That lives on the host."""
    is_poly1d = any(isinstance(each, np.poly1d) for each in operands)
    return np.poly1d(result.get()) if is_poly1d else result


@implements(np.vander)
def vander(x: Any, N: SupportsIndex | None = None, increasing: bool = False) -> Array:
    """Returns the Vandermonde matrix, whose row i holds the powers of `x[i]` from N - 1 down to 0.

    By default it is square. With `increasing`, its columns are in the opposite order.
    """
    return _core.signal.vander(on_device(x), None if N is None else index(N), bool(increasing))


@implements(np.polyval)
def polyval(p: Any, x: Any) -> Any:
    """Evaluates the polynomial `p` at each element of `x`, by Horner's rule."""
    if isinstance(x, np.poly1d):
        return np.polyval(on_device(p).get(), x)
    return _core.signal.polyval(*as_arrays(p, x))


@implements(np.polyadd)
def polyadd(a1: Any, a2: Any) -> Any:
    """Returns the sum of two polynomials."""
    return _in_form_of(_core.signal.polyadd(*as_arrays(a1, a2)), a1, a2)


@implements(np.polysub)
def polysub(a1: Any, a2: Any) -> Any:
    """Returns the difference of two polynomials."""
    return _in_form_of(_core.signal.polysub(*as_arrays(a1, a2)), a1, a2)


@implements(np.polymul)
def polymul(a1: Any, a2: Any) -> Any:
    """Returns the product of two polynomials, whose leading zeros are dropped first."""
    return _in_form_of(_core.signal.polymul(*as_arrays(a1, a2)), a1, a2)


@implements(np.polydiv)
def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    """Returns the quotient and the remainder of the polynomial `u` divided by `v`."""
    quotient, remainder = _core.signal.polydiv(*as_arrays(u, v))
    return _in_form_of(quotient, u, v), _in_form_of(remainder, u, v)


@implements(np.polyder)
def polyder(p: Any, m: int = 1) -> Any:
    """Returns the derivative of order `m` of a polynomial."""
    polynomial = on_device(p)
    return _in_form_of(polynomial._own(_core.signal.polyder(polynomial, int(m))), p)


@implements(np.polyint)
def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    """Integrates a polynomial `m` times.

    `k` has the constant term of each integration, or one for all of them. The default is zero.
    """
    polynomial, constants = (on_device(p), None) if k is None else as_arrays(p, k)
    return _in_form_of(polynomial._own(_core.signal.polyint(polynomial, int(m), constants)), p)
