// Carries a view of an op's result over to the op's inputs, so that `(a + b)[1:].T` can be computed
// as `a[1:].T + b[1:].T`.
#pragma once

#include <optional>

#include "array/deferred/pending_op.hpp"

namespace anycl::engine {

/// An affine map from the indices of a view of a map's result to the indices of that map.
class IndexMap {
public:
    /// Returns nothing if there is no such map, as for a reshape across the rows of a broadcast
    /// input, or for a slice across a circular shift.
    static std::optional<IndexMap> of(const Shape& shape, const View& view, const PendingOp& op);

    /// Returns the elements of one of the op's inputs that those of the view are computed from.
    View apply(const View& input) const;

private:
    /// A run of the op's axes that all its inputs step through evenly. The innermost axis names it.
    struct Dimension {
        std::size_t axis;
        std::int64_t length;
        /// The index of the view's first element.
        std::int64_t start = 0;
    };

    IndexMap(const Shape& shape, const View& view) : shape_(&shape), view_(&view) {}
    void merge_axes(const PendingOp& op);
    bool solve(const PendingOp& op);
    bool keeps_shifts(const PendingOp& op) const;

    const Shape* shape_;
    const View* view_;
    /// They go from the innermost to the outermost.
    SmallList<Dimension, Dims::capacity> dimensions_;
    /// A step along an axis of the view moves along one dimension, by so many steps or by none.
    SmallList<std::size_t, Dims::capacity> dimension_of_;
    SmallList<std::int64_t, Dims::capacity> steps_;
};

}  // namespace anycl::engine
