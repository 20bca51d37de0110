"""NumPy's older interface: RandomState, and the functions of the module `numpy.random`."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from anycl._runtime.errors import warn
from anycl.array._default_device import DeviceLike, queue_for
from anycl.array._host import stack_or_convert
from anycl.array._on_demand.random import covariance
from anycl.array._on_demand.random.distributions import Distributions, Size
from anycl.array._on_demand.random.source import Source, are_numbers, host_seed
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

# Libraries test for this class. Its overloads, which return host arrays, do not describe ours.
_NumpyRandomState: Any = np.random.RandomState


class LegacyDistributions(Distributions):
    """The methods of RandomState that are also functions of the module."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def seed(self, seed: Any = None) -> None:
        """Restarts from an integer below 2**32, a sequence of them, or the system's entropy."""
        self._source.host.seed(host_seed(seed))

    def get_state(self, legacy: bool = True) -> Any:
        """Returns the state, in NumPy's form."""
        return self._source.host.get_state(legacy)

    def set_state(self, state: Any) -> None:
        """Goes back to a state from get_state()."""
        self._source.host.set_state(state)

    def random_sample(self, size: Size = None) -> Any:
        """Draws uniform numbers from [0, 1)."""
        if size is None:
            return self._source.host.random_sample()
        return self._source.on_device("uniform", size, 0.0, 1.0)

    def random(self, size: Size = None) -> Any:
        """Draws uniform numbers from [0, 1)."""
        return self.random_sample(size)

    def rand(self, *args: int) -> Any:
        """Draws uniform numbers from [0, 1). The arguments are the lengths of the axes."""
        return self.random_sample(args or None)

    def randn(self, *args: int) -> Any:
        """Draws standard normal numbers. The arguments are the lengths of the axes."""
        return self.standard_normal(args or None)

    def standard_normal(self, size: Size = None) -> Any:
        """Draws normal numbers with the mean 0 and the standard deviation 1."""
        return self.normal(size=size)

    def standard_exponential(self, size: Size = None) -> Any:
        """Draws exponential numbers with the mean 1."""
        return self.exponential(size=size)

    def standard_gamma(self, shape: ArrayLike, size: Size = None) -> Any:
        """Draws from the gamma distribution with the scale 1."""
        return self.gamma(shape, size=size)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws uniform numbers between `low` and `high`, which may be in either order."""
        if size is None and are_numbers(low, high):
            return self._source.host.uniform(low, high)
        bounds: Any = stack_or_convert(low), stack_or_convert(high)
        return super().uniform(np.minimum(*bounds), np.maximum(*bounds), size)

    def randint(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size = None,
        dtype: DTypeLike = int,
    ) -> Any:
        """Draws integers from [`low`, `high`), or without `high` from [0, `low`)."""
        if size is None and are_numbers(low, high):
            return self._source.host.randint(low, high, None, dtype)
        return self._source.integers(low, high, size, dtype, endpoint=False)

    def random_integers(self, low: int, high: int | None = None, size: Size = None) -> Any:
        """Draws integers from [`low`, `high`], or from [1, `low`]. NumPy has deprecated it."""
        warn("random_integers() is deprecated; call randint()", DeprecationWarning)
        low, high = (1, low) if high is None else (low, high)
        return self.randint(low, int(high) + 1, size)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
    ) -> Array:
        """Draws normal vectors along a new last axis. `cov` is factorised on the host."""
        return covariance.multivariate_normal(
            self._source, mean, cov, size, check_valid, tol, "svd"
        )

    def choice(
        self, a: Any, size: Size = None, replace: bool = True, p: ArrayLike | None = None
    ) -> Any:
        """Chooses elements of a vector, or numbers below an integer, with the probabilities `p`."""
        items = stack_or_convert(a)
        if items.ndim > 1:
            raise ValueError(f"`a` is a vector or an integer, but has the shape {items.shape}")
        return self._source.choice(items, size, replace, p, 0)

    def permutation(self, x: Any) -> Any:
        """Returns the rows of `x`, or the numbers below `x`, in a random order."""
        return self._source.permutation(x, 0)

    def shuffle(self, x: Any) -> None:
        """Puts the rows of an array, or the items of a list, in a random order."""
        if isinstance(x, Array):
            self._source.shuffle(x, 0)
        else:
            self._source.host.shuffle(x)


class RandomState(LegacyDistributions, _NumpyRandomState):  # type: ignore[misc]
    """NumPy's older generator, for arrays on a device. `device` is that of a Generator.

    `seed` is what seed() takes, or a BitGenerator.
    """

    def __init__(self, seed: Any = None, *, device: DeviceLike = None) -> None:
        host: Any = np.random.RandomState(host_seed(seed))
        _NumpyRandomState.__init__(self, host._bit_generator)
        super().__init__(Source(host, None if device is None else queue_for(device)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._bit_generator,), self.get_state(legacy=False)

    def __setstate__(self, state: Any) -> None:
        self.set_state(state)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = type(self)(copy.deepcopy(self._bit_generator, memo), device=self._source.device)
        twin.set_state(self.get_state(legacy=False))
        return twin

    def tomaxint(self, size: Size = None) -> Any:
        """Draws integers from 0 up to and including the largest int64."""
        return self.randint(0, 2**63, size, np.int64)


#: The module's functions share NumPy's global state, so that seed() also fixes the numbers of the
#: libraries that a program calls.
global_state = LegacyDistributions(Source(np.random))
