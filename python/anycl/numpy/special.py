"""The special functions of real numbers, with the names and values of `scipy.special`'s.

They need no SciPy, broadcast, and fuse with other elementwise work. They compute in float32 for
float16 and float32, and otherwise in float64. Under `SCIPY_ARRAY_API=1`, SciPy finds them here.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from anycl import _core
from anycl.array._dtypes import WEAK_TYPES
from anycl.array._host import as_arrays, store_in_out, with_one_on_device
from anycl.array._typing import Array

__all__ = [
    "beta",
    "betainc",
    "betaincc",
    "betaln",
    "binom",
    "boxcox",
    "boxcox1p",
    "cbrt",
    "chdtr",
    "chdtrc",
    "cosm1",
    "digamma",
    "entr",
    "erf",
    "erfc",
    "erfcinv",
    "erfcx",
    "erfinv",
    "exp1",
    "exp2",
    "exp10",
    "expi",
    "expit",
    "expm1",
    "exprel",
    "gamma",
    "gammainc",
    "gammaincc",
    "gammaln",
    "gammasgn",
    "huber",
    "i0",
    "i0e",
    "i1",
    "i1e",
    "inv_boxcox",
    "inv_boxcox1p",
    "j0",
    "j1",
    "jv",
    "k0",
    "k0e",
    "k1",
    "k1e",
    "kl_div",
    "log1p",
    "log_expit",
    "log_ndtr",
    "loggamma",
    "logit",
    "ndtr",
    "ndtri",
    "pseudo_huber",
    "psi",
    "rel_entr",
    "rgamma",
    "stdtr",
    "xlog1py",
    "xlogy",
    "y0",
    "y1",
    "zeta",
]


def _operand(value: Any, model: Array) -> Any:
    """Returns a Python number as it is, and anything else on the device in at least float32."""
    if type(value) in WEAK_TYPES:
        return value
    array = as_arrays(value, model)[0]
    return array.astype(np.float32) if array.dtype == np.float16 else array


def _apply(name: str, out: Any, *values: Any) -> Any:
    values = with_one_on_device(*values)
    model = next(each for each in values if isinstance(each, Array))
    operands = [_operand(each, model) for each in values]
    if len(operands) == 3:
        return store_in_out(getattr(_core.ufuncs, name)(*operands), out)
    if len(operands) == 1 and model.dtype.kind in "biu":
        # By NumPy's rule, which erf() and a few others follow, small integers would give float16.
        operands = [model.astype(_core.demote_if_unsupported(model, np.float64))]
    return store_in_out(_core.apply(_core.operations[name], tuple(operands)), out)


def expit(x: Any, /, out: Any = None) -> Any:
    """Returns the logistic function, 1 / (1 + exp(-x))."""
    return _apply("expit", out, x)


def logit(p: Any, /, out: Any = None) -> Any:
    """Returns log(p / (1 - p)), the inverse of expit()."""
    return _apply("logit", out, p)


def log_expit(x: Any, /, out: Any = None) -> Any:
    """Returns log(expit(x)), also where expit() would round to 0 or 1."""
    return _apply("log_expit", out, x)


def exprel(x: Any, /, out: Any = None) -> Any:
    """Returns (exp(x) - 1) / x, which is 1 at zero."""
    return _apply("exprel", out, x)


def expm1(x: Any, /, out: Any = None) -> Any:
    """Returns exp(x) - 1, precisely also near zero."""
    return _apply("expm1", out, x)


def log1p(x: Any, /, out: Any = None) -> Any:
    """Returns log(1 + x), precisely also near zero."""
    return _apply("log1p", out, x)


def cosm1(x: Any, /, out: Any = None) -> Any:
    """Returns cos(x) - 1, precisely also near zero."""
    return _apply("cosm1", out, x)


def exp2(x: Any, /, out: Any = None) -> Any:
    """Returns 2 to the power x."""
    return _apply("exp2", out, x)


def exp10(x: Any, /, out: Any = None) -> Any:
    """Returns 10 to the power x."""
    return _apply("exp10", out, x)


def cbrt(x: Any, /, out: Any = None) -> Any:
    """Returns the real cube root."""
    return _apply("cbrt", out, x)


def xlogy(x: Any, y: Any, /, out: Any = None) -> Any:
    """Returns x log(y), which is 0 where x is."""
    return _apply("xlogy", out, x, y)


def xlog1py(x: Any, y: Any, /, out: Any = None) -> Any:
    """Returns x log(1 + y), which is 0 where x is."""
    return _apply("xlog1py", out, x, y)


def entr(x: Any, /, out: Any = None) -> Any:
    """Returns the entropy term -x log(x), which is 0 at zero."""
    return _apply("entr", out, x)


def rel_entr(x: Any, y: Any, /, out: Any = None) -> Any:
    """Returns the relative entropy term x log(x / y)."""
    return _apply("rel_entr", out, x, y)


def kl_div(x: Any, y: Any, /, out: Any = None) -> Any:
    """Returns the Kullback-Leibler term x log(x / y) - x + y."""
    return _apply("kl_div", out, x, y)


def huber(delta: Any, r: Any, /, out: Any = None) -> Any:
    """Returns Huber's loss, which is quadratic up to `delta` and linear beyond."""
    return _apply("huber", out, delta, r)


