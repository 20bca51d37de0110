// Polynomials from samples and from roots, and their roots. Coefficients start with the highest
// power. These functions need the host's LAPACK, as linalg.hpp says, and wait for the device.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/linalg.hpp>

namespace anycl {

/// Holds the options of polyfit().
struct PolyfitOptions {
    /// This goes to lstsq(). The default is the number of samples times the epsilon of `x`.
    std::optional<double> rcond = {};
    /// Each sample's residual is multiplied by its weight, before it is squared.
    std::optional<Array> weights = {};
    enum class Covariance {
        none,
        unscaled,  ///< The weights are the reciprocals of the samples' standard deviations.
        scaled,    ///< The samples' variance is estimated from the residuals.
    } covariance = Covariance::none;
};

struct PolynomialFit {
    /// Its solution holds the coefficients. Its singular values are those of the matrix of powers,
    /// whose columns are scaled to length 1.
    linalg::LeastSquares fit;
    double rcond = 0;
    /// This is the coefficients' covariance, or a null array if it was not asked for. If it is
    /// scaled and `y` has columns, a third axis numbers them.
    Array covariance;
};
/// Fits a polynomial to the samples `y`, or to each column of them, by least squares.
PolynomialFit polyfit(const ArrayArg& x, const Array& y, std::int64_t degree,
                      const PolyfitOptions& options = {});

/// Returns the roots of a polynomial, which are the eigenvalues of its companion matrix.
Array roots(const ArrayArg& coefficients);
/// Returns the monic polynomial with these roots, or the characteristic one of a square matrix.
Array poly(const ArrayArg& roots_or_matrix);

}  // namespace anycl
