"""The special functions against mpmath, and against SciPy's values at the edges and its types."""

import itertools

import numpy as np
import pytest
import scipy.special
from comparing import DTYPES, IS_LONG, as_in_numpy, assert_same, on, require
from special_checks import SAMPLED, function_of, largest_errors, on_device

import anycl as cl
import anycl.array as cla
import anycl.numpy as anp
from anycl.array._ufuncs import is_known
from anycl.numpy import special

pytestmark = pytest.mark.special_kernels

#: Both precisions run the same code but for the polynomials, which float32 checks less closely.
PRECISIONS = pytest.mark.parametrize("dtype", ["f4", "f8"] if IS_LONG else ["f4"])
UFUNCS = {name: getattr(scipy.special, name, None) for name in SAMPLED} | {
    "zeta": scipy.special._ufuncs._riemann_zeta,
    "hurwitz_zeta": scipy.special._ufuncs._zeta,
}

EDGES = [-np.inf, -2.5, -2, -1, -0.0, 0, 0.5, 1, 2, 3, np.inf, np.nan]
#: SciPy has no consistent limit at these arguments. docs/special.md lists them.
DIFFERENT = {
    "beta": lambda a, b: (a <= 0) & (b <= 0) | np.isnan(a + b),
    "betaln": lambda a, b: np.isnan(a + b),
    "binom": lambda n, k: np.isinf(n) | np.isinf(k) | np.isnan(k),
    "betainc": lambda a, b, x: np.isinf(b),
    "betaincc": lambda a, b, x: np.isinf(b),
    "hurwitz_zeta": lambda s, q: s == np.inf,
    "jv": lambda v, x: np.isinf(v),
}

#: Each of these takes a way of its own through the code, which the samples miss.
FAR_CASES = {
    "gammainc": [(1e3, 1e3), (1e6, 1e6 + 2e3), (1e12, 1e12 - 1e6), (300, 60), (1e-9, 1e-9)],
    "gammaincc": [(1e3, 1.2e3), (1e6, 1e6 - 2e3), (100, 400), (1e-12, 0.5), (0.5, 600)],
    "betainc": [(1e3, 1e3, 0.49), (1e7, 3e7, 0.2501), (1e6, 2, 1 - 1e-6), (0.5, 1e9, 1e-9)],
    "stdtr": [(1e9, -3), (1e15, 1), (1e40, -2), (1, -1e100), (3, 1e200), (0.01, 5)],
    "binom": [(1000, 500), (50, 25), (1e15, 3), (1e6, 40), (0.5, 1001), (7, -300.5)],
    "beta": [(1e8, 2), (200, 300), (-40.5, 3), (50, -2.5), (-50, 20)],
    "jv": [(1000, 1000), (300, 2000), (2, 1e5), (100, 1), (-30.5, 40), (-50.25, 3), (900, 1)],
    "hurwitz_zeta": [(2, 1e12), (100, 3), (3, -1000.25), (1 + 1e-9, 2)],
    "zeta": [(-101,), (-200.5,), (1 - 1e-9,), (-1e-12,), (1e3,)],
    "gammaln": [(1e300,), (1e-300,), (-1e-300,), (-1e9 - 0.5,), (1 + 1e-7,), (2 - 1e-7,)],
    "erfcinv": [(1e-300,), (1e-100,), (2 - 1e-15,)],
    "erfcx": [(-26,), (1e300,)],
    "ndtr": [(-37,)],
    "i0": [(700,)],
    "expi": [(700,), (-700,)],
    "rel_entr": [(1e300, 1e-300), (1, 1 + 1e-12)],
    "pseudo_huber": [(1e-50, 1e50), (1e100, 1e-10)],
}


@PRECISIONS
def test_the_errors_are_within_their_bounds(queue, dtype):
    require(queue.device, dtype)
    errors = largest_errors(queue, SAMPLED, dtype, 200 if IS_LONG else 12)
    bounds = {name: each.bound for name, each in SAMPLED.items()}
    if queue.device.name.startswith("llvmpipe"):
        # Mesa 22's tgamma() misses OpenCL's bound.
        bounds |= {"gamma": 128, "rgamma": 128}
    faults = {name: error for name, error in errors.items() if not error[0] <= bounds[name]}
    assert faults == {}


