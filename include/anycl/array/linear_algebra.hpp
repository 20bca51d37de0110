// Products and norms of vectors and matrices.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Multiplies matrices. The last two axes hold the matrices, and the others broadcast. A vector is
/// a row on the left and a column on the right, and the result lacks that axis.
/// Integers wrap, booleans give the "or" of "and"s, and float16 is summed in float32.
Array matmul(const Array& left, const Array& right);

/// Holds the further arguments of matmul(), as in `matmul(a, b, {.allow_tf32 = true})`.
struct MatmulOptions {
    /// Whether float32 and complex64 factors may be rounded to TF32, which has 11 significant bits
    /// and is much faster on tensor cores. The sums stay float32. A device without TF32 ignores
    /// this. The default is false, unless an AllowTf32 says otherwise.
    std::optional<bool> allow_tf32 = {};
};
Array matmul(const Array& left, const Array& right, const MatmulOptions& options);

/// While this object lives, it sets MatmulOptions::allow_tf32 for the calls of matmul(), dot(),
/// inner() and tensordot() in its thread.
class AllowTf32 {
public:
    [[nodiscard]] explicit AllowTf32(bool allows = true);
    AllowTf32(const AllowTf32&) = delete;
    AllowTf32& operator=(const AllowTf32&) = delete;
    ~AllowTf32();

private:
    bool was_allowed_;
};

/// Sums the products over the last axis of `left` and the last but one of `right`, or its only one.
/// For vectors and matrices this is matmul(). A 0-d operand multiplies each element of the other.
Array dot(const ArrayArg& left, const Array& right);
/// Sums the products over the last axis of both operands. A 0-d operand is treated as in dot().
Array inner(const ArrayArg& left, const Array& right);
/// Returns the matrix of all products of two arrays, which are flattened first.
Array outer(const ArrayArg& left, const Array& right);
/// Returns the dot products of the vectors along an axis, with `left` conjugated. The other axes
/// broadcast.
Array vecdot(const ArrayArg& left, const Array& right, std::int64_t axis = -1);
/// Returns the dot product of two flattened arrays, with `left` conjugated.
Array vdot(const ArrayArg& left, const Array& right);

/// Sums the products over pairs of axes. The result has the other axes of `left`, and then those of
/// `right`.
Array tensordot(const ArrayArg& left, const Array& right, const Axes& left_axes,
                const Axes& right_axes);
/// Sums the products over the last `count` axes of `left` and the first `count` axes of `right`.
Array tensordot(const ArrayArg& left, const Array& right, std::int64_t count = 2);

/// Returns the sum() of diagonal(), added in `dtype` if one is given.
Array trace(const ArrayArg& array, std::int64_t offset = 0, std::int64_t row_axis = 0,
            std::int64_t column_axis = 1, std::optional<DType> dtype = {});

/// Holds the arguments of norm(), as in `norm(a, {.order = 1, .axes = -1})`.
struct NormOptions {
    /// The default is the Euclidean norm, which for a matrix is the Frobenius norm. A vector takes
    /// any order p, and 0 counts its nonzero elements. A matrix takes 1 and -1 for its largest and
    /// smallest column sum, infinity and its negative for the row sums, and 2 and -2 for its
    /// singular values, which need the host's LAPACK.
    std::optional<double> order = {};
    /// One axis holds vectors, and two hold matrices. The default is all axes.
    std::optional<Axes> axes = {};
    /// If true, each reduced axis stays in the shape, with length 1.
    bool keep_dims = false;
};
/// Returns norms of vectors or matrices, as NumPy's linalg.norm() does. The result is real, and
/// floating point even for integers.
Array norm(const ArrayArg& array, const NormOptions& options = {});

}  // namespace anycl
