"""Each distribution fits SciPy's, in every regime of its algorithm and in both precisions."""

import numpy as np
import pytest
from comparing import IS_LONG, large_unless_simulated, require
from scipy import stats

import anycl.array as cla
from anycl import _core

COUNT = large_unless_simulated(400_000 if IS_LONG else 30_000, 600)
#: The draws are seeded, so a test that passes once passes always.
SIGNIFICANCE = 1e-4


def near(mean, variance):
    """Stands in where SciPy fails or is slow, and the skew is far below what a test can see."""
    return stats.norm(mean, np.sqrt(variance))


#: By name: SciPy's distribution, and the parameters to try. The quick suite tries the first three.
CONTINUOUS = {
    "uniform": (lambda a, b: stats.uniform(a, b - a), [(-2, 5), (0, 1e35)]),
    "normal": (stats.norm, [(3, 0.5), (0, 1e33)]),
    "lognormal": (lambda m, s: stats.lognorm(s, scale=np.exp(m)), [(1, 0.5), (0, 10)]),
    "exponential": (lambda s: stats.expon(0, s), [(1,), (1e-20,)]),
    "gamma": (
        lambda k, s: stats.gamma(k, 0, s),
        [(0.2, 2), (1, 1), (1e6, 1e-3), (0.999, 1), (2.5, 1), (40, 3)],
    ),
    "beta": (stats.beta, [(0.5, 3), (2, 5), (0.2, 0.8), (1, 1), (1e4, 3e4), (0.3, 1e5)]),
    "chisquare": (stats.chi2, [(1,), (7.5,)]),
    "noncentral_chisquare": (
        lambda df, nonc: stats.ncx2(df, nonc) if nonc else stats.chi2(df),
        [(0.5, 2), (3, 0), (3, 500), (1, 1e-3)],
    ),
    "f": (stats.f, [(3, 8), (1, 1), (300, 5)]),
    "noncentral_f": (stats.ncf, [(3, 8, 2), (0.8, 20, 50)]),
    "standard_t": (stats.t, [(1,), (0.5,), (4.5,), (1e9,)]),
    "standard_cauchy": (stats.cauchy, [()]),
    "laplace": (stats.laplace, [(1, 2)]),
    "logistic": (stats.logistic, [(1, 2)]),
    "gumbel": (stats.gumbel_r, [(1, 2)]),
    "rayleigh": (lambda s: stats.rayleigh(0, s), [(2,)]),
    "weibull": (stats.weibull_min, [(0.3,), (1,), (50,)]),
    "pareto": (stats.lomax, [(0.5,), (3,), (1e8,)]),
    "power": (stats.powerlaw, [(0.2,), (30,)]),
    "triangular": (
        lambda a, m, b: stats.triang((m - a) / (b - a), a, b - a),
        [(-1, 0, 3), (0, 0, 1), (0, 1, 1)],
    ),
    "vonmises": (
        lambda _, kappa: stats.vonmises(kappa) if kappa < 1e6 else near(0, 1 / kappa),
        [(0, 2), (0, 1e-9), (0, 1e12), (0, 0.3), (0, 700)],
    ),
    "wald": (lambda m, s: stats.invgauss(m / s, scale=s), [(2, 3), (1e4, 1e-3), (1, 1e4)]),
}
DISCRETE = {
    "poisson": (
        lambda mean: stats.poisson(mean) if mean < 1e8 else near(mean, mean),
        [(3.5,), (10,), (2.0**60,), (1e-3,), (9.99,), (10.7,), (47.3,), (1e4,), (2.0**33,)],
    ),
    "binomial": (
        lambda n, p: stats.binom(n, p) if n * p * (1 - p) < 1e8 else near(n * p, n * p * (1 - p)),
        [
            (10, 0.3),
            (100, 0.85),
            (2**60, 0.25),
            (1, 0.5),
            (19, 0.5),
            (20, 0.5),
            (21, 0.49),
            (10**12, 3e-12),
            (10**12, 3e-11),
            (10**5, 0.4),
            (10**10, 1 - 1e-9),
        ],
    ),
    "negative_binomial": (stats.nbinom, [(3, 0.4), (0.2, 0.01), (1e4, 0.5), (50, 0.999)]),
    "geometric": (stats.geom, [(0.3,), (0.999,), (1e-15,)]),
    "hypergeometric": (
        lambda good, bad, n: (
            stats.hypergeom(good + bad, good, n)
            if n < 1e6
            else near(n / 2, n / 4 * (1 - n / (2 * good)))
        ),
        [
            (7, 12, 5),
            (300, 40, 310),
            (9 * 10**8, 9 * 10**8, 10**9),
            (1, 1, 1),
            (2, 900, 3),
            (40, 300, 310),
            (500, 700, 400),
            (3, 3, 3),
            (10**6, 10**8, 2000),
        ],
    ),
    "logseries": (stats.logser, [(0.6,), (0.01,), (0.999,)]),
    "zipf": (stats.zipf, [(2,), (1.4,), (9,)]),
}
#: These have kernels of their own. The others only combine those, or the engine's operations.
QUICK = {"gamma", "poisson", "binomial", "laplace"}
DTYPES = [np.float32, np.float64] if IS_LONG else [np.float32]


