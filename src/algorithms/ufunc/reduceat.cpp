// ufunc::reduceat(). A work-item folds each segment, and a long one through a tree of partial
// results, so that neither many short segments nor a few long ones leave the device idle.
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/ufunc_methods.hpp>

#include "algorithms/ufunc/range_fold.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl::ufunc {
namespace {

using namespace engine;

/// Returns the starts as contiguous int64, followed by the end of the last segment.
Array segment_bounds(const Array& starts, const Placement& placement, std::int64_t length) {
    if (starts.ndim() != 1)
        refuse(ErrorKind::value, "the indices of reduceat have one dimension, not ", starts.ndim());
    if (starts.dtype().kind() == Kind::record || !can_cast_safely(starts.dtype(), DType::int64))
        refuse(ErrorKind::type, "the indices of reduceat must fit int64, but are ",
               starts.dtype().name());
    Array bounds(placement, starts.size() + 1, DType::int64);
    bounds.slice(Slice{0, -1}).assign(starts);
    bounds.slice(-1).assign(length);
    return bounds;
}

/// Returns the length of the longest segment, and throws for a start that is out of bounds.
std::int64_t longest_segment(const Array& starts, const Array& ends, std::int64_t length) {
    // One reduction finds both, since a wrong start counts as a segment that is too long.
    const Array is_wrong = (starts < 0) | (starts >= length);
    const auto longest = max(where(is_wrong, length + 1, ends - starts)).item().as<std::int64_t>();
    if (longest <= length) return longest;
    refuse(ErrorKind::index, "index ", starts[argmax(is_wrong)].item().as<std::int64_t>(),
           " of reduceat is not in the range from 0 to below ", length);
}

const KernelSpec& segment_spec(const RangeFold& fold, DType term, DType result) {
    CacheKey key = fold.key("reduceat");
    key.append(result);
    return built_in_spec(key, [&](KernelSpec& made) {
        const std::string first = element_at("terms", "start * term_stride", term);
        fold.add_to(made,
                    text::concat("anycl_folded total = ", converted(first, term, fold.total_type()),
                                 ";\ntotal = anycl_fold_range(total, &line, start + 1, end);\n"
                                 "result = ",
                                 converted("total", fold.total_type(), result)));
        made.read("start", DType::int64).read("end", DType::int64).write("result", result);
        made.name = fold.kernel_name("reduceat");
    });
}

}  // namespace

Array reduceat(Operation operation, const Array& array, const Array& starts,
               const AlongAxis& options) {
    const Placement& placement = placement_of(std::array<Operand, 2>{array, starts});
    const Array placed = array.with_placement(placement);
    const DType dtype = fold_type("reduceat", operation, placed, options.dtype);
    if (array.ndim() == 0) refuse(ErrorKind::type, "reduceat does not take a 0-d array");
    const std::size_t axis = checked_axis(options.axis, array.ndim());
    const std::int64_t length = array.shape()[axis];
    const Array bounds = segment_bounds(starts, placement, length);
    Shape shape = array.shape();
    shape[axis] = starts.size();
    Array result(placement, shape, dtype);
    if (starts.size() == 0) return result;
    const Array firsts = bounds.slice(Slice{0, -1});
    const Array ends = bounds.slice(Slice{1});
    const std::int64_t longest = longest_segment(firsts, ends, length);
    if (result.size() == 0) return result;

    // A float16 is rounded on the way in, although the kernel may fold in float32.
    const Array terms =
        moveaxis(dtype == DType::float16 ? cast_if_needed(placed, dtype) : placed, options.axis, 0);
    const RangeFold fold(FoldStep::in_type(operation, dtype, terms.dtype()),
                         reduce_op_for(operation, dtype).has_value(), terms, longest);
    const Array results = moveaxis(result, options.axis, 0);
    const Shape column = joined_dims(starts.size(), Shape::filled(array.ndim() - 1, 1));
    fold.launch(segment_spec(fold, terms.dtype(), dtype), results.shape(),
                {firsts.reshape(column), ends.reshape(column), results});
    return result;
}

}  // namespace anycl::ufunc
