#include "algorithms/factorise/lu.hpp"

#include <algorithm>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/matrix_program.hpp"
#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/linalg/stacks.hpp"

namespace anycl::engine {
namespace {

constexpr MatrixKernelFile strip_file{
#include "lu_strip.cl.inc"
    , "anycl_factor_strip", "anycl_spread_strip"};
constexpr MatrixKernelFile lu_uses_file{
#include "lu_uses.cl.inc"
    , "anycl_permute_rows", "anycl_determinant"};

/// Factors a stack in place. Its columns must be dense.
class LuSweep {
public:
    explicit LuSweep(const StackedLu& lu)
        : lu_(lu),
          traits_(stream_of(lu.factors.placement()).traits()),
          count_(count_of(lu.factors)),
          order_(rows_of(lu.factors)),
          panel_width_(panel_width_for(lu.factors)),
          moves_(scratch(lu.factors.placement(),
                         2 * count_ * block_width_for(order_, max_block_width), DType::int32)) {}

    /// Factors these columns, which already have the updates from all earlier ones. Rows are
    /// exchanged in the whole matrix.
    void factor(std::int64_t first, std::int64_t end) const {
        if (end - first <= panel_width_) {
            while (first < end) first += factor_strip(first, end);
            return;
        }
        const std::int64_t middle = first + first_half_of(end - first);
        const Slice left{first, middle};
        const Slice right{middle, end};
        const Slice below{middle, order_};
        factor(first, middle);
        const Array top = block_of(lu_.factors, left, right);
        substitute(block_of(lu_.factors, left, left), {.is_lower = true, .has_unit_diagonal = true},
                   top);
        subtract_product(block_of(lu_.factors, below, right), block_of(lu_.factors, below, left),
                         top);
        factor(middle, end);
    }

private:
    /// Factors as many columns as one launch can, updates those up to `end`, and returns how many
    /// it has factored.
    std::int64_t factor_strip(std::int64_t first, std::int64_t end) const {
        const MatrixProgram program(strip_file, lu_.factors, [&](std::int64_t max_group) {
            MatrixKernelSizes sizes = strip_sizes(lu_.factors, order_ - first, max_group);
            sizes.local_elements = std::max(4 * sizes.group, sizes.width * (sizes.width + 1));
            return sizes;
        });
        const MatrixKernelSizes& sizes = program.sizes();
        require_loop_iterations(traits_, 2 * sizes.rows * sizes.width * (sizes.width + 8));
        const std::int64_t width = std::min(sizes.width, end - first);
        const auto as_int = [](std::int64_t number) { return static_cast<cl_int>(number); };
        const MatrixLayout layout(lu_.factors);
        program.run_teams(count_, {writing(lu_.factors), layout, count_, as_int(order_),
                                   as_int(first), as_int(width), writing(lu_.permutations),
                                   writing(lu_.signs), writing(moves_)});
        if (width == order_) return width;

        const std::int64_t updates = end - first - width;
        const std::int64_t groups =
            updates + divide_up(order_ - width - updates, sizes.group / sizes.width);
        program.run_teams(count_ * groups * (sizes.group / sizes.team),
                          {writing(lu_.factors), layout, as_int(groups), as_int(order_),
                           as_int(first), as_int(width), as_int(updates), reading(moves_)},
                          1);
        return width;
    }

    const StackedLu& lu_;
    const DeviceTraits& traits_;
    std::int64_t count_;
    std::int64_t order_;
    std::int64_t panel_width_;
    Array moves_;
};

MatrixProgram lu_uses_program(const Array& factors) {
    return {lu_uses_file, factors,
            [](std::int64_t max_group) { return MatrixKernelSizes{max_group, 1, 8}; }};
}

}  // namespace

StackedLu::StackedLu(const Array& matrices)
    : factors(column_major_copy(matrices)),
      permutations(scratch(matrices.placement(), count_of(factors) * rows_of(factors), DType::int32)
                       .reshape({count_of(factors), rows_of(factors)})),
      signs(scratch(matrices.placement(), count_of(factors), DType::int32)) {
    if (factors.size() > 0) LuSweep(*this).factor(0, rows_of(factors));
}

/// An underflow changes a multiplier or a product by less than 2^-126, and so the matrix by less
/// than 2^-126 (1 + |u|), for an element u of the factors. If each pivot is over 2^-80 (1 + |u|),
/// that is far below the rounding error of the smallest pivot. An overflow fails this test too.
Array StackedLu::stayed_in_range() const {
    const Array smallest_pivot = min(absolute(diagonal(factors, 0, -2, -1)));
    return all((absolute(factors) + 1) * 0x1p-80 < smallest_pivot);
}

Array solve_with_lu(const Array& factors, const Array& permutations, const Array& sides) {
    Array solutions(factors.placement(), sides.shape(), factors.dtype());
    const Array source = with_aligned_elements(sides);
    lu_uses_program(factors).run_teams(
        solutions.size(),
        {overwriting(solutions), solutions.size(), rows_of(sides), columns_of(sides),
         reading(source), MatrixLayout(source), reading(permutations)});
    substitute(factors, {.is_lower = true, .has_unit_diagonal = true}, solutions);
    substitute(factors, {.is_lower = false}, solutions);
    return solutions;
}

StackedLu::Determinants StackedLu::determinants() const {
    const std::int64_t count = count_of(factors);
    const auto make = [&](DType dtype) { return Array(factors.placement(), count, dtype); };
    Determinants results{make(factors.dtype()),
                         {make(factors.dtype()), make(factors.dtype().part())}};
    require_loop_iterations(stream_of(factors.placement()).traits(), 3 * rows_of(factors));
    lu_uses_program(factors).run_teams(
        count,
        {reading(factors), MatrixLayout(factors), count, static_cast<cl_int>(rows_of(factors)),
         reading(signs), overwriting(results.values), overwriting(results.parts.sign),
         overwriting(results.parts.logarithm)},
        1);
    return results;
}

}  // namespace anycl::engine
