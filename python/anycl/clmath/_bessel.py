"""Runs the Bessel functions of the kernel headers on arrays, for `clmath`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context
from anycl._runtime.numpy_compat import result_type
from anycl.array import Array
from anycl.array._host import on_queue
from anycl.elementwise import ElementwiseKernel
from anycl.tools import ScalarArg, VectorArg, first_arg_dependent_memoize


class _Function(NamedTuple):
    header: str
    dtype: str
    results: tuple[str, ...]
    operation: str


_FUNCTIONS = {
    "j": _Function("bessel-j", "float64", ("j",), "j[i] = bessel_jv(order, x[i])"),
    "y": _Function("bessel-y", "float64", ("y",), "y[i] = bessel_yn(order, x[i])"),
    "j_complex": _Function(
        "bessel-j-complex",
        "complex128",
        ("j",),
        "cdouble_t a, b; bessel_j_complex(order, x[i], &a, &b); j[i] = a",
    ),
    "hankel": _Function(
        "hankel-complex",
        "complex128",
        ("h0", "h1"),
        "cdouble_t a, b; hankel_01_complex(x[i], &a, &b, 1); h0[i] = a; h1[i] = b",
    ),
}


@first_arg_dependent_memoize
def _kernel(context: Context, name: str) -> ElementwiseKernel:
    header, dtype, results, operation = _FUNCTIONS[name]
    arguments = [
        *(VectorArg(dtype, each) for each in ("x", *results)),
        ScalarArg("float64", "order"),
    ]
    preamble = f"#include <pyopencl-{header}.cl>"
    return ElementwiseKernel(context, arguments, operation, f"anycl_{name}", preamble=preamble)


def evaluate(name: str, order: float, x: Array, queue: CommandQueue | None) -> list[Array]:
    """Computes a Bessel function in double precision, and rounds to the precision of `x`."""
    function = _FUNCTIONS[name]
    if not np.can_cast(x.dtype, function.dtype):
        raise TypeError(f"this Bessel function does not take {x.dtype}")
    if name != "j" and not (float(order).is_integer() and abs(order) < 2**31):
        raise ValueError(f"the order of this Bessel function is an int32, but got {order}")
    x = on_queue(x, queue)
    if not _core.has_float64(x):
        raise TypeError("Bessel functions are computed in float64, which this device lacks")
    wide = x.astype(function.dtype, order="C", copy=False)
    results = [wide._new_like_me() for _ in function.results]
    _kernel(x.context, name)(wide, *results, np.float64(order))
    dtype = result_type(x.dtype, 1j if wide.dtype.kind == "c" else 1.0)
    return [result.astype(dtype, copy=False) for result in results]
