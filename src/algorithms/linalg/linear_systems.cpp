// Square linear systems, inverses and determinants.
#include <functional>

#include <anycl/array/creation.hpp>
#include <anycl/array/linalg.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/factoriser.hpp"
#include "algorithms/factorise/lu.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl::linalg {
namespace {

using namespace engine;

/// Solves with two flat stacks of one count and type.
using FlatSolver = std::function<Array(const Array& matrices, const Array& sides)>;

/// The sides have the shape of the solutions. No matrix is repeated for them: all the sides that
/// share one become its columns.
Array solve_as_columns(const Array& a, const Array& sides, const FlatSolver& solver) {
    const Shape batch = batch_of(with_leading_axes(a, sides.ndim()));
    Axes own;
    Axes shared;
    for (const std::int64_t axis : every_axis(batch.size()))
        (batch[static_cast<std::size_t>(axis)] == 1 ? shared : own).push_back(axis);
    const Axes order = joined_dims(joined_dims(own, -2), joined_dims(shared, -1));
    const Array arranged = sides.transpose(order);
    const Array solutions =
        solver(flat_stack(a, sides.dtype()), arranged.reshape({count_of(a), rows_of(a), -1}));
    return moveaxis(solutions.reshape(arranged.shape()), every_axis(order.size()), order)
        .contiguous();
}

Array solve_broadcast(const char* function, const Array& a, const Array& b,
                      const FlatSolver& solver) {
    require_square_matrices(function, a);
    const DType dtype = factoring_type(a, b);
    const Array sides = b.ndim() == 1 ? expand_dims(b, 1) : b;
    if (b.ndim() == 0 || rows_of(sides) != rows_of(a)) {
        refuse(ErrorKind::value, function, " cannot match the shapes ", a.shape().to_string(),
               " and ", b.shape().to_string(), ": the second must be a vector of ", rows_of(a),
               " elements, or matrices of as many rows");
    }
    const Shape shape =
        stack_of(broadcast_shapes(batch_of(a), batch_of(sides)), rows_of(sides), columns_of(sides));
    const Array solutions =
        shape.product() == 0
            ? Array(a.placement(), shape, dtype)
            : solve_as_columns(a, cast_if_needed(sides, dtype).broadcast_to(shape), solver);
    return b.ndim() == 1 ? solutions.slice({Ellipsis{}, 0}) : solutions;
}

}  // namespace

Array solve(const Array& a, const Array& b) {
    return solve_broadcast("solve", a, b, [](const Array& matrices, const Array& sides) {
        return factoriser_for(matrices).solve(matrices, sides);
    });
}

Array inv(const Array& a) {
    require_square_matrices("inv", a);
    const DType dtype = factoring_type(a);
    if (a.size() == 0) return {a.placement(), a.shape(), dtype};
    return factoriser_for(a).inv(flat_stack(a, dtype)).reshape(a.shape());
}

Array solve_triangular(const Array& a, const Array& b, const TriangularOptions& options) {
    return solve_broadcast(
        "solve_triangular", a, b, [&](const Array& matrices, const Array& sides) {
            Array solutions = sides.with_placement(matrices.placement()).copy(Order::c);
            substitute(with_aligned_elements(matrices), {options.lower, options.unit_diagonal},
                       solutions);
            if (!options.unit_diagonal) require_nonzero_diagonals(matrices, singular_message);
            return solutions;
        });
}

Lu lu_factor(const Array& a) {
    require_square_matrices("lu_factor", a);
    const StackedLu stacked(flat_stack(a, factoring_type(a)));
    Lu lu;
    lu.factors_ = with_batch(stacked.factors, batch_of(a));
    lu.permutation_ = with_batch(stacked.permutations, batch_of(a));
    return lu;
}

Array lu_solve(const Lu& lu, const Array& b) {
    return solve_broadcast("lu_solve", lu.factors_, b,
                           [&](const Array& factors, const Array& sides) {
                               return solve_with_lu(factors, lu.permutation_, sides);
                           });
}

Array tensorsolve(const Array& a, const Array& b, const Axes& axes) {
    const Axes moved = normalized_axes(axes, a.ndim());
    const Array tensor = a.transpose(joined_dims(other_axes(moved, a.ndim()), moved));
    Shape shape;
    for (std::size_t axis = b.ndim(); axis < a.ndim(); ++axis)
        shape.push_back(tensor.shape()[axis]);
    const std::int64_t unknowns = shape.product();
    if (unknowns == 0 ? a.size() != 0 : a.size() / unknowns != unknowns) {
        refuse(ErrorKind::linear_algebra,
               "tensorsolve needs as many equations as unknowns, but got ", "the shapes ",
               tensor.shape().to_string(), " and ", b.shape().to_string());
    }
    return solve(tensor.reshape({unknowns, unknowns}), b.ravel()).reshape(shape);
}

Array tensorinv(const Array& a, std::int64_t count) {
    if (count <= 0) refuse(ErrorKind::value, "tensorinv needs at least one axis, but got ", count);
    Shape summed;
    Shape kept;
    for (const std::int64_t length : a.shape())
        (std::ssize(summed) < count ? summed : kept).push_back(length);
    return inv(a.reshape({summed.product(), kept.product()})).reshape(joined_dims(kept, summed));
}

Array det(const Array& a) {
    require_square_matrices("det", a);
    const DType dtype = factoring_type(a);
    if (a.size() == 0) return ones(a.placement(), batch_of(a), dtype);
    return factoriser_for(a).det(flat_stack(a, dtype)).reshape(batch_of(a));
}

SignAndLogarithm slogdet(const Array& a) {
    require_square_matrices("slogdet", a);
    const DType dtype = factoring_type(a);
    const Shape batch = batch_of(a);
    if (a.size() == 0)
        return {ones(a.placement(), batch, dtype), zeros(a.placement(), batch, dtype.part())};
    const auto [sign, logarithm] = factoriser_for(a).slogdet(flat_stack(a, dtype));
    return {sign.reshape(batch), logarithm.reshape(batch)};
}

}  // namespace anycl::linalg
