import math

import numpy as np
import pytest
from comparing import assert_same, on
from scipy import special

import anycl as cl
import anycl.array as cla
from anycl import clmath

IN_MATH = """acos asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor
    lgamma log log10 log1p log2 sin sinh sqrt tan tanh trunc"""
UNARY = {name: getattr(math, name) for name in IN_MATH.split()} | {
    "sinpi": lambda x: math.sin(x * math.pi),
    "cospi": lambda x: math.cos(x * math.pi),
    "tanpi": lambda x: math.tan(x * math.pi),
    "asinpi": lambda x: math.asin(x) / math.pi,
    "acospi": lambda x: math.acos(x) / math.pi,
    "atanpi": lambda x: math.atan(x) / math.pi,
    "exp10": lambda x: 10**x,
    "logb": lambda x: math.frexp(x)[1] - 1,
    "rint": round,
    "tgamma": math.gamma,
}


def test_each_name_has_its_own_function(queue):
    values = np.array([0.2, 0.7], on(queue.device, np.dtype(np.float64)))
    tolerance = 500 * float(np.finfo(values.dtype).eps)
    # Fused, they are one kernel to build.
    every = cl.fuse(lambda x: [*(getattr(clmath, name)(x) for name in UNARY), clmath.acosh(x + 1)])
    *results, acosh = every(cla.to_device(queue, values))
    for (name, function), result in zip(UNARY.items(), results, strict=True):
        expected = [function(x) for x in values.tolist()]
        assert result.get() == pytest.approx(expected, rel=tolerance), name
    assert_same(acosh, np.arccosh(values + 1))


def test_halves_round_away_from_zero(queue):
    halves = cla.to_device(queue, np.float32([-2.5, 0.5, 2.5]))
    assert_same(clmath.round(halves), np.float32([-3, 1, 3]))


def test_integers_are_promoted_and_a_queue_may_be_given(queue):
    squares = cla.to_device(queue, np.int32([4, 9])).with_queue(None)
    assert_same(clmath.sqrt(squares, queue=queue), np.float64([2, 3]))
    assert_same(clmath.atan2pi(squares, squares, queue), np.float64([0.25, 0.25]))


def test_numbers_come_apart_and_together(queue):
    host = np.float32([-0.375, 10.5])
    values = cla.to_device(queue, host)
    assert_same(clmath.modf(values), np.modf(host))
    assert_same(clmath.frexp(values), np.frexp(host))
    assert_same(clmath.ldexp(*clmath.frexp(values)), host)
    assert_same(clmath.ilogb(values), np.float32([-2, 3]))
    assert_same(clmath.fmod(values, 4), np.fmod(host, 4))
    assert_same(clmath.nan(values.view(np.uint32)), np.float32([np.nan, np.nan]))


def test_no_callable_would_replace_a_private_method_of_arrays():
    names = {name for name, value in vars(clmath).items() if callable(value)}
    assert {vars(clmath)[name].__module__ for name in names} == {"anycl.clmath"}
    assert not [name for name in names if name.startswith("_") and hasattr(cla.Array, name)]


@pytest.mark.parametrize("order", [0, 1, 2, -3, 29, 100])
@pytest.mark.usefixtures("needs_float64")
def test_bessel_functions_of_real_numbers(queue, order):
    host = np.r_[np.logspace(-12, 5, 300), np.linspace(1, 120, 300)]
    x = cla.to_device(queue, host)
    # Where they oscillate, the error is measured against the waves' height.
    height = np.where(host > abs(order), host**-0.5, 0)
    for got, expected in (
        (clmath.bessel_jn(order, x), special.jv(order, host)),
        (clmath.bessel_jn(order, -x), special.jv(order, -host)),
        (clmath.bessel_yn(order, x), special.yv(order, host)),
    ):
        usable = (abs(expected) > 1e-280) & (abs(expected) < 1e280)
        error = abs(got.get()[usable] - expected[usable]) / (abs(expected) + height)[usable]
        assert error.max() < (1e-10 if order == 100 else 1e-12)


@pytest.mark.usefixtures("needs_float64")
def test_bessel_functions_at_the_ends(queue):
    x = cla.to_device(queue, np.array([0, 1e-300, np.inf, np.nan, -1]))
    assert_same(clmath.bessel_jn(0, x[:4]), np.array([1, 1, 0, np.nan]))
    assert_same(clmath.bessel_jn(-(2**31), x), np.array([0, 0, 0, np.nan, 0]))
    assert_same(clmath.bessel_yn(5, x), np.array([-np.inf, -np.inf, 0, np.nan, np.nan]))


@pytest.mark.usefixtures("needs_float64")
def test_bessel_and_hankel_functions_of_complex_numbers(queue):
    turns = np.random.default_rng(0).random(2000)
    host = np.r_[np.logspace(-10, 2.7, 2000) * np.exp(2j * np.pi * turns), -0.5, -3]
    z = cla.to_device(queue, host)
    for order in (0, -1, 7, 40):
        expected = special.jv(order, host)
        np.testing.assert_allclose(clmath.bessel_jn(order, z).get(), expected, 1e-12, 1e-280)
    for order, got in enumerate(clmath.hankel_01(z)):
        np.testing.assert_allclose(got.get(), special.hankel1(order, host), 2e-13)
    with pytest.raises(TypeError, match="does not take complex128"):
        clmath.bessel_yn(0, z)
    with pytest.raises(ValueError, match="is an int32"):
        clmath.bessel_jn(0.5, z)


@pytest.mark.usefixtures("needs_float64")
def test_bessel_functions_keep_shape_and_precision(queue):
    host = np.arange(1, 7, dtype=np.float32).reshape(2, 3)
    x = cla.to_device(queue, host)
    assert_same(clmath.bessel_jn(1.5, x.T), special.jv(1.5, host.T).astype(np.float32))
    assert_same(clmath.hankel_01(x)[0], special.hankel1(0, host).astype(np.complex64))
