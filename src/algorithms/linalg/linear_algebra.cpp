#include <utility>

#include <anycl/array/contractions.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/contractions/slabs.hpp"
#include "algorithms/linalg/pipelined_product.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "algorithms/linalg/tiled_product.hpp"
#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

thread_local bool is_tf32_allowed = false;

/// Multiplies matrices of any type that is not complex. Signed and unsigned integers wrap alike, so
/// they share kernels.
Array real_product(const Array& left, const Array& right, const Shape& batch, DType dtype) {
    const DType wrapping = dtype.size() == 8 ? DType::uint64 : DType::uint32;
    const DType working = dtype.is_inexact() ? compute_type(dtype) : wrapping;
    const auto recast = [](const Array& array, DType to) {
        const bool has_same_bits =
            array.dtype().is_integer() && to.is_integer() && array.dtype().size() == to.size();
        return has_same_bits ? array.view(to) : cast_if_needed(array, to);
    };
    const auto stacked = [&](const Array& array, DType to) {
        return recast(array, to).broadcast_to(stack_of(batch, rows_of(array), columns_of(array)));
    };
    if (dtype.is_inexact() && has_pipelined_product(device_state_of(left.placement()))) {
        // The operands are cast once, whichever kernel takes them.
        const Array rows = stacked(left, dtype);
        const Array columns = stacked(right, dtype);
        if (auto product = pipelined_product(rows, columns, is_tf32_allowed)) return *product;
        if (working == dtype) return tiled_product(rows, columns);
    }
    return recast(tiled_product(stacked(left, working), stacked(right, working)), dtype);
}

/// Computes a complex product as a real one of twice the depth and width, which takes no more
/// multiplications. The two parts of a left element multiply a row of the right operand and that
/// row times i.
Array complex_product(const Array& left, const Array& right, const Shape& batch, DType dtype) {
    const Array rows = cast_if_needed(right, dtype);
    const Array doubled(right.placement(),
                        stack_of(batch_of(right), 2 * rows_of(right), columns_of(right)), dtype);
    doubled.slice({Ellipsis{}, Slice{0, {}, 2}, Slice{}}).assign(rows);
    const Array times_i = doubled.slice({Ellipsis{}, Slice{1, {}, 2}, Slice{}});
    evaluate(Operation::negative, std::array{Operand(rows.imag())}, times_i.real());
    times_i.imag().assign(rows.real());
    const DType part = dtype.part();
    return real_product(cast_if_needed(left, dtype).contiguous().view(part), doubled.view(part),
                        batch, part)
        .view(dtype);
}

/// Whether to multiply tiles, rather than to reduce the elementwise products.
bool prefers_tiles(const Array& left, const Array& right, const Shape& batch, DType dtype) {
    const DeviceTraits& traits = stream_of(left.placement()).traits();
    const std::int64_t rows = rows_of(left);
    const std::int64_t columns = columns_of(right);
    // Tiling pays by reusing each element many times, which vectors and tiny matrices cannot do.
    if (rows > 1 && columns > 1 && rows * columns >= traits.tuning.min_tiled_product) return true;
    // A CPU's tiled kernel serves all shapes and layouts, whereas a reduction is compiled for each.
    // So it also takes the products that are too small for the waste to matter.
    const bool needs_cast = left.dtype() != dtype || right.dtype() != dtype ||
                            (dtype != DType::float32 && dtype != DType::float64);
    if (traits.uses_gpu_kernels || needs_cast || rows * columns == 1) return false;
    return batch.product() * micro_tiles(rows, columns, dtype) <=
           traits.tuning.small_product_steps / columns_of(left);
}

/// Returns a view without the matrices that broadcasting has repeated.
Array distinct_matrices(Array stack) {
    for (std::size_t axis = 0; axis + 2 < stack.ndim(); ++axis) {
        if (stack.strides()[axis] == 0) stack = slice_along(stack, axis, Slice{0, 1});
    }
    return stack;
}

/// Both operands must have at least two dimensions.
Array matrix_product(const Array& left, const Array& right, DType dtype) {
    const Shape batch = broadcast_shapes(batch_of(left), batch_of(right));
    const Shape shape = stack_of(batch, rows_of(left), columns_of(right));
    if (left.size() == 0 || right.size() == 0) return zeros(left.placement(), shape, dtype);

    // A stack times one matrix is one tall product, if the rows are evenly spaced.
    if (left.ndim() > 2 && batch_of(right).product() == 1) {
        const Shape tall{left.size() / columns_of(left), columns_of(left)};
        if (strides_for_reshape(left, tall)) {
            return matrix_product(left.reshape(tall),
                                  right.reshape({rows_of(right), columns_of(right)}), dtype)
                .reshape(shape);
        }
    }

    if (!prefers_tiles(left, right, batch, dtype)) {
        return sum_of_products(left.slice({Ellipsis{}, NewAxis{}}),
                               right.slice({Ellipsis{}, NewAxis{}, Slice{}, Slice{}}),
                               {.axes = -2, .dtype = dtype});
    }
    // Tiling may cast or pack an operand, so einsum() cuts up one whose elements overlap much.
    const Array rows = distinct_matrices(left);
    const Array columns = distinct_matrices(right);
    if (static_cast<double>(std::max(rows.size(), columns.size())) >
        temporary_limit({left, right}, static_cast<double>(shape.product())))
        return einsum("...ij,...jk->...ik", {left, right}, {.dtype = dtype, .order = Order::c});
    return (dtype.kind() == Kind::complex ? complex_product : real_product)(rows, columns, batch,
                                                                            dtype);
}

}  // namespace

AllowTf32::AllowTf32(bool allows) : was_allowed_(std::exchange(is_tf32_allowed, allows)) {}

AllowTf32::~AllowTf32() { is_tf32_allowed = was_allowed_; }

Array matmul(const Array& left, const Array& right, const MatmulOptions& options) {
    const AllowTf32 scope(options.allow_tf32.value_or(is_tf32_allowed));
    return matmul(left, right);
}

Array matmul(const Array& left, const Array& right) {
    const auto refuse_shapes = [&](const auto&... reason) {
        refuse(ErrorKind::value, "matmul cannot multiply the shapes ", left.shape().to_string(),
               " and ", right.shape().to_string(), ": ", reason...);
    };
    if (left.ndim() == 0 || right.ndim() == 0) refuse_shapes("use * for a single number");
    const std::array<Operand, 2> operands{left, right};
    const Placement& placement = placement_of(operands);
    const DType dtype = stream_of(placement).device_state().demote_if_unsupported(
        promote(left.dtype(), right.dtype()));
    if (dtype.kind() == Kind::record) refuse(ErrorKind::type, "matmul takes numbers, not records");

    const Array rows = (left.ndim() == 1 ? left.slice(NewAxis{}) : left).with_placement(placement);
    const Array columns =
        (right.ndim() == 1 ? right.slice({Slice{}, NewAxis{}}) : right).with_placement(placement);
    if (columns_of(rows) != rows_of(columns))
        refuse_shapes("rows of ", columns_of(rows), " meet columns of ", rows_of(columns));

    Array product = matrix_product(rows, columns, dtype);
    if (left.ndim() == 1) product = product.slice({Ellipsis{}, 0, Slice{}});
    return right.ndim() == 1 ? product.slice({Ellipsis{}, 0}) : product;
}

}  // namespace anycl
