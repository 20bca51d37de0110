// Sorts the updates of ufunc::at() by row, and folds each row's range.
#pragma once

#include "algorithms/ufunc/fold.hpp"

namespace anycl::engine {

/// Takes the arguments of update_rows(), and RangeFold's `reorders`.
void update_by_sorting(const FoldStep& step, bool reorders, const Array& matrix, const Array& keys,
                       const Array& terms);

}  // namespace anycl::engine