def regimes(table):
    return pytest.mark.parametrize(
        ("name", "parameters"),
        [
            (name, parameters)
            for name, (_, tried) in table.items()
            for parameters in (tried if IS_LONG else tried[:3] * (name in QUICK))
        ],
        ids=str,
    )


def draw(queue, name, parameters, dtype, size=COUNT):
    """Calls the engine, since Python offers most distributions only in the widest precision."""
    require(queue.device, dtype)
    return getattr(_core.random.RandomSampler(queue, 2026, 0), name)(*parameters, size, dtype).get()


def assert_fits(values, cdf, edges):
    """The chi-square test, for bins that end at `edges` and include them."""
    probabilities = np.diff(cdf(edges), prepend=0, append=1)
    counts = np.bincount(np.searchsorted(edges, values), minlength=len(edges) + 1)
    is_rare = probabilities * len(values) < 5
    assert (
        stats.poisson.sf(counts[is_rare].sum() - 1, len(values) * probabilities[is_rare].sum())
        > SIGNIFICANCE
    )
    expected = probabilities[~is_rare] * len(values)
    statistic = ((counts[~is_rare] - expected) ** 2 / expected).sum()
    assert stats.chi2.sf(statistic, max(len(expected) - 1, 1)) > SIGNIFICANCE


LEVELS = np.array([1e-4, 1e-3, *np.linspace(0.01, 0.99, 50), 1 - 1e-3, 1 - 1e-4])