def pseudo_huber(delta: Any, r: Any, /, out: Any = None) -> Any:
    """Returns the smooth form of Huber's loss, delta² (sqrt(1 + (r / delta)²) - 1)."""
    return _apply("pseudo_huber", out, delta, r)


def boxcox(x: Any, lmbda: Any, /, out: Any = None) -> Any:
    """Returns the Box-Cox transform (x**lmbda - 1) / lmbda, which is log(x) for `lmbda` 0."""
    return _apply("boxcox", out, x, lmbda)


def boxcox1p(x: Any, lmbda: Any, /, out: Any = None) -> Any:
    """Returns the Box-Cox transform of 1 + x."""
    return _apply("boxcox1p", out, x, lmbda)


def inv_boxcox(y: Any, lmbda: Any, /, out: Any = None) -> Any:
    """Returns the inverse of boxcox()."""
    return _apply("inv_boxcox", out, y, lmbda)


def inv_boxcox1p(y: Any, lmbda: Any, /, out: Any = None) -> Any:
    """Returns the inverse of boxcox1p()."""
    return _apply("inv_boxcox1p", out, y, lmbda)


def erf(x: Any, /, out: Any = None) -> Any:
    """Returns the error function."""
    return _apply("erf", out, x)


def erfc(x: Any, /, out: Any = None) -> Any:
    """Returns 1 - erf(x), precisely also where that is small."""
    return _apply("erfc", out, x)


def erfcx(x: Any, /, out: Any = None) -> Any:
    """Returns exp(x²) erfc(x), which does not underflow."""
    return _apply("erfcx", out, x)


def erfinv(y: Any, /, out: Any = None) -> Any:
    """Returns the inverse of erf()."""
    return _apply("erfinv", out, y)


def erfcinv(y: Any, /, out: Any = None) -> Any:
    """Returns the inverse of erfc()."""
    return _apply("erfcinv", out, y)


def ndtr(x: Any, /, out: Any = None) -> Any:
    """Returns the standard normal distribution function."""
    return _apply("ndtr", out, x)


def log_ndtr(x: Any, /, out: Any = None) -> Any:
    """Returns log(ndtr(x)), also where ndtr() would round to 0 or 1."""
    return _apply("log_ndtr", out, x)


def ndtri(p: Any, /, out: Any = None) -> Any:
    """Returns the standard normal quantile, the inverse of ndtr()."""
    return _apply("ndtri", out, p)


def gamma(x: Any, /, out: Any = None) -> Any:
    """Returns the gamma function."""
    return _apply("gamma", out, x)


def gammaln(x: Any, /, out: Any = None) -> Any:
    """Returns the logarithm of the gamma function's absolute value."""
    return _apply("gammaln", out, x)


def loggamma(x: Any, /, out: Any = None) -> Any:
    """Returns the logarithm of the gamma function, which is NaN below zero."""
    return _apply("loggamma", out, x)


def gammasgn(x: Any, /, out: Any = None) -> Any:
    """Returns the sign of the gamma function."""
    return _apply("gammasgn", out, x)


def rgamma(x: Any, /, out: Any = None) -> Any:
    """Returns 1 / gamma(x), which is 0 at the poles."""
    return _apply("rgamma", out, x)


def digamma(x: Any, /, out: Any = None) -> Any:
    """Returns the derivative of the gamma function's logarithm."""
    return _apply("digamma", out, x)


psi = digamma


