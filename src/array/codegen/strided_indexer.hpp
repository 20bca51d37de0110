// The arguments of a kernel spec, with their layout merged into few dimensions and classified.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "array/codegen/kernel_spec.hpp"
#include "array/device/submit.hpp"
#include "array/small_list.hpp"

namespace anycl::engine {

/// The argument for one of a kernel spec's parameters. It must not outlast what it was made from.
struct KernelArg {
    KernelArg(const Array& indexed) : array(&indexed), argument(nullptr) {}
    KernelArg(const Scalar& scalar)
        : argument(Argument::Kind::raw, scalar.data(),
                   static_cast<std::size_t>(scalar.dtype().size())) {}
    KernelArg(const Operand& operand)
        : KernelArg(operand.array() ? KernelArg(*operand.array()) : KernelArg(operand.scalar())) {}
    /// A value, or for a pointer any memory that a Kernel takes.
    KernelArg(const Argument& given) : argument(given) {}
    template <typename Number>
        requires std::is_arithmetic_v<Number>
    KernelArg(const Number& number) : argument(number) {}

    const Array* array = nullptr;
    Argument argument;
};

/// A bit for each axis of a shape.
using AxisSet = std::uint32_t;
inline constexpr AxisSet all_axes = ~AxisSet{0};

/// The host's side of access.cl. It allocates nothing.
class StridedIndexer {
public:
    /// `count` is what the kernel reads as `walk.count`.
    StridedIndexer(const KernelSpec& spec, std::span<const KernelArg> args, std::int64_t count);

    /// Appends these axes of `shape`, to which the indexed arrays must broadcast, as at least one
    /// dimension. Unless it must `keep_order`, the one in which memory is densest comes last.
    /// Returns the rank so far.
    int add_axes(const Shape& shape, AxisSet axes = all_axes, bool keep_order = false);
    std::int64_t size(int dimension) const { return words_[start_of(dimension)]; }
    /// The stride of the array that is read first, as a measure of density. Zero counts as huge.
    std::int64_t spacing(int dimension) const;

    /// Call it after the last add_axes(). With `may_vectorize`, it looks for room for vectors.
    void classify(int inner, bool may_vectorize);
    bool has_elements() const { return has_elements_; }
    std::int64_t vector_width() const { return vector_width_; }
    /// With the kernel spec's id, it names a program. Its low 8 bits are free for the algorithm.
    std::uint64_t variant() const;
    Defines defines() const;

    /// The kernel takes `leading` before ANYCL_PARAMETERS.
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
    std::int64_t stride(int dimension, std::size_t slot) const {
        return words_[start_of(dimension) + 2 + slot];
    }
    void add_dimension(const Shape& shape, std::int64_t axis, bool may_merge);
    std::int64_t widest_vector_width() const;

    SmallList<Slot, max_kernel_args> arrays_;
    SmallList<const KernelArg*, max_kernel_args> values_;
    /// An anycl_indexer.
    SmallList<std::int64_t, 512> words_;
    /// The slot whose strides decide the order of the dimensions.
    std::size_t lead_ = 0;
    int rank_ = 0;
    int inner_ = 0;
    std::uint32_t unit_ = 0;
    std::uint32_t fixed_ = 0;
    std::int64_t vector_width_ = 1;
    bool has_elements_ = false;
    bool is_wide_ = false;
};

/// On a CPU, the number of work-items among which so many elements are shared.
std::int64_t chunk_count(const DeviceTraits& traits, std::int64_t count);

}  // namespace anycl::engine
