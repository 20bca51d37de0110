"""Einstein summation and the other products."""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt
from typing import Any

import numpy as np

from functions.case import Case

Shapes = Callable[[int], list[tuple[int, ...]]]


def floats(shapes: Shapes) -> Callable[[np.random.Generator, int], list[Any]]:
    return lambda rng, n: [rng.random(shape, np.float32) for shape in shapes(n)]


def einsum(name: str, subscripts: str, shapes: Shapes) -> Case:
    # Without `optimize`, the peers contract from left to right, or everything at once.
    return Case(
        f"einsum {name}",
        floats(shapes),
        lambda xp, *operands: xp.einsum(subscripts, *operands, optimize=len(operands) > 2),
    )


CASES: list[Case] = [
    einsum("of rows", "ij,ij->i", lambda n: [(n // 256, 256)] * 2),
    einsum("of columns", "ij,ij->j", lambda n: [(n // 256, 256)] * 2),
    einsum("of matrices", "ij,kj->ik", lambda n: [(isqrt(n // 16),) * 2] * 2),
    einsum("of attention", "bqhd,bkhd->bhqk", lambda n: [(max(n >> 19, 1), 256, 8, 64)] * 2),
    einsum("of 3 by 3 stacks", "nij,nj->ni", lambda n: [(n // 9, 3, 3), (n // 9, 3)]),
    einsum("of quadratic forms", "ni,ij,nj->n", lambda n: [(n // 64, 64), (64, 64), (n // 64, 64)]),
    einsum("of third moments", "ni,nj,nk->ijk", lambda n: [(n // 256, 32)] * 3),
    einsum("of small arrays", "ij,jk,kl->il", lambda n: [(8, 8)] * 3),
    Case(
        "kron", floats(lambda n: [(isqrt(n) // 64,) * 2, (64, 64)]), lambda xp, a, b: xp.kron(a, b)
    ),
    Case("cross", floats(lambda n: [(n // 3, 3)] * 2), lambda xp, a, b: xp.cross(a, b)),
]
