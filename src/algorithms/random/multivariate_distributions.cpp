// A RandomSampler's distributions of vectors.
#include <anycl/array/creation.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/random/draw.hpp"
#include "array/axes.hpp"
#include "array/device/submit.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

Array categories_of(const Array& array, const Slice& slice) {
    return array.slice({Ellipsis{}, slice});
}

/// Shares counts out among categories, which have weights along the last axis. The counts have
/// length 1 there. `draw_first(counts, first, second)` draws the share of the first of two weights.
///
/// The categories are paired, and the pairs are treated as categories in turn. So the number of
/// launches grows with the logarithm of the number of categories.
template <typename DrawFirst>
Array share_out(const Array& counts, const Array& weights, const DrawFirst& draw_first) {
    const std::int64_t categories = weights.shape().back();
    if (categories == 1) return counts;
    std::vector<PadWidth> widths(weights.ndim());
    widths.back().second = categories % 2;
    const Array paired = pad(weights, widths);
    const Array first = categories_of(paired, {0, {}, 2});
    const Array second = categories_of(paired, {1, {}, 2});
    const Array of_pairs = share_out(counts, first + second, draw_first);
    const Array of_first = draw_first(of_pairs, first, second);
    Shape shape = of_pairs.shape();
    shape[shape.size() - 1] *= 2;
    return categories_of(stack({of_first, of_pairs - of_first}, -1).reshape(shape),
                         {0, categories});
}

/// Returns the probabilities, with the last one replaced by what the others leave.
Array completed_probabilities(const Array& probabilities, DType given) {
    const bool is_double = given == DType::float64 && probabilities.dtype() == DType::float64;
    const double tolerance = is_double ? 1e-12 : 1e-5;
    const Array others = categories_of(probabilities, {0, -1});
    const Array last = categories_of(probabilities, {-1});
    const Array rest = 1 - sum(others, {.axes = -1, .keep_dims = true});
    ParameterRange{.rule = "not add up to more than 1", .low = -tolerance}.check(
        "the probabilities before the last", rest);
    // A remainder that is only rounding error must not give counts to an impossible category.
    return concatenate({others, where(abs(rest - last) <= tolerance, last, maximum(rest, 0))}, -1);
}

void require_parameter_vector(std::string_view name, const Array& array) {
    if (array.ndim() == 1) return;
    refuse(ErrorKind::value, name, " must be a vector, but has the shape ",
           array.shape().to_string());
}

/// Returns the options for a draw of all the components of vectors.
DrawOptions with_components(const DrawOptions& options, std::int64_t length) {
    return {joined_dims(options.size.value_or(Shape()), length), options.dtype};
}

}  // namespace

Array RandomSampler::multinomial(const Operand& n, const Array& probabilities,
                                 const DrawOptions& options) {
    if (probabilities.ndim() == 0 || probabilities.shape().back() == 0)
        refuse(ErrorKind::value, "the probabilities need a last axis with at least one category");
    const Draw draw(*this, Draw::Result::discrete, options,
                    {n, probabilities.slice({Ellipsis{}, 0})});
    const Array weights = completed_probabilities(
        draw.real("the probabilities", probabilities, range::probability).array(),
        probabilities.dtype());
    const Array counts(placement_, draw.shape(), DType::int64);
    counts.assign(draw.count("n", n, range::non_negative));
    const auto draw_first = [&](const Array& trials, const Array& first, const Array& second) {
        return Draw(*this, Draw::Result::discrete, {trials.shape(), options.dtype})
            .variates("binomial", DType::int64, {trials, first, second});
    };
    return share_out(expand_dims(counts, -1), weights, draw_first).contiguous();
}

Array RandomSampler::multivariate_hypergeometric(const Array& colours, std::int64_t sample,
                                                 const DrawOptions& options) {
    require_parameter_vector("the numbers of items", colours);
    if (colours.size() > 0 && colours.dtype().kind() > Kind::integer)
        refuse(ErrorKind::value, "the numbers of items must be integers");
    const Array weights = cast_if_needed(colours.with_placement(placement_), DType::int64);
    range::urn_count.check("the numbers of items", weights);
    const auto total = sum(weights).item().as<std::int64_t>();
    range::urn_count.check("the number of all items", total);
    if (sample < 0 || sample > total)
        refuse(ErrorKind::value, "cannot take ", sample, " of ", total, " items");

    const std::int64_t length = std::min<std::int64_t>(colours.size(), 1);
    Array counts = full(placement_, *with_components(options, length).size, sample, DType::int64);
    if (length == 0) return counts;
    const auto draw_first = [&](const Array& taken, const Array& first, const Array& second) {
        return Draw(*this, Draw::Result::discrete, {taken.shape(), options.dtype})
            .variates("hypergeometric", DType::int64, {first, second, taken});
    };
    return share_out(counts, weights, draw_first).contiguous();
}

Array RandomSampler::dirichlet(const Array& alpha, const DrawOptions& options) {
    require_parameter_vector("alpha", alpha);
    Draw draw(*this, Draw::Result::continuous, with_components(options, alpha.size()));
    const DrawParameter shapes = draw.real("alpha", alpha, range::non_negative);
    const auto largest = max(shapes.array(), {.initial = 0}).item().as<double>();
    if (largest == 0) return zeros(placement_, draw.shape(), draw.dtype());

    const ReduceOptions each_vector{.axes = -1, .keep_dims = true};
    Array weights = draw.variates(largest < 1 ? "log_gamma" : "gamma", {shapes});
    // With small shapes alone, all of a vector's gamma variates could underflow.
    if (largest < 1) weights = exp(weights - max(weights, each_vector));
    return weights / sum(weights, each_vector);
}

Array RandomSampler::multivariate_normal(const Array& mean, const Array& factor,
                                         const DrawOptions& options) {
    require_parameter_vector("the mean", mean);
    if (factor.ndim() != 2 || factor.shape()[0] != mean.size()) {
        refuse(ErrorKind::value, "a factor of the shape ", factor.shape().to_string(),
               " does not fit a mean of length ", mean.size());
    }
    Draw draw(*this, Draw::Result::continuous, with_components(options, factor.shape()[1]));
    return matmul(draw.normal(), draw.real("the factor", factor).array().transpose()) +
           draw.real("the mean", mean);
}

}  // namespace anycl
