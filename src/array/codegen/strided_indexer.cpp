#include "array/codegen/strided_indexer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace anycl::engine {
namespace {

constexpr std::int64_t widest_vector = 16;
/// Below this count, indices fit 31 bits, even in a last work-group that overshoots.
constexpr std::int64_t narrow_limit = (std::int64_t{1} << 31) - (1 << 24);

bool is_indexed(const Parameter& parameter) {
    return parameter.kind == ParameterKind::element || parameter.kind == ParameterKind::address;
}

/// Returns the offset of the element that is read for the first index.
std::int64_t first_offset(const KernelArg& arg) {
    if (!arg.array) return 0;
    std::int64_t offset = arg.array->offset();
    for (std::size_t axis = 0; arg.shifts && axis < arg.shifts->size(); ++axis)
        offset += (*arg.shifts)[axis] * arg.array->strides()[axis];
    return offset;
}

}  // namespace

std::int64_t stride_along(const Array& array, const Shape& shape, std::int64_t axis) {
    const std::int64_t own = axis + std::ssize(array.shape()) - std::ssize(shape);
    return own < 0 || array.shape()[own] == 1 ? 0 : array.strides()[own];
}

std::int64_t shift_along(const KernelArg& arg, const Shape& shape, std::int64_t axis) {
    if (!arg.shifts) return 0;
    const std::int64_t own = axis + std::ssize(*arg.shifts) - std::ssize(shape);
    return axis < 0 || own < 0 ? 0 : (*arg.shifts)[own];
}

std::int64_t reciprocal_of(std::int64_t size) {
    if (size < 1 || size >= narrow_limit) return 0;
    const auto divisor = static_cast<std::uint64_t>(size);
    const auto shift = static_cast<std::uint64_t>(std::bit_width(divisor - 1));
    const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - divisor) << 32) / divisor + 1;
    return static_cast<std::int64_t>(shift << 32 | multiplier);
}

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
        if (args[i].shifts) {
            if (arrays_.size() >= classified_arrays)
                refuse(ErrorKind::value, "only the first ", classified_arrays,
                       " arrays of a kernel can be shifted");
            shifted_ |= 1U << arrays_.size();
            ++shift_count_;
        }
        arrays_.push_back({&parameter, &args[i]});
        words_.push_back(first_offset(args[i]));
    }
    if (arrays_.size() == 0) words_.push_back(0);
    has_64_bit_indices_ = count >= narrow_limit;
}

std::size_t StridedIndexer::start_of(int dimension) const {
    const std::size_t slots = std::max<std::size_t>(arrays_.size(), 1);
    return 1 + slots + static_cast<std::size_t>(dimension) * (2 + slots + shift_count_);
}

std::int64_t StridedIndexer::wrap(int dimension, std::size_t slot) const {
    const auto earlier = static_cast<std::size_t>(std::popcount(shifted_ & ((1U << slot) - 1)));
    return words_[start_of(dimension) + 2 + arrays_.size() + earlier];
}

std::int64_t StridedIndexer::leading_stride(const Shape& shape, std::int64_t axis) const {
    if (leading_strides_) return std::abs((*leading_strides_)[axis]);
    if (arrays_.size() == 0 || !is_indexed(*arrays_[lead_].parameter)) return 0;
    return std::abs(stride_along(*arrays_[lead_].arg->array, shape, axis));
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
    if (!keep_order && order.size() > 1) {
        std::ranges::sort(order, {}, [&](std::int64_t axis) {
            return std::pair(-leading_stride(shape, axis), axis);
        });
    }
    const int first = rank_;
    first_dimensions_ |= 1U << first;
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
    // A shift of the outer axis is also one of the merged dimension, but a shift of the inner axis
    // is not.
    SmallList<std::int64_t, classified_arrays> wraps;
    for (std::size_t slot = 0; wraps.size() < shift_count_; ++slot) {
        if (!arrays_[slot].arg->shifts) continue;
        const std::int64_t shift = shift_along(*arrays_[slot].arg, shape, axis);
        may_merge = may_merge && shift == 0;
        wraps.push_back(length - shift);
    }
    const std::int64_t step = length == 1 ? 0 : leading_stride(shape, axis);
    const std::int64_t spacing = step == 0 ? std::numeric_limits<std::int64_t>::max() : step;
    if (may_merge) {
        words_[start_of(rank_ - 1)] *= length;
        std::int64_t* merged_wraps =
            std::ranges::copy(strides, &words_[start_of(rank_ - 1) + 2]).out;
        for (std::int64_t& position : std::span(merged_wraps, shift_count_)) position *= length;
        spacings_[spacings_.size() - 1] = spacing;
        return;
    }
    words_.push_back(length);
    words_.push_back(0);
    for (const std::int64_t word : strides) words_.push_back(word);
    for (const std::int64_t word : wraps) words_.push_back(word);
    spacings_.push_back(spacing);
    ++rank_;
}

void StridedIndexer::swap_dimensions(int first, int second) {
    if (first == second) return;
    std::swap_ranges(&words_[start_of(first)], &words_[start_of(first + 1)],
                     &words_[start_of(second)]);
    std::swap(spacings_[static_cast<std::size_t>(first)],
              spacings_[static_cast<std::size_t>(second)]);
}

