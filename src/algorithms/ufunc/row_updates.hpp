// The kernels of ufunc::at(). Each gives the same result in every run.
#pragma once

#include <utility>

#include "algorithms/ufunc/fold.hpp"

namespace anycl::engine {

/// Returns a step and terms that have the same effect, and that update_rows() may take in any order
/// where the given ones hide that.
std::pair<FoldStep, Array> simplified(const FoldStep& step, const Array& terms);

/// Folds row k of `terms` into row `keys[k]` of `matrix`, for each k. The keys are a contiguous
/// vector of unsigned integers that are in range. No array is empty, and none overlaps `matrix`.
void update_rows(const FoldStep& step, const Array& matrix, const Array& keys, const Array& terms);

}  // namespace anycl::engine
