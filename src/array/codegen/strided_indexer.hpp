// Tells a kernel where each element of its arrays is, whatever their strides.
//
// Neighbouring axes are merged where all arrays allow it, so most launches have one dimension. The
// number of dimensions, and which arrays are contiguous, broadcast, aligned or shifted, are
// compiled into the program. The sizes, strides, offsets and shifts are a kernel argument.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "array/codegen/kernel_spec.hpp"
#include "array/device/submit.hpp"
#include "array/small_list.hpp"

namespace anycl::engine {

/// The argument for one of a kernel spec's parameters. It refers to its source, and must not
/// outlive it.
struct KernelArg {
    KernelArg(const Array& indexed) : array(&indexed), argument(nullptr) {}
    KernelArg(const Scalar& scalar)
        : argument(Argument::Kind::raw, scalar.data(),
                   static_cast<std::size_t>(scalar.dtype().size())) {}
    KernelArg(const Operand& operand)
        : KernelArg(operand.array() ? KernelArg(*operand.array()) : KernelArg(operand.scalar())) {}
    /// Takes a value, or for a pointer parameter any memory that a Kernel takes.
    KernelArg(const Argument& given) : argument(given) {}
    template <typename Number>
        requires std::is_arithmetic_v<Number>
    KernelArg(const Number& number) : argument(number) {}

    const Array* array = nullptr;
    /// An array that is only read may have a circular shift for each of its axes, from zero up to
    /// the axis's length. The element at index i is then read from (i + shift) mod length.
    const Dims* shifts = nullptr;
    Argument argument;
};

/// Returns the array's stride along an axis of `shape`, which is zero where it is broadcast.
std::int64_t stride_along(const Array& array, const Shape& shape, std::int64_t axis);
/// Returns the argument's circular shift along an axis of `shape`, or zero.
std::int64_t shift_along(const KernelArg& arg, const Shape& shape, std::int64_t axis);

/// A set of axes, with one bit for each.
using AxisSet = std::uint32_t;
inline constexpr AxisSet all_axes = ~AxisSet{0};

/// Only so many arrays have a bit in the sets that access.cl describes.
inline constexpr std::size_t classified_arrays = 32;
/// The `anycl_indexer` struct has at most so many words.
inline constexpr std::size_t max_indexer_words = 1024;

/// Returns the multiplier and shift with which anycl_quotient() divides by `size`, after Granlund
/// and Montgomery. The quotient is exact below 2^31.
std::int64_t reciprocal_of(std::int64_t size);

/// Fills the `anycl_indexer` struct of access.cl. It is made for each launch, so it allocates
/// nothing.
class StridedIndexer {
public:
    /// `count` is what the kernel reads as `indexer.count`.
    StridedIndexer(const KernelSpec& spec, std::span<const KernelArg> args, std::int64_t count);

    /// Makes these strides, one for each axis of the shape, decide the order of the axes and
    /// spacing() in place of the leading array's. It must precede the first add_axes(), and the
    /// strides must outlive the last.
    void order_axes_by(const Dims& strides) { leading_strides_ = &strides; }
    /// Appends these axes of `shape`, to which the indexed arrays must broadcast, as at least one
    /// dimension. Without `keep_order`, the axis with the smallest stride comes last.
    /// Returns the rank so far.
    int add_axes(const Shape& shape, AxisSet axes = all_axes, bool keep_order = false);
    /// Exchanges two dimensions, neither of which is the inner one.
    void swap_dimensions(int first, int second);

    std::int64_t count() const { return words_[0]; }
    int rank() const { return rank_; }
    std::size_t array_count() const { return arrays_.size(); }
    std::int64_t element_size(std::size_t slot) const { return arrays_[slot].parameter->size; }
    bool is_shifted(std::size_t slot) const { return arrays_[slot].arg->shifts != nullptr; }
    std::int64_t stride(int dimension, std::size_t slot) const {
        return words_[start_of(dimension) + 2 + slot];
    }
    std::int64_t size(int dimension) const { return words_[start_of(dimension)]; }
    /// Returns the leading array's absolute stride, where a broadcast dimension counts as the
    /// largest.
    std::int64_t spacing(int dimension) const {
        return spacings_[static_cast<std::size_t>(dimension)];
    }

