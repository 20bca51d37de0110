#include "algorithms/factorise/cholesky.hpp"

#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/matrix_program.hpp"
#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/linalg/stacks.hpp"

namespace anycl::engine {
namespace {

constexpr MatrixKernelFile hermitian_block_file{
#include "cholesky_block.cl.inc"
    , "anycl_factor_hermitian"};

/// Factors a panel, which starts on the diagonal and reaches to the last row.
void factor_hermitian_panel(const MatrixProgram& program, const Array& panel) {
    const std::int64_t width = columns_of(panel);
    if (width <= program.sizes().width) {
        program.run_teams(count_of(panel), {writing(panel), MatrixLayout(panel), count_of(panel),
                                            static_cast<cl_int>(width)});
        // The rows below solve X L^H = A, whose transpose has the triangle on the left.
        substitute(block_of(panel, {0, width}, {}), {.is_lower = true, .is_conjugated = true},
                   matrix_transpose(block_of(panel, {width}, {})));
        return;
    }
    const std::int64_t half = first_half_of(width);
    const Slice left{0, half};
    const Array rest = block_of(panel, {half}, {half});
    factor_hermitian_panel(program, block_of(panel, {}, left));
    subtract_product(rest, block_of(panel, {half}, left),
                     matrix_transpose(block_of(panel, {half, width}, left)), Conjugated::right);
    factor_hermitian_panel(program, rest);
}

}  // namespace

void factor_hermitian(const Array& matrices) {
    const MatrixProgram program(hermitian_block_file, matrices, [&](std::int64_t max_group) {
        const std::int64_t width = block_width_for(rows_of(matrices), max_group);
        const std::int64_t group = group_for_teams(width, max_group);
        return MatrixKernelSizes{group, width, width, 1, group * (width + 5)};
    });
    factor_hermitian_panel(program, matrices);
}

}  // namespace anycl::engine
