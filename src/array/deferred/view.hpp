// Where the elements of a deferred operation's operands and result lie in their storages.
#pragma once

#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Maps each index of some shape to a byte offset in a storage. Equal maps have equal members: the
/// stride is zero along an axis of length 1, and so is the shift wherever the stride is.
struct View {
    View() = default;
    /// Makes the view of an array that is broadcast to `shape`.
    View(const Array& array, const Shape& shape) { assign(array, shape); }
    /// Does the same in place, as a view is slow to copy.
    void assign(const Array& array, const Shape& shape);

    /// Makes index i along the axis stand for what (i + shift) mod length stood for.
    void shift(std::size_t axis, std::int64_t shift, std::int64_t length);
    std::int64_t shift_along(std::size_t axis) const { return shifts.empty() ? 0 : shifts[axis]; }

    /// Whether the view has each of a storage's elements once, with no negative stride or shift.
    bool covers(const Shape& shape, std::int64_t item_size, std::int64_t storage_size) const;
    /// Whether the view is sure to have no element twice, as its rows follow one another.
    bool is_nested(const Shape& shape, std::int64_t item_size) const;
    /// Returns the number of elements, without those that broadcasting repeats.
    std::int64_t distinct_elements(const Shape& shape) const;

    friend bool operator==(const View&, const View&) = default;

    std::int64_t offset = 0;
    Strides strides;
    /// This is empty unless there is a circular shift along some axis.
    Dims shifts;
};

/// Returns the axes whose stride is not zero, from the smallest stride to the largest.
Axes axes_by_stride(const Strides& strides);

/// Whether two views of one shape and one storage may have a byte in common.
bool may_intersect(const Shape& shape, const View& first, std::int64_t first_item_size,
                   const View& second, std::int64_t second_item_size);

}  // namespace anycl::engine
