"""Matrix factorisations, and what follows from them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from functions.case import Case

Inputs = Callable[[np.random.Generator, int], list[Any]]


def regular(rng: np.random.Generator, shape: tuple[int, ...], dtype: str) -> Any:
    """Random matrices of a good condition and a moderate determinant, which still need pivoting."""
    order = shape[-1]
    noise = rng.standard_normal(shape) / (4 * math.sqrt(order))
    return (noise + np.eye(order)[rng.permutation(order)]).astype(dtype)


def one_matrix(dtype: str, divisor: int = 2) -> Inputs:
    """At the scale 26, the usual divisor gives the order 4096."""
    return lambda rng, size: [regular(rng, (math.isqrt(size) // divisor,) * 2, dtype)]


def stack(order: int, dtype: str = "f8", share: int = 4) -> Inputs:
    return lambda rng, size: [
        regular(rng, (max(size // share // order**2, 1), order, order), dtype)
    ]


def with_side(matrices: Inputs) -> Inputs:
    def make(rng: np.random.Generator, size: int) -> list[Any]:
        (a,) = matrices(rng, size)
        return [a, rng.standard_normal((*a.shape[:-1], 1)).astype(a.dtype)]

    return make


def definite(matrices: Inputs) -> Inputs:
    return lambda rng, size: [a @ np.swapaxes(a, -1, -2) for a in matrices(rng, size)]


def tall(rng: np.random.Generator, size: int) -> list[Any]:
    return [rng.standard_normal((size // 256, 64))]


def solve(xp: Any, a: Any, b: Any) -> Any:
    return xp.linalg.solve(a, b)


def call(name: str, **keywords: Any) -> Callable[[Any, Any], Any]:
    return lambda xp, a: getattr(xp.linalg, name)(a, **keywords)


def cases_for(label: str, matrices: Inputs) -> list[Case]:
    return [
        Case(f"solve, {label}", with_side(matrices), solve),
        Case(f"inv, {label}", matrices, call("inv")),
        Case(f"det, {label}", matrices, call("det"), 1e-3),
        Case(f"cholesky, {label}", definite(matrices), call("cholesky")),
    ]


CASES: list[Case] = [
    *cases_for("float64", one_matrix("f8")),
    *cases_for("float32", one_matrix("f4")),
    *cases_for("a quarter of the order", one_matrix("f8", 8)),
    *cases_for("stack of 4 by 4", stack(4)),
    *cases_for("stack of 32 by 32", stack(32)),
    *cases_for("stack of 128 by 128", stack(128)),
    Case("solve, twice the order", with_side(one_matrix("f8", 1)), solve),
    Case("solve, complex64", with_side(one_matrix("c8")), solve),
    Case("qr, float64", one_matrix("f8"), call("qr")),
    Case("qr, a quarter of the order", one_matrix("f8", 8), call("qr")),
    Case("qr, tall", tall, call("qr")),
    Case("qr, short stack of 16 by 16", stack(16, share=256), call("qr")),
    Case("svd values, tall", tall, call("svd", compute_uv=False)),
    Case("lstsq, tall", with_side(tall), lambda xp, a, b: xp.linalg.lstsq(a, b, rcond=None)[0]),
]
