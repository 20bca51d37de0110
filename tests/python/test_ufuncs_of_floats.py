"""Every ufunc with every real and complex dtype, and the operations that only OpenCL has."""

import itertools

import numpy as np
import pytest
from comparing import DTYPES, IS_LONG, assert_same, differs
from conftest import DRIVER_BUGS
from extremes import every_pair, extremes_of, may_flush
from scipy import special
from special_checks import SPECIAL_FUNCTIONS
from ufunc_checks import UFUNCS, ULPS, check_ufuncs

import anycl as cl
import anycl.array as cla
from anycl import _core
from anycl.array._ufuncs import operations_of

pytestmark = pytest.mark.special_kernels

INEXACT = [dtype for dtype in DTYPES if dtype.kind in "fc"]
MIXED = [("u8", "f4"), ("f4", "c8")]
if IS_LONG:
    MIXED = [(a, b) for a in DTYPES for b in DTYPES if a != b and a.kind in "fc"]


def sinpi(x):
    """The turn is reduced exactly, so that a whole number gives a zero of its own sign."""
    rest = np.fmod(x, 2)
    whole = np.rint(rest)
    sine = np.sin(np.pi * (rest - whole)) * np.where(whole % 2, -1, 1)
    return np.where(sine == 0, np.copysign(0, x), sine)


def cospi(x):
    return sinpi(0.5 - np.fmod(abs(x), 2)) + 0.0


def exponent_of(x):
    return np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log(abs(x)))


#: Each with its bound in OpenCL C's specification. That of lgamma is open, and this one is ours.
ONLY_IN_OPENCL = {
    "acospi": (5, lambda x, y: np.arccos(x) / np.pi),
    "asinpi": (5, lambda x, y: np.arcsin(x) / np.pi),
    "atan2pi": (6, lambda x, y: np.arctan2(x, y) / np.pi),
    "atanpi": (5, lambda x, y: np.arctan(x) / np.pi),
    "cospi": (4, lambda x, y: cospi(x)),
    "erf": (16, lambda x, y: special.erf(x)),
    "erfc": (16, lambda x, y: special.erfc(x)),
    "exp10": (3, lambda x, y: 10**x),
    "ilogb": (0, lambda x, y: exponent_of(x)),
    "lgamma": (64, lambda x, y: np.where(np.isinf(x), np.inf, special.gammaln(x))),
    "logb": (0, lambda x, y: exponent_of(x)),
    "round_away": (0, lambda x, y: np.trunc(x + np.copysign(0.5, x))),
    "sinpi": (4, lambda x, y: sinpi(x)),
    "tanpi": (6, lambda x, y: sinpi(x) / cospi(x)),
    "tgamma": (16, lambda x, y: np.where((x < 0) & (x == np.floor(x)), np.nan, special.gamma(x))),
}


def test_every_operation_is_in_a_table():
    # NumPy 1.26 has no bitwise_count.
    assert set(ULPS) == {ufunc.__name__ for ufunc in UFUNCS} | {"bitwise_count"}
    tested = {operation for ufunc in UFUNCS for operation in operations_of(ufunc)}
    others = {name for name, operation in _core.operations.items() if operation not in tested}
    assert (
        others - {"bitwise_count", *SPECIAL_FUNCTIONS} == ONLY_IN_OPENCL.keys() - SPECIAL_FUNCTIONS
    )


@pytest.mark.parametrize("dtype", INEXACT, ids=str)
@pytest.mark.parametrize("count", [1, 2])
def test_every_ufunc(queue, dtype, count):
    check_ufuncs(queue, *[dtype] * count)


@pytest.mark.short
@pytest.mark.parametrize(
    ("dtype", "count", "ufuncs"),
    [("f4", 2, [np.divide, np.maximum, np.less, np.power]), ("c8", 1, [np.sqrt, np.exp])],
    ids=["real", "complex"],
)
def test_a_few_ufuncs(queue, dtype, count, ufuncs):
    check_ufuncs(queue, *[np.dtype(dtype)] * count, among=ufuncs)


@pytest.mark.parametrize(("first", "second"), MIXED, ids=str)
def test_two_dtypes(queue, first, second):
    check_ufuncs(queue, np.dtype(first), np.dtype(second))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_ldexp_takes_the_extreme_integers(queue, dtype):
    check_ufuncs(queue, np.dtype(dtype), np.dtype(np.int64), among=[np.ldexp])


@pytest.mark.short
def test_the_longest_remainders_of_many_elements(queue):
    """Each takes a round for each bit, and llvmpipe ends a work-item's loops after 65,535."""
    x, y = np.full(20_000, 2.0**126, np.float32), np.full(20_000, 3 * 2.0**-120, np.float32)
    assert_same(np.fmod(cla.to_device(queue, x), cla.to_device(queue, y)), np.fmod(x, y), ulps=0)


def test_the_operations_that_only_opencl_has(queue):
    x, y = every_pair(*[extremes_of(np.dtype(np.float32))] * 2)

    @cl.fuse
    def every(*inputs):
        return [
            _core.apply(_core.operations[name], inputs[: 2 if name == "atan2pi" else 1])
            for name in ONLY_IN_OPENCL
        ]

    faults = {}
    results = every(cla.to_device(queue, x), cla.to_device(queue, y))
    for (name, (bound, reference)), result in zip(ONLY_IN_OPENCL.items(), results, strict=True):
        with np.errstate(all="ignore"):
            got, exact = result.get(), reference(x.astype(float), y.astype(float))
            is_open = np.any([may_flush(queue.device, v) for v in (x, y, exact.astype("f4"))], 0)
        if name in ("sinpi", "cospi", "tanpi") and "inexact_sinpi" in DRIVER_BUGS:
            # tests/driver_bugs/inexact_sinpi.c shows that it rounds x times pi first.
            is_open |= abs(x) >= 0.5
        if name == "ilogb":
            is_open |= ~np.isfinite(exact)
        if "gamma" in name:
            # Mesa 22's miss their bounds at extreme numbers.
            is_open |= (abs(x) < 2**-10) | (abs(x) > 4)
        # The roots of lgamma have no relative error. PoCL 3.1's own sinpi(1.0f) is -0, against
        # the specification, and clmath promises only the device's functions.
        has_sign = name not in ("sinpi", "cospi", "tanpi", "tgamma")
        wrong = differs(got, exact, bound, name == "lgamma", has_sign) & ~is_open
        if wrong.any():
            faults[name] = x[wrong][0], got[wrong][0], exact[wrong][0]
    assert faults == {}


def test_comparisons_of_complex_numbers_combine_in_one_kernel(queue):
    def combined(a, b):
        tests = [a == b, a != b, a < b, a <= b, np.isnan(a), np.logical_or(a, b)]
        return tuple(np.logical_xor(p, q) for p, q in itertools.combinations(tests, 2))

    parts = [0, 1, np.nan, np.inf]
    numbers = np.array([complex(x, y) for x in parts for y in parts], np.complex64)
    hosts = every_pair(numbers, numbers)
    results = cl.fuse(combined)(*(cla.to_device(queue, host) for host in hosts))
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal([result.get() for result in results], combined(*hosts))
