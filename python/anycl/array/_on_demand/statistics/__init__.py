"""Statistics, set operations and numerical calculus."""

from anycl.array._on_demand.statistics._calculus import ediff1d, gradient, interp, trapezoid, unwrap
from anycl.array._on_demand.statistics._covariance import corrcoef, cov
from anycl.array._on_demand.statistics._grid_histograms import histogram2d, histogramdd
from anycl.array._on_demand.statistics._order_statistics import (
    nanargmax,
    nanargmin,
    nanmedian,
    nanpercentile,
    nanquantile,
    percentile,
    quantile,
    sort_complex,
)
from anycl.array._on_demand.statistics._sets import intersect1d, setdiff1d, setxor1d, union1d

__all__ = [
    "corrcoef",
    "cov",
    "ediff1d",
    "gradient",
    "histogram2d",
    "histogramdd",
    "interp",
    "intersect1d",
    "nanargmax",
    "nanargmin",
    "nanmedian",
    "nanpercentile",
    "nanquantile",
    "percentile",
    "quantile",
    "setdiff1d",
    "setxor1d",
    "sort_complex",
    "trapezoid",
    "union1d",
    "unwrap",
]
