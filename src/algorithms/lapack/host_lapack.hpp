// The host's LAPACK, seen as functions of device arrays. A language binding may supply its own, as
// Python's does with NumPy's. Otherwise the system's library is loaded when it is first needed.
#pragma once

#include <optional>

#include "algorithms/factorise/factoriser.hpp"

namespace anycl::engine {

/// Like NumPy, it computes in double precision whatever the type, and then rounds its results.
/// Vectors that are not asked for are null arrays.
class HostLapack : public Factoriser {
public:
    virtual linalg::Svd svd(const Array& matrices, bool computes_vectors,
                            bool full_matrices) const = 0;
    virtual linalg::Eigensystem eigh(const Array& matrices, bool computes_vectors,
                                     bool upper) const = 0;
    virtual linalg::Eigensystem eig(const Array& matrices, bool computes_vectors) const = 0;
    /// Both are single matrices of one type. There may be no right-hand side.
    virtual linalg::LeastSquares lstsq(const Array& matrix, const Array& sides,
                                       double rcond) const = 0;
};

/// Returns the sum of the squared moduli in each column, which is the form of lstsq()'s residuals.
Array squares_of_columns(const Array& matrix);

/// If this is set, it replaces the system's, and null stands for none. It may change only while no
/// other thread uses arrays.
inline std::optional<const HostLapack*> lapack_of_binding;

/// Returns null if the host has none.
const HostLapack* find_host_lapack();
/// Throws if the host has none, and says that `function` needs it and how to install it.
const HostLapack& host_lapack_for(const char* function);

}  // namespace anycl::engine
