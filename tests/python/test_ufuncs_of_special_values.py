"""Infinities, NaN and signed zeros, on the whole grid that annex G of the C standard describes."""

import itertools
import operator

import numpy as np
import pytest
from comparing import IS_LONG, as_in_numpy, differs, require, to_host

import anycl as cl
import anycl.array as cla

pytestmark = pytest.mark.special_kernels

PARTS = [np.nan, *(sign * size for size in (0.0, 0.5, 1, 2, 3, np.inf) for sign in (1, -1))]
PAIRS = np.array(list(itertools.product(PARTS, repeat=2)))
FUNCTIONS = """absolute arccos arccosh arcsin arcsinh arctan arctanh cos cosh exp expm1 log log10
    log1p log2 sign sin sinh sqrt tan tanh""".split()


def standard_expm1(z):
    """NumPy's has NaN where the array API standard has exp(z) - 1, and keeps the sign of -0."""
    return np.where(np.isfinite(z) & (z != 0), np.expm1(z), np.exp(z) - 1)


def has_open_signs(name, z, expected):
    """Annex G leaves a zero's or an infinity's sign open beside a NaN, and at a few corners."""
    is_corner = np.isinf(z.real) & np.isinf(z.imag) & (name in ("exp", "expm1", "tan", "tanh"))
    return np.isnan(z) | np.isnan(expected) | is_corner


@pytest.mark.parametrize("dtype", ["c8", "c16"] if IS_LONG else ["c8"])
def test_complex_functions(queue, dtype):
    require(queue.device, dtype)
    z = np.array([complex(*pair) for pair in PAIRS], dtype)
    every = cl.fuse(lambda x: [getattr(np, name)(x) for name in FUNCTIONS])
    faults = []
    for name, got in zip(FUNCTIONS, to_host(every(cla.to_device(queue, z))), strict=True):
        with as_in_numpy():
            expected = standard_expm1(z) if name == "expm1" else getattr(np, name)(z)
        wrong = differs(got, expected, 16, has_sign=~has_open_signs(name, z, expected))
        faults += [
            f"{name}{z[at]} is {got[at]}, not {expected[at]}" for at in np.flatnonzero(wrong)
        ]
    assert faults == []


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"] if IS_LONG else ["f4"])
@pytest.mark.parametrize("name", ["floordiv", "mod", "pow"])
def test_real_operators_and_their_forms_in_place(queue, name, dtype):
    require(queue.device, dtype)
    left, right = PAIRS.T.astype(dtype, order="C")
    with as_in_numpy():
        expected = getattr(operator, name)(left, right)
    for form in name, f"i{name}":
        got = getattr(operator, form)(cla.to_device(queue, left), cla.to_device(queue, right)).get()
        assert PAIRS[differs(got, expected, 16)].tolist() == [], form
