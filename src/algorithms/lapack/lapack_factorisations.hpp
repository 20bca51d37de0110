// LU, Cholesky and QR by the system's LAPACK. Each function implements its namesake in Factoriser,
// for double or complex double.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "algorithms/factorise/factoriser.hpp"
#include "algorithms/lapack/host_stack.hpp"

namespace anycl::engine {

template <typename Number>
struct LapackFactorisations {
    using Stack = HostStack<Number>;

    Array solve(const Array& matrices, const Array& sides) const {
        Stack a(matrices);
        Stack x(sides);
        std::vector<int> pivots(static_cast<std::size_t>(a.rows));
        for (std::int64_t i = 0; i < a.count; ++i) {
            if (lapack.call<Number>("gesv", a.rows, x.columns, a[i], a.rows, pivots, x[i], x.rows))
                refuse(ErrorKind::linear_algebra, singular_message);
        }
        return x.matrices_like(matrices);
    }

    Array det(const Array& matrices) const {
        auto [values, logarithms] = signs_and_logarithms(matrices);
        for (std::int64_t i = 0; i < values.count; ++i) *values[i] *= std::exp(*logarithms[i]);
        return values.vectors_like(matrices).ravel();
    }

    linalg::SignAndLogarithm slogdet(const Array& matrices) const {
        const auto [signs, logarithms] = signs_and_logarithms(matrices);
        return {signs.vectors_like(matrices).ravel(), logarithms.vectors_like(matrices).ravel()};
    }

    Array cholesky(const Array& matrices) const {
        Stack a(matrices);
        for (std::int64_t i = 0; i < a.count; ++i) {
            if (lapack.call<Number>("potrf", 'L', a.rows, a[i], a.rows))
                refuse(ErrorKind::linear_algebra, indefinite_message);
        }
        return tril(a.matrices_like(matrices));
    }

    linalg::Qr qr(const Array& matrices, linalg::QrMode mode) const {
        Stack a(matrices);
        Stack taus = reflect(a);
        const int inner = mode == linalg::QrMode::complete ? a.rows : taus.rows;
        const Array r = triu(block_of(a.matrices_like(matrices), {0, inner}, {}));
        if (mode == linalg::QrMode::r) return {{}, r};
        Stack q(a.count, a.rows, inner);
        for (std::int64_t i = 0; i < a.count; ++i) {
            std::copy_n(a[i], a.rows * taus.rows, q[i]);
            lapack.call_with_workspace<Number>(is_complex_number<Number> ? "ungqr" : "orgqr",
                                               q.rows, q.columns, taus.rows, q[i], q.rows, taus[i],
                                               Workspace<Number>());
        }
        return {q.matrices_like(matrices), r};
    }

    linalg::RawQr qr_raw(const Array& matrices) const {
        Stack a(matrices);
        const Stack taus = reflect(a);
        return {matrix_transpose(a.matrices_like(matrices)).contiguous(),
                taus.vectors_like(matrices)};
    }

    const LapackLibrary& lapack;

private:
    std::pair<Stack, HostStack<double>> signs_and_logarithms(const Array& matrices) const {
        Stack a(matrices);
        Stack signs(a.count, 1);
        HostStack<double> logarithms(a.count, 1);
        HostStack<int> pivots(1, a.rows);
        for (std::int64_t i = 0; i < a.count; ++i) {
            if (lapack.call<Number>("getrf", a.rows, a.rows, a[i], a.rows, pivots[0])) {
                *logarithms[i] = -std::numeric_limits<double>::infinity();
                continue;
            }
            *signs[i] = 1;
            for (int row = 0; row < a.rows; ++row) {
                const Number pivot = a.at(i, row, row);
                // LAPACK counts rows from 1.
                const bool was_exchanged = pivots.at(0, row) != row + 1;
                if constexpr (is_complex_number<Number>) {
                    *signs[i] *= (was_exchanged ? -pivot : pivot) / std::abs(pivot);
                } else if (was_exchanged != (pivot < 0)) {
                    *signs[i] = -*signs[i];
                }
                *logarithms[i] += std::log(std::abs(pivot));
            }
        }
        return {std::move(signs), std::move(logarithms)};
    }

    /// Leaves R and the reflections' vectors in the matrices, and returns the reflections' factors.
    Stack reflect(Stack& a) const {
        Stack taus(a.count, std::min(a.rows, a.columns));
        for (std::int64_t i = 0; i < a.count; ++i) {
            lapack.call_with_workspace<Number>("geqrf", a.rows, a.columns, a[i], a.rows, taus[i],
                                               Workspace<Number>());
        }
        return taus;
    }
};

}  // namespace anycl::engine
