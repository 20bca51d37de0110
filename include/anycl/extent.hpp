// Sizes and positions in up to three dimensions.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

#include <anycl/error.hpp>

namespace anycl {

/// A size or position, written `n`, `{x, y}` or `{x, y, z}`. The default has zero dimensions.
class Extent {
public:
    Extent() = default;
    template <std::integral... Numbers>
        requires(sizeof...(Numbers) >= 1 && sizeof...(Numbers) <= 3)
    Extent(Numbers... numbers) : values_{checked(numbers)...}, dimensions_(sizeof...(Numbers)) {}
    /// Takes a number of dimensions that is known only at run time.
    explicit Extent(std::span<const std::size_t> values);

    cl_uint dimensions() const { return dimensions_; }
    std::size_t operator[](std::size_t dimension) const { return values_[dimension]; }
    /// Returns the values, or null if there are zero dimensions.
    const std::size_t* data() const { return dimensions_ == 0 ? nullptr : values_.data(); }

    /// Returns three values, with `missing` for the dimensions that the extent lacks.
    std::array<std::size_t, 3> padded(std::size_t missing) const {
        auto values = values_;
        for (std::size_t i = dimensions_; i < values.size(); ++i) values[i] = missing;
        return values;
    }

private:
    template <std::integral Number>
    static std::size_t checked(Number number) {
        if (!std::in_range<std::size_t>(number)) refuse(static_cast<long long>(number));
        return static_cast<std::size_t>(number);
    }
    [[noreturn]] static void refuse(long long number);

    std::array<std::size_t, 3> values_{};
    cl_uint dimensions_ = 0;
};

/// The NDRange of a launch: `n`, `{width, height}`, or `Range(n).local(64).offset(8)`.
class Range {
public:
    template <std::integral... Numbers>
        requires(sizeof...(Numbers) >= 1)
    Range(Numbers... global) : global_(global...) {}
    explicit Range(const Extent& global, const Extent& local = {}, const Extent& offset = {})
        : global_(global), local_(local), offset_(offset) {}

    /// Returns this range with the given work-group size. Without one, the driver chooses.
    [[nodiscard]] Range local(std::integral auto... size) const {
        return Range(global_, Extent(size...), offset_);
    }
    /// Returns this range with global ids that start at the given position.
    [[nodiscard]] Range offset(std::integral auto... position) const {
        return Range(global_, local_, Extent(position...));
    }

    const Extent& global_size() const { return global_; }
    const Extent& local_size() const { return local_; }
    const Extent& global_offset() const { return offset_; }

private:
    Extent global_;
    Extent local_;
    Extent offset_;
};

/// The position of a rectangle in linear memory. The first dimension and the pitches count bytes. A
/// pitch of zero means that the rows or slices are contiguous.
struct Rect {
    Extent origin = {};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

}  // namespace anycl
