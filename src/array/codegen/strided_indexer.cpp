#include "array/codegen/strided_indexer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace anycl::engine {
namespace {

/// Only so many arrays are marked as contiguous or broadcast, as layout_key() has no more bits.
constexpr std::size_t classified_arrays = 20;
constexpr std::int64_t widest_vector = 16;
/// Below this count, indices fit 31 bits, even in a last work-group that overshoots.
constexpr std::int64_t narrow_limit = (std::int64_t{1} << 31) - (1 << 24);

bool is_indexed(const Parameter& parameter) {
    return parameter.kind == ParameterKind::element || parameter.kind == ParameterKind::address;
}

/// Returns the array's stride along an axis of `shape`, which is zero where it is broadcast.
std::int64_t stride_along(const Array& array, const Shape& shape, std::int64_t axis) {
    const std::int64_t own = axis + std::ssize(array.shape()) - std::ssize(shape);
    return own < 0 || array.shape()[own] == 1 ? 0 : array.strides()[own];
}

/// Returns the multiplier and shift with which anycl_divide() divides by `size`, after Granlund and
/// Montgomery. The quotient is exact below 2^31.
std::int64_t reciprocal_of(std::int64_t size) {
    if (size < 1 || size >= narrow_limit) return 0;
    const auto divisor = static_cast<std::uint64_t>(size);
    const auto shift = static_cast<std::uint64_t>(std::bit_width(divisor - 1));
    const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - divisor) << 32) / divisor + 1;
    return static_cast<std::int64_t>(shift << 32 | multiplier);
}

}  // namespace

StridedIndexer::StridedIndexer(const KernelSpec& spec, std::span<const KernelArg> args,
                               std::int64_t count) {
    words_.push_back(count);
    std::int64_t largest = 0;
    for (std::size_t i = 0; i < args.size(); ++i) {
        const Parameter& parameter = spec.parameters[i];
        const Array* array = args[i].array;
        if (parameter.kind == ParameterKind::value) {
            values_.push_back(&args[i]);
            continue;
        }
        // Among arrays of one size the last leads. That is the output, and scattered stores cost
        // most.
        if (parameter.kind == ParameterKind::element && array->size() >= largest) {
            has_elements_ = true;
            largest = array->size();
            lead_ = arrays_.size();
        }
        arrays_.push_back({&parameter, &args[i]});
        words_.push_back(array ? array->offset() : 0);
    }
    if (arrays_.size() == 0) words_.push_back(0);
    has_64_bit_indices_ = count >= narrow_limit;
}

std::size_t StridedIndexer::start_of(int dimension) const {
    const std::size_t slots = std::max<std::size_t>(arrays_.size(), 1);
    return 1 + slots + static_cast<std::size_t>(dimension) * (2 + slots);
}

int StridedIndexer::add_axes(const Shape& shape, AxisSet axes, bool keep_order) {
    SmallList<std::int64_t, Dims::capacity> order;
    std::int64_t count = 1;
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        if ((axes >> axis & 1) == 0 || shape[axis] == 1) continue;
        order.push_back(axis);
        count *= shape[axis];
    }
    has_64_bit_indices_ |= count >= narrow_limit;
    if (!keep_order && order.size() > 1 && arrays_.size() > 0 &&
        is_indexed(*arrays_[lead_].parameter)) {
        const Array& lead = *arrays_[lead_].arg->array;
        std::ranges::sort(order, {}, [&](std::int64_t axis) {
            return std::pair(-std::abs(stride_along(lead, shape, axis)), axis);
        });
    }
    const int first = rank_;
    for (const std::int64_t axis : order) add_dimension(shape, axis, rank_ > first);
    if (rank_ == first) add_dimension(shape, -1, false);
    for (int dimension = first; dimension < rank_; ++dimension)
        words_[start_of(dimension) + 1] = reciprocal_of(size(dimension));
    return rank_;
}

/// Axis -1 stands for a single element, which counts as contiguous to share that case's kernel.
void StridedIndexer::add_dimension(const Shape& shape, std::int64_t axis, bool may_merge) {
    const std::int64_t length = axis < 0 ? 1 : shape[axis];
    SmallList<std::int64_t, max_kernel_args> strides;
    for (const auto& [parameter, arg] : arrays_) {
        std::int64_t step = 0;
        if (is_indexed(*parameter))
            step = axis < 0 ? parameter->size : stride_along(*arg->array, shape, axis);
        may_merge = may_merge && stride(rank_ - 1, strides.size()) == step * length;
        strides.push_back(step);
    }
    if (strides.size() == 0) strides.push_back(0);
    if (may_merge) {
        words_[start_of(rank_ - 1)] *= length;
        std::ranges::copy(strides, &words_[start_of(rank_ - 1) + 2]);
        return;
    }
    words_.push_back(length);
    words_.push_back(0);
    for (const std::int64_t step : strides) words_.push_back(step);
    ++rank_;
}

