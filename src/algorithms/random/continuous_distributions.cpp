// A RandomSampler's continuous distributions.
#include <numbers>

#include <anycl/array/operations.hpp>

#include "algorithms/random/draw.hpp"

namespace anycl {
namespace {

using namespace engine;

constexpr auto continuous = Draw::Result::continuous;

/// Returns chi-square variates that are divided by their degrees of freedom.
Array mean_square(Draw& draw, const DrawParameter& df) {
    const DrawParameter shape = df / 2.0;
    return draw.variates("gamma", {shape}) / shape;
}

}  // namespace

Array RandomSampler::uniform(const Operand& low, const Operand& high, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {low, high});
    const DrawParameter from = draw.real("low", low);
    const DrawParameter to = draw.real("high", high);
    const DrawParameter width = to - from;
    constexpr ParameterRange finite{.rule = "be finite",
                                    .excludes_low = true,
                                    .excludes_high = true,
                                    .error = ArrayError::Kind::overflow};
    finite.check("high - low", width);
    range::non_negative.check("high - low", width);
    return draw.uniform(from, to);
}

Array RandomSampler::normal(const Operand& mean, const Operand& deviation,
                            const DrawOptions& options) {
    Draw draw(*this, continuous, options, {mean, deviation});
    return draw.normal(draw.real("the mean", mean),
                       draw.real("the standard deviation", deviation, range::non_negative));
}

Array RandomSampler::lognormal(const Operand& mean, const Operand& deviation,
                               const DrawOptions& options) {
    return exp(normal(mean, deviation, options));
}

Array RandomSampler::exponential(const Operand& scale, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {scale});
    const DrawParameter factor = draw.real("scale", scale, range::non_negative);
    return shifted_and_scaled(draw.exponential(), 0, factor);
}

Array RandomSampler::gamma(const Operand& shape, const Operand& scale, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {shape, scale});
    const DrawParameter factor = draw.real("scale", scale, range::non_negative);
    return shifted_and_scaled(
        draw.variates("gamma", {draw.real("shape", shape, range::non_negative)}), 0, factor);
}

Array RandomSampler::beta(const Operand& a, const Operand& b, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {a, b});
    return draw.variates("beta",
                         {draw.real("a", a, range::positive), draw.real("b", b, range::positive)});
}

Array RandomSampler::chisquare(const Operand& df, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {df});
    return 2 * draw.variates("gamma", {draw.real("df", df, range::positive) / 2.0});
}

Array RandomSampler::noncentral_chisquare(const Operand& df, const Operand& noncentrality,
                                          const DrawOptions& options) {
    Draw draw(*this, continuous, options, {df, noncentrality});
    return draw.variates("noncentral_chisquare",
                         {draw.real("df", df, range::positive),
                          draw.real("the noncentrality", noncentrality, range::non_negative)});
}

Array RandomSampler::f(const Operand& dfnum, const Operand& dfden, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {dfnum, dfden});
    const Array numerator = mean_square(draw, draw.real("dfnum", dfnum, range::positive));
    return numerator / mean_square(draw, draw.real("dfden", dfden, range::positive));
}

Array RandomSampler::noncentral_f(const Operand& dfnum, const Operand& dfden,
                                  const Operand& noncentrality, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {dfnum, dfden, noncentrality});
    const DrawParameter df = draw.real("dfnum", dfnum, range::positive);
    const Array numerator =
        draw.variates("noncentral_chisquare",
                      {df, draw.real("the noncentrality", noncentrality, range::non_negative)});
    return numerator / df / mean_square(draw, draw.real("dfden", dfden, range::positive));
}

Array RandomSampler::standard_t(const Operand& df, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {df});
    const Array variance = mean_square(draw, draw.real("df", df, range::positive));
    return draw.normal() / sqrt(variance);
}

Array RandomSampler::standard_cauchy(const DrawOptions& options) {
    return tan(std::numbers::pi * (Draw(*this, continuous, options).open_uniform() - 0.5));
}

