#include "algorithms/factorise/householder.hpp"

#include <algorithm>
#include <limits>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/matrix_program.hpp"
#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view reflection_source =
#include "reflection.cl.inc"
    ;
constexpr MatrixKernelFile reflecting_strip_file{
#include "householder_strip.cl.inc"
    , "anycl_reflect_strip", "anycl_spread_reflections", reflection_source};
constexpr MatrixKernelFile tall_panel_file{
#include "householder_panel.cl.inc"
    , "anycl_reflect_panel", nullptr, reflection_source};

/// So many reflections are applied together, by matrix products.
constexpr std::int64_t reflections_in_block = 512;
/// A tall panel's tiles have at most so many rows.
constexpr std::int64_t tall_panel_group = 128;

/// Says how the columns are placed within the range of a precision.
struct ColumnRange {
    /// A column's largest element gets this exponent, with which no sum of squares overflows.
    int top_exponent;
    int max_shift;
    double max_finite;
    /// The kernels may drop elements below the root of ANYCL_TINY. That is a rounding error beside
    /// a diagonal element of this size.
    double min_safe_diagonal;
};

ColumnRange column_range_of(DType dtype) {
    if (dtype.part() == DType::float32)
        return {32, 126, std::numeric_limits<float>::max(), 0x1p-28};
    return {480, 1022, std::numeric_limits<double>::max(), 0x1p-433};
}

/// Returns a power of two for each column, so that scaling changes no digit.
Array column_scales(const Array& matrices) {
    const ColumnRange range = column_range_of(matrices.dtype());
    // The modulus of a finite complex number can overflow.
    const Array largest =
        minimum(max(absolute(matrices), {.axes = 1, .keep_dims = true}), range.max_finite);
    const Array one = ones(largest.placement(), {}, largest.dtype());
    return ldexp(one, minimum(range.top_exponent - frexp_exponent(largest), range.max_shift));
}

/// Whether the registers hold enough columns of this height to repay a strip's two launches.
bool fits_strips(const Array& vectors, std::int64_t height) {
    const std::int64_t group = stream_of(vectors.placement()).traits().tuning.group;
    return strip_sizes(vectors, height, group).width >= 4;
}

MatrixProgram reflecting_strip_program(const Array& vectors, std::int64_t height) {
    const std::int64_t capacity =
        stream_of(vectors.placement()).traits().local_memory / vectors.dtype().size();
    return {reflecting_strip_file, vectors, [&](std::int64_t max_group) {
                MatrixKernelSizes sizes = strip_sizes(vectors, height, max_group);
                while (sizes.width > 1 && sizes.group * (sizes.width + 4) > capacity)
                    sizes.width /= 2;
                sizes.local_elements = sizes.group * (sizes.width + 4);
                return sizes;
            }};
}

MatrixProgram tall_panel_program(const Array& vectors) {
    return {tall_panel_file, vectors, [&](std::int64_t max_group) {
                const std::int64_t group = std::min(tall_panel_group, max_group);
                const std::int64_t width = block_width_for(columns_of(vectors), group);
                return MatrixKernelSizes{group, group, width, 1, group * (width + 3)};
            }};
}

/// Returns how many work-groups share each of `count` tall panels with so many tiles.
std::int64_t parts_of_panel(std::int64_t count, std::int64_t tiles, const DeviceTraits& traits) {
    // A tile takes a few hundred iterations of the kernel's loops.
    const std::int64_t max_tiles = traits.tuning.max_loop_iterations / 256;
    return std::clamp(divide_up(2 * traits.compute_units, count), divide_up(tiles, max_tiles),
                      tiles);
}

}  // namespace

StackedQr::StackedQr(const Array& matrices) {
    const Placement& placement = matrices.placement();
    const std::int64_t steps = std::min(rows_of(matrices), columns_of(matrices));
    const DType dtype = matrices.dtype();
    scales_ = column_scales(matrices);
    reduced_ = column_major_copy(matrices * scales_);
    vectors_ =
        column_major_scratch(placement, {count_of(matrices), rows_of(matrices), steps}, dtype);
    vectors_.assign(0);
    taus_ = Array(placement, {count_of(matrices), steps, 1}, dtype);
    for (std::int64_t first = 0; first < steps; first += reflections_in_block) {
        const std::int64_t end = std::min(first + reflections_in_block, steps);
        factor(first, end);
        reflect(first, end, true, block_of(reduced_, {}, {end}));
    }
}

void StackedQr::factor(std::int64_t first, std::int64_t end) const {
    if (fits_strips(vectors_, rows_of(vectors_) - first)) {
        if (end - first <= panel_width_for(vectors_)) {
            while (first < end) first += factor_strip(first, end);
            return;
        }
    } else if (end - first <= tall_panel_program(vectors_).sizes().width) {
        factor_tall_panel(first, end);
        return;
    }
    const std::int64_t middle = first + first_half_of(end - first);
    factor(first, middle);
    reflect(first, middle, true, block_of(reduced_, {}, {middle, end}));
    factor(middle, end);
}

