"""Random distributions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from functions.case import Case


@cache
def generator_of(module: Any) -> Any:
    """CuPy takes long to start a generator, which a program does only once."""
    return module.default_rng(1)


def case(name: str, draw: Callable[[Any, Any], Any], share: int = 1) -> Case:
    """`draw` takes a namespace, and a vector of the result's length whose elements add up to 1."""
    return Case(name, lambda _, n: [np.full(n // share, share / n)], draw, tolerance=None)


def of_generator(name: str, *parameters: Any, **keywords: Any) -> Case:
    def draw(xp: Any, x: Any) -> Any:
        return getattr(generator_of(xp.random), name)(*parameters, size=x.size, **keywords)

    return case(f"{name}({', '.join(map(str, (*parameters, *keywords.values())))})", draw)


CASES: list[Case] = [
    of_generator("random"),
    of_generator("standard_normal"),
    of_generator("standard_normal", dtype="float32"),
    of_generator("integers", 0, 1000),
    of_generator("exponential", 2.0),
    of_generator("gamma", 0.5),
    of_generator("gamma", 5.0),
    of_generator("beta", 2.0, 3.0),
    of_generator("poisson", 4.0),
    of_generator("poisson", 100.0),
    of_generator("poisson", 1e6),
    of_generator("binomial", 10, 0.3),
    of_generator("binomial", 1000, 0.3),
    # CuPy has the rest only as functions of the module.
    case("poisson of an array", lambda xp, x: xp.random.poisson(x * (20.0 * x.size))),
    case("laplace", lambda xp, x: xp.random.laplace(1, 2, x.size)),
    case("permutation", lambda xp, x: xp.random.permutation(x.size)),
    case("weighted choice", lambda xp, x: xp.random.choice(x.size, x.size, p=x), share=16),
]
