// unique() along an axis, built on unique() of elements.
#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/sorting.hpp>

namespace anycl {
namespace {

/// Returns the rank of each row of a matrix in lexicographic order. Equal rows share a rank.
Array ranks_of_rows(const Array& matrix) {
    constexpr UniqueWith only_inverse{.inverse = true, .equal_nan = false};
    Array ranks = zeros(matrix.placement(), matrix.shape()[0], DType::int64);
    for (std::int64_t column = 0; column < matrix.shape()[1]; ++column) {
        // This column breaks the ties that the earlier columns have left.
        const Unique found = unique(matrix.slice({Slice{}, column}), only_inverse);
        ranks = unique(ranks * found.values.size() + found.inverse, only_inverse).inverse;
    }
    return ranks;
}

}  // namespace

Unique unique(const Array& array, const UniqueWith& with, std::int64_t axis) {
    const Array slices = moveaxis(array, axis, 0);
    if (array.ndim() == 1) return unique(array, with);
    Shape slice_shape = slices.shape();
    slice_shape.erase(0);
    const Array ranks = ranks_of_rows(slices.reshape({slices.shape()[0], slice_shape.product()}));
    Unique found = unique(ranks, {.index = true, .inverse = with.inverse, .counts = with.counts});
    found.values = moveaxis(slices[found.index], 0, axis);
    if (!with.index) found.index = {};
    return found;
}

}  // namespace anycl