/// Factors as many columns as one launch can, updates those up to `end`, and returns how many it
/// has factored.
std::int64_t StackedQr::factor_strip(std::int64_t first, std::int64_t end) const {
    const std::int64_t count = count_of(vectors_);
    const auto height = static_cast<cl_int>(rows_of(vectors_) - first);
    const MatrixProgram program = reflecting_strip_program(vectors_, height);
    const std::int64_t width = std::min(program.sizes().width, end - first);
    const MatrixLayout vectors(block_of(vectors_, {first}, {first}));
    const MatrixLayout taus(block_of(taus_, {first}, {}));
    program.run_teams(count, {writing(reduced_), MatrixLayout(block_of(reduced_, {first}, {first})),
                              writing(vectors_), vectors, writing(taus_), taus, count, height,
                              static_cast<cl_int>(width)});
    const std::int64_t later = end - first - width;
    if (later == 0) return width;
    const MatrixLayout targets(block_of(reduced_, {first}, {first + width}));
    program.run_teams(count * later,
                      {writing(reduced_), targets, reading(vectors_), vectors, reading(taus_), taus,
                       count, height, static_cast<cl_int>(width), static_cast<cl_int>(later)},
                      1);
    return width;
}

void StackedQr::factor_tall_panel(std::int64_t first, std::int64_t end) const {
    const MatrixProgram program = tall_panel_program(vectors_);
    const Array panel = block_of(reduced_, {first}, {first, end});
    const MatrixLayout vectors(block_of(vectors_, {first}, {first, end}));
    const MatrixLayout taus(block_of(taus_, {first}, {}));
    const std::int64_t count = count_of(panel);
    const std::int64_t parts =
        parts_of_panel(count, divide_up(rows_of(panel), program.sizes().group),
                       stream_of(panel.placement()).traits());
    const Array sums =
        scratch(panel.placement(), count * 2 * (parts + 1) * program.sizes().width, panel.dtype());
    const auto width = static_cast<cl_int>(end - first);
    for (cl_int step = 0; step <= width; ++step) {
        program.run_teams(count * parts, {writing(panel), MatrixLayout(panel), writing(vectors_),
                                          vectors, writing(taus_), taus, writing(sums),
                                          rows_of(panel), width, static_cast<cl_int>(parts), step});
    }
}

/// Applies the product of some reflections, or its adjoint, as C -= V Y. Applying them in turn
/// would find each row of Y from V^H C and the rows found before, so Y solves a triangular system.
void StackedQr::reflect(std::int64_t first, std::int64_t end, bool is_adjoint,
                        const Array& target) const {
    if (target.size() == 0) return;
    const Array rows = block_of(target, {first}, {});
    const Array vectors = block_of(vectors_, {first}, {first, end});
    const Array adjoint = adjoint_of(vectors);
    const Array own_taus = block_of(taus_, {first, end}, {});
    const Array taus = is_adjoint ? conjugate_if_complex(own_taus) : own_taus;
    const Array couplings = taus * exact_product(adjoint, vectors);
    const Array weights = taus * exact_product(adjoint, rows);
    substitute(couplings, {.is_lower = is_adjoint, .has_unit_diagonal = true}, weights);
    subtract_product(rows, vectors, weights);
}

void StackedQr::apply_q_adjoint(const Array& target) const {
    const std::int64_t steps = columns_of(vectors_);
    for (std::int64_t first = 0; first < steps; first += reflections_in_block)
        reflect(first, std::min(first + reflections_in_block, steps), true, target);
}

void StackedQr::apply_q(const Array& target) const {
    for (std::int64_t end = columns_of(vectors_); end > 0;) {
        const std::int64_t first = (end - 1) / reflections_in_block * reflections_in_block;
        reflect(first, std::exchange(end, first), false, target);
    }
}

Array StackedQr::q(std::int64_t columns) const {
    Array result = identities(reduced_, rows_of(reduced_), columns).copy(Order::c);
    // A block of reflections leaves the identity's earlier columns as they are.
    for (std::int64_t end = columns_of(vectors_); end > 0;) {
        const std::int64_t first = (end - 1) / reflections_in_block * reflections_in_block;
        reflect(first, std::exchange(end, first), false, block_of(result, {}, {first}));
    }
    return result;
}

Array StackedQr::r(std::int64_t rows) const {
    return triu(block_of(reduced_, {0, rows}, {}) / scales_).contiguous();
}

bool StackedQr::may_have_underflowed(const Array& matrices) const {
    const double safe = column_range_of(reduced_.dtype()).min_safe_diagonal;
    if (!is_true(any(absolute(diagonal(reduced_, 0, -2, -1)) < safe))) return false;
    if (reduced_.dtype().part() == DType::float32) return true;
    // In double precision, such a diagonal is 2^-913 of its column. Unless the column's elements
    // differ vastly too, that means a deficient rank, which is too common to send to the host.
    return is_true(any((matrices != 0) & (absolute(matrices) * scales_ < 1)));
}

Array StackedQr::packed() const {
    Array result = r(rows_of(reduced_));
    block_of(result, {}, {0, columns_of(vectors_)}) += tril(vectors_, -1);
    return result;
}

}  // namespace anycl::engine
