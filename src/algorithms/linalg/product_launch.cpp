#include "algorithms/linalg/product_launch.hpp"

#include <anycl/array/reductions.hpp>

#include "array/codegen/spec_cache.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view product_source =
#include "tiled_product.cl.inc"
    ;

ProductOperand operand_of(const Array& array, std::size_t line_axis, std::size_t depth_axis) {
    const std::int64_t size = array.dtype().size();
    return {array.shape()[line_axis], array.strides()[line_axis] / size,
            array.strides()[depth_axis] / size};
}

/// Returns a view of the first element of each matrix.
Array corners_of(const Array& array) { return array.slice({Ellipsis{}, 0, 0}); }

const KernelSpec& product_spec(DType dtype) {
    return built_in_spec(CacheKey("product of tiles", dtype), [&](KernelSpec& spec) {
        spec.add(ParameterKind::address, Intent::in, "left", dtype)
            .add(ParameterKind::address, Intent::in, "right", dtype);
        spec.declare(text::concat("#define T ", device_type(dtype), '\n'));
        spec.name = "anycl_matmul";
        // NumPy's products fuse their multiplications and additions too.
        spec.forbids_contraction = false;
    });
}

}  // namespace

ProductLaunch::ProductLaunch(const Array& left, const Array& right)
    : corners_{corners_of(left), corners_of(right)},
      args_{corners_[0], corners_[1]},
      spec_(product_spec(left.dtype())),
      stream(stream_of(left.placement())),
      dtype(left.dtype()),
      products(corners_[0].size()),
      indexer(spec_, args_, products),
      plan{operand_of(left, left.ndim() - 2, left.ndim() - 1),
           operand_of(right, right.ndim() - 1, right.ndim() - 2), left.shape().back()} {
    indexer.add_axes(corners_[0].shape(), all_axes, true);
}

CacheKey ProductLaunch::key(const char* name, const Defines& sizes) const {
    CacheKey key(name, spec_.id, indexer.layout_key());
    for (const auto& size : sizes) key.append(size.second);
    return key;
}

ProgramSource ProductLaunch::source(std::string_view algorithm, const Defines& sizes) const {
    Defines defines = indexer.defines();
    defines.insert(defines.end(), sizes.begin(), sizes.end());
    return source_of(spec_, stream.traits(), defines, text::concat(product_source, algorithm));
}

Shape ProductLaunch::result_shape() const {
    Shape shape = corners_[0].shape();
    shape.push_back(plan.left.lines);
    shape.push_back(plan.right.lines);
    return shape;
}

Array ProductLaunch::make_results(DType result_type) const {
    const Shape parts{products, plan.splits, plan.left.lines, plan.right.lines};
    return {corners_[0].placement(), plan.splits == 1 ? result_shape() : parts, result_type};
}

Array ProductLaunch::sum_of_splits(const Array& results) const {
    if (plan.splits == 1) return results;
    return sum(results, {.axes = 1, .dtype = results.dtype()}).reshape(result_shape());
}

}  // namespace anycl::engine
