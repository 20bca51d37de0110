"""Random arrays that are drawn on the device, with the interface of `numpy.random`.

A seed gives the same numbers on every device up to rounding, but not those that NumPy gives.
"""

from __future__ import annotations

import typing as _typing

# These hold a generator's state, which stays on the host.
from numpy.random import MT19937, PCG64, PCG64DXSM, SFC64, BitGenerator, Philox, SeedSequence

from anycl.array._on_demand.random.generator import Generator, default_rng
from anycl.array._on_demand.random.legacy import RandomState, global_state as _global_state
from anycl.numpy import _missing

beta = _global_state.beta
binomial = _global_state.binomial
bytes = _global_state.bytes
chisquare = _global_state.chisquare
choice = _global_state.choice
dirichlet = _global_state.dirichlet
exponential = _global_state.exponential
f = _global_state.f
gamma = _global_state.gamma
geometric = _global_state.geometric
get_state = _global_state.get_state
gumbel = _global_state.gumbel
hypergeometric = _global_state.hypergeometric
laplace = _global_state.laplace
logistic = _global_state.logistic
lognormal = _global_state.lognormal
logseries = _global_state.logseries
multinomial = _global_state.multinomial
multivariate_normal = _global_state.multivariate_normal
negative_binomial = _global_state.negative_binomial
noncentral_chisquare = _global_state.noncentral_chisquare
noncentral_f = _global_state.noncentral_f
normal = _global_state.normal
pareto = _global_state.pareto
permutation = _global_state.permutation
poisson = _global_state.poisson
power = _global_state.power
rand = _global_state.rand
randint = _global_state.randint
randn = _global_state.randn
random = _global_state.random
random_integers = _global_state.random_integers
random_sample = _global_state.random_sample
rayleigh = _global_state.rayleigh
seed = _global_state.seed
set_state = _global_state.set_state
shuffle = _global_state.shuffle
standard_cauchy = _global_state.standard_cauchy
standard_exponential = _global_state.standard_exponential
standard_gamma = _global_state.standard_gamma
standard_normal = _global_state.standard_normal
standard_t = _global_state.standard_t
triangular = _global_state.triangular
uniform = _global_state.uniform
vonmises = _global_state.vonmises
wald = _global_state.wald
weibull = _global_state.weibull
zipf = _global_state.zipf

# These are second names.
ranf = random_sample
sample = random_sample

__all__ = [
    "MT19937",
    "PCG64",
    "PCG64DXSM",
    "SFC64",
    "BitGenerator",
    "Generator",
    "Philox",
    "RandomState",
    "SeedSequence",
    "beta",
    "binomial",
    "bytes",
    "chisquare",
    "choice",
    "default_rng",
    "dirichlet",
    "exponential",
    "f",
    "gamma",
    "geometric",
    "get_state",
    "gumbel",
    "hypergeometric",
    "laplace",
    "logistic",
    "lognormal",
    "logseries",
    "multinomial",
    "multivariate_normal",
    "negative_binomial",
    "noncentral_chisquare",
    "noncentral_f",
    "normal",
    "pareto",
    "permutation",
    "poisson",
    "power",
    "rand",
    "randint",
    "randn",
    "random",
    "random_integers",
    "random_sample",
    "ranf",
    "rayleigh",
    "sample",
    "seed",
    "set_state",
    "shuffle",
    "standard_cauchy",
    "standard_exponential",
    "standard_gamma",
    "standard_normal",
    "standard_t",
    "triangular",
    "uniform",
    "vonmises",
    "wald",
    "weibull",
    "zipf",
]

if not _typing.TYPE_CHECKING:  # Type checkers would accept any name.

    def __getattr__(name: str) -> _typing.Any:
        _missing.refuse(__name__, name)
