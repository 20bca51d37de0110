"""Convolution and polynomials."""

from typing import Any

from functions.case import Case


def convolution(taps: int, dtype: str, share: int, mode: str = "same") -> Case:
    """The signal has a `share`th of the scale's elements."""

    def inputs(random: Any, size: int) -> list[Any]:
        return [(9 * random.random(count)).astype(dtype) for count in (size // share, taps)]

    return Case(f"convolve, {taps} taps, {dtype}", inputs, lambda xp, a, v: xp.convolve(a, v, mode))


CASES = [
    convolution(5, "float32", 1),
    convolution(63, "float32", 1),
    convolution(63, "float64", 2),
    convolution(63, "int32", 4),
    convolution(1001, "float32", 16),
    Case(
        "autocorrelation",
        lambda random, size: [random.standard_normal(int(size**0.5) * 8)],
        lambda xp, a: xp.correlate(a, a, "full"),
    ),
    Case(
        "cross-correlation",
        lambda random, size: list(random.standard_normal((2, int(size**0.5) * 8))),
        lambda xp, a, v: xp.correlate(a, v, "full"),
    ),
    Case(
        "polyval, degree 7",
        lambda random, size: [random.random(8, "float32"), random.random(size, "float32")],
        lambda xp, p, x: xp.polyval(p, x),
    ),
    Case(
        "vander, 8 columns",
        lambda random, size: [random.random(size // 16)],
        lambda xp, x: xp.vander(x, 8),
    ),
]
