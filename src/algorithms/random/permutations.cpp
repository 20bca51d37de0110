// A RandomSampler's choices and permutations.
#include <bit>

#include <anycl/array/indexing.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/random/draw.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// A Feistel network mixes few numbers badly, so up to here random keys are sorted.
constexpr std::int64_t longest_sorted_permutation = 1024;

/// Returns, for each index of `rows`, the first `count` numbers of a permutation of `length`.
Array permutation_rows(RandomSampler& sampler, const Shape& rows, std::int64_t length,
                       std::int64_t count) {
    if (length <= longest_sorted_permutation) {
        const Array keys = sampler.integers(0, ~std::uint64_t{0},
                                            {joined_dims(rows, length), DType::uint64}, true);
        return argsort(keys).slice({Ellipsis{}, Slice{0, count}});
    }
    // The higher part of a number keeps at most 31 bits, so that the sum of two fits a uint.
    const int bits = 64 - std::countl_zero(static_cast<std::uint64_t>(length - 1));
    return Draw(sampler, joined_dims(rows, count))
        .variates("shuffled", DType::int64, {length - 1, count, (bits + 1) / 2});
}

/// Returns the probabilities in the draw's type.
Array checked_probabilities(const Draw& draw, const Array& given, std::int64_t population) {
    if (given.shape() != Shape(population)) {
        refuse(ErrorKind::value, "the probabilities must be a vector of length ", population,
               ", but have the shape ", given.shape().to_string());
    }
    const Array probabilities =
        draw.real("the probabilities", given, {.rule = "not be negative or NaN", .low = 0}).array();
    // The tolerance is the square root of the given type's precision, as in NumPy.
    double tolerance = given.dtype() == DType::float32 ? 3.5e-4 : 0x1p-26;
    if (given.dtype() == DType::float16) tolerance = 0x1p-5;
    ParameterRange{.rule = "add up to 1", .low = 1 - tolerance, .high = 1 + tolerance}.check(
        "the probabilities", sum(probabilities).item());
    return probabilities;
}

Array choose_with_replacement(RandomSampler& sampler, const Array& probabilities,
                              const Shape& size) {
    // Integers add up exactly, so the sums ascend, and an impossible position is never chosen.
    const Array ends = cumsum((probabilities * 0x1p62).astype(DType::int64));
    const Array points =
        Draw(sampler, size).variates("bounded_integer", DType::int64, {0, ends[-1] - 1});
    return searchsorted(ends, points, SearchSide::right);
}

/// Each position arrives after an exponential time, at the rate of its probability. The order of
/// arrival is that of successive choices among the remaining positions.
Array choose_without_replacement(Draw& draw, const Array& probabilities, std::int64_t count) {
    if (count_nonzero(probabilities).item().as<std::int64_t>() < count)
        refuse(ErrorKind::value, "fewer than ", count, " of the probabilities are not zero");
    return argsort(log(draw.exponential()) - log(probabilities)).slice(Slice{0, count}).copy();
}

}  // namespace

Array RandomSampler::choice(std::int64_t population, const Shape& size,
                            const ChoiceOptions& options) {
    const std::int64_t count = checked_size(size, DType::int64);
    if (count > 0 && (population <= 0 || (!options.replace && count > population))) {
        refuse(ErrorKind::value, "cannot choose ", count, " of ", population, " items",
               options.replace ? "" : " without replacement");
    }
    if (options.probabilities) {
        Draw draw(*this, Draw::Result::discrete, {Shape(population)});
        const Array probabilities = checked_probabilities(draw, *options.probabilities, population);
        return options.replace
                   ? choose_with_replacement(*this, probabilities, size)
                   : choose_without_replacement(draw, probabilities, count).reshape(size);
    }
    if (options.replace || count == 0) return integers(0, population, {size});
    return permutation_rows(*this, {}, population, count).reshape(size);
}

Array RandomSampler::permutation(std::int64_t length) {
    return permutation_rows(*this, {}, length, length);
}

Array RandomSampler::permutation(const Array& array, std::int64_t axis) {
    return take(array, permutation(array.shape()[checked_axis(axis, array.ndim())]), axis);
}

Array RandomSampler::permuted(const Array& array, std::optional<std::int64_t> axis) {
    if (!axis) return permutation(array.ravel()).reshape(array.shape());
    const std::size_t along = checked_axis(*axis, array.ndim());
    const std::int64_t length = array.shape()[along];
    Shape rows = array.shape();
    rows.erase(along);
    return take_along_axis(
        array, moveaxis(permutation_rows(*this, rows, length, length), -1, *axis), axis);
}

}  // namespace anycl
