// Finds the two sorted elements between which a quantile lies, by each of NumPy's methods.
#pragma once

#include <cstdint>
#include <vector>

#include <anycl/array/statistics.hpp>

namespace anycl::engine {

/// Returns whether the method's result is always an element, and needs no interpolation.
bool picks_an_element(QuantileMethod method);

/// A quantile is `x[nearer] + (x[farther] - x[nearer]) * weight` of the sorted elements x. Starting
/// from the nearer element keeps the result between the two, whatever the rounding.
template <typename Number>
struct Bracket {
    Number nearer;
    Number farther;
    Number weight;
};

// In these brackets the ranks are int64 and in range, and the last axis runs over the quantiles.

/// Works on the host, in double precision whatever the device has. `counts` has the number of
/// elements in each row, or one for all rows.
Bracket<Array> quantile_brackets(QuantileMethod method, const std::vector<std::int64_t>& counts,
                                 const std::vector<double>& q, const Placement& placement,
                                 DType weight_type);
/// Works on the device, in the type of `q`, for a column of counts.
Bracket<Array> quantile_brackets(QuantileMethod method, const Array& counts, const Array& q,
                                 DType weight_type);

}  // namespace anycl::engine
