// Arrays of positions, which select a grid, a diagonal or a triangle when they index an array.
#pragma once

#include <cstdint>
#include <vector>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Returns the positions of a grid of `shape`. Slice i of the result has those along axis i.
Array indices(const Placement& placement, const Shape& shape, DType dtype = DType::int64);
/// Returns one array for each axis, which has length 1 along the others and broadcasts to `shape`.
std::vector<Array> sparse_indices(const Placement& placement, const Shape& shape,
                                  DType dtype = DType::int64);
/// Gives each vector an axis of its own, so that together they select all their combinations. A
/// mask stands for the positions at which it is true.
std::vector<Array> ix_(const ArrayListArg& vectors);

/// Holds the int64 positions of some elements of a matrix, in C order.
struct MatrixIndices {
    Array rows;
    Array columns;
};
/// Returns the positions on and below diagonal `k` of a matrix with so many rows and columns.
MatrixIndices tril_indices(const Placement& placement, std::int64_t rows, std::int64_t columns,
                           std::int64_t k = 0);
/// Returns the positions on and above diagonal `k` of a matrix with so many rows and columns.
MatrixIndices triu_indices(const Placement& placement, std::int64_t rows, std::int64_t columns,
                           std::int64_t k = 0);

}  // namespace anycl
