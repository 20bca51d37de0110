#!/usr/bin/env python3
"""Prints src/array/codegen/math/simd_constants.cl, the numbers behind the CPU's math functions.

Each polynomial interpolates a function at Chebyshev nodes, which is close to the minimax fit. The
functions are summed from their Taylor series in exact rational arithmetic.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

#: The bits of each type's significand.
PRECISION = {"float": 24, "double": 53}


def inverse_tangent(denominator: int, hyperbolic: bool = False) -> Fraction:
    """Returns the arctangent of 1 / denominator, to about 1400 bits."""
    one = 1 << 1420
    sign = 1 if hyperbolic else -1
    terms = (sign**k * (one // ((2 * k + 1) * denominator ** (2 * k + 1))) for k in range(450))
    return Fraction(sum(terms), one)


PI = 16 * inverse_tangent(5) - 4 * inverse_tangent(239)
LN2 = 2 * inverse_tangent(3, hyperbolic=True)
LN10 = 3 * LN2 + 2 * inverse_tangent(9, hyperbolic=True)


class Polynomial(NamedTuple):
    name: str
    meaning: str
    taylor_coefficient: Callable[[int], Fraction]
    interval: tuple[float, float]
    #: The number of coefficients for each type that uses the polynomial.
    terms: dict[str, int]


POLYNOMIALS = [
    Polynomial(
        "exp",
        "(exp(x) - 1 - x) / x^2",
        lambda k: Fraction(1, math.factorial(k + 2)),
        (-0.3467, 0.3467),
        {"float": 6, "double": 11},
    ),
    Polynomial(
        "log",
        "(log(1 + x) - x) / x^2",
        lambda k: Fraction((-1) ** (k + 1), k + 2),
        (-0.293, 0.4143),
        {"float": 9},
    ),
    Polynomial(
        "atanh",
        "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, for x = s^2",
        lambda k: Fraction(2, 2 * k + 5),
        (0, 0.02944),
        {"float": 3, "double": 7},
    ),
    Polynomial(
        "sinpi",
        "sin(pi s) / s, for x = s^2",
        lambda k: (-1) ** k * Fraction(float(PI)) ** (2 * k + 1) / math.factorial(2 * k + 1),
        (0, 0.36),
        {"double": 6},
    ),
    Polynomial(
        "sin",
        "(sin(s) - s) / s^3, for x = s^2",
        lambda k: Fraction((-1) ** (k + 1), math.factorial(2 * k + 3)),
        (0, 0.617),
        {"double": 7},
    ),
    Polynomial(
        "cos",
        "(cos(s) - 1 + s^2 / 2) / s^4, for x = s^2",
        lambda k: Fraction((-1) ** k, math.factorial(2 * k + 4)),
        (0, 0.617),
        {"double": 6},
    ),
    Polynomial(
        "atan",
        "(atan(s) - s) / s^3, for x = s^2",
        lambda k: Fraction((-1) ** (k + 1), 2 * k + 3),
        (0, 0.25),
        {"float": 6, "double": 13},
    ),
    Polynomial(
        "asin",
        "(asin(s) - s) / s^3, for x = s^2",
        lambda k: Fraction(math.comb(2 * k + 2, k + 1), 4 ** (k + 1) * (2 * k + 3)),
        (0, 0.25),
        {"float": 6, "double": 13},
    ),
]

#: Each constant's value, and whether its products with an exponent must be exact.
CONSTANTS = {
    "LN2": (LN2, True),
    "LOG10_2": (LN2 / LN10, True),
    "LOG2_E": (1 / LN2, False),
    "LOG10_E": (1 / LN10, False),
    "HALF_PI": (PI / 2, False),
    "TWO_THIRDS": (Fraction(2, 3), False),
}


def rounded(value: Fraction, bits: int) -> Fraction:
    unit = Fraction(2) ** (math.frexp(value)[1] - bits)
    return round(value / unit) * unit


def literal(value: Fraction, ctype: str) -> str:
    significand, exponent = float(rounded(value, PRECISION[ctype])).hex().split("p")
    return f"{significand.rstrip('0')}p{exponent}{'f' if ctype == 'float' else ''}"


def fit(polynomial: Polynomial, terms: int) -> list[Fraction]:
    """Returns the coefficients, with the highest power's first."""
    low, high = polynomial.interval
    nodes = [
        Fraction(low + (high - low) * math.cos(math.pi * (2 * k + 1) / (4 * terms)) ** 2)
        for k in range(terms)
    ]
    series = [polynomial.taylor_coefficient(k) for k in range(60)]
    differences = [sum((c * x**k for k, c in enumerate(series)), Fraction()) for x in nodes]
    for order in range(1, terms):
        for k in range(terms - 1, order - 1, -1):
            differences[k] = (differences[k] - differences[k - 1]) / (nodes[k] - nodes[k - order])
    coefficients = [differences[-1]]
    for node, difference in zip(nodes[-2::-1], differences[-2::-1], strict=True):
        coefficients.append(difference)
        for k in range(len(coefficients) - 1, 0, -1):
            coefficients[k] -= node * coefficients[k - 1]
    return coefficients


def as_doubles(value: Fraction, count: int) -> str:
    """Returns a list of literals whose sum is the value."""
    parts = []
    for _ in range(count):
        parts.append(literal(value, "double"))
        value -= rounded(value, PRECISION["double"])
    return ", ".join(parts)


def centred_remainder(value: Fraction, modulus: Fraction) -> Fraction:
    return value - round(value / modulus) * modulus


def main() -> None:
    print("// scripts/fit_simd_math.py writes this file.\n// clang-format off")
    print("\n// Each constant is the sum of its high and low parts.")
    for name, (value, is_short) in CONSTANTS.items():
        for ctype, bits in PRECISION.items():
            spare_bits = {"float": 9, "double": 12}[ctype] if is_short else 0
            high = rounded(value, bits - spare_bits)
            print(f"#define ANYCL_{name}_{ctype} {literal(high, ctype)}")
            print(f"#define ANYCL_{name}_LOW_{ctype} {literal(value - high, ctype)}")

    for polynomial in POLYNOMIALS:
        start, end = polynomial.interval
        print(f"\n// Approximates {polynomial.meaning}, with x from {start} to {end}.")
        for ctype, terms in polynomial.terms.items():
            first, *others = (literal(c, ctype) for c in fit(polynomial, terms))
            print(f"ANYCL_SIMD {ctype} simd_{polynomial.name}_polynomial({ctype} x) {{")
            print(f"    {ctype} sum = {first};")
            for coefficient in others:
                print(f"    sum = simd_fma(sum, x, {coefficient});")
            print("    return sum;\n}")

    print("\n// These are 1 / pi, less the bits that give whole turns for floats from 2^N on.")
    for exponent in (0, 50, 76, 102):
        window = centred_remainder(1 / PI, Fraction(2) ** (24 - exponent))
        print(f"#define ANYCL_INVERSE_PI_FROM_{exponent} {as_doubles(window, 2)}")

    print("\n// Row k is 2^(32 k) times 2 / pi, less the bits that give whole turns for doubles")
    print("// from 2^(32 k) on.\nconstant double simd_two_over_pi[32][4] = {")
    for row in range(32):
        window = centred_remainder(2 ** (32 * row) * 2 / PI, Fraction(2**54))
        print(f"    {{{as_doubles(window, 4)}}},")
    print("};\n// clang-format on")


if __name__ == "__main__":
    main()
