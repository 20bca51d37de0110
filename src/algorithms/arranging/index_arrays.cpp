// The positions of grids and triangles.
#include <algorithm>

#include <anycl/array/creation.hpp>
#include <anycl/array/index_arrays.hpp>
#include <anycl/array/scans.hpp>

#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// The part of a matrix on and below a diagonal. From `first_row` on it is a trapezium, each of
/// whose rows is one longer than the last, and then a rectangle of whole rows.
struct LowerTriangle {
    LowerTriangle(std::int64_t rows, std::int64_t columns, std::int64_t k) {
        checked_size({rows, columns}, DType::boolean);
        if (rows == 0 || columns == 0 || k <= -rows) return;
        first_row = std::max<std::int64_t>(-k, 0);
        first_length = std::clamp<std::int64_t>(k, 0, columns - 1) + 1;
        trapezium_rows = std::min(rows - first_row, columns - first_length);
        trapezium_size = trapezium_rows * first_length + trapezium_rows * (trapezium_rows - 1) / 2;
        size = trapezium_size + (rows - first_row - trapezium_rows) * columns;
    }

    std::int64_t first_row = 0;
    std::int64_t first_length = 0;
    std::int64_t trapezium_rows = 0;
    std::int64_t trapezium_size = 0;
    std::int64_t size = 0;
};

const KernelSpec& triangle_positions_spec() {
    return built_in_spec(CacheKey("triangle positions"), [](KernelSpec& made) {
        for (const char* name : {"rows", "columns", "first_row", "first_length", "trapezium_rows",
                                 "trapezium_size", "is_turned"})
            made.value(name, DType::int64);
        made.write("row", DType::int64).write("column", DType::int64);
        // The root of a quadratic estimates the row, and exact arithmetic corrects it.
        made.body(R"(
            const long place = is_turned ? n - 1 - i : i;
            long down, across;
            if (place < trapezium_size) {
                const float middle = first_length - 0.5f;
                down = 2.0f * place / (middle + sqrt(middle * middle + 2.0f * place));
                across = place - down * first_length - down * (down - 1) / 2;
                while (across < 0) across += first_length + --down;
                while (across >= first_length + down) across -= first_length + down++;
            } else {
                down = trapezium_rows + (place - trapezium_size) / columns;
                across = (place - trapezium_size) % columns;
            }
            row = is_turned ? rows - 1 - first_row - down : first_row + down;
            column = is_turned ? columns - 1 - across : across)");
        made.name = "anycl_triangle_positions";
        made.cost = cost_of_function;
    });
}

/// If `is_turned`, the matrix is rotated by half a turn, which makes the triangle an upper one.
MatrixIndices triangle_positions(const Placement& placement, std::int64_t rows,
                                 std::int64_t columns, std::int64_t k, bool is_turned) {
    const LowerTriangle triangle(rows, columns, k);
    MatrixIndices result{{placement, triangle.size, DType::int64},
                         {placement, triangle.size, DType::int64}};
    launch_elementwise(
        triangle_positions_spec(), placement, triangle.size,
        {rows, columns, triangle.first_row, triangle.first_length, triangle.trapezium_rows,
         triangle.trapezium_size, std::int64_t{is_turned}, result.rows, result.columns});
    return result;
}

}  // namespace

std::vector<Array> sparse_indices(const Placement& placement, const Shape& shape, DType dtype) {
    std::vector<Array> vectors;
    for (const std::int64_t length : shape)
        vectors.push_back(arange(placement, 0, length, 1, dtype));
    return meshgrid(vectors, {.cartesian = false, .sparse = true, .copy = false});
}

Array indices(const Placement& placement, const Shape& shape, DType dtype) {
    Array grid(placement, joined_dims(std::ssize(shape), shape), dtype);
    const std::vector<Array> positions = sparse_indices(placement, shape, dtype);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        grid.slice(axis).assign(positions[axis]);
    return grid;
}

std::vector<Array> ix_(const ArrayListArg& vectors) {
    std::vector<Array> positions = vectors;
    for (Array& each : positions) {
        if (each.ndim() != 1)
            refuse(ErrorKind::value, "ix_ takes vectors, but got the shape ",
                   each.shape().to_string());
        if (each.dtype() == DType::boolean) each = flatnonzero(each);
    }
    return meshgrid(positions, {.cartesian = false, .sparse = true, .copy = false});
}

MatrixIndices tril_indices(const Placement& placement, std::int64_t rows, std::int64_t columns,
                           std::int64_t k) {
    return triangle_positions(placement, rows, columns, k, false);
}

MatrixIndices triu_indices(const Placement& placement, std::int64_t rows, std::int64_t columns,
                           std::int64_t k) {
    checked_size({rows, columns}, DType::boolean);
    const std::int64_t turned_k = columns - rows - std::clamp(k, -rows, columns);
    return triangle_positions(placement, rows, columns, turned_k, true);
}

}  // namespace anycl
