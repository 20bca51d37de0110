// A RandomSampler's distributions of single integers.
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/random/draw.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

constexpr auto discrete = Draw::Result::discrete;

/// The limit is ten standard deviations below the largest int64.
constexpr ParameterRange poisson_mean{
    .rule = "lie in [0, 9.223372006e18]", .low = 0, .high = 0x1p63 - 3.0370004999e10};

/// Returns an integer in two's complement, without the range check that a weak scalar gets.
std::uint64_t twos_complement(const Scalar& integer) {
    return Scalar(integer.dtype(), integer.data()).as<std::uint64_t>();
}

/// Whether the comparison, less or less_equal, holds anywhere. It is exact for any two integers.
bool ever_holds(Operation comparison, const Operand& one, const Operand& other) {
    if (one.array() || other.array())
        return any(evaluate(comparison, std::array{one, other})).item().as<bool>();
    const auto key = [](const Scalar& integer) {
        return std::pair(integer.as<double>() >= 0, twos_complement(integer));
    };
    return comparison == Operation::less ? key(one.scalar()) < key(other.scalar())
                                         : key(one.scalar()) <= key(other.scalar());
}

void check_integer_bounds(const Operand& low, const Operand& high, DType dtype, bool endpoint) {
    const bool is_signed = dtype.kind() == Kind::integer;
    const std::int64_t bits = dtype == DType::boolean ? 1 : 8 * dtype.size() - (is_signed ? 1 : 0);
    const std::uint64_t greatest = ~std::uint64_t{0} >> (64 - bits);
    const std::int64_t least = is_signed ? static_cast<std::int64_t>(~greatest) : 0;
    if (ever_holds(Operation::less, low, least))
        refuse(ErrorKind::value, "low is out of bounds for ", dtype.name());
    if (bits < 64 && ever_holds(Operation::less, greatest + (endpoint ? 0 : 1), high))
        refuse(ErrorKind::value, "high is out of bounds for ", dtype.name());
    if (ever_holds(endpoint ? Operation::less : Operation::less_equal, high, low))
        refuse(ErrorKind::value, "there is no integer between low and high");
}

}  // namespace

Array RandomSampler::integers(const Operand& low, const Operand& high, const DrawOptions& options,
                              bool endpoint) {
    const DType dtype = options.dtype.value_or(DType::int64);
    for (const DType each : {dtype, low.dtype(), high.dtype()}) {
        if (each.kind() > Kind::integer)
            refuse(ErrorKind::type, "random integers and their bounds cannot be ", each.name());
    }
    Draw draw(*this, options.size, {low, high});
    if (draw.shape().product() == 0) return {placement_, draw.shape(), dtype};
    check_integer_bounds(low, high, dtype, endpoint);

    const auto bits_less = [&](const Operand& bound, std::uint64_t step) -> DrawParameter {
        if (!bound.array()) return Scalar::typed(twos_complement(bound.scalar()) - step);
        return bound.array()->with_placement(placement_).astype(DType::uint64) - step;
    };
    // The unsigned types wrap as the signed ones should, and spare them kernels of their own.
    return draw
        .variates("bounded_integer", bits_of(dtype),
                  {bits_less(low, 0), bits_less(high, endpoint ? 0 : 1)})
        .view(dtype);
}

Array RandomSampler::binomial(const Operand& n, const Operand& p, const DrawOptions& options) {
    Draw draw(*this, discrete, options, {n, p});
    const DrawParameter chance = draw.real("p", p, range::probability);
    return draw.variates("binomial", DType::int64,
                         {draw.count("n", n, range::non_negative), chance, 1.0 - chance});
}

Array RandomSampler::negative_binomial(const Operand& n, const Operand& p,
                                       const DrawOptions& options) {
    Draw draw(*this, discrete, options, {n, p});
    const DrawParameter successes =
        draw.real("n", n, {.rule = "be positive", .low = 0, .excludes_low = true});
    const DrawParameter chance = draw.real("p", p, range::chance_of_success);
    const DrawParameter odds_against = (1.0 - chance) / chance;
    poisson_mean.check("(n + 10 sqrt(n)) (1 - p) / p",
                       (successes + 10.0 * successes.square_root()) * odds_against);
    return draw.variates("negative_binomial", DType::int64, {successes, odds_against});
}

Array RandomSampler::poisson(const Operand& mean, const DrawOptions& options) {
    Draw draw(*this, discrete, options, {mean});
    return draw.variates("poisson", DType::int64, {draw.real("the mean", mean, poisson_mean)});
}

Array RandomSampler::geometric(const Operand& p, const DrawOptions& options) {
    Draw draw(*this, discrete, options, {p});
    return draw.variates("geometric", DType::int64, {draw.real("p", p, range::chance_of_success)});
}

Array RandomSampler::hypergeometric(const Operand& good, const Operand& bad, const Operand& sample,
                                    const DrawOptions& options) {
    Draw draw(*this, discrete, options, {good, bad, sample});
    const DrawParameter wanted = draw.count("the number of good items", good, range::urn_count);
    const DrawParameter others = draw.count("the number of bad items", bad, range::urn_count);
    const DrawParameter taken = draw.count("the sample's size", sample, range::non_negative);
    range::non_negative.check("the number of items less the sample's size",
                              wanted + others - taken);
    return draw.variates("hypergeometric", DType::int64, {wanted, others, taken});
}

Array RandomSampler::logseries(const Operand& p, const DrawOptions& options) {
    Draw draw(*this, discrete, options, {p});
    const DrawParameter chance =
        draw.real("p", p, {.rule = "lie in [0, 1)", .low = 0, .high = 1, .excludes_high = true});
    return draw.variates("logseries", DType::int64, {1.0 - chance});
}

Array RandomSampler::zipf(const Operand& a, const DrawOptions& options) {
    Draw draw(*this, discrete, options, {a});
    const DrawParameter exponent =
        draw.real("a", a, {.rule = "be above 1", .low = 1, .excludes_low = true});
    return draw.variates("zipf", DType::int64, {exponent - 1.0});
}

}  // namespace anycl