def beta(a: Any, b: Any, /, out: Any = None) -> Any:
    """Returns the beta function, gamma(a) gamma(b) / gamma(a + b)."""
    return _apply("beta", out, a, b)


def betaln(a: Any, b: Any, /, out: Any = None) -> Any:
    """Returns the logarithm of the beta function's absolute value."""
    return _apply("betaln", out, a, b)


def binom(n: Any, k: Any, /, out: Any = None) -> Any:
    """Returns the binomial coefficient, for any real numbers."""
    return _apply("binom", out, n, k)


def gammainc(a: Any, x: Any, /, out: Any = None) -> Any:
    """Returns the regularised lower incomplete gamma function."""
    return _apply("gammainc", out, a, x)


def gammaincc(a: Any, x: Any, /, out: Any = None) -> Any:
    """Returns 1 - gammainc(a, x), precisely also where that is small."""
    return _apply("gammaincc", out, a, x)


def betainc(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """Returns the regularised incomplete beta function."""
    return _apply("betainc", out, a, b, x)


def betaincc(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """Returns 1 - betainc(a, b, x), precisely also where that is small."""
    return _apply("betaincc", out, a, b, x)


def chdtr(v: Any, x: Any, /, out: Any = None) -> Any:
    """Returns the chi-squared distribution function with `v` degrees of freedom."""
    return _apply("chdtr", out, v, x)


def chdtrc(v: Any, x: Any, /, out: Any = None) -> Any:
    """Returns 1 - chdtr(v, x), precisely also where that is small."""
    return _apply("chdtrc", out, v, x)


def stdtr(df: Any, t: Any, /, out: Any = None) -> Any:
    """Returns Student's t distribution function with `df` degrees of freedom."""
    return _apply("stdtr", out, df, t)


def exp1(x: Any, /, out: Any = None) -> Any:
    """Returns the exponential integral E1."""
    return _apply("exp1", out, x)


def expi(x: Any, /, out: Any = None) -> Any:
    """Returns the exponential integral Ei."""
    return _apply("expi", out, x)


def zeta(x: Any, q: Any = None, out: Any = None) -> Any:
    """Returns Riemann's zeta function, or with `q` Hurwitz's, the sum of (q + k)**-x."""
    return _apply("zeta", out, x) if q is None else _apply("hurwitz_zeta", out, x, q)


def i0(x: Any, /, out: Any = None) -> Any:
    """Returns the modified Bessel function of the first kind, of order 0."""
    return _apply("i0", out, x)


def i1(x: Any, /, out: Any = None) -> Any:
    """Returns the modified Bessel function of the first kind, of order 1."""
    return _apply("i1", out, x)


def i0e(x: Any, /, out: Any = None) -> Any:
    """Returns exp(-|x|) i0(x)."""
    return _apply("i0e", out, x)


def i1e(x: Any, /, out: Any = None) -> Any:
    """Returns exp(-|x|) i1(x)."""
    return _apply("i1e", out, x)


def k0(x: Any, /, out: Any = None) -> Any:
    """Returns the modified Bessel function of the second kind, of order 0."""
    return _apply("k0", out, x)


def k1(x: Any, /, out: Any = None) -> Any:
    """Returns the modified Bessel function of the second kind, of order 1."""
    return _apply("k1", out, x)


def k0e(x: Any, /, out: Any = None) -> Any:
    """Returns exp(x) k0(x)."""
    return _apply("k0e", out, x)


def k1e(x: Any, /, out: Any = None) -> Any:
    """Returns exp(x) k1(x)."""
    return _apply("k1e", out, x)


def j0(x: Any, /, out: Any = None) -> Any:
    """Returns the Bessel function of the first kind, of order 0."""
    return _apply("j0", out, x)


def j1(x: Any, /, out: Any = None) -> Any:
    """Returns the Bessel function of the first kind, of order 1."""
    return _apply("j1", out, x)


def y0(x: Any, /, out: Any = None) -> Any:
    """Returns the Bessel function of the second kind, of order 0."""
    return _apply("y0", out, x)


def y1(x: Any, /, out: Any = None) -> Any:
    """Returns the Bessel function of the second kind, of order 1."""
    return _apply("y1", out, x)


def jv(v: Any, x: Any, /, out: Any = None) -> Any:
    """Returns the Bessel function of the first kind, of any real order `v`."""
    return _apply("jv", out, v, x)