Array RandomSampler::laplace(const Operand& location, const Operand& scale,
                             const DrawOptions& options) {
    Draw draw(*this, continuous, options, {location, scale});
    const DrawParameter factor = draw.real("scale", scale, range::non_negative);
    const Array u = draw.open_uniform();
    return shifted_and_scaled(copysign(log(2 * minimum(u, 1 - u)), u - 0.5),
                              draw.real("the location", location), factor);
}

Array RandomSampler::logistic(const Operand& location, const Operand& scale,
                              const DrawOptions& options) {
    Draw draw(*this, continuous, options, {location, scale});
    const DrawParameter factor = draw.real("scale", scale, range::non_negative);
    const Array u = draw.open_uniform();
    return shifted_and_scaled(log(u / (1 - u)), draw.real("the location", location), factor);
}

Array RandomSampler::gumbel(const Operand& location, const Operand& scale,
                            const DrawOptions& options) {
    Draw draw(*this, continuous, options, {location, scale});
    const DrawParameter factor = draw.real("scale", scale, range::non_negative);
    return shifted_and_scaled(-log(draw.exponential()), draw.real("the location", location),
                              factor);
}

Array RandomSampler::rayleigh(const Operand& scale, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {scale});
    const DrawParameter factor = draw.real("scale", scale, range::non_negative);
    return shifted_and_scaled(sqrt(2 * draw.exponential()), 0, factor);
}

Array RandomSampler::weibull(const Operand& a, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {a});
    const DrawParameter shape = draw.real("a", a, range::non_negative);
    // A shape of zero gives zeros, as in NumPy.
    const Array values = pow(draw.exponential(), 1.0 / shape);
    if (shape.number()) return shape.number() == 0.0 ? minimum(values, 0) : values;
    return where(shape, values, 0);
}

Array RandomSampler::pareto(const Operand& a, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {a});
    const DrawParameter shape = draw.real("a", a, range::positive);
    return expm1(draw.exponential() / shape);
}

Array RandomSampler::power(const Operand& a, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {a});
    const DrawParameter shape = draw.real("a", a, range::positive);
    return exp(log(draw.open_uniform()) / shape);
}

Array RandomSampler::triangular(const Operand& left, const Operand& mode, const Operand& right,
                                const DrawOptions& options) {
    Draw draw(*this, continuous, options, {left, mode, right});
    const DrawParameter low = draw.real("left", left);
    const DrawParameter peak = draw.real("mode", mode);
    const DrawParameter high = draw.real("right", right);
    const DrawParameter width = high - low;
    range::non_negative.check("mode - left", peak - low);
    range::non_negative.check("right - mode", high - peak);
    range::positive.check("right - left", width);
    const DrawParameter rising = (peak - low) / width;
    const Array u = draw.uniform();
    const Array is_rising = u < rising;
    const Array depth = sqrt(where(is_rising, u * rising, (1 - u) * (1.0 - rising))) * width;
    return clip(where(is_rising, low + depth, high - depth), low, high);
}

Array RandomSampler::vonmises(const Operand& mode, const Operand& concentration,
                              const DrawOptions& options) {
    Draw draw(*this, continuous, options, {mode, concentration});
    return draw.variates("vonmises",
                         {draw.real("the mode", mode),
                          draw.real("the concentration", concentration, range::non_negative)});
}

Array RandomSampler::wald(const Operand& mean, const Operand& scale, const DrawOptions& options) {
    Draw draw(*this, continuous, options, {mean, scale});
    const DrawParameter centre = draw.real("mean", mean, range::positive);
    const DrawParameter spread = centre / draw.real("scale", scale, range::positive) / 2.0;
    // A chi-square variate has two roots, the mean times `ratio` and the mean over it (Michael,
    // Schucany and Haas, 1976). Computing the larger one avoids a cancellation.
    const Array half_square = square(draw.normal()) * spread;
    const Array ratio = 1 + half_square + sqrt(half_square) * sqrt(half_square + 2);
    return where(draw.open_uniform() * (1 + ratio) < 1, centre * ratio, centre / ratio);
}

}  // namespace anycl
