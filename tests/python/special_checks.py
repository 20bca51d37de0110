"""Samples of the special functions' domains, and their errors. Run this to print the errors.

An error counts in units of the dtype's epsilon, times the larger of the exact value and a floor.
The floor is above zero for a function with roots, beside which only the absolute error is small.
"""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np
from comparing import to_host
from mpmath import mp

import anycl as cl
import anycl.array as cla
from anycl.numpy import special


def between(low, high):
    return lambda random, count: random.uniform(low, high, count)


def decades(low, high):
    """Each power of ten between the bounds is as likely."""
    return lambda random, count: 10 ** random.uniform(np.log10(low), np.log10(high), count)


def either(*samplers):
    def sample(random, count):
        choice = random.integers(len(samplers), size=count)
        return np.choose(choice, [each(random, count) for each in samplers])

    return sample


def signed(sampler):
    return lambda random, count: sampler(random, count) * random.choice([-1, 1], count)


def whole(low, high):
    return lambda random, count: random.integers(low, high, count)


def up_to(size):
    """Has both signs, and tiny numbers too."""
    return either(between(-size, size), signed(decades(1e-20, size)))


def positive_up_to(size):
    return either(between(0, size), decades(1e-20, size))


class Sampled(NamedTuple):
    exact: Callable
    domains: tuple
    #: The largest error that a device may have, in float32 and float64 alike.
    bound: float
    floor: Callable = lambda *_: 0


def erfcinv(y):
    if y > 1e-3:
        return mp.erfinv(1 - y)
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / y), mp.sqrt(-mp.log(y)))


def lower_gamma(a, x):
    return mp.gammainc(a, 0, x, regularized=True) if x < a else 1 - upper_gamma(a, x)


def upper_gamma(a, x):
    return mp.gammainc(a, x, mp.inf, regularized=True)


def lower_beta(a, b, x):
    return mp.betainc(a, b, 0, x, regularized=True)


def student(df, t):
    tail = lower_beta(df / 2, 0.5, df / (df + t * t)) / 2
    return tail if t < 0 else 1 - tail


def one(*_):
    return 1


def wave(x):
    return 1 / np.sqrt(np.maximum(abs(x), 1))


PROBABILITY = either(between(0, 1), decades(1e-35, 1))
POSITIVE = positive_up_to(80)
FAR = either(between(0, 30), decades(1e-20, 1e6))
SHAPE = either(between(0, 60), decades(1e-3, 60))
RATE = between(-2, 2)
TENS = decades(1e-3, 1e3)

