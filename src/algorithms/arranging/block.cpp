// block(). It works out where each array goes, so that no element is copied twice.
#include <algorithm>

#include <anycl/array/manipulation.hpp>

#include "algorithms/arranging/resized_axis.hpp"
#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the number of lists around each array, and appends the arrays to `leaves`.
std::size_t collect_leaves(const Blocks& blocks, std::vector<Operand>& leaves) {
    if (blocks.array) {
        leaves.emplace_back(*blocks.array);
        return 0;
    }
    if (blocks.parts.empty()) refuse(ErrorKind::value, "a list of blocks must not be empty");
    const std::size_t depth = collect_leaves(blocks.parts[0], leaves);
    for (std::size_t i = 1; i < blocks.parts.size(); ++i) {
        if (collect_leaves(blocks.parts[i], leaves) != depth)
            refuse(ErrorKind::value, "the lists of blocks are not all nested equally deep");
    }
    return depth + 1;
}

/// Returns the shape that the blocks have together. Their outermost list is joined along `axis`.
/// For each array it appends to `corners` the position of its first element.
Shape lay_out_blocks(const Blocks& blocks, std::size_t axis, Dims corner,
                     std::vector<Dims>& corners) {
    if (blocks.array) {
        corners.push_back(corner);
        return with_leading_axes(*blocks.array, corner.size()).shape();
    }
    Shape first;
    for (const Blocks& part : blocks.parts) {
        Shape shape = lay_out_blocks(part, axis + 1, corner, corners);
        if (first.empty()) first = shape;
        for (std::size_t other = 0; other < shape.size(); ++other) {
            if (other == axis || shape[other] == first[other]) continue;
            refuse(ErrorKind::value, "blocks of the shapes ", first.to_string(), " and ",
                   shape.to_string(), " differ along an axis other than ", axis);
        }
        corner[axis] += shape[axis];
    }
    first[axis] = corner[axis];
    return first;
}

}  // namespace

Array block(const Blocks& blocks) {
    std::vector<Operand> leaves;
    const std::size_t depth = collect_leaves(blocks, leaves);
    std::size_t ndim = depth;
    Order order = Order::fortran;
    for (const Operand& leaf : leaves) {
        ndim = std::max(ndim, leaf.array()->ndim());
        if (order_kept_from(*leaf.array()) == Order::c) order = Order::c;
    }
    std::vector<Dims> corners;
    const Shape shape = lay_out_blocks(blocks, ndim - depth, Dims::filled(ndim, 0), corners);

    const Placement& placement = placement_of(leaves);
    const DType dtype = result_type(std::vector<OperandType>(leaves.begin(), leaves.end()));
    Array result(placement, shape, device_state_of(placement).demote_if_unsupported(dtype), order);
    for (std::size_t i = 0; i < leaves.size(); ++i) {
        const Array part = with_leading_axes(*leaves[i].array(), ndim);
        std::vector<Index> region;
        for (std::size_t axis = 0; axis < ndim; ++axis)
            region.emplace_back(Slice{corners[i][axis], corners[i][axis] + part.shape()[axis]});
        result.slice(region).assign(part);
    }
    return result;
}

}  // namespace anycl
