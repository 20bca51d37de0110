// LU with partial pivoting on the device.
#pragma once

#include <anycl/array/linalg.hpp>

namespace anycl::engine {

/// Holds the factorisations of a stack of square matrices with three axes.
struct StackedLu {
    explicit StackedLu(const Array& matrices);

    struct Determinants {
        Array values;
        linalg::SignAndLogarithm parts;
    };
    Determinants determinants() const;
    /// Returns a 0-d boolean, which is true only if the narrow range of single precision has done
    /// no harm. It is false for singular matrices too, since a zero may have come from underflow.
    Array stayed_in_range() const;

    /// U is on and above the diagonal. L is below it, without its diagonal of ones.
    Array factors;
    /// Row i of L U is row `permutations[i]` of the matrix. The type is int32.
    Array permutations;
    /// For each matrix, this int32 is 1 if its permutation is even and -1 if it is odd.
    Array signs;
};

/// Returns the solutions in C order, given members of a StackedLu. The stack of sides has elements,
/// and the count and the type of the factors.
Array solve_with_lu(const Array& factors, const Array& permutations, const Array& sides);

}  // namespace anycl::engine
