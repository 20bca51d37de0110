#!/usr/bin/env python3
"""Prints src/array/codegen/math/special_constants.cl, the numbers behind the special functions.

Each polynomial is a Chebyshev series of mpmath's values, cut off where the rest is far below the
type's precision. That is close to the minimax fit.
"""

import textwrap
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

from mpmath import mp  # type: ignore[import-untyped]

mp.dps = 40
NODES = 48
#: The bits of the significands of double and float.
PRECISIONS = (53, 24)
#: Python's type checkers know nothing of mpmath's numbers.
Real = Any


class Fit(NamedTuple):
    name: str
    meaning: str
    function: Callable[[Real], Real]
    interval: tuple[float, float]
    #: Powers of x itself keep the small values of a fast growing function accurate.
    is_centred: bool = True


def erfcx_slope(u: Real) -> Real:
    x = 3 / u - 3
    return (mp.exp(-x * x) / mp.erfc(x) - 1) / x


def erfinv_centre(w: Real) -> Real:
    x = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x


def erfcinv_tail(log_w: Real) -> Real:
    w = mp.exp(log_w)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) + w, mp.sqrt(w)) / mp.sqrt(w)


def stirling_error(x: Real) -> Real:
    return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2


def regular_near(bessel: Callable[..., Real], order: int, square: Real) -> Real:
    x = mp.sqrt(square)
    return (bessel(order, x) / x**order - mp.mpf(1) / 2**order) / square


def i_far(order: int, u: Real) -> Real:
    return mp.besseli(order, 1 / u) * mp.exp(-1 / u) / mp.sqrt(u)


def k_near(order: int, square: Real) -> Real:
    x = mp.sqrt(square)
    singular = (-1) ** (order + 1) * mp.log(x) * mp.besseli(order, x) + order / x
    return (mp.besselk(order, x) - singular) / x**order


def k_far(order: int, u: Real) -> Real:
    x = 1 / u - 1
    return mp.besselk(order, x) * mp.exp(x) * mp.sqrt(x)


def y_near(order: int, square: Real) -> Real:
    x = mp.sqrt(square)
    singular = 2 / mp.pi * (mp.log(x) * mp.besselj(order, x) - order / x)
    return (mp.bessely(order, x) - singular) / x**order


@cache
def hankel_amplitude(order: int, inverse_square: Real) -> Real:
    """Returns P + i x Q, in the notation of Hankel's expansion."""
    x = 1 / mp.sqrt(inverse_square)
    phase = x - (2 * order + 1) * mp.pi / 4
    amplitude = mp.hankel1(order, x) * mp.expj(-phase) * mp.sqrt(mp.pi * x / 2)
    return mp.mpc(amplitude.real, amplitude.imag * x)


def bessel_fits(n: int) -> list[Fit]:
    leading = f"/ s^{n} - {1 / 2**n:g}) / s^2, for x = s^2"
    regular = f"less its terms in log(s) and 1 / s, over s^{n}, for x = s^2"
    i_near, j_near = (partial(regular_near, each, n) for each in (mp.besseli, mp.besselj))
    p, q = (lambda x: hankel_amplitude(n, x).real), (lambda x: hankel_amplitude(n, x).imag)
    return [
        Fit(f"i{n}_near", f"(I{n}(s) {leading}", i_near, (0, 64), is_centred=False),
        Fit(f"i{n}_far", f"I{n}(s) exp(-s) sqrt(s), for x = 1 / s", partial(i_far, n), (0, 1 / 8)),
        Fit(f"k{n}_near", f"K{n}(s) {regular}", partial(k_near, n), (0, 1)),
        Fit(
            f"k{n}_far", f"K{n}(s) exp(s) sqrt(s), for x = 1 / (s + 1)", partial(k_far, n), (0, 0.5)
        ),
        Fit(f"j{n}_near", f"(J{n}(s) {leading}", j_near, (0, 36)),
        Fit(f"y{n}_near", f"Y{n}(s) {regular}", partial(y_near, n), (0, 36)),
        Fit(f"p{n}", f"Hankel's P{n}(s), for x = 1 / s^2", p, (0, 1 / 32)),
        Fit(f"q{n}", f"Hankel's Q{n}(s) times s, for x = 1 / s^2", q, (0, 1 / 32)),
    ]


DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.46)

FITS = [
    Fit("erfcx", "(1 / erfcx(s) - 1) / s, for x = 3 / (s + 3)", erfcx_slope, (0, 1)),
    Fit("erfinv_centre", "erfinv(s) / s, for x = -log(1 - s^2)", erfinv_centre, (0, 6.25)),
    Fit(
        "erfcinv_tail",
        "erfcinv(s) / sqrt(w), for w = -log(s) and x = log(w)",
        erfcinv_tail,
        (1.875, 6.625),
    ),
    Fit(
        "digamma_near",
        "x digamma(x) / (x - its positive root)",
        lambda x: x * mp.digamma(x) / (x - DIGAMMA_ROOT),
        (1, 2),
    ),
    Fit(
        "digamma_far",
        "(log(s) - 1 / (2 s) - digamma(s)) s^2, for x = 1 / s",
        lambda u: (-mp.log(u) - u / 2 - mp.digamma(1 / u)) / u**2,
        (0, 0.5),
    ),
    Fit(
        "stirling",
        "s times the error of Stirling's formula for log(gamma(s)), for x = 1 / s^2",
        lambda x: stirling_error(1 / mp.sqrt(x)) / mp.sqrt(x),
        (0, 1 / 64),
    ),
    Fit(
        "log_factorial",
        "log(gamma(1 + x)) / (x (x - 1))",
        lambda x: mp.loggamma(1 + x) / (x * (x - 1)),
        (0, 1),
    ),
    Fit(
        "atanh",
        "(atanh(s) - s) / s^3, for x = s^2",
        lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        (0, 1 / 8),
    ),
    *bessel_fits(0),
    *bessel_fits(1),
]


