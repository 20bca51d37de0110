#include "algorithms/factorise/cholesky.hpp"

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/factoriser.hpp"
#include "algorithms/factorise/matrix_program.hpp"
#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/errors.hpp"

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

/// The factor of a definite matrix cannot overflow. So a NaN on the diagonal that has come from
/// finite elements shows an indefinite matrix, as a zero does.
bool has_indefinite_matrix(const Array& matrices, const Array& lower) {
    const Array roots = diagonal(lower, 0, -2, -1).real();
    if (is_true(all(roots > 0))) return false;
    if (is_true(any(roots == 0))) return true;
    const Array is_finite = all(isfinite(tril(matrices)), {.axes = Axes{1, 2}});
    return is_true(any(isnan(roots) & expand_dims(is_finite, 1)));
}

}  // namespace

Array cholesky_on_device(const Array& matrices) {
    const MatrixProgram program(hermitian_block_file, matrices, [&](std::int64_t max_group) {
        const std::int64_t width = block_width_for(rows_of(matrices), max_group);
        const std::int64_t group = group_for_teams(width, max_group);
        return MatrixKernelSizes{group, width, width, 1, 3 * group};
    });
    const Array factors = column_major_copy(matrices);
    factor_hermitian_panel(program, factors);
    Array lower = tril(factors).contiguous();
    if (has_indefinite_matrix(matrices, lower))
        refuse(ErrorKind::linear_algebra, indefinite_message);
    return lower;
}

}  // namespace anycl::engine
