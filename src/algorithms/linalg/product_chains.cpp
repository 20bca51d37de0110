// Powers of matrices, and chains of products.
#include <limits>
#include <vector>

#include <anycl/array/linalg.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/linalg/stacks.hpp"
#include "array/errors.hpp"

namespace anycl::linalg {
namespace {

using namespace engine;

/// Finds the cheapest parentheses for a chain by dynamic programming over its stretches.
class ProductChain {
public:
    explicit ProductChain(std::vector<Array> matrices)
        : matrices_(std::move(matrices)),
          best_(matrices_.size(), std::vector<Split>(matrices_.size())) {
        for (std::size_t last = 1; last < matrices_.size(); ++last) {
            for (std::size_t first = last; first-- > 0;)
                best_[first][last] = best_split(first, last);
        }
    }

    Array product(std::size_t first, std::size_t last) const {
        if (first == last) return matrices_[first];
        const std::size_t after = best_[first][last].after;
        return matmul(product(first, after), product(after + 1, last));
    }

private:
    struct Split {
        std::size_t after = 0;
        double multiplications = 0;
    };

    Split best_split(std::size_t first, std::size_t last) const {
        const double elements = static_cast<double>(rows_of(matrices_[first])) *
                                static_cast<double>(columns_of(matrices_[last]));
        Split best{first, std::numeric_limits<double>::infinity()};
        for (std::size_t after = first; after < last; ++after) {
            const double multiplications =
                best_[first][after].multiplications + best_[after + 1][last].multiplications +
                elements * static_cast<double>(columns_of(matrices_[after]));
            if (multiplications < best.multiplications) best = {after, multiplications};
        }
        return best;
    }

    std::vector<Array> matrices_;
    std::vector<std::vector<Split>> best_;
};

Array positive_power(const Array& a, std::uint64_t exponent) {
    if (exponent == 1) return a;
    const Array root = positive_power(a, exponent / 2);
    const Array square = matmul(root, root);
    return exponent % 2 == 0 ? square : matmul(square, a);
}

}  // namespace

Array matrix_power(const Array& a, std::int64_t exponent) {
    require_square_matrices("matrix_power", a);
    if (exponent == 0) return identities(a, rows_of(a), rows_of(a)).copy(Order::c);
    const auto bits = static_cast<std::uint64_t>(exponent);
    return exponent > 0 ? positive_power(a, bits) : positive_power(inv(a), 0 - bits);
}

Array multi_dot(const ArrayListArg& arrays) {
    if (arrays.size() < 2)
        refuse(ErrorKind::value, "multi_dot needs at least two arrays, but got ", arrays.size());
    if (arrays.size() == 2) return dot(arrays[0], arrays[1]);

    std::vector<Array> matrices = arrays;
    const bool starts_with_vector = arrays.front().ndim() == 1;
    const bool ends_with_vector = arrays.back().ndim() == 1;
    if (starts_with_vector) matrices.front() = expand_dims(arrays.front(), 0);
    if (ends_with_vector) matrices.back() = expand_dims(arrays.back(), 1);
    for (const Array& matrix : matrices) {
        if (matrix.ndim() == 2) continue;
        refuse(ErrorKind::linear_algebra,
               "multi_dot takes matrices, and vectors only at its ends, but got the shape ",
               matrix.shape().to_string());
    }
    Array product = ProductChain(std::move(matrices)).product(0, arrays.size() - 1);
    if (starts_with_vector) product = product.slice(0);
    return ends_with_vector ? product.slice({Ellipsis{}, 0}) : product;
}

}  // namespace anycl::linalg
