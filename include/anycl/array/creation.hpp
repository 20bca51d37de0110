// New arrays.
#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <vector>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Copies a std::vector, std::array or std::span to a new one-dimensional array.
template <std::ranges::contiguous_range Values>
Array to_device(const Placement& placement, const Values& values) {
    Array array(placement, std::ranges::ssize(values),
                dtype_of<std::ranges::range_value_t<Values>>);
    array.write(values);
    return array;
}

/// Returns an array of zeros.
Array zeros(const Placement& placement, const Shape& shape, DType dtype, Order order = Order::c);
/// Returns an array of ones.
Array ones(const Placement& placement, const Shape& shape, DType dtype, Order order = Order::c);
/// Returns an array whose elements are all `value`.
Array full(const Placement& placement, const Shape& shape, const Scalar& value, DType dtype,
           Order order = Order::c);

/// Counts from `start` in steps of `step`, up to but excluding `stop`. The default type is int64 if
/// all three are integers, and otherwise float64.
Array arange(const Placement& placement, const Scalar& start, const Scalar& stop,
             const Scalar& step = 1, std::optional<DType> dtype = {});
/// Returns `count` evenly spaced numbers, by default as float64.
Array linspace(const Placement& placement, double start, double stop, std::int64_t count,
               bool with_stop = true, std::optional<DType> dtype = {});

/// Holds the arguments of meshgrid().
struct MeshgridOptions {
    /// If true, the first vector runs along axis 1 and the second along axis 0, as x and y do in a
    /// plot (NumPy's "xy"). If false, vector i runs along axis i (NumPy's "ij").
    bool cartesian = true;
    /// If true, each result has length 1 along the other axes, and is not broadcast.
    bool sparse = false;
    /// If false, the results may be views of the vectors.
    bool copy = true;
};
/// Returns, for each vector of coordinates, that coordinate of every point of their grid.
std::vector<Array> meshgrid(const ArrayListArg& vectors, const MeshgridOptions& options = {});

// Matrices. Diagonal `k` lies k places above the main diagonal, or below it if `k` is negative.

/// Returns a matrix with ones on diagonal `k` and zeros elsewhere. A single size makes it square.
Array eye(const Placement& placement, const Shape& shape, DType dtype, std::int64_t k = 0);
/// Returns a matrix with ones on and below diagonal `k`, and zeros above it. A single size makes it
/// square.
Array tri(const Placement& placement, const Shape& shape, DType dtype, std::int64_t k = 0);
/// Returns a new matrix that has a vector on diagonal `k`, or a view of a matrix's diagonal `k`.
Array diag(const ArrayArg& array, std::int64_t k = 0);
/// Copies the matrices in the last two axes, with zeros above diagonal `k`.
Array tril(const ArrayArg& matrices, std::int64_t k = 0);
/// Copies the matrices in the last two axes, with zeros below diagonal `k`.
Array triu(const ArrayArg& matrices, std::int64_t k = 0);

}  // namespace anycl