SAMPLED = {
    "expit": Sampled(lambda x: 1 / (1 + mp.exp(-x)), (up_to(80),), 6),
    "logit": Sampled(lambda p: mp.log(p / (1 - p)), (PROBABILITY,), 6),
    "log_expit": Sampled(lambda x: -mp.log1p(mp.exp(-x)), (up_to(80),), 6),
    "exprel": Sampled(lambda x: mp.expm1(x) / x, (up_to(80),), 6),
    "expm1": Sampled(mp.expm1, (up_to(80),), 3),
    "log1p": Sampled(mp.log1p, (either(up_to(1), POSITIVE),), 2),
    "cosm1": Sampled(lambda x: -2 * mp.sin(x / 2) ** 2, (between(-80, 80),), 10),
    "exp2": Sampled(lambda x: 2**x, (up_to(80),), 3),
    "exp10": Sampled(lambda x: 10**x, (up_to(30),), 3),
    "cbrt": Sampled(lambda x: mp.sign(x) * mp.cbrt(abs(x)), (up_to(80),), 2),
    "xlogy": Sampled(lambda x, y: x * mp.log(y), (RATE, POSITIVE), 4),
    "xlog1py": Sampled(lambda x, y: x * mp.log1p(y), (RATE, POSITIVE), 4),
    "entr": Sampled(lambda x: -x * mp.log(x), (POSITIVE,), 4),
    "rel_entr": Sampled(lambda x, y: x * mp.log(x / y), (POSITIVE, POSITIVE), 6),
    "kl_div": Sampled(
        lambda x, y: x * mp.log(x / y) - x + y, (TENS, TENS), 6, lambda x, y: abs(x - y)
    ),
    "huber": Sampled(
        lambda d, r: r * r / 2 if abs(r) <= d else d * (abs(r) - d / 2), (TENS, signed(TENS)), 2
    ),
    "pseudo_huber": Sampled(lambda d, r: d * d * (mp.hypot(1, r / d) - 1), (TENS, signed(TENS)), 8),
    "boxcox": Sampled(lambda x, k: mp.powm1(x, k) / k, (TENS, RATE), 32),
    "boxcox1p": Sampled(lambda x, k: mp.powm1(1 + x, k) / k, (TENS, RATE), 32),
    "inv_boxcox": Sampled(lambda y, k: (1 + k * y) ** (1 / k), (between(0, 9), between(0, 2)), 32),
    "inv_boxcox1p": Sampled(
        lambda y, k: mp.powm1(1 + k * y, 1 / k), (between(0, 9), between(0, 2)), 32
    ),
    "erf": Sampled(mp.erf, (up_to(6),), 16),
    "erfc": Sampled(mp.erfc, (up_to(9),), 16),
    "erfcx": Sampled(lambda x: mp.exp(x * x) * mp.erfc(x), (either(up_to(9), FAR),), 8),
    "erfinv": Sampled(mp.erfinv, (up_to(1),), 6),
    "erfcinv": Sampled(erfcinv, (either(PROBABILITY, between(1, 2)),), 6),
    "ndtr": Sampled(mp.ncdf, (up_to(12),), 8),
    "log_ndtr": Sampled(
        lambda x: mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x)),
        (either(up_to(12), between(-1000, 0)),),
        8,
    ),
    "ndtri": Sampled(lambda p: -mp.sqrt(2) * erfcinv(2 * p), (PROBABILITY,), 6),
    "gamma": Sampled(mp.gamma, (up_to(30),), 16),
    "gammaln": Sampled(lambda x: mp.log(abs(mp.gamma(x))), (either(up_to(30), FAR),), 16, one),
    "loggamma": Sampled(mp.loggamma, (FAR,), 16, one),
    "gammasgn": Sampled(lambda x: mp.sign(mp.gamma(x)), (up_to(30),), 0),
    "rgamma": Sampled(mp.rgamma, (up_to(30),), 20),
    "digamma": Sampled(mp.digamma, (either(up_to(30), FAR),), 16, lambda x: x < 0),
    "beta": Sampled(mp.beta, (SHAPE, SHAPE), 200),
    "betaln": Sampled(lambda a, b: mp.log(mp.beta(a, b)), (FAR, FAR), 64, one),
    "binom": Sampled(
        mp.binomial, (either(whole(0, 100), SHAPE), either(whole(0, 50), between(-9, 9))), 400
    ),
    "gammainc": Sampled(lower_gamma, (SHAPE, SHAPE), 1000),
    "gammaincc": Sampled(upper_gamma, (SHAPE, SHAPE), 250),
    "betainc": Sampled(lower_beta, (SHAPE, SHAPE, between(0, 1)), 1000, lambda a, b, x: b < 0.1),
    "betaincc": Sampled(
        lambda a, b, x: lower_beta(b, a, 1 - x),
        (between(1, 60), between(1, 60), between(0, 1)),
        400,
    ),
    "chdtr": Sampled(
        lambda v, x: lower_gamma(v / 2, x / 2), (whole(1, 100), positive_up_to(150)), 1000
    ),
    "chdtrc": Sampled(
        lambda v, x: upper_gamma(v / 2, x / 2), (whole(1, 100), positive_up_to(150)), 400
    ),
    "stdtr": Sampled(student, (decades(0.5, 1e4), up_to(8)), 250),
    "exp1": Sampled(mp.e1, (POSITIVE,), 32),
    "expi": Sampled(mp.ei, (up_to(80),), 32, lambda x: (x > 0) & (x < 1)),
    "zeta": Sampled(mp.zeta, (up_to(30),), 100),
    "hurwitz_zeta": Sampled(mp.zeta, (between(1, 8), TENS), 24),
    "i0": Sampled(lambda x: mp.besseli(0, x), (up_to(80),), 12),
    "i1": Sampled(lambda x: mp.besseli(1, x), (up_to(80),), 12),
    "i0e": Sampled(lambda x: mp.besseli(0, x) / mp.exp(abs(x)), (signed(FAR),), 12),
    "i1e": Sampled(lambda x: mp.besseli(1, x) / mp.exp(abs(x)), (signed(FAR),), 12),
    "k0": Sampled(lambda x: mp.besselk(0, x), (POSITIVE,), 8),
    "k1": Sampled(lambda x: mp.besselk(1, x), (POSITIVE,), 8),
    "k0e": Sampled(lambda x: mp.besselk(0, x) * mp.exp(x), (FAR,), 8),
    "k1e": Sampled(lambda x: mp.besselk(1, x) * mp.exp(x), (FAR,), 8),
    "j0": Sampled(mp.j0, (signed(FAR),), 12, wave),
    "j1": Sampled(mp.j1, (signed(FAR),), 12, lambda x: np.minimum(abs(x) / 2, wave(x))),
    "y0": Sampled(lambda x: mp.bessely(0, x), (FAR,), 16, wave),
    "y1": Sampled(lambda x: mp.bessely(1, x), (FAR,), 16, wave),
    "jv": Sampled(
        mp.besselj,
        (either(whole(-40, 40), between(-10, 40)), either(between(0, 60), TENS)),
        100,
        lambda v, x: wave(x) * (x > abs(v) / 2),
    ),
}

