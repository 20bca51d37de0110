// NumPy's random distributions, drawn on the device.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include <anycl/array/array.hpp>

namespace anycl {

namespace engine {
class Draw;
}  // namespace engine

/// Holds the further arguments of a draw, as in `sampler.gamma(2, 1, {.size = 1000})`.
struct DrawOptions {
    /// The result has this shape, to which the parameters must broadcast. The default is the shape
    /// that they broadcast to.
    std::optional<Shape> size = {};
    /// The arithmetic is in float32 or float64, by default the more precise that the device has. A
    /// continuous distribution gives numbers of this type, and a discrete one gives int64.
    std::optional<DType> dtype = {};
};

/// Holds the further arguments of RandomSampler::choice().
struct ChoiceOptions {
    /// Whether a position may be chosen more than once.
    bool replace = true;
    /// This vector has the probability of each position. By default they are equal.
    std::optional<Array> probabilities = {};
};

/// Draws new arrays from the distributions of NumPy's Generator, whose names and parameters it has.
///
/// A parameter is a number or an array. One outside its range throws ArrayError, so a draw waits
/// for the device to check each array that has a range.
///
/// Each draw takes the next stream of the cipher Philox, and each element has its own part of that
/// stream. So the numbers depend on the seed, the earlier calls, the type and the index in C order,
/// but on the device only through rounding. Threads may share a sampler. It is not fit for
/// cryptography.
class RandomSampler {
public:
    /// The seed is the cipher's key, and `stream` is the number of the first draw's stream.
    RandomSampler(Placement placement, std::uint64_t seed, std::uint64_t stream = 0)
        : placement_(std::move(placement)), seed_(seed), next_stream_(stream) {}

    const Placement& placement() const { return placement_; }

    // These distributions are continuous.

    /// Draws from [`low`, `high`).
    Array uniform(const Operand& low, const Operand& high, const DrawOptions& options = {});
    Array normal(const Operand& mean, const Operand& deviation, const DrawOptions& options = {});
    /// The parameters are those of the logarithm.
    Array lognormal(const Operand& mean, const Operand& deviation, const DrawOptions& options = {});
    Array exponential(const Operand& scale, const DrawOptions& options = {});
    Array gamma(const Operand& shape, const Operand& scale, const DrawOptions& options = {});
    Array beta(const Operand& a, const Operand& b, const DrawOptions& options = {});
    Array chisquare(const Operand& df, const DrawOptions& options = {});
    Array noncentral_chisquare(const Operand& df, const Operand& noncentrality,
                               const DrawOptions& options = {});
    Array f(const Operand& dfnum, const Operand& dfden, const DrawOptions& options = {});
    Array noncentral_f(const Operand& dfnum, const Operand& dfden, const Operand& noncentrality,
                       const DrawOptions& options = {});
    Array standard_t(const Operand& df, const DrawOptions& options = {});
    Array standard_cauchy(const DrawOptions& options = {});
    Array laplace(const Operand& location, const Operand& scale, const DrawOptions& options = {});
    Array logistic(const Operand& location, const Operand& scale, const DrawOptions& options = {});
    Array gumbel(const Operand& location, const Operand& scale, const DrawOptions& options = {});
    Array rayleigh(const Operand& scale, const DrawOptions& options = {});
    Array weibull(const Operand& a, const DrawOptions& options = {});
    /// Draws from the Pareto distribution that starts at 0, which is also named after Lomax.
    Array pareto(const Operand& a, const DrawOptions& options = {});
    Array power(const Operand& a, const DrawOptions& options = {});
    Array triangular(const Operand& left, const Operand& mode, const Operand& right,
                     const DrawOptions& options = {});
    /// Draws angles from -pi to pi.
    Array vonmises(const Operand& mode, const Operand& concentration,
                   const DrawOptions& options = {});
    Array wald(const Operand& mean, const Operand& scale, const DrawOptions& options = {});

    // These distributions are discrete.

    /// Draws from [`low`, `high`), or with `endpoint` from [`low`, `high`]. Here `options.dtype` is
    /// the type of the result, by default int64. Each number is made from 128 random bits, so none
    /// is favoured by more than one part in 2^64.
    Array integers(const Operand& low, const Operand& high, const DrawOptions& options = {},
                   bool endpoint = false);
    Array binomial(const Operand& n, const Operand& p, const DrawOptions& options = {});
    /// Counts the failures before the `n`th success.
    Array negative_binomial(const Operand& n, const Operand& p, const DrawOptions& options = {});
    Array poisson(const Operand& mean, const DrawOptions& options = {});
    /// Counts the trials up to and including the first success.
    Array geometric(const Operand& p, const DrawOptions& options = {});
    /// `good` and `bad` must be below 10^9.
    Array hypergeometric(const Operand& good, const Operand& bad, const Operand& sample,
                         const DrawOptions& options = {});
    Array logseries(const Operand& p, const DrawOptions& options = {});
    Array zipf(const Operand& a, const DrawOptions& options = {});

    // These draw vectors, along a last axis that follows those of `options.size`.

    /// The last axis of `probabilities` has the categories, and its others broadcast with `n`. The
    /// last category has the probability that the others leave.
    Array multinomial(const Operand& n, const Array& probabilities,
                      const DrawOptions& options = {});
    /// Counts the items of each colour in a sample without replacement. The vector `colours` has
    /// the numbers of items, which must add up to less than 10^9.
    Array multivariate_hypergeometric(const Array& colours, std::int64_t sample,
                                      const DrawOptions& options = {});
    Array dirichlet(const Array& alpha, const DrawOptions& options = {});
    /// The covariance is `factor` times its transpose.
    Array multivariate_normal(const Array& mean, const Array& factor,
                              const DrawOptions& options = {});

    // These choose and rearrange.

    /// Returns int64 positions below `population`, in an array of the shape `size`.
    Array choice(std::int64_t population, const Shape& size, const ChoiceOptions& options = {});
    /// Returns the numbers below `length` in a random order, as int64.
    Array permutation(std::int64_t length);
    /// Returns a copy whose slices along an axis are in a random order.
    Array permutation(const Array& array, std::int64_t axis = 0);
    /// Returns a copy in which each line along an axis has a random order of its own. Without an
    /// axis, all elements are mixed.
    Array permuted(const Array& array, std::optional<std::int64_t> axis = {});

private:
    friend class engine::Draw;

    Placement placement_;
    std::uint64_t seed_;
    std::atomic<std::uint64_t> next_stream_;
};

}  // namespace anycl
