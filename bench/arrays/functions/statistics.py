"""Statistics, set operations and numerical calculus."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from functions.case import Case


def vector(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.random(size, np.float32) + np.float32(0.25)]


def normals(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.standard_normal(size // 2)]


def rows(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.random((size // 1024, 1024), np.float32)]


def square(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.random((math.isqrt(size),) * 2, np.float32)]


def with_nans(rng: np.random.Generator, size: int) -> list[Any]:
    (table,) = square(rng, size)
    return [np.where(table < 0.1, np.float32(np.nan), table)]


def observations(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.random((size // 256, 64))]


def points(rng: np.random.Generator, size: int) -> list[Any]:
    return list(rng.standard_normal((2, size // 4)))


def integer_sets(rng: np.random.Generator, size: int) -> list[Any]:
    return list(rng.integers(0, size // 8, (2, size // 8)))


def lookups(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.random(size // 4), np.sort(rng.random(4096)), rng.random(4096)]


def phases(rng: np.random.Generator, size: int) -> list[Any]:
    return [np.cumsum(rng.random(size // 4)) % (2 * np.pi)]


def uneven_samples(rng: np.random.Generator, size: int) -> list[Any]:
    side = math.isqrt(size // 2)
    return [rng.random((side, side)), np.cumsum(rng.random(side) + 0.5)]


DECILES = list(range(10, 100, 10))

CASES = [
    Case("percentile", vector, lambda xp, x: xp.percentile(x, 90)),
    Case("quartiles, float64", normals, lambda xp, x: xp.percentile(x, [25, 50, 75])),
    Case("deciles", vector, lambda xp, x: xp.percentile(x, DECILES)),
    Case("percentile of rows", rows, lambda xp, x: xp.percentile(x, 90, axis=1)),
    Case("percentile of columns", square, lambda xp, x: xp.percentile(x, 90, axis=0)),
    Case("median", vector, lambda xp, x: xp.median(x)),
    Case("nanmedian of rows", with_nans, lambda xp, x: xp.nanmedian(x, axis=1)),
    Case("nanargmax", with_nans, lambda xp, x: xp.nanargmax(x, axis=1)),
    Case("cov of 64 columns", observations, lambda xp, x: xp.cov(x, rowvar=False)),
    Case("corrcoef of two", points, lambda xp, x, y: xp.corrcoef(x, y)),
    Case("histogram2d", points, lambda xp, x, y: xp.histogram2d(x, y, 100)),
    Case("intersect1d", integer_sets, lambda xp, x, y: xp.intersect1d(x, y)),
    Case("union1d", integer_sets, lambda xp, x, y: xp.union1d(x, y)),
    Case("setxor1d", integer_sets, lambda xp, x, y: xp.setxor1d(x, y)),
    Case("setdiff1d", integer_sets, lambda xp, x, y: xp.setdiff1d(x, y)),
    Case("interp", lookups, lambda xp, x, points, values: xp.interp(x, points, values)),
    Case("gradient", square, lambda xp, u: xp.gradient(u, 0.1)),
    Case("uneven gradient", uneven_samples, lambda xp, u, x: xp.gradient(u, x, x)),
    Case("trapezoid", rows, lambda xp, y: xp.trapezoid(y, dx=0.1)),
    Case("ediff1d", vector, lambda xp, x: xp.ediff1d(x)),
    Case("unwrap", phases, lambda xp, x: xp.unwrap(x)),
]
