#include "algorithms/factorise/subtract_product.hpp"

#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/matrix_program.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

constexpr MatrixKernelFile subtraction_file{
#include "subtract_product.cl.inc"
    , "anycl_subtract_product"};

/// Whether matmul()'s faster arithmetic repays a temporary, and a second launch to subtract it.
bool repays_matmul(const Array& target, std::int64_t depth) {
    if (!stream_of(target.placement()).traits().uses_gpu_kernels) return true;
    return depth > 128 || (depth > 64 && target.size() >= 1 << 20);
}

MatrixKernelSizes subtraction_sizes(std::int64_t max_group) {
    constexpr std::int64_t rows = 2;
    std::int64_t side = max_block_width / rows;
    while (side * side > max_group) side /= 2;
    const std::int64_t width = side * rows;
    return {side * side, side * side, width, rows, 2 * width * (width + 1)};
}

/// An operand of the kernel, whose columns run along the depth.
struct TiledFactor {
    Array matrices;
    bool is_conjugated;
};

/// Subtracts `down @ across.T`. The target's columns should be dense.
void subtract_in_tiles(const Array& target, const TiledFactor& down, const TiledFactor& across) {
    const MatrixProgram program(subtraction_file, target, subtraction_sizes);
    const std::int64_t width = program.sizes().width;
    const std::int64_t tiles =
        divide_up(rows_of(target), width) * divide_up(columns_of(target), width);
    program.run_teams(
        count_of(target) * tiles,
        {writing(target), MatrixLayout(target), reading(down.matrices), MatrixLayout(down.matrices),
         reading(across.matrices), MatrixLayout(across.matrices), rows_of(target),
         columns_of(target), static_cast<cl_int>(columns_of(down.matrices)),
         cl_int{down.is_conjugated}, cl_int{across.is_conjugated}});
}

}  // namespace

Array exact_product(const Array& left, const Array& right) {
    return matmul(left, right, {.allow_tf32 = false});
}

void subtract_product(const Array& target, const Array& left, const Array& right,
                      Conjugated conjugated) {
    if (target.size() == 0) return;
    const bool conjugates_left = conjugated == Conjugated::left;
    const bool conjugates_right = conjugated == Conjugated::right;
    const bool has_dense_columns = target.strides()[1] <= target.strides()[2];
    if (repays_matmul(target, columns_of(left))) {
        const Array rows = conjugates_left ? conjugate_if_complex(left) : left;
        const Array columns = conjugates_right ? conjugate_if_complex(right) : right;
        // The product is in C order, and is subtracted fastest from a target that is too.
        if (has_dense_columns) {
            matrix_transpose(target) -=
                exact_product(matrix_transpose(columns), matrix_transpose(rows));
        } else {
            target -= exact_product(rows, columns);
        }
    } else if (has_dense_columns) {
        subtract_in_tiles(target, {left, conjugates_left},
                          {matrix_transpose(right), conjugates_right});
    } else {
        subtract_in_tiles(matrix_transpose(target), {matrix_transpose(right), conjugates_right},
                          {left, conjugates_left});
    }
}

}  // namespace anycl::engine
