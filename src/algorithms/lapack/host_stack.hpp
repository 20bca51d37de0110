// Copies of device arrays in the form that LAPACK takes: column by column, in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <vector>

#include <anycl/array/creation.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/lapack/lapack_library.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/errors.hpp"

namespace anycl::engine {

/// `Number` is double or complex double.
template <typename Number>
class HostStack {
public:
    /// Makes matrices of zeros.
    HostStack(std::int64_t matrix_count, std::int64_t row_count, std::int64_t column_count = 1)
        : count(matrix_count),
          rows(static_cast<int>(row_count)),
          columns(static_cast<int>(column_count)) {
        if (std::max({row_count, column_count, row_count * column_count}) >
            std::numeric_limits<int>::max()) {
            refuse(ErrorKind::value, "a matrix of ", row_count, " by ", column_count,
                   " is too large for the host's LAPACK");
        }
        elements_.resize(static_cast<std::size_t>(count * rows * columns));
    }

    explicit HostStack(const Array& matrices)
        : HostStack(count_of(matrices), rows_of(matrices), columns_of(matrices)) {
        if (is_single(matrices)) {
            std::ranges::copy(matrix_transpose(matrices).to_vector<Single>(), elements_.begin());
        } else {
            matrix_transpose(matrices).read(elements_);
        }
    }

    Number* operator[](std::int64_t index) { return elements_.data() + index * rows * columns; }
    Number& at(std::int64_t index, int row, int column = 0) {
        return (*this)[index][std::int64_t{column} * rows + row];
    }

    bool is_finite() const {
        return std::ranges::all_of(elements_, [](Number number) {
            return std::isfinite(std::real(number)) && std::isfinite(std::imag(number));
        });
    }

    /// Returns the matrices in C order, with the placement and the precision of `model`.
    Array matrices_like(const Array& model) const {
        const Array flat = is_single(model)
                               ? to_device(model.placement(),
                                           std::vector<Single>(elements_.begin(), elements_.end()))
                               : to_device(model.placement(), elements_);
        return matrix_transpose(flat.reshape({count, columns, rows})).contiguous();
    }
    /// Does the same for matrices of one column, and drops that axis.
    Array vectors_like(const Array& model) const {
        return matrices_like(model).reshape({count, rows});
    }

    std::int64_t count;
    int rows;
    int columns;

private:
    using Single = std::conditional_t<is_complex_number<Number>, std::complex<float>, float>;

    static bool is_single(const Array& array) { return array.dtype().part() == DType::float32; }

    std::vector<Number> elements_;
};

}  // namespace anycl::engine
