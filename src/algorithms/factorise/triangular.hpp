// Triangular solves on the device.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Says which part of a matrix a solve reads, and how.
struct Triangle {
    bool is_lower;
    bool has_unit_diagonal = false;
    bool is_conjugated = false;
};

/// Replaces the right-hand sides by the solutions. The stacks have three axes, one count, one type
/// and aligned elements. A zero on the diagonal gives infinities or NaN.
void substitute(const Array& matrices, const Triangle& triangle, const Array& sides);

/// Waits for the device, and throws an error of linear algebra if a diagonal has a zero.
void require_nonzero_diagonals(const Array& matrices, const char* explanation);

}  // namespace anycl::engine