@PRECISIONS
def test_poles_infinities_and_arguments_outside_the_domain_give_scipys_values(queue, dtype):
    require(queue.device, dtype)
    inputs = {}
    for name, ufunc in UFUNCS.items():
        grid = np.array(list(itertools.product(EDGES, repeat=ufunc.nin)), dtype)
        inputs[name] = [np.resize(column, len(EDGES) ** 3) for column in grid.T]
    faults = {}
    for name, got in on_device(queue, inputs).items():
        with as_in_numpy():
            expected = UFUNCS[name](*(each.astype(float) for each in inputs[name]))
            is_open = DIFFERENT.get(name, lambda *_: False)(*inputs[name])
        wrong = ~(np.isclose(got, expected, rtol=1e-4, atol=1e-6, equal_nan=True) | is_open)
        if wrong.any():
            rows = np.transpose([*inputs[name], got, expected])[wrong]
            faults[name] = sorted(set(map(str, rows.tolist())))
    assert faults == {}


@pytest.mark.skipif(not IS_LONG, reason="it builds many kernels")
@pytest.mark.parametrize("name", FAR_CASES)
def test_extreme_arguments(queue, name):
    require(queue.device, "f8")
    hosts = np.array(FAR_CASES[name], float).T
    got = UFUNCS[name](*(cla.to_device(queue, each.copy()) for each in hosts))
    np.testing.assert_allclose(got.get(), UFUNCS[name](*hosts), rtol=1e-8)


def test_the_table_has_every_ufunc_of_scipys_that_runs_on_the_device():
    scipys = [each for each in vars(scipy.special._ufuncs).values() if isinstance(each, np.ufunc)]
    assert {each for each in scipys if is_known(each)} == set(UFUNCS.values())
    assert {*special.__all__} == SAMPLED.keys() - {"hurwitz_zeta"} | {"psi"}


def test_scipys_ufuncs_give_scipys_dtypes(queue):
    """Empty arrays build no kernel."""
    dtypes = [each for each in DTYPES if each.kind != "c" and on(queue.device, each) == each]
    for ufunc, dtype, other in itertools.product(UFUNCS.values(), dtypes, (2, 0.5, np.float32(1))):
        host, others = np.empty(0, dtype), [other] * (ufunc.nin - 1)
        with as_in_numpy(queue.device):
            got = ufunc(cla.to_device(queue, host), *others)
        assert got.dtype == on(queue.device, ufunc(host, *others).dtype), (ufunc, dtype, other)


def test_our_functions_keep_single_precision_and_widen_integers(queue):
    for name, dtype in itertools.product(SAMPLED, "f2 f4 i1 ?".split()):
        others = [2] * (UFUNCS[name].nin - 1)
        with as_in_numpy(queue.device):
            got = function_of(name)(anp.empty(0, dtype, device=queue), *others)
        assert isinstance(got, anp.ndarray)
        assert got.dtype == on(queue.device, np.dtype("f4" if "f" in dtype else "f8")), name


@pytest.mark.short
def test_scipys_ufunc_takes_its_keywords(queue):
    host = np.float32([-3, 0, 0.25, 8])
    out = cla.zeros(queue, 4, np.float32)
    assert scipy.special.expit(cla.to_device(queue, host), out=out, where=host >= 0) is out
    assert_same(out, scipy.special.expit(host) * (host >= 0))


def test_what_the_device_lacks_is_named(queue):
    reals, numbers = (cla.zeros(queue, 2, dtype) for dtype in (np.float32, np.complex64))
    with pytest.raises(TypeError, match="airy has no version for device arrays"):
        scipy.special.airy(reals)
    for function in scipy.special.gamma, special.gamma:
        with pytest.raises(TypeError, match="gamma does not take complex64"):
            function(numbers)
    with pytest.raises(TypeError, match="betainc does not take complex64"):
        special.betainc(1, 1, numbers)


def test_fusion_changes_no_bit(queue):
    def price(x):
        return special.ndtr(x) - special.ndtr(x - 1)

    x = cla.to_device(queue, np.linspace(-9, 9, 101, dtype=np.float32))
    apart = special.ndtr(x).get() - special.ndtr(cla.to_device(queue, x.get() - 1)).get()
    assert_same(cl.fuse(price)(x), apart, ulps=0)
