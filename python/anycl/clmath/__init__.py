"""OpenCL's mathematical functions for arrays, with OpenCL's meaning.

So `round` sends halves away from zero. Operands broadcast, and integers are promoted as in NumPy.
"""

# Programs copy each callable of this module onto Array, so it imports only modules.
from __future__ import annotations

import typing

from anycl import _core
from anycl.array import _host

if typing.TYPE_CHECKING:
    from anycl._runtime.devices import CommandQueue
    from anycl.array import Array

    class Unary(typing.Protocol):
        def __call__(self, array: Array, queue: CommandQueue | None = None) -> Array: ...


def _unary(name: str, operation: str | None = None) -> Unary:
    index = _core.operations[operation or name]
    apply = _core.apply

    def function(array: Array, queue: CommandQueue | None = None) -> Array:
        return apply(index, (array if queue is None else _host.on_queue(array, queue),))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"OpenCL's `{name}` of each element."
    return function


def _evaluate(operation: str, queue: CommandQueue | None, *operands: object) -> Array:
    if queue is not None:
        operands = tuple(_host.on_queue(operand, queue) for operand in operands)
    return _core.apply(_core.operations[operation], operands)


acos = _unary("acos", "arccos")
acosh = _unary("acosh", "arccosh")
acospi = _unary("acospi")
asin = _unary("asin", "arcsin")
asinh = _unary("asinh", "arcsinh")
asinpi = _unary("asinpi")
atan = _unary("atan", "arctan")
atanh = _unary("atanh", "arctanh")
atanpi = _unary("atanpi")
cbrt = _unary("cbrt")
ceil = _unary("ceil")
cos = _unary("cos")
cosh = _unary("cosh")
cospi = _unary("cospi")
erf = _unary("erf")
erfc = _unary("erfc")
exp = _unary("exp")
exp10 = _unary("exp10")
exp2 = _unary("exp2")
expm1 = _unary("expm1")
fabs = _unary("fabs")
floor = _unary("floor")
lgamma = _unary("lgamma")
log = _unary("log")
log10 = _unary("log10")
log1p = _unary("log1p")
log2 = _unary("log2")
logb = _unary("logb")
rint = _unary("rint")
round = _unary("round", "round_away")
sin = _unary("sin")
sinh = _unary("sinh")
sinpi = _unary("sinpi")
sqrt = _unary("sqrt")
tan = _unary("tan")
tanh = _unary("tanh")
tanpi = _unary("tanpi")
tgamma = _unary("tgamma")
trunc = _unary("trunc")


def atan2(y: Array, x: Array, queue: CommandQueue | None = None) -> Array:
    """The angle of each point, in radians."""
    return _evaluate("arctan2", queue, y, x)


def atan2pi(y: Array, x: Array, queue: CommandQueue | None = None) -> Array:
    """The angle of each point, in half turns."""
    return _evaluate("atan2pi", queue, y, x)


def fmod(arg: Array, mod: Array, queue: CommandQueue | None = None) -> Array:
    """The remainders of `arg / mod`, with the sign of `arg`."""
    return _evaluate("fmod", queue, arg, mod)


def modf(arg: Array, queue: CommandQueue | None = None) -> tuple[Array, Array]:
    """The fractions and the whole parts."""
    return _evaluate("modf_fraction", queue, arg), _evaluate("modf_whole", queue, arg)


def frexp(arg: Array, queue: CommandQueue | None = None) -> tuple[Array, Array]:
    """The significands and the exponents of two."""
    return _evaluate("frexp_fraction", queue, arg), _evaluate("frexp_exponent", queue, arg)


def ldexp(significand: Array, exponent: Array, queue: CommandQueue | None = None) -> Array:
    """`significand * 2**exponent`, where an exponent loses its fraction."""
    return _evaluate("ldexp", queue, significand, exponent)


def ilogb(array: Array, queue: CommandQueue | None = None) -> Array:
    """The exponents of two, in the array's dtype if that is real."""
    exponents = _evaluate("ilogb", queue, array)
    return exponents.astype(array.dtype) if array.dtype.kind == "f" else exponents


def nan(array: Array, queue: CommandQueue | None = None) -> Array:
    """Quiet NaNs in the array's shape: float64 if its elements have 64 bits, else float32."""
    return array._new_like_me("f8" if array.itemsize == 8 else "f4", queue).fill(float("nan"))


def bessel_jn(n: float, x: Array, queue: CommandQueue | None = None) -> Array:
    """The Bessel function of the first kind and order `n`, which for complex `x` is an integer."""
    from anycl.clmath import _bessel

    return _bessel.evaluate("j_complex" if x.dtype.kind == "c" else "j", n, x, queue)[0]


def bessel_yn(n: int, x: Array, queue: CommandQueue | None = None) -> Array:
    """The Bessel function of the second kind and order `n`, of real numbers."""
    from anycl.clmath import _bessel

    return _bessel.evaluate("y", n, x, queue)[0]


def hankel_01(x: Array, queue: CommandQueue | None = None) -> tuple[Array, Array]:
    """The Hankel functions of the first kind and the orders 0 and 1."""
    from anycl.clmath import _bessel

    first, second = _bessel.evaluate("hankel", 0, x, queue)
    return first, second
