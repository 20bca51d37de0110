"""The distributions that Generator and RandomState share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from anycl._runtime.host_arrays import Shape
from anycl.array._on_demand.random.source import Source, are_numbers
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Size: TypeAlias = Shape | None


class Distributions:
    """Parameters are numbers or arrays that broadcast to `size`, by default to their common shape.

    The result is an array on the device. Without `size` and without arrays, it is a Python number.
    """

    _source: Source

    def bytes(self, length: int) -> Any:
        """Returns `length` random bytes. They are made on the host."""
        return self._source.host.bytes(length)

    def dirichlet(self, alpha: ArrayLike, size: Size = None) -> Array:
        """Draws vectors that add up to 1, along a new last axis. `alpha` has their shapes."""
        if are_numbers(alpha):
            raise TypeError("`alpha` must be a vector, but got a number")
        return self._source.on_device("dirichlet", size, alpha)

    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Size = None) -> Array:
        """Counts the outcomes of `n` trials, for each probability in the last axis of `pvals`."""
        if are_numbers(pvals):
            raise ValueError("`pvals` must have at least one dimension")
        return self._source.on_device("multinomial", size, n, pvals)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Size = None) -> Any:
        """Draws from the beta distribution on [0, 1], with the positive shapes `a` and `b`."""
        return self._source.draw("beta", size, a, b)

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> Any:
        """Counts the successes in `n` trials, each of which has the probability `p`."""
        return self._source.draw("binomial", size, n, p)

    def chisquare(self, df: ArrayLike, size: Size = None) -> Any:
        """Draws from the chi-square distribution with `df` degrees of freedom."""
        return self._source.draw("chisquare", size, df)

    def exponential(self, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from the exponential distribution whose mean is `scale`."""
        return self._source.draw("exponential", size, scale)

    def f(self, dfnum: ArrayLike, dfden: ArrayLike, size: Size = None) -> Any:
        """Draws from the F distribution with these degrees of freedom."""
        return self._source.draw("f", size, dfnum, dfden)

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from the gamma distribution, whose mean is `shape * scale`."""
        return self._source.draw("gamma", size, shape, scale)

    def geometric(self, p: ArrayLike, size: Size = None) -> Any:
        """Counts the trials up to and including the first success, of the probability `p`."""
        return self._source.draw("geometric", size, p)

    def gumbel(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from Gumbel's distribution of maxima, whose mode is `loc`."""
        return self._source.draw("gumbel", size, loc, scale)

    def hypergeometric(
        self, ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, size: Size = None
    ) -> Any:
        """Counts the good items among `nsample` that are taken without replacement."""
        return self._source.draw("hypergeometric", size, ngood, nbad, nsample)

    def laplace(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from the Laplace, or double exponential, distribution around `loc`."""
        return self._source.draw("laplace", size, loc, scale)

    def logistic(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from the logistic distribution around `loc`."""
        return self._source.draw("logistic", size, loc, scale)

    def lognormal(self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws numbers whose logarithm is normal, with this mean and standard deviation."""
        return self._source.draw("lognormal", size, mean, sigma)

    def logseries(self, p: ArrayLike, size: Size = None) -> Any:
        """Draws integers k from 1 on, with probabilities in proportion to `p**k / k`."""
        return self._source.draw("logseries", size, p)

    def negative_binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> Any:
        """Counts the failures before the `n`th success, of the probability `p`."""
        return self._source.draw("negative_binomial", size, n, p)

    def noncentral_chisquare(self, df: ArrayLike, nonc: ArrayLike, size: Size = None) -> Any:
        """Draws from the chi-square distribution with the noncentrality `nonc`."""
        return self._source.draw("noncentral_chisquare", size, df, nonc)

    def noncentral_f(
        self, dfnum: ArrayLike, dfden: ArrayLike, nonc: ArrayLike, size: Size = None
    ) -> Any:
        """Draws from the F distribution whose numerator has the noncentrality `nonc`."""
        return self._source.draw("noncentral_f", size, dfnum, dfden, nonc)

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws normal numbers with the mean `loc` and the standard deviation `scale`."""
        return self._source.draw("normal", size, loc, scale)

    def pareto(self, a: ArrayLike, size: Size = None) -> Any:
        """Draws from the Pareto distribution of the shape `a` that starts at 0 (Lomax)."""
        return self._source.draw("pareto", size, a)

    def poisson(self, lam: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from the Poisson distribution whose mean is `lam`."""
        return self._source.draw("poisson", size, lam)

    def power(self, a: ArrayLike, size: Size = None) -> Any:
        """Draws from [0, 1], with the density `a * x**(a - 1)`."""
        return self._source.draw("power", size, a)

    def rayleigh(self, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws from the Rayleigh distribution whose mode is `scale`."""
        return self._source.draw("rayleigh", size, scale)

    def standard_cauchy(self, size: Size = None) -> Any:
        """Draws from the Cauchy distribution around 0, whose quartiles are -1 and 1."""
        return self._source.draw("standard_cauchy", size)

    def standard_t(self, df: ArrayLike, size: Size = None) -> Any:
        """Draws from Student's t distribution with `df` degrees of freedom."""
        return self._source.draw("standard_t", size, df)

    def triangular(
        self, left: ArrayLike, mode: ArrayLike, right: ArrayLike, size: Size = None
    ) -> Any:
        """Draws with a density that rises from `left` to `mode`, and falls to `right`."""
        return self._source.draw("triangular", size, left, mode, right)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Any:
        """Draws uniform numbers from [`low`, `high`). Rounding may give `high` itself."""
        return self._source.draw("uniform", size, low, high)

    def vonmises(self, mu: ArrayLike, kappa: ArrayLike, size: Size = None) -> Any:
        """Draws angles from -pi to pi around `mu`, with the concentration `kappa`."""
        return self._source.draw("vonmises", size, mu, kappa)

    def wald(self, mean: ArrayLike, scale: ArrayLike, size: Size = None) -> Any:
        """Draws from the Wald, or inverse Gaussian, distribution."""
        return self._source.draw("wald", size, mean, scale)

    def weibull(self, a: ArrayLike, size: Size = None) -> Any:
        """Draws from the Weibull distribution of the shape `a`, with the scale 1."""
        return self._source.draw("weibull", size, a)

    def zipf(self, a: ArrayLike, size: Size = None) -> Any:
        """Draws integers k from 1 on, with probabilities in proportion to `k**-a`."""
        return self._source.draw("zipf", size, a)
