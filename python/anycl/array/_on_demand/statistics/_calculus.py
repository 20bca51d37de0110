"""NumPy's derivatives, integrals and interpolation of sampled functions."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from anycl import _core
from anycl.array._arguments import arrays_or_none, on_host
from anycl.array._axes import Axes, as_axes
from anycl.array._dtypes import WEAK_TYPES
from anycl.array._host import as_operand, as_scalar, on_device
from anycl.array._registry import implements
from anycl.array._typing import Array


def _operand(value: Any, model: Array) -> Any:
    """Converts an array-like for the engine. A Python number stays weak, and None stays None."""
    if value is None or type(value) in WEAK_TYPES:
        return as_scalar(value)
    return value if isinstance(value, Array) else as_operand(value, model)


def _float_or_none(value: Any) -> float | None:
    return None if value is None else float(on_host(value))


@implements(np.gradient)
def gradient(f: Any, *varargs: Any, axis: Axes | None = None, edge_order: int = 1) -> Any:
    """Returns the derivative along each axis, as a tuple unless there is just one.

    `varargs` has one distance between the samples, or for each axis a distance or a vector of
    coordinates. The differences are central, but at the ends one-sided and of the `edge_order`.
    """
    (f,) = arrays_or_none(f, beside=varargs)
    spacing = [_operand(each, f) for each in varargs or [1.0]]
    derivatives = _core.statistics.gradient(f, spacing, as_axes(axis), operator.index(edge_order))
    owned = tuple(map(f._own, derivatives))
    return owned[0] if len(owned) == 1 else owned


@implements("trapezoid", "trapz")
def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Array:
    """Integrates along an axis by the trapezoidal rule. The samples lie at `x`, or `dx` apart."""
    y, x = arrays_or_none(y, x, beside=[dx])
    step = _operand(dx, y) if x is None else 1.0
    return _core.statistics.trapezoid(y, x, step, operator.index(axis))


@implements(np.ediff1d)
def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Array:
    """Returns the differences of the flattened array, after `to_begin` and before `to_end`."""
    ary, to_end, to_begin = arrays_or_none(ary, to_end, to_begin)
    return _core.statistics.ediff1d(ary, to_end, to_begin)


@implements(np.unwrap)
def unwrap(
    p: Any, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> Array:
    """Adds multiples of `period`, so that no neighbours along an axis differ by over half of it.

    A smaller jump than `discont` is kept.
    """
    period = as_scalar(on_host(period))
    return _core.statistics.unwrap(
        on_device(p), period, _float_or_none(discont), operator.index(axis)
    )


@implements(np.interp)
def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: float | None = None
) -> Array:
    """Interpolates linearly at each of `x`, between the values `fp` at the ascending points `xp`.

    Beyond the ends the result is `left` or `right`, or by default the nearest value. With `period`,
    all coordinates count modulo it, and `xp` need not ascend.
    """
    x, xp, fp = arrays_or_none(x, xp, fp)
    ends = _operand(left, x), _operand(right, x)
    return _core.statistics.interp(x, xp, fp, *ends, _float_or_none(period))