std::int64_t StridedIndexer::spacing(int dimension) const {
    const std::int64_t step = size(dimension) == 1 ? 0 : std::abs(stride(dimension, lead_));
    return step == 0 ? std::numeric_limits<std::int64_t>::max() : step;
}

void StridedIndexer::classify(int inner, bool may_vectorize) {
    inner_ = inner;
    for (std::size_t slot = 0; slot < std::min(arrays_.size(), classified_arrays); ++slot) {
        if (!is_indexed(*arrays_[slot].parameter)) continue;
        if (stride(inner, slot) == arrays_[slot].parameter->size) contiguous_ |= 1U << slot;
        if (stride(inner, slot) == 0) broadcast_ |= 1U << slot;
    }
    if (may_vectorize) vector_width_ = widest_vector_width();
}

std::int64_t StridedIndexer::widest_vector_width() const {
    std::int64_t widest = 0;
    for (std::size_t slot = 0; slot < arrays_.size(); ++slot) {
        const Parameter& parameter = *arrays_[slot].parameter;
        if (parameter.kind == ParameterKind::pointer) continue;
        if (parameter.kind == ParameterKind::address || slot >= classified_arrays) return 1;
        if ((broadcast_ >> slot & 1) != 0) continue;
        if ((contiguous_ >> slot & 1) == 0 ||
            !std::has_single_bit(static_cast<std::uint64_t>(parameter.size)))
            return 1;
        widest = std::max(widest, parameter.size);
    }
    if (widest == 0 || widest >= widest_vector) return 1;
    const std::int64_t vector_width = widest_vector / widest;

    std::int64_t rows = 1;
    for (int dimension = 0; dimension < rank_; ++dimension)
        rows *= dimension == inner_ ? 1 : size(dimension);
    if (rows > 1 && size(inner_) % vector_width != 0) return 1;
    for (std::size_t slot = 0; slot < arrays_.size(); ++slot) {
        if ((contiguous_ >> slot & 1) == 0) continue;
        const Array& array = *arrays_[slot].arg->array;
        std::int64_t bits = array.offset() | array.storage()->low_address_bits();
        for (int dimension = 0; dimension < rank_; ++dimension)
            bits |= dimension == inner_ || size(dimension) == 1 ? 0 : stride(dimension, slot);
        if ((bits & (vector_width * arrays_[slot].parameter->size - 1)) != 0) return 1;
    }
    return vector_width;
}

std::uint64_t StridedIndexer::layout_key() const {
    std::uint64_t bits = contiguous_;
    bits = bits << classified_arrays | broadcast_;
    bits = bits << 5 | static_cast<std::uint64_t>(rank_);
    bits = bits << 5 | static_cast<std::uint64_t>(inner_);
    bits = bits << 5 | static_cast<std::uint64_t>(vector_width_);
    return bits << 1 | (has_64_bit_indices_ ? 1 : 0);
}

Defines StridedIndexer::defines() const {
    return {{"RANK", rank_},
            {"INNER", inner_},
            {"CONTIGUOUS", contiguous_},
            {"BROADCAST", broadcast_},
            {"VECTOR_WIDTH", vector_width_},
            {"WIDE", has_64_bit_indices_}};
}

std::shared_ptr<const Command> StridedIndexer::launch(const Stream& stream, const Kernel& kernel,
                                                      std::int64_t groups, std::int64_t group,
                                                      std::initializer_list<LaunchArg> leading,
                                                      std::span<const Event> after) const {
    SmallList<LaunchArg, max_kernel_args> arguments;
    for (const LaunchArg& passed : leading) arguments.push_back(passed);
    for (const auto& [parameter, arg] : arrays_) {
        const bool sets_all =
            parameter->intent == Intent::out && parameter->kind == ParameterKind::element;
        const auto changing = sets_all ? overwriting : writing;
        const auto use = parameter->intent == Intent::in ? reading : changing;
        arguments.push_back(arg->array ? LaunchArg(use(*arg->array)) : LaunchArg(arg->argument));
    }
    for (const KernelArg* arg : values_) arguments.push_back(arg->argument);
    arguments.push_back(
        Argument(Argument::Kind::raw, words_.data(), words_.size() * sizeof(std::int64_t)));
    return engine::launch(stream, kernel, groups, group, arguments, after);
}

std::int64_t chunk_count(const DeviceTraits& traits, std::int64_t count) {
    return std::clamp<std::int64_t>(count / traits.tuning.min_chunk_size, 1,
                                    traits.compute_units * traits.tuning.chunks_per_core);
}

}  // namespace anycl::engine
