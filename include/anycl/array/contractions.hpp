// Einstein summation, and the products of vectors and tensors that linear_algebra.hpp lacks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// An order of contraction, in NumPy's form. Each step takes the operands at its positions out of
/// the list, and appends their contraction.
using ContractionPath = std::vector<std::vector<std::int64_t>>;

/// Holds the further arguments of einsum(), as in `einsum("ii", {a}, {.dtype = DType::int64})`.
struct EinsumOptions {
    /// The operands are cast to this type. The default is the type to which they promote.
    std::optional<DType> dtype = {};
    /// The default is whichever layout needs no copy.
    std::optional<Order> order = {};
    /// The default is the path that einsum_path() chooses.
    std::optional<ContractionPath> path = {};
};

/// Sums products as the subscripts say, as in `einsum("ij,jk->ik", {a, b})`.
///
/// Letters name axes, and "..." stands for further ones. Axes of length 1 broadcast. Without "->",
/// the result has the further axes and then, in ASCII order, the letters that occur once. The
/// operands are contracted in pairs. If there is only one and nothing is summed, the result is a
/// view of it, whatever the options.
Array einsum(std::string_view subscripts, const ArrayListArg& operands,
             const EinsumOptions& options = {});

/// Describes one step of a path.
struct ContractionStep {
    std::vector<std::int64_t> positions;
    /// These are the step's own subscripts, with a dot for each axis of an ellipsis.
    std::string subscripts;
    /// The number of products that the step adds up.
    double products;
    /// The number of elements in its result.
    double size;
};
/// Returns the steps that einsum() takes for operands of these shapes, or describes a given path.
std::vector<ContractionStep> einsum_path(std::string_view subscripts,
                                         const std::vector<Shape>& shapes,
                                         const std::optional<ContractionPath>& path = {});

/// Returns the Kronecker product: a block for each element of `left`, which is that element times
/// `right`.
Array kron(const ArrayArg& left, const Array& right);

/// Names the axes that hold the vectors of cross().
struct CrossAxes {
    std::int64_t left = -1;
    std::int64_t right = -1;
    std::int64_t result = -1;
};
/// Returns the cross products of vectors, whose other axes broadcast. A vector of two components
/// lies in the xy-plane. If both operands have two, the result is only the z-component.
Array cross(const ArrayArg& left, const Array& right, const CrossAxes& axes = {});

/// Multiplies the matrices in the last two axes by the vectors in the last. The others broadcast.
Array matvec(const ArrayArg& matrices, const Array& vectors);
/// Multiplies the conjugates of the vectors by the matrices, with the rules of matvec().
Array vecmat(const ArrayArg& vectors, const Array& matrices);

}  // namespace anycl