void StridedIndexer::classify(int inner, bool may_vectorize) {
    inner_ = inner;
    for (std::size_t slot = 0; slot < std::min(arrays_.size(), classified_arrays); ++slot) {
        if (!is_indexed(*arrays_[slot].parameter)) continue;
        if (stride(inner, slot) == arrays_[slot].parameter->size) contiguous_ |= 1U << slot;
        if (stride(inner, slot) == 0) broadcast_ |= 1U << slot;
    }
    if (may_vectorize) pick_vector_width(false);
}

void StridedIndexer::find_channels() {
    for (std::size_t slot = 0; slot < std::min(arrays_.size(), classified_arrays); ++slot) {
        if (!is_indexed(*arrays_[slot].parameter)) continue;
        for (const std::int64_t channels : {2, 3, 4}) {
            if (stride(inner_, slot) != channels * arrays_[slot].parameter->size) continue;
            if (channels_ == 0) channels_ = channels;
            if (channels_ == channels) channel_ |= 1U << slot;
        }
    }
}

int StridedIndexer::first_vector_dimension() const {
    return static_cast<int>(std::bit_width(first_dimensions_ & ((2U << inner_) - 1))) - 1;
}

void StridedIndexer::set_vector_width(std::int64_t width) {
    vector_width_ = width;
    crosses_rows_ = first_vector_dimension() < inner_ && size(inner_) % width != 0;
    aligned_ = 0;
    for (std::size_t slot = 0; width > 1 && slot < std::min(arrays_.size(), classified_arrays);
         ++slot)
        aligned_ |= has_aligned_vectors(slot) ? 1U << slot : 0;
}

bool StridedIndexer::has_aligned_vectors(std::size_t slot) const {
    const auto& [parameter, arg] = arrays_[slot];
    if ((contiguous_ >> slot & 1) == 0 || parameter->kind != ParameterKind::element ||
        !std::has_single_bit(static_cast<std::uint64_t>(parameter->size)))
        return false;
    if (arg->shifts && (crosses_rows_ || (wrap(inner_, slot) | size(inner_)) % vector_width_ != 0))
        return false;
    std::int64_t bits = words_[1 + slot] | arg->array->storage()->low_address_bits();
    for (int dimension = 0; dimension < rank_; ++dimension) {
        if (dimension == inner_ || size(dimension) == 1) continue;
        if (!crosses_rows_ || dimension < first_vector_dimension() || dimension > inner_) {
            bits |= stride(dimension, slot);
        } else if (stride(dimension, slot) != stride(dimension + 1, slot) * size(dimension + 1)) {
            return false;
        }
    }
    return (bits & (std::min(vector_width_ * parameter->size, widest_vector) - 1)) == 0;
}

void StridedIndexer::pick_vector_width(bool only_stores_must_align) {
    std::int64_t widest = 0;
    std::uint32_t must_align = 0;
    for (std::size_t slot = 0; slot < arrays_.size(); ++slot) {
        const Parameter& parameter = *arrays_[slot].parameter;
        if (parameter.kind == ParameterKind::pointer) continue;
        if (parameter.kind == ParameterKind::address || slot >= classified_arrays) return;
        if ((broadcast_ >> slot & 1) != 0) continue;
        if (!std::has_single_bit(static_cast<std::uint64_t>(parameter.size))) return;
        if (!only_stores_must_align || parameter.intent != Intent::in) must_align |= 1U << slot;
        widest = std::max(widest, parameter.size);
    }
    if (widest == 0 || widest >= widest_vector) return;
    set_vector_width(widest_vector / widest);
    if ((must_align & ~aligned_) != 0 || (crosses_rows_ && !only_stores_must_align))
        set_vector_width(1);
}

std::array<std::uint64_t, 3> StridedIndexer::layout_key() const {
    auto bits = static_cast<std::uint64_t>(vector_width_);
    bits = bits << 5 | static_cast<std::uint64_t>(rank_);
    bits = bits << 5 | static_cast<std::uint64_t>(inner_);
    bits = bits << classified_arrays | channel_;
    bits = bits << 3 | static_cast<std::uint64_t>(channels_);
    bits = bits << 2 | (crosses_rows_ ? 2 : 0) | (has_64_bit_indices_ ? 1 : 0);
    return {std::uint64_t{contiguous_} << classified_arrays | broadcast_,
            std::uint64_t{shifted_} << classified_arrays | aligned_, bits};
}

Defines StridedIndexer::defines() const {
    return {{"RANK", rank_},
            {"INNER", inner_},
            {"CONTIGUOUS", contiguous_},
            {"BROADCAST", broadcast_},
            {"CHANNEL", channel_},
            {"CHANNELS", channels_},
            {"SHIFTED", shifted_},
            {"SHIFT_COUNT", shift_count_},
            {"VECTOR_WIDTH", vector_width_},
            {"ALIGNED", aligned_},
            {"CROSSES_ROWS", crosses_rows_},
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