SPECIAL_FUNCTIONS = SAMPLED.keys()


def function_of(name):
    return special.zeta if name == "hurwitz_zeta" else getattr(special, name)


def samples_of(name, dtype, count):
    random = np.random.default_rng(list(name.encode()))
    return [each(random, count).astype(dtype) for each in SAMPLED[name].domains]


def _fused(names):
    def every(*arrays):
        rest = iter(arrays)
        return [function_of(name)(*islice(rest, len(SAMPLED[name].domains))) for name in names]

    return cl.fuse(every)


def on_device(queue, inputs_by_name):
    """Returns each function's results. They are fused in groups, each of which costs one build."""
    names, results = list(inputs_by_name), {}
    for first in range(0, len(names), 8):
        group = names[first : first + 8]
        arrays = [cla.to_device(queue, each) for name in group for each in inputs_by_name[name]]
        results |= zip(group, to_host(_fused(group)(*arrays)), strict=True)
    return results


def errors_of(name, inputs, got):
    """Leaves out the samples whose exact result is beyond the normal range of the dtype."""
    limits = np.finfo(got.dtype)
    with mp.workdps(30):
        exact = [
            SAMPLED[name].exact(*map(mp.mpf, each))
            for each in zip(*(x.tolist() for x in inputs), strict=True)
        ]
        errors = np.array(
            [abs(ours - each) for ours, each in zip(got.tolist(), exact, strict=True)], float
        )
    sizes = np.maximum(abs(np.array(exact, float)), SAMPLED[name].floor(*inputs))
    is_normal = (sizes > limits.smallest_normal / limits.eps) & (sizes < limits.max)
    return np.where(is_normal, errors, 0) / np.where(is_normal, sizes * limits.eps, 1)


def largest_errors(queue, names, dtype, count):
    """Maps each name to its largest error, and the arguments that have it."""
    inputs = {name: samples_of(name, dtype, count) for name in names}
    largest = {}
    for name, got in on_device(queue, inputs).items():
        errors = errors_of(name, inputs[name], got)
        largest[name] = float(errors.max()), [each[errors.argmax()].item() for each in inputs[name]]
    return largest


if __name__ == "__main__":
    queue = cl.CommandQueue(cl.create_some_context())
    singles, doubles = (largest_errors(queue, SAMPLED, dtype, 500) for dtype in ("f4", "f8"))
    for name in SAMPLED:
        print(f"{name:16}{singles[name][0]:8.1f}{doubles[name][0]:8.1f}")
