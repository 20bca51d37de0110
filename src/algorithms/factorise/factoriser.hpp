// The factorisations that both the device's kernels and the host's LAPACK can compute.
#pragma once

#include <anycl/array/linalg.hpp>

namespace anycl::engine {

// NumPy's errors have these messages, and programs look for them.
inline constexpr const char* singular_message = "Singular matrix";
inline constexpr const char* indefinite_message = "Matrix is not positive definite";

/// Each argument is a stack with three axes and at least one element, whose type is float32,
/// float64, complex64 or complex128. The results are in C order, and have the placement and the
/// precision of `matrices`. Each function means what its namesake in linalg.hpp does.
class Factoriser {
public:
    Factoriser() = default;
    Factoriser(const Factoriser&) = delete;
    Factoriser& operator=(const Factoriser&) = delete;
    virtual ~Factoriser() = default;

    /// Both stacks have the same count and type.
    virtual Array solve(const Array& matrices, const Array& sides) const = 0;
    virtual Array inv(const Array& matrices) const = 0;
    virtual Array det(const Array& matrices) const = 0;
    virtual linalg::SignAndLogarithm slogdet(const Array& matrices) const = 0;
    virtual Array cholesky(const Array& matrices) const = 0;
    virtual linalg::Qr qr(const Array& matrices, linalg::QrMode mode) const = 0;
    virtual linalg::RawQr qr_raw(const Array& matrices) const = 0;
};

/// Whether the array's device is a CPU, on whose cores the host's LAPACK is faster than any kernel.
bool prefers_host_lapack(const Array& array);
const Factoriser& factoriser_for(const Array& array);

}  // namespace anycl::engine