@regimes(CONTINUOUS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_continuous_distribution_fits(queue, name, parameters, dtype):
    values = draw(queue, name, parameters, dtype)
    assert values.dtype == dtype
    assert not np.isnan(values).any()
    expected = CONTINUOUS[name][0](*parameters)
    assert_fits(values, expected.cdf, np.unique(expected.ppf(LEVELS)))


@regimes(DISCRETE)
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_discrete_distribution_fits(queue, name, parameters, dtype):
    values = draw(queue, name, parameters, dtype)
    assert values.dtype == np.int64
    expected = DISCRETE[name][0](*parameters)
    if name in ("zipf", "logseries"):  # SciPy's quantiles of these take all the memory.
        edges = np.unique(np.geomspace(1, 1e4, 50).astype(int))
    else:
        edges = np.unique(np.floor(expected.ppf(LEVELS))).astype(np.int64)
    if isinstance(expected.dist, stats.rv_discrete):
        assert_fits(values, expected.cdf, edges)
    else:
        assert_fits(values, lambda ends: expected.cdf(ends + 0.5), edges)


@pytest.mark.parametrize("mean", [0, 1e-3, 4, 100.5, *[0.999, 1, 44, 46, 2**16] * IS_LONG])
def test_many_poisson_variates_of_one_mean_fit(queue, mean):
    """So many come from a table."""
    values = draw(queue, "poisson", (mean,), np.float32, large_unless_simulated(1 << 19, 600))
    assert values.dtype == np.int64
    if mean == 0:
        assert not values.any()
    else:
        expected = stats.poisson(mean)
        assert_fits(values, expected.cdf, np.unique(expected.ppf(LEVELS)).astype(np.int64))


long = pytest.mark.skipif(not IS_LONG, reason="it builds several kernels")


@long
@pytest.mark.parametrize("mean", [1e-3, 3.5, 9.99, 10, 10.7, 47.3, 1e4])
@pytest.mark.parametrize("dtype", DTYPES)
def test_poisson_variates_of_an_array_of_means_fit(queue, mean, dtype):
    """These never come from a table."""
    require(queue.device, dtype)
    values = draw(queue, "poisson", (cla.to_device(queue, dtype([mean])),), dtype)
    expected = stats.poisson(mean)
    assert_fits(values, expected.cdf, np.unique(expected.ppf(LEVELS)).astype(np.int64))


@long
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("gamma", (0, 1), 0),
        ("gamma", (-0.0, 1), 0),
        ("gamma", (np.inf, 1), np.inf),
        ("gamma", (np.nan, 1), np.nan),
        ("normal", (np.inf, 1), np.inf),
        ("normal", (2, 0), 2),
        ("uniform", (2, 2), 2),
        ("weibull", (0,), 0),
        ("beta", (np.nan, 0.5), np.nan),
        ("vonmises", (1, np.inf), 1),
        ("vonmises", (1, np.nan), np.nan),
        ("noncentral_chisquare", (1, np.nan), np.nan),
        ("poisson", (0,), 0),
        ("binomial", (0, 0.5), 0),
        ("binomial", (9, 0), 0),
        ("binomial", (2**63 - 1, 1), 2**63 - 1),
        ("negative_binomial", (4, 1), 0),
        ("geometric", (1,), 1),
        ("geometric", (1e-300,), 2**63 - 1),
        ("hypergeometric", (0, 0, 0), 0),
        ("hypergeometric", (5, 0, 3), 3),
        ("hypergeometric", (5, 4, 9), 5),
        ("logseries", (0,), 1),
        ("zipf", (1e30,), 1),
        ("zipf", (np.inf,), 1),
    ],
    ids=str,
)
def test_a_degenerate_distribution(queue, name, parameters, expected, dtype):
    np.testing.assert_array_equal(draw(queue, name, parameters, dtype, 200), np.full(200, expected))


@long
@pytest.mark.parametrize("dtype", DTYPES)
def test_extreme_parameters(queue, dtype):
    def assert_share(hits, share):
        assert stats.binomtest(int(hits.sum()), len(hits), share).pvalue > SIGNIFICANCE

    assert_share(draw(queue, "beta", (1e-30, 3e-30), dtype) == 1, 0.25)
    assert_share(draw(queue, "gamma", (1e-3, 1), dtype) < 1e-30, stats.gamma.cdf(1e-30, 1e-3))
    # Near the exponent 1, the logarithm is uniform up to that of the largest int64.
    harmonic = np.log([2.0**32, 2.0**63]) + np.euler_gamma
    assert_share(draw(queue, "zipf", (1 + 1e-12,), dtype) < 2**32, harmonic[0] / harmonic[1])
    np.testing.assert_allclose(draw(queue, "noncentral_chisquare", (1, 1e25), dtype), 1e25, 1e-6)
    angles = draw(queue, "vonmises", (3 + 4 * np.pi, 2), dtype)
    assert abs(angles).max() <= dtype(np.pi)
    assert_share(np.sin(angles - 3) > 0, 0.5)
    corners = draw(queue, "dirichlet", (cla.to_device(queue, dtype([1e-9, 0, 3e-9])),), dtype)
    np.testing.assert_allclose(corners.sum(axis=1), 1, 1e-6)
    assert not corners[:, 1].any()
    assert_share(corners[:, 0] > 0.5, 0.25)


@long
@pytest.mark.parametrize(
    ("name", "parameters"),
    [("gamma", (2.5, 1)), ("beta", (0.5, 3)), ("poisson", (47.3,)), ("binomial", (100, 0.85))],
)
def test_both_precisions_draw_the_same_up_to_rounding(queue, name, parameters):
    size = min(COUNT, 200_000)  # More would come from a table, in either precision.
    single, double = (draw(queue, name, parameters, each, size) for each in DTYPES)
    # Rounding may tip a rejection, and then the element is another draw altogether.
    assert np.isclose(single, double, rtol=1e-4).mean() > 0.999
