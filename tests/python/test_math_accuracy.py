"""The errors of the real math functions over their whole range, and their bits in any loop."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla

pytest_plugins = ["kernel_variants"]

#: The largest errors in ulps that docs/arrays.md gives for the CPU's own functions.
ULPS = {
    "sin": 1, "cos": 1, "tan": 2.5, "exp": 1, "exp2": 1, "expm1": 1.5, "log": 1.25, "log2": 1.5,
    "log10": 1.5, "log1p": 1.25, "sinh": 2.5, "cosh": 2, "tanh": 2.5, "arcsin": 2.5,
    "arccos": 1.5, "arctan": 2, "arctan2": 2, "hypot": 1.5, "power": 1.5,
}  # fmt: skip
COUNT = 2000


@pytest.fixture
def queue(queue_with_variant):
    return queue_with_variant("cpu")


@pytest.fixture(params=["float32", "float64"])
def dtype(request, queue):
    if not queue.device.name.startswith(("pthread", "cpu-")):
        pytest.skip("only PoCL's CPU device is held to these errors")
    if request.param == "float64" and np.finfo(np.longdouble).nmant < 63:
        pytest.skip("the host has no type wider than float64")
    return np.dtype(request.param)


def every_function(x, y):
    functions = [getattr(np, name) for name in ULPS]
    return tuple(function(*(x, y)[: function.nin]) for function in functions)


def arguments(dtype):
    info = np.finfo(dtype)
    rng = np.random.default_rng(7)
    limit = 1.2 * np.log(info.max)

    def uniform(low, high):
        return rng.uniform(low, high, COUNT).astype(dtype)

    def any_bits():
        bits = rng.integers(0, 1 << info.bits, COUNT, dtype=f"u{dtype.itemsize}").view(dtype)
        return np.nan_to_num(bits)

    # Of all numbers of its type, this is the closest to a multiple of pi / 2.
    hardest = 6381956970095103 * 2.0**797 if dtype == np.float64 else 16367173 * 2.0**72
    special = [
        0,
        0.5,
        1,
        2,
        3,
        1 + info.eps,
        info.smallest_subnormal,
        info.max,
        np.inf,
        np.nan,
        hardest,
    ]
    special = np.array(special + [-value for value in special], dtype)
    near_one = uniform(0.5, 2)
    pairs = [
        [grid.ravel() for grid in np.meshgrid(special, special)],
        (any_bits(), any_bits()),
        (any_bits(), uniform(-1, 1)),
        (uniform(-1, 1), uniform(-1, 1)),
        (uniform(-limit, limit), np.rint(uniform(-20, 20))),
        (near_one, uniform(-limit, limit) / np.log(near_one)),
        (rng.integers(1, 1 << 22, COUNT) * (np.pi / 2), uniform(-9, 9)),
    ]
    return [np.concatenate(parts).astype(dtype) for parts in zip(*pairs, strict=True)]


def test_errors_are_small_and_bits_do_not_depend_on_the_loop(queue, dtype):
    fused = cl.fuse(every_function)
    hosts = arguments(dtype)
    x, y = (cla.to_device(queue, host) for host in hosts)
    results = [result.get() for result in fused(x, y)]
    info = np.finfo(dtype)
    with np.errstate(all="ignore"):
        wider = np.longdouble if dtype == np.float64 else np.float64
        exact_results = every_function(*(host.astype(wider) for host in hosts))
        for name, got, exact in zip(ULPS, results, exact_results, strict=True):
            rounded = exact.astype(dtype)
            is_plain = np.isfinite(rounded) & (exact != 0)
            np.testing.assert_array_equal(got[~is_plain], rounded[~is_plain], name)
            assert np.all((np.signbit(got) == np.signbit(rounded)) | np.isnan(rounded)), name
            ulp = np.maximum(
                np.ldexp(wider(info.eps), np.frexp(exact)[1] - 1), info.smallest_subnormal
            )
            assert (abs(got - exact) / ulp)[is_plain].max() <= ULPS[name], name

    # So few elements take the scalar loop. They cover the special values and some of each range.
    for start in [*range(0, 490, 7), *range(490, x.size, 500)]:
        part = slice(start, start + 7)
        for name, got, whole in zip(ULPS, fused(x[part], y[part]), results, strict=True):
            assert got.get().tobytes() == whole[part].tobytes(), name


def test_powers_and_logarithms_of_integers_are_exact(queue, dtype):
    largest = 2 ** (np.finfo(dtype).nmant + 1)
    cases = [
        (base, n, base**n)
        for base in range(-300, 300)
        for n in range(54)
        if abs(base) ** n <= largest
    ]
    bases, exponents, powers = (np.array(column, dtype) for column in zip(*cases, strict=True))
    on_device = cla.to_device(queue, bases) ** cla.to_device(queue, exponents)
    np.testing.assert_array_equal(on_device.get(), powers)
    logarithms = np.log10(on_device).get()
    np.testing.assert_array_equal(logarithms[bases == 10], exponents[bases == 10])


def test_a_cube_is_within_two_ulps_and_keeps_special_values(queue, dtype):
    limits = np.finfo(dtype)
    ordinary = np.random.default_rng(3).uniform(-100, 100, COUNT).astype(dtype)
    special = np.array([0, -0.0, np.inf, -np.inf, np.nan, -limits.max, -limits.tiny], dtype)
    cubes = (cla.to_device(queue, ordinary) ** 3).get()
    np.testing.assert_array_max_ulp(cubes, (ordinary.astype(np.longdouble) ** 3).astype(dtype), 2)
    cubes = (cla.to_device(queue, special) ** 3).get()
    assert str(cubes.tolist()) == "[0.0, -0.0, inf, -inf, nan, -inf, -0.0]"


def test_the_constants_are_what_their_script_writes():
    root = Path(__file__).parents[2]
    written = subprocess.check_output(
        [sys.executable, root / "scripts/fit_simd_math.py"], text=True
    )
    assert written == (root / "src/array/codegen/math/simd_constants.cl").read_text()
