// Adds float32 terms with integer atomics. No sum is rounded, so their order does not matter.
#pragma once

#include "algorithms/ufunc/fold.hpp"

namespace anycl::engine {

/// Takes the arguments of update_rows(). It returns false, and changes nothing, unless the step,
/// the device and the numbers suit the method.
bool try_exact_sums(const FoldStep& step, const Array& matrix, const Array& keys,
                    const Array& terms);

}  // namespace anycl::engine