    /// Names the inner dimension, for a program that serves all strides and so has no classify().
    void set_inner(int inner) { inner_ = inner; }
    /// Finds the arrays that are contiguous or broadcast along `inner`, which is the last dimension
    /// of an add_axes(). With `may_vectorize` it also picks the widest vectors that all arrays can
    /// move with aligned instructions. It must follow the last add_axes().
    void classify(int inner, bool may_vectorize);
    /// Picks the widest vectors that the stored arrays can move with aligned instructions, whatever
    /// the others' layouts. It must follow classify().
    void vectorize_stores() { pick_vector_width(true); }
    /// Finds the arrays that take every second, third or fourth element, as a channel of an image
    /// does. A CPU loads them as whole vectors. It must follow classify().
    void find_channels();
    /// Demands vectors of this width, a power of two, whatever the layout. Arrays that cannot move
    /// them with aligned instructions move their elements one by one. It must follow classify().
    void set_vector_width(std::int64_t width);
    bool has_elements() const { return has_elements_; }
    std::int64_t vector_width() const { return vector_width_; }
    /// Returns the values of defines() for the key of the compiled program.
    std::array<std::uint64_t, 3> layout_key() const;
    Defines defines() const;
    /// Returns the size of the `anycl_indexer` struct.
    std::size_t argument_bytes() const { return words_.size() * sizeof(std::int64_t); }

    /// Enqueues the kernel, which takes the `leading` arguments before ANYCL_PARAMETERS.
    std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                          std::int64_t groups, std::int64_t group,
                                          std::initializer_list<LaunchArg> leading = {},
                                          std::span<const Event> after = {}) const;

private:
    struct Slot {
        const Parameter* parameter;
        const KernelArg* arg;
    };

    std::size_t start_of(int dimension) const;
    std::int64_t leading_stride(const Shape& shape, std::int64_t axis) const;
    /// Returns the position at which a shifted array wraps around.
    std::int64_t wrap(int dimension, std::size_t slot) const;
    void add_dimension(const Shape& shape, std::int64_t axis, bool may_merge);
    /// Returns the first dimension of the add_axes() that added the inner one.
    int first_vector_dimension() const;
    bool has_aligned_vectors(std::size_t slot) const;
    void pick_vector_width(bool only_stores_must_align);

    SmallList<Slot, max_kernel_args> arrays_;
    SmallList<const KernelArg*, max_kernel_args> values_;
    /// The contents of the `anycl_indexer` struct.
    SmallList<std::int64_t, max_indexer_words> words_;
    SmallList<std::int64_t, 2 * Dims::capacity> spacings_;
    /// The slot whose strides decide the order of the dimensions.
    std::size_t lead_ = 0;
    const Dims* leading_strides_ = nullptr;
    int rank_ = 0;
    /// The first dimension of each add_axes() has its bit set.
    std::uint32_t first_dimensions_ = 0;
    int inner_ = 0;
    std::uint32_t contiguous_ = 0;
    std::uint32_t broadcast_ = 0;
    std::uint32_t channel_ = 0;
    std::int64_t channels_ = 0;
    std::uint32_t shifted_ = 0;
    std::size_t shift_count_ = 0;
    std::uint32_t aligned_ = 0;
    std::int64_t vector_width_ = 1;
    bool crosses_rows_ = false;
    bool has_elements_ = false;
    bool has_64_bit_indices_ = false;
};

/// Returns into how many chunks a CPU kernel splits so many elements. Each work-item takes one.
std::int64_t chunk_count(const DeviceTraits& traits, std::int64_t count);

}  // namespace anycl::engine
