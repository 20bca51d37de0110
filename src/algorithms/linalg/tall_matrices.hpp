// A tall or wide matrix is reduced by QR on the device, so that only its small factor travels to
// the host's LAPACK. NumPy computes in double precision whatever the type, and its default cutoffs
// for singular values rely on that. So the reduction is in double precision too.
#pragma once

#include <algorithm>

#include "algorithms/factorise/factoriser.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/device/state.hpp"
#include "array/types.hpp"

namespace anycl::engine {

inline bool repays_qr_first(const Array& matrices) {
    constexpr std::int64_t min_length = 256;
    const std::int64_t shorter = std::min(rows_of(matrices), columns_of(matrices));
    const std::int64_t longer = std::max(rows_of(matrices), columns_of(matrices));
    return longer >= std::max(2 * shorter, min_length) && !prefers_host_lapack(matrices) &&
           stream_of(matrices.placement()).traits().has_float64;
}

inline Array in_double_precision(const Array& array) {
    return cast_if_needed(array, promote(array.dtype(), DType::float64));
}

}  // namespace anycl::engine
