"""Functions that build, cut and index arrays."""

import math
from typing import Any

import numpy as np

from functions.case import Case


def vector(random: np.random.Generator, size: int) -> list[Any]:
    return [random.standard_normal(size, np.float32)]


def matrix(random: np.random.Generator, size: int) -> list[Any]:
    return [random.standard_normal((math.isqrt(size),) * 2, np.float32)]


def vector_and_positions(random: np.random.Generator, size: int) -> list[Any]:
    """The positions ascend, and name about one element in a hundred."""
    return [*vector(random, size), np.unique(random.integers(0, size, size // 100))]


def numbers_and_choices(random: np.random.Generator, size: int) -> list[Any]:
    return [random.integers(0, 4, size // 4), vector(random, size)[0].reshape(4, -1)]


def insert(xp: Any, x: Any, positions: Any) -> Any:
    if hasattr(xp, "insert"):
        return xp.insert(x, positions, 0)
    # CuPy has no insert(), so it assigns through a mask.
    is_old = xp.ones(x.size + positions.size, bool)
    is_old[positions + xp.arange(positions.size)] = False
    result = xp.zeros(is_old.size, x.dtype)
    result[is_old] = x
    return result


def fill_diagonal(xp: Any, m: Any) -> Any:
    xp.fill_diagonal(m, 1)
    return m


def moving_mean(xp: Any, x: Any) -> Any:
    return xp.lib.stride_tricks.sliding_window_view(x, 16).mean(axis=-1)


CASES = [
    Case("select", vector, lambda xp, x: xp.select([x < -1, x > 1], [-x, x * x], 0.5)),
    Case("choose", numbers_and_choices, lambda xp, n, choices: xp.choose(n, choices)),
    Case("insert", vector_and_positions, insert),
    Case("delete", vector_and_positions, lambda xp, x, positions: xp.delete(x, positions)),
    Case("delete a column", matrix, lambda xp, m: xp.delete(m, 5, axis=1)),
    Case(
        "packbits", lambda random, size: [random.random(size) < 0.5], lambda xp, b: xp.packbits(b)
    ),
    Case(
        "unpackbits",
        lambda random, size: [random.integers(0, 256, size // 8, np.uint8)],
        lambda xp, b: xp.unpackbits(b),
    ),
    Case("triu_indices", matrix, lambda xp, m: xp.triu_indices_from(m, 1)),
    Case("fill_diagonal", matrix, fill_diagonal),
    Case("mean of a sliding window", vector, moving_mean),
    Case("pad by reflection", matrix, lambda xp, m: xp.pad(m, 8, "reflect")),
]
