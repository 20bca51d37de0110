"""Runs libraries that follow the array API on device arrays, and compares them with NumPy.

It is a program, as SciPy reads SCIPY_ARRAY_API only once in a process.
"""

import einops.array_api
import numpy
import scipy
import sklearn
import xarray
from comparing import IS_LONG, lines
from sklearn import decomposition, discriminant_analysis, linear_model, metrics, preprocessing

import anycl.numpy as np

#: `X` is a table, `y` its targets, `labels` its classes, and `D` the table in xarray.
QUICK = """
    preprocessing.StandardScaler().fit_transform(X)
    preprocessing.MinMaxScaler().fit_transform(X)
    decomposition.PCA(2, svd_solver="full").fit_transform(X)
    linear_model.Ridge(solver="svd").fit(X, y).predict(X)
    scipy.stats.zscore(X), scipy.special.softmax(X, axis=1), scipy.special.expit(X)
    scipy.signal.fftconvolve(X, X[:3, :3], mode="same")
    (D - D.mean("t")).sel(c="b").data
    einops.rearrange(X, "(a b) c -> b (a c)", a=4), einops.reduce(X, "(a b) c -> a c", "mean", a=4)
"""
LONG = """
    preprocessing.MaxAbsScaler().fit_transform(X), preprocessing.Normalizer().fit_transform(X)
    decomposition.PCA(0.9, svd_solver="covariance_eigh").fit(X).components_
    decomposition.PCA(2, random_state=0, **RANDOMISED).fit(X).components_
    linear_model.RidgeCV().fit(X, y).coef_
    linear_model.LogisticRegression().fit(X, labels).predict(X)
    discriminant_analysis.LinearDiscriminantAnalysis().fit(X, labels).predict(X)
    metrics.pairwise.rbf_kernel(X)
    scipy.stats.skew(X), scipy.stats.entropy(abs(X)), scipy.stats.rankdata(y)
    *scipy.stats.ttest_ind(X, X**2), *scipy.stats.pearsonr(X[:, 0], y)
    scipy.special.logsumexp(X, axis=0), scipy.special.gammaln(X), scipy.special.ndtr(X)
    scipy.fft.rfft(X), scipy.fft.fftn(X), scipy.signal.hilbert(y)
    scipy.integrate.trapezoid(X, axis=0), scipy.differentiate.derivative(xp.sin, y).df
    scipy.spatial.transform.Rotation.from_rotvec(X[:, :3]).as_matrix()
    xp.sin(D).data, D.where(D > 0).mean("t").data, D.diff("t").data, D.argmax("t").data
    D.rolling(t=3).mean().data, D.coarsen(t=4).mean().data, D.groupby("half").mean().data
    D.quantile(0.3, "t").data, D.weighted(abs(D)).mean("t").data, D.differentiate("t").data
    einops.repeat(X, "a b -> a b 2"), einops.pack([X, y], "a *")[0]
"""
RANDOMISED = {"svd_solver": "randomized", "power_iteration_normalizer": "QR"}


def results_of(code, xp):
    X = xp.asarray(numpy.random.default_rng(0).normal(size=(40, 5)) * [5, 4, 3, 2, 1])
    y = X @ xp.arange(5.0)
    names = {"xp": xp, "X": X, "y": y, "labels": xp.astype(y > 0, xp.int64)}
    names |= {"scipy": scipy, "einops": einops.array_api}
    names |= {"RANDOMISED": RANDOMISED}
    for module in decomposition, discriminant_analysis, linear_model, metrics, preprocessing:
        names[module.__name__.removeprefix("sklearn.")] = module
    steps = numpy.arange(40)
    coordinates = {"t": steps, "c": list("abcde"), "half": ("t", steps // 20)}
    names["D"] = xarray.DataArray(X, coordinates, ("t", "c"))
    with sklearn.config_context(array_api_dispatch=True):
        return eval(f"[{code}]", names)


for code in lines(QUICK) + lines(LONG) * IS_LONG:
    print(code, flush=True)
    with np.host_copies("raise"):
        results = results_of(code, np)
    for got, expected in zip(results, results_of(code, numpy), strict=True):
        assert isinstance(got, np.ndarray)
        numpy.testing.assert_allclose(got.get(), expected, 1e-7, 1e-10, strict=True)