def chebyshev_series(fit: Fit) -> tuple[list[Real], Real]:
    """Returns the coefficients, and the size against which the error is measured."""
    low, high = map(mp.mpf, fit.interval)
    angles = [mp.pi * (k + 0.5) / NODES for k in range(NODES)]
    values = [fit.function((high + low + (high - low) * mp.cos(angle)) / 2) for angle in angles]
    series = [
        mp.fdot(values, [mp.cos(k * angle) for angle in angles]) * (2 if k else 1) / NODES
        for k in range(NODES)
    ]
    has_root = min(values) < 0 < max(values)
    return series, max(map(abs, values)) / 4 if has_root else min(map(abs, values))


def monomials(series: list[Real], scale: Real, shift: Real) -> list[Real]:
    """Expands a Chebyshev series of `scale * t + shift` in the powers of t."""
    total, previous, current = [0] * len(series), [shift, scale], [1]
    for coefficient in series:
        for power, factor in enumerate(current):
            total[power] += coefficient * factor
        terms = zip([0, *current], [*current, 0], [*previous, 0, 0], strict=False)
        previous, current = current, [2 * (scale * a + shift * b) - c for a, b, c in terms]
    return total


def literal(value: Real, bits: int) -> str:
    return f"{float(value):.16e}" if bits == 53 else f"{float(value):.8e}f"


def wrapped(pieces: list[str]) -> str:
    """Fills lines with the pieces, and breaks none of them."""
    text = " ".join(piece.replace(" ", "~") for piece in pieces)
    indent = " " * 4
    lines = textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent)
    return lines.replace("~", " ")


def print_by_precision(code_for: Callable[[int], str]) -> None:
    double, single = (code_for(bits) for bits in PRECISIONS)
    print(f"#if IS_DOUBLE\n{double}\n#else\n{single}\n#endif")


def print_polynomial(fit: Fit) -> None:
    low, high = map(mp.mpf, fit.interval)
    centre = (low + high) / 2 if fit.is_centred else 0
    series, size = chebyshev_series(fit)

    def horner(bits: int) -> str:
        tolerance = size * mp.mpf(2) ** -(bits + 1)
        terms = next(k for k in range(NODES - 4) if mp.fsum(series[k:], True) < tolerance)
        shift = (2 * centre - low - high) / (high - low)
        *lower, highest = monomials(series[:terms], 2 / (high - low), shift)
        steps = [f"({literal(each, bits)} + t *" for each in lower]
        return wrapped(["return", *steps, literal(highest, bits) + ")" * len(lower) + ";"])

    print(f"\n// Approximates {fit.meaning},\n// with x from {float(low):g} to {float(high):g}.")
    print(f"VECTORIZABLE T F({fit.name}_polynomial)(T x) {{")
    print(f"    const T t = x - L({float(centre)});")
    print_by_precision(horner)
    print("}")


def temme_coefficients(count: int) -> list[Fraction]:
    """Expands eta / mu in the powers of eta, where eta^2 / 2 = mu - log(1 + mu)."""
    # These follow from the derivative of that equation: mu mu' = eta (1 + mu).
    mu = [Fraction(0), Fraction(1)]
    for n in range(2, count + 1):
        products = sum((n + 1 - j) * mu[j] * mu[n + 1 - j] for j in range(2, n))
        mu.append((mu[n - 1] - products) / (n + 1))
    quotient = [Fraction(1)]
    for n in range(1, count):
        quotient.append(-sum((mu[j + 1] * quotient[n - j] for j in range(1, n + 1)), Fraction()))
    return quotient


def print_table(name: str, meaning: str, values: list[Real], count_in_float: int) -> None:
    print(f"\n// {meaning}\nconstant T F({name})[] = {{")
    counts = dict(zip(PRECISIONS, (len(values), count_in_float), strict=True))
    print_by_precision(
        lambda bits: wrapped([f"{literal(v, bits)}," for v in values[: counts[bits]]])
    )
    print("};")


def main() -> None:
    print("// scripts/fit_special_functions.py writes this file.\n// clang-format off")
    for fit in FITS:
        print_polynomial(fit)
    print_table(
        "temme_coefficients",
        "These are the coefficients of eta / mu in the powers of eta, from the first power on.",
        temme_coefficients(30)[1:],
        count_in_float=13,
    )
    print_table(
        "bernoulli_ratios",
        "These are the Bernoulli numbers B(2 k) over (2 k)!, from k = 1 on.",
        [mp.bernoulli(2 * k) / mp.factorial(2 * k) for k in range(1, 13)],
        count_in_float=6,
    )
    print("// clang-format on")


if __name__ == "__main__":
    main()
