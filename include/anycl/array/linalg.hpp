// Matrix factorisations, and what follows from them: NumPy's module `linalg`.
//
// The last two axes of an argument hold the matrices, and the others number them. Integers and
// booleans count as float64, and float16 is refused. Where NumPy raises LinAlgError, these
// functions throw an ArrayError of the kind `linear_algebra`. Those that may do so for a matrix's
// values wait for the device.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include <anycl/array/array_arg.hpp>

namespace anycl::linalg {

// Linear systems. `b` is one vector, or a stack of matrices whose columns are right-hand sides. The
// two stacks broadcast.

/// Solves `a x = b`. It throws if a matrix is singular.
Array solve(const Array& a, const Array& b);
/// Returns the inverses. It throws if a matrix is singular.
Array inv(const Array& a);

/// Holds the options of solve_triangular().
struct TriangularOptions {
    /// Whether the lower triangle is read, and not the upper.
    bool lower = false;
    /// If true, the diagonal is not read, and counts as ones.
    bool unit_diagonal = false;
};
/// Solves `a x = b` for triangular matrices. It throws if a diagonal has a zero.
Array solve_triangular(const Array& a, const Array& b, const TriangularOptions& options = {});

/// Holds LU factorisations with partial pivoting, which solve further systems at little cost.
class Lu {
public:
    /// Has U on and above the diagonal, and below it L, whose diagonal of ones is left out.
    const Array& factors() const { return factors_; }
    /// Row i of `L U` is row `permutation[i]` of the matrix. The type is int32.
    Array permutation() const { return permutation_.copy(); }

private:
    friend Lu lu_factor(const Array& a);
    friend Array lu_solve(const Lu& lu, const Array& b);

    Array factors_;
    Array permutation_;
};
/// Factors square matrices. A singular one leaves a zero on the diagonal of U.
Lu lu_factor(const Array& a);
/// Solves `a x = b`, without waiting for the device. A singular matrix gives infinities or NaN.
Array lu_solve(const Lu& lu, const Array& b);

/// Solves `tensordot(a, x, x.ndim()) = b`, after moving `axes` of `a` to its end.
Array tensorsolve(const Array& a, const Array& b, const Axes& axes = {});
/// Returns the inverse with respect to tensordot() over the first `count` axes of `a`.
Array tensorinv(const Array& a, std::int64_t count = 2);

// Determinants.

Array det(const Array& a);

/// The determinant is `sign * exp(logarithm)`. A singular matrix has 0 and minus infinity.
struct SignAndLogarithm {
    Array sign;
    Array logarithm;
};
/// Returns the determinants in a form that neither overflows nor underflows.
SignAndLogarithm slogdet(const Array& a);

// Cholesky and QR.

/// Returns L with `a = L L^H`, from the lower triangle of `a`. With `upper` it returns `L^H`, from
/// the upper one. It throws if a matrix is not positive definite.
Array cholesky(const Array& a, bool upper = false);

/// Says which factors qr() returns for a matrix of m by n, where k is the smaller.
enum class QrMode {
    reduced,   ///< Q is m by k, and R is k by n.
    complete,  ///< Q is m by m, and R is m by n.
    r,         ///< Q is a null array, and R is k by n.
};
struct Qr {
    Array q;
    Array r;
};
/// Factors each matrix into a Q with orthonormal columns, and an upper triangular R.
Qr qr(const Array& a, QrMode mode = QrMode::reduced);

/// Q is the product of the reflections `I - tau v v^H`. The transpose of `h` has R on and above its
/// diagonal, and below it each v without its leading one.
struct RawQr {
    Array h;
    Array tau;
};
RawQr qr_raw(const Array& a);

// Singular values and eigenvalues. These functions, and those further down that build on them, use
// the host's LAPACK, and throw if there is none.

/// Holds the options of svd().
struct SvdOptions {
    /// If false, U and V have only a column for each singular value.
    bool full_matrices = true;
    /// If false, `u` and `vh` are null arrays.
    bool compute_uv = true;
    /// Whether the matrices are Hermitian, so that only their lower triangles are read.
    bool hermitian = false;
};
/// The matrix is `u diag(s) vh`, and `s` descends.
struct Svd {
    Array u;
    Array s;
    Array vh;
};
Svd svd(const Array& a, const SvdOptions& options = {});
inline Array svdvals(const Array& a) { return svd(a, {.compute_uv = false}).s; }

/// Each column of `vectors` has length 1, and belongs to the value at its position.
struct Eigensystem {
    Array values;
    Array vectors;
};
/// These two take Hermitian matrices, of which they read one triangle. The values ascend.
Eigensystem eigh(const Array& a, bool upper = false);
Array eigvalsh(const Array& a, bool upper = false);
/// These two take any square matrices. Real ones give real results if all their values are real.
Eigensystem eig(const Array& a);
Array eigvals(const Array& a);

// Least squares, rank and condition.

struct LeastSquares {
    Array solution;
    /// Has a sum of squares for each right-hand side. It is empty unless `a` has more rows than
    /// columns, and full rank.
    Array residuals;
    std::int64_t rank = 0;
    Array singular_values;
};
/// Returns the shortest x that minimises the length of `a x - b`, for one matrix. Singular values
/// below `rcond` times the largest count as zero. The default is the longer side times float64's
/// epsilon.
LeastSquares lstsq(const Array& a, const Array& b, std::optional<double> rcond = {});

/// Says which singular values count as zero. `tolerance` is a number, or an array with one for each
/// matrix, which must outlive the call.
struct Cutoff {
    /// The default is the longer side times the epsilon of the matrix's type.
    std::optional<Operand> tolerance = {};
    /// Whether the tolerance is multiplied by the largest singular value.
    bool is_relative = true;
};
/// Returns the Moore-Penrose pseudo-inverses.
Array pinv(const Array& a, const Cutoff& cutoff = {1e-15}, bool hermitian = false);
/// Counts the singular values above the cutoff. Fewer than two axes give 1 if an element is not
/// zero.
Array matrix_rank(const Array& a, const Cutoff& cutoff = {}, bool hermitian = false);

enum class NamedOrder { frobenius, nuclear };
/// The order of a matrix norm is named, or is 1.0, 2.0, infinity or one of their negatives.
using MatrixOrder = std::variant<NamedOrder, double>;

/// Returns the condition numbers, which are infinite for singular matrices.
Array cond(const Array& a, const MatrixOrder& order = 2.0);
/// Returns the norms of the matrices whose rows and columns run along two axes.
Array matrix_norm(const Array& a, const MatrixOrder& order = NamedOrder::frobenius,
                  const Axes& axes = {-2, -1}, bool keep_dims = false);
/// Returns the norms of the vectors that run over any axes, by default all of them.
Array vector_norm(const Array& a, double order = 2, const std::optional<Axes>& axes = {},
                  bool keep_dims = false);

// Chains of products. These take any type that matmul() does.

/// Multiplies square matrices by themselves. A negative exponent raises their inverses.
Array matrix_power(const Array& a, std::int64_t exponent);
/// Multiplies matrices in the order that takes the least arithmetic. The first and the last may be
/// vectors.
Array multi_dot(const ArrayListArg& arrays);

}  // namespace anycl::linalg
