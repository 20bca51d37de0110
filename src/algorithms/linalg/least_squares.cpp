// What follows from singular values: least squares, pseudo-inverses, ranks and condition numbers.
#include <algorithm>
#include <cmath>
#include <limits>

#include <anycl/array/creation.hpp>
#include <anycl/array/linalg.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/householder.hpp"
#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/lapack/host_lapack.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "algorithms/linalg/tall_matrices.hpp"
#include "array/errors.hpp"

namespace anycl::linalg {
namespace {

using namespace engine;

LeastSquares lstsq_of_empty(const Array& matrix, const Array& sides) {
    const Array none(matrix.placement(), 0, matrix.dtype().part());
    return {zeros(matrix.placement(), {columns_of(matrix), columns_of(sides)}, matrix.dtype()),
            rows_of(matrix) > 0 ? squares_of_columns(sides) : none, 0, none};
}

/// With `A = Q R`, the top of `Q^H b` is the right-hand side for R, and the rest is the residual.
LeastSquares lstsq_of_tall(const Array& matrix, const Array& sides, double rcond,
                           const HostLapack& lapack) {
    const std::int64_t unknowns = columns_of(matrix);
    const StackedQr factored(expand_dims(matrix, 0));
    const Array rotated = sides.copy(Order::c);
    factored.apply_q_adjoint(expand_dims(rotated, 0));
    LeastSquares fit =
        lapack.lstsq(factored.r(unknowns).slice(0), block_of(rotated, {0, unknowns}, {}), rcond);
    if (fit.rank == unknowns) fit.residuals = squares_of_columns(block_of(rotated, {unknowns}, {}));
    return fit;
}

/// With `A^H = Q R`, the shortest solution is Q times that for `R^H`.
LeastSquares lstsq_of_wide(const Array& matrix, const Array& sides, double rcond,
                           const HostLapack& lapack) {
    const std::int64_t equations = rows_of(matrix);
    const StackedQr factored(expand_dims(adjoint_of(matrix), 0));
    LeastSquares fit = lapack.lstsq(adjoint_of(factored.r(equations).slice(0)), sides, rcond);
    const Array solution =
        zeros(matrix.placement(), {columns_of(matrix), columns_of(sides)}, matrix.dtype());
    block_of(solution, {0, equations}, {}).assign(fit.solution);
    factored.apply_q(expand_dims(solution, 0));
    fit.solution = solution;
    return fit;
}

LeastSquares lstsq_of_matrices(const Array& matrix, const Array& sides, double rcond) {
    if (matrix.size() == 0) return lstsq_of_empty(matrix, sides);
    const HostLapack& lapack = host_lapack_for("lstsq");
    if (!repays_qr_first(matrix)) return lapack.lstsq(matrix, sides, rcond);
    const auto reduced = rows_of(matrix) > columns_of(matrix) ? lstsq_of_tall : lstsq_of_wide;
    const LeastSquares fit =
        reduced(in_double_precision(matrix), in_double_precision(sides), rcond, lapack);
    const DType dtype = matrix.dtype();
    return {cast_if_needed(fit.solution, dtype), cast_if_needed(fit.residuals, dtype.part()),
            fit.rank, cast_if_needed(fit.singular_values, dtype.part())};
}

/// Returns a mask of the descending singular values of `a` that do not count as zero.
Array above_cutoff(const Array& values, const Array& a, const Cutoff& cutoff) {
    const double usual =
        static_cast<double>(std::max(rows_of(a), columns_of(a))) * epsilon_of(values.dtype());
    const Operand given = cutoff.tolerance.value_or(usual);
    const Array of_each = given.array() ? expand_dims(*given.array(), -1) : Array();
    const Operand tolerance = given.array() ? Operand(of_each) : given;
    if (!cutoff.is_relative) return values > tolerance;
    return values > values.slice({Ellipsis{}, Slice{0, 1}}) * tolerance;
}

/// Returns infinity for a singular matrix, where inv() would throw.
Array condition_by_inverse(const Array& a, const MatrixOrder& order) {
    require_square_matrices("cond", a);
    const Array matrices = cast_if_needed(a, factoring_type(a));
    const Array is_singular = slogdet(matrices).sign == 0;
    const Array regular = where(expand_dims(is_singular, {-2, -1}),
                                identities(matrices, rows_of(a), rows_of(a)), matrices);
    return where(is_singular, std::numeric_limits<double>::infinity(),
                 matrix_norm(regular, order) * matrix_norm(inv(regular), order));
}

}  // namespace

LeastSquares lstsq(const Array& a, const Array& b, std::optional<double> rcond) {
    if (a.ndim() != 2 || (b.ndim() != 1 && b.ndim() != 2) || b.shape()[0] != rows_of(a)) {
        refuse(
            ErrorKind::linear_algebra,
            "lstsq needs a matrix, and a vector or matrix with as many rows, but got the shapes ",
            a.shape().to_string(), " and ", b.shape().to_string());
    }
    const DType dtype = factoring_type(a, b);
    const double usual =
        static_cast<double>(std::max(rows_of(a), columns_of(a))) * epsilon_of(DType::float64);
    const Array sides = (b.ndim() == 1 ? expand_dims(b, 1) : b).with_placement(a.placement());
    LeastSquares fit = lstsq_of_matrices(cast_if_needed(a, dtype), cast_if_needed(sides, dtype),
                                         rcond.value_or(usual));
    if (b.ndim() == 1) fit.solution = fit.solution.slice({Ellipsis{}, 0});
    return fit;
}

Array pinv(const Array& a, const Cutoff& cutoff, bool hermitian) {
    require_matrices("pinv", a);
    if (a.size() == 0) return matrix_transpose(a).copy(Order::c);
    const auto [u, s, vh] = svd(a, {.full_matrices = false, .hermitian = hermitian});
    const Array reciprocals = where(above_cutoff(s, a, cutoff), 1 / s, 0);
    return exact_product(adjoint_of(vh) * expand_dims(reciprocals, -2), adjoint_of(u));
}

Array matrix_rank(const Array& a, const Cutoff& cutoff, bool hermitian) {
    if (a.ndim() < 2) return any(a).astype(DType::int64);
    const Array values = svd(a, {.compute_uv = false, .hermitian = hermitian}).s;
    return sum(above_cutoff(values, a, cutoff), {.axes = -1});
}

Array cond(const Array& a, const MatrixOrder& order) {
    require_matrices("cond", a);
    if (rows_of(a) == 0 || columns_of(a) == 0)
        refuse(ErrorKind::linear_algebra, "an empty matrix has no condition number");
    Array ratios;
    if (const double* number = std::get_if<double>(&order); number && std::abs(*number) == 2) {
        const Array values = svdvals(a);
        const Array largest = values.slice({Ellipsis{}, 0});
        const Array smallest = values.slice({Ellipsis{}, -1});
        ratios = *number > 0 ? largest / smallest : smallest / largest;
    } else {
        ratios = condition_by_inverse(a, order);
    }
    // Only a NaN in the matrix gives NaN. Any other comes from 0 / 0, or from an overflow.
    return where(isnan(ratios) & ~any(isnan(a), {.axes = Axes{-2, -1}}),
                 std::numeric_limits<double>::infinity(), ratios);
}

}  // namespace anycl::linalg
