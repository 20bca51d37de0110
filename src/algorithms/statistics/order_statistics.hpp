// What medians and quantiles share.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Arranges arrays of one shape as matrices, with a row for each result of a reduction.
class ReducedRows {
public:
    ReducedRows(const Shape& shape, const std::optional<Axes>& axes, bool keep_dims);

    /// Returns a view if the strides allow one.
    Array of(const Array& array) const;
    const Axes& axes() const { return reduced_; }
    const Shape& result_shape() const { return result_shape_; }

private:
    Axes reduced_;
    Axes kept_;
    Shape result_shape_;
};

/// Returns the elements that a sort of each row of a matrix would put at the positions `ranks`.
/// That is a vector for all rows, or a matrix with a row for each. The positions must be in range.
Array order_statistics(const Array& rows, const Array& ranks);

/// Returns a column with the number of each row's elements that are not NaN.
Array count_numbers(const Array& rows);

/// Returns the values on the device. A few become arguments of a kernel, because an upload would
/// wait for all the work in the queue.
Array vector_of(const Placement& placement, const std::vector<double>& values, DType dtype);

}  // namespace anycl::engine
