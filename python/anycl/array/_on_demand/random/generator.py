"""NumPy's Generator and default_rng()."""

from __future__ import annotations

import copy
from operator import index
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from anycl.array._axes import as_axis
from anycl.array._default_device import DeviceLike, queue_for
from anycl.array._dtypes import is_number
from anycl.array._host import as_array, stack_or_convert, store_in_out
from anycl.array._on_demand.random import covariance
from anycl.array._on_demand.random.distributions import Distributions, Size
from anycl.array._on_demand.random.source import Source, are_numbers, host_seed
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

# Libraries test for this class. Its overloads, which return host arrays, do not describe ours.
_NumpyGenerator: Any = np.random.Generator


class Generator(Distributions, _NumpyGenerator):  # type: ignore[misc]
    """Draws random arrays on a device. default_rng() makes one from a seed.

    Its state is `bit_generator`. An array goes where the parameters are, or else to `device`, which
    by default is the default device at the time of the draw. A pickle does not keep `device`.
    """

    def __init__(self, bit_generator: np.random.BitGenerator, *, device: DeviceLike = None) -> None:
        super().__init__(bit_generator)
        queue = None if device is None else queue_for(device)
        self._source = Source(np.random.Generator(bit_generator), queue)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.bit_generator,)

    def __copy__(self) -> Self:
        return type(self)(self.bit_generator, device=self._source.device)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(copy.deepcopy(self.bit_generator, memo), device=self._source.device)

    def spawn(self, n_children: int) -> list[Self]:
        """Returns new generators, which are independent of this one and of each other."""
        children = self.bit_generator.spawn(n_children)
        return [type(self)(child, device=self._source.device) for child in children]

    def random(self, size: Size = None, dtype: DTypeLike = np.float64, out: Any = None) -> Any:
        """Draws uniform numbers from [0, 1), in float32 or float64."""
        if size is None and out is None:
            return self._source.host.random(None, dtype)
        return self._source.draw_as("uniform", size, dtype, out, 0.0, 1.0)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike = np.float64, out: Any = None
    ) -> Any:
        """Draws normal numbers with the mean 0 and the standard deviation 1."""
        if size is None and out is None:
            return self._source.host.standard_normal(None, dtype)
        return self._source.draw_as("normal", size, dtype, out, 0.0, 1.0)

    def standard_exponential(
        self, size: Size = None, dtype: DTypeLike = np.float64, method: str = "zig", out: Any = None
    ) -> Any:
        """Draws exponential numbers with the mean 1. The device inverts, whatever the `method`."""
        if size is None and out is None:
            return self._source.host.standard_exponential(None, dtype, method)
        return self._source.draw_as("exponential", size, dtype, out, 1.0)

    def standard_gamma(
        self, shape: ArrayLike, size: Size = None, dtype: DTypeLike = np.float64, out: Any = None
    ) -> Any:
        """Draws from the gamma distribution with the scale 1."""
        if size is None and out is None and are_numbers(shape):
            return self._source.host.standard_gamma(shape, None, dtype)
        return self._source.draw_as("gamma", size, dtype, out, shape, 1.0)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Any:
        """Draws integers from [`low`, `high`), or without `high` from [0, `low`).

        With `endpoint`, the upper bound is included.
        """
        if size is None and are_numbers(low, high):
            return self._source.host.integers(low, high, None, dtype, endpoint)
        return self._source.integers(low, high, size, dtype, endpoint)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> Array:
        """Draws normal vectors along a new last axis. `cov` is factorised on the host."""
        return covariance.multivariate_normal(
            self._source, mean, cov, size, check_valid, tol, method
        )

    def multivariate_hypergeometric(
        self, colors: ArrayLike, nsample: int, size: Size = None, method: str = "marginals"
    ) -> Array:
        """Counts the items of each colour among `nsample` that are taken without replacement."""
        if method not in ("marginals", "count"):
            raise ValueError(f"`method` is 'marginals' or 'count', but got {method!r}")
        if are_numbers(colors) or not hasattr(nsample, "__index__"):
            raise ValueError("`colors` must be a vector of integers, and `nsample` an integer")
        return self._source.on_device("multivariate_hypergeometric", size, colors, index(nsample))

    def choice(
        self,
        a: Any,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        """Chooses slices of `a` along an axis, or numbers below `a` if that is an integer.

        `p` has their probabilities. The choices come in a random order, whatever `shuffle` says.
        """
        return self._source.choice(a, size, replace, p, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        """Returns the slices of `x` along an axis, or the numbers below `x`, in a random order."""
        return self._source.permutation(x, axis)

    def permuted(self, x: Any, *, axis: int | None = None, out: Any = None) -> Any:
        """Gives each line along an axis a random order of its own, or without one mixes all."""
        items = stack_or_convert(x)
        if isinstance(items, np.ndarray) and not is_number(items.dtype):
            return self._source.host.permuted(items, axis=axis, out=out)
        if not isinstance(out, Array | np.ndarray | None):
            raise TypeError(f"`out` must be an array, but got {type(out).__name__}")
        place = self._source.place_for(items, out)
        result = self._source.sampler(place).permuted(as_array(items, place), as_axis(axis))
        return store_in_out(result, out, "safe")

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Puts the slices of an array along an axis, or the items of a list, in a random order."""
        if isinstance(x, Array):
            self._source.shuffle(x, axis)
        else:
            self._source.host.shuffle(x, axis)


def default_rng(seed: Any = None, *, device: DeviceLike = None) -> Generator:
    """Returns a Generator for a seed, or without one for the system's entropy.

    The seed is an integer of any size, a sequence of them or a SeedSequence. A BitGenerator or
    another Generator shares its state with the result.
    """
    if isinstance(seed, Generator) and device is None:
        return seed
    return Generator(np.random.default_rng(host_seed(seed)).bit_generator, device=device)
