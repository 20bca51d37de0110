"""Ufuncs' methods and the special functions."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from functions.case import Case

#: Each library's special functions, by the package of its arrays.
SPECIAL = {"anycl": "anycl.numpy.special", "cupy": "cupyx.scipy.special", "numpy": "scipy.special"}


def uniform(random: np.random.Generator, size: int, dtype: Any = np.float32) -> list[Any]:
    return [random.uniform(0.01, 0.99, size).astype(dtype)]


def segments(length: int) -> Callable[[np.random.Generator, int], list[Any]]:
    def inputs(random: np.random.Generator, size: int) -> list[Any]:
        starts = np.union1d([0], random.integers(0, size, size // length))
        # CuPy takes differences of a running sum, which in float32 would leave no digit.
        return [random.random(size), starts]

    return inputs


def updates(
    rows: int, dtype: Any, width: int = 1
) -> Callable[[np.random.Generator, int], list[Any]]:
    def inputs(random: np.random.Generator, size: int) -> list[Any]:
        count = size // width
        row_shape = (width,) if width > 1 else ()
        target = np.zeros((min(rows, count), *row_shape), dtype)
        values = random.integers(0, 4, (count, *row_shape)).astype(dtype)
        return [target, random.integers(0, len(target), count), values]

    return inputs


def add_at(xp: Any, target: Any, positions: Any, values: Any) -> Any:
    result = target.copy()
    xp.add.at(result, positions, values)
    return result


def running_maximum(xp: Any, x: Any) -> Any:
    # CuPy accumulates only sums and products, so its running sum stands in.
    return x.cumsum() if type(x).__module__.startswith("cupy") else xp.maximum.accumulate(x)


def special(name: str, scale: float, xp: Any, x: Any, first: tuple[float, ...] = ()) -> Any:
    module = importlib.import_module(SPECIAL[type(x).__module__.partition(".")[0]])
    return getattr(module, name)(*map(x.dtype.type, first), x if scale == 1 else x * scale)


def special_cases(name: str, scale: float = 1, first: tuple[float, ...] = ()) -> list[Case]:
    run = partial(special, name, scale, first=first)
    return [
        Case(f"{name}, {dtype}", partial(uniform, dtype=dtype), run)
        for dtype in ("float32", "float64")
    ]


CASES: list[Case] = [
    Case("maximum.accumulate", uniform, running_maximum, tolerance=None),
    Case("add.reduceat, segments of 8", segments(8), lambda xp, x, at: xp.add.reduceat(x, at)),
    Case(
        "add.reduceat, long segments", segments(1 << 20), lambda xp, x, at: xp.add.reduceat(x, at)
    ),
    Case("add.at, float32, 256 rows", updates(256, np.float32), add_at),
    Case("add.at, float32, 2^22 rows", updates(1 << 22, np.float32), add_at),
    Case("add.at, float32, rows of 64", updates(1 << 14, np.float32, 64), add_at),
    Case("add.at, int32, 2^22 rows", updates(1 << 22, np.int32), add_at),
    *special_cases("expit"),
    *special_cases("ndtr", -5),
    *special_cases("ndtri"),
    *special_cases("gammaln", 20),
    *special_cases("digamma", 20),
    *special_cases("j0", 20),
    *special_cases("gammainc", 20, first=(7.5,)),
]
