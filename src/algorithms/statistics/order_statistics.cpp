#include "algorithms/statistics/order_statistics.hpp"

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/sort/radix_select.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/axes.hpp"
#include "array/layout.hpp"

namespace anycl::engine {

ReducedRows::ReducedRows(const Shape& shape, const std::optional<Axes>& axes, bool keep_dims) {
    reduced_ = axes ? normalized_axes(*axes, shape.size()) : every_axis(shape.size());
    kept_ = other_axes(reduced_, shape.size());
    if (keep_dims) {
        result_shape_ = with_unit_axes(shape, reduced_);
    } else {
        for (const std::int64_t axis : kept_) result_shape_.push_back(shape[axis]);
    }
}

Array ReducedRows::of(const Array& array) const {
    return array.transpose(joined_dims(kept_, reduced_))
        .reshape({result_shape_.product(), lengths_of(array, reduced_).product()});
}

Array order_statistics(const Array& rows, const Array& ranks) {
    const std::int64_t count = ranks.shape().back();
    if (suits_radix_select(rows, count)) return radix_select(rows, ranks);
    return permuted(sort(rows),
                    ranks.with_placement(rows.placement()).broadcast_to({rows.shape()[0], count}));
}

Array count_numbers(const Array& rows) {
    // Only a NaN differs from itself.
    return sum(equal(rows, rows), {.axes = 1, .keep_dims = true});
}

Array vector_of(const Placement& placement, const std::vector<double>& values, DType dtype) {
    constexpr std::size_t max_filled = 24;
    Array vector(placement, std::ssize(values), dtype);
    if (values.size() <= max_filled) {
        for (std::int64_t k = 0; k < vector.size(); ++k)
            vector.slice(k).assign(Scalar::typed(values[k]).to(dtype));
        return vector;
    }
    std::vector<std::byte> bytes;
    for (const double value : values) {
        const Scalar converted = Scalar::typed(value).to(dtype);
        const auto* data = static_cast<const std::byte*>(converted.data());
        bytes.insert(bytes.end(), data, data + dtype.size());
    }
    vector.write(bytes);
    return vector;
}

}  // namespace anycl::engine
