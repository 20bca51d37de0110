#include "algorithms/factorise/triangular.hpp"

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/matrix_program.hpp"
#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/errors.hpp"

namespace anycl::engine {
namespace {

constexpr MatrixKernelFile substitution_file{
#include "triangular_block.cl.inc"
    , "anycl_solve_triangular"};

void substitute_in_block(const MatrixProgram& program, const Array& matrices,
                         const Triangle& triangle, const Array& sides) {
    const MatrixLayout lower(triangle.is_lower ? matrices : Array(flip(matrices, {1, 2})));
    const MatrixLayout unknowns(triangle.is_lower ? sides : Array(flip(sides, 1)));
    program.run_teams(count_of(sides) * divide_up(columns_of(sides), program.sizes().team),
                      {reading(matrices), lower, writing(sides), unknowns, count_of(sides),
                       static_cast<cl_int>(rows_of(sides)), columns_of(sides),
                       cl_int{triangle.has_unit_diagonal}, cl_int{triangle.is_conjugated}});
}

/// Solves for one half of the unknowns, takes them out of the other equations, and solves those.
void substitute_by_halves(const MatrixProgram& program, const Array& matrices,
                          const Triangle& triangle, const Array& sides) {
    const std::int64_t order = rows_of(matrices);
    if (order <= program.sizes().width) {
        substitute_in_block(program, matrices, triangle, sides);
        return;
    }
    Slice early{0, first_half_of(order)};
    Slice late{first_half_of(order), order};
    if (!triangle.is_lower) std::swap(early, late);
    const Array known = block_of(sides, early, {});
    const Array unknown = block_of(sides, late, {});
    substitute_by_halves(program, block_of(matrices, early, early), triangle, known);
    subtract_product(unknown, block_of(matrices, late, early), known,
                     triangle.is_conjugated ? Conjugated::left : Conjugated::neither);
    substitute_by_halves(program, block_of(matrices, late, late), triangle, unknown);
}

}  // namespace

void substitute(const Array& matrices, const Triangle& triangle, const Array& sides) {
    if (sides.size() == 0) return;
    const MatrixProgram program(substitution_file, sides, [&](std::int64_t max_group) {
        const std::int64_t width = block_width_for(rows_of(matrices), max_group);
        const std::int64_t group = group_for_teams(width, max_group);
        return MatrixKernelSizes{group, width, width, 1, group * (width + 5)};
    });
    substitute_by_halves(program, matrices, triangle, sides);
}

void require_nonzero_diagonals(const Array& matrices, const char* explanation) {
    if (is_true(any(diagonal(matrices, 0, -2, -1) == 0)))
        refuse(ErrorKind::linear_algebra, explanation);
}

}  // namespace anycl::engine
