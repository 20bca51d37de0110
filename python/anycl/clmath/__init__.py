"""OpenCL's mathematical functions for arrays, with OpenCL's meaning.

So `round` sends halves away from zero. Operands broadcast, and integers are promoted as in NumPy.
"""

# Programs copy each callable of this module onto Array, so it imports only modules.
from __future__ import annotations

import typing

from anycl import _core
from anycl.array import _fusion, _host

if typing.TYPE_CHECKING:
    from anycl._runtime.devices import CommandQueue
    from anycl.array import Array


def _unary(operation: str, array: Array, queue: CommandQueue | None) -> Array:
    operand = array if queue is None else _host.on_queue(array, queue)
    return _fusion.apply(_core.operations[operation], (operand,))


def _evaluate(operation: str, queue: CommandQueue | None, *operands: object) -> Array:
    if queue is not None:
        operands = tuple(_host.on_queue(operand, queue) for operand in operands)
    return _fusion.apply(_core.operations[operation], operands)


def acos(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the arc cosine of each element."""
    return _unary("arccos", array, queue)


def acosh(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the inverse hyperbolic cosine of each element."""
    return _unary("arccosh", array, queue)


def acospi(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the arc cosine of each element, divided by pi."""
    return _unary("acospi", array, queue)


def asin(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the arc sine of each element."""
    return _unary("arcsin", array, queue)


def asinh(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the inverse hyperbolic sine of each element."""
    return _unary("arcsinh", array, queue)


def asinpi(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the arc sine of each element, divided by pi."""
    return _unary("asinpi", array, queue)


def atan(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the arc tangent of each element."""
    return _unary("arctan", array, queue)


def atanh(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the inverse hyperbolic tangent of each element."""
    return _unary("arctanh", array, queue)


def atanpi(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the arc tangent of each element, divided by pi."""
    return _unary("atanpi", array, queue)


def cbrt(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the cube root of each element."""
    return _unary("cbrt", array, queue)


def ceil(array: Array, queue: CommandQueue | None = None) -> Array:
    """Rounds each element up to an integer."""
    return _unary("ceil", array, queue)


def cos(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the cosine of each element."""
    return _unary("cos", array, queue)


def cosh(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the hyperbolic cosine of each element."""
    return _unary("cosh", array, queue)


def cospi(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `cos(pi * x)` for each element `x`."""
    return _unary("cospi", array, queue)


def erf(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the error function of each element."""
    return _unary("erf", array, queue)


def erfc(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the complementary error function of each element."""
    return _unary("erfc", array, queue)


def exp(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the exponential of each element."""
    return _unary("exp", array, queue)


def exp10(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `10**x` for each element `x`."""
    return _unary("exp10", array, queue)


def exp2(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `2**x` for each element `x`."""
    return _unary("exp2", array, queue)


def expm1(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `exp(x) - 1` for each element `x`, accurately even near zero."""
    return _unary("expm1", array, queue)


def fabs(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the absolute value of each element."""
    return _unary("fabs", array, queue)


def floor(array: Array, queue: CommandQueue | None = None) -> Array:
    """Rounds each element down to an integer."""
    return _unary("floor", array, queue)


def lgamma(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `log(abs(gamma(x)))` for each element `x`."""
    return _unary("lgamma", array, queue)


def log(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the natural logarithm of each element."""
    return _unary("log", array, queue)


def log10(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the base-10 logarithm of each element."""
    return _unary("log10", array, queue)


def log1p(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `log(1 + x)` for each element `x`, accurately even near zero."""
    return _unary("log1p", array, queue)


def log2(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the base-2 logarithm of each element."""
    return _unary("log2", array, queue)


def logb(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the binary exponent of each element."""
    return _unary("logb", array, queue)


def rint(array: Array, queue: CommandQueue | None = None) -> Array:
    """Rounds each element to the nearest integer, and halves to the even one."""
    return _unary("rint", array, queue)


def round(array: Array, queue: CommandQueue | None = None) -> Array:
    """Rounds each element to the nearest integer, and halves away from zero."""
    return _unary("round_away", array, queue)


def sin(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the sine of each element."""
    return _unary("sin", array, queue)


def sinh(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the hyperbolic sine of each element."""
    return _unary("sinh", array, queue)


def sinpi(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `sin(pi * x)` for each element `x`."""
    return _unary("sinpi", array, queue)


def sqrt(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the square root of each element."""
    return _unary("sqrt", array, queue)


def tan(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the tangent of each element."""
    return _unary("tan", array, queue)


def tanh(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the hyperbolic tangent of each element."""
    return _unary("tanh", array, queue)


def tanpi(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `tan(pi * x)` for each element `x`."""
    return _unary("tanpi", array, queue)


def tgamma(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the gamma function of each element."""
    return _unary("tgamma", array, queue)


def trunc(array: Array, queue: CommandQueue | None = None) -> Array:
    """Rounds each element toward zero."""
    return _unary("trunc", array, queue)


def atan2(y: Array, x: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the angle of each point, in radians."""
    return _evaluate("arctan2", queue, y, x)


def atan2pi(y: Array, x: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the angle of each point, in half turns."""
    return _evaluate("atan2pi", queue, y, x)


def fmod(arg: Array, mod: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the remainders of `arg / mod`, with the sign of `arg`."""
    return _evaluate("fmod", queue, arg, mod)


def modf(arg: Array, queue: CommandQueue | None = None) -> tuple[Array, Array]:
    """Returns the fractional and the integral parts."""
    return _evaluate("modf_fraction", queue, arg), _evaluate("modf_whole", queue, arg)


def frexp(arg: Array, queue: CommandQueue | None = None) -> tuple[Array, Array]:
    """Returns the significands and the exponents of two."""
    return _evaluate("frexp_fraction", queue, arg), _evaluate("frexp_exponent", queue, arg)


def ldexp(significand: Array, exponent: Array, queue: CommandQueue | None = None) -> Array:
    """Returns `significand * 2**exponent`. A fractional exponent is truncated."""
    return _evaluate("ldexp", queue, significand, exponent)


def ilogb(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the binary exponents, in the array's dtype if that is a floating-point type."""
    exponents = _evaluate("ilogb", queue, array)
    return exponents.astype(array.dtype) if array.dtype.kind == "f" else exponents


def nan(array: Array, queue: CommandQueue | None = None) -> Array:
    """Returns NaNs in the array's shape: float64 if its elements have 64 bits, else float32."""
    result = array._new_like_me("f8" if array.itemsize == 8 else "f4", queue)
    result.fill(float("nan"))
    return result


def bessel_jn(n: float, x: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the Bessel function of the first kind. For complex `x`, `n` must be an integer."""
    from anycl.clmath import _bessel

    return _bessel.evaluate("j_complex" if x.dtype.kind == "c" else "j", n, x, queue)[0]


def bessel_yn(n: int, x: Array, queue: CommandQueue | None = None) -> Array:
    """Returns the Bessel function of the second kind and order `n`, of real numbers."""
    from anycl.clmath import _bessel

    return _bessel.evaluate("y", n, x, queue)[0]


def hankel_01(x: Array, queue: CommandQueue | None = None) -> tuple[Array, Array]:
    """Returns the Hankel functions of the first kind and the orders 0 and 1."""
    from anycl.clmath import _bessel

    first, second = _bessel.evaluate("hankel", 0, x, queue)
    return first, second
