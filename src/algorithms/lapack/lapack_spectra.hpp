// Singular values and eigenvalues by the system's LAPACK. Each function implements its namesake in
// HostLapack, for double or complex double. The complex routines take a further, real workspace.
#pragma once

#include <algorithm>
#include <vector>

#include <anycl/array/linalg.hpp>

#include "algorithms/lapack/host_lapack.hpp"
#include "algorithms/lapack/host_stack.hpp"

namespace anycl::engine {

template <typename Number>
struct LapackSpectra {
    using Stack = HostStack<Number>;
    using Complex = std::complex<double>;
    static constexpr bool is_complex = is_complex_number<Number>;

    linalg::Svd svd(const Array& matrices, bool computes_vectors, bool full_matrices) const {
        Stack a = finite_copy("svd", matrices);
        const int inner = std::min(a.rows, a.columns);
        const char vector_job = full_matrices ? 'A' : 'S';
        const char job = computes_vectors ? vector_job : 'N';
        const auto vectors = [&](int rows, int columns) {
            return computes_vectors ? Stack(a.count, rows, columns) : Stack(a.count, 1);
        };
        Stack u = vectors(a.rows, full_matrices ? a.rows : inner);
        Stack vh = vectors(full_matrices ? a.columns : inner, a.columns);
        HostStack<double> s(a.count, inner);
        HostStack<int> integers(1, inner, 8);
        // This bounds the lengths that LAPACK's manual asks for.
        HostStack<double> reals(is_complex, inner,
                                7 + (computes_vectors ? 3 * inner + 2 * (a.rows + a.columns) : 0));
        for (std::int64_t i = 0; i < a.count; ++i) {
            const auto run = [&](auto... workspaces) {
                converge("gesdd", job, a.rows, a.columns, a[i], a.rows, s[i], u[i], u.rows, vh[i],
                         vh.rows, Workspace<Number>(), workspaces...);
            };
            is_complex ? run(reals[0], integers[0]) : run(integers[0]);
        }
        if (!computes_vectors) return {{}, s.vectors_like(matrices), {}};
        return {u.matrices_like(matrices), s.vectors_like(matrices), vh.matrices_like(matrices)};
    }

    linalg::Eigensystem eigh(const Array& matrices, bool computes_vectors, bool upper) const {
        Stack a(matrices);
        HostStack<double> values(a.count, a.rows);
        for (std::int64_t i = 0; i < a.count; ++i) {
            const auto run = [&](const char* name, const auto&... workspaces) {
                converge(name, computes_vectors ? 'V' : 'N', upper ? 'U' : 'L', a.rows, a[i],
                         a.rows, values[i], Workspace<Number>(), workspaces..., Workspace<int>());
            };
            is_complex ? run("heevd", Workspace<double>()) : run("syevd");
        }
        return {values.vectors_like(matrices),
                computes_vectors ? a.matrices_like(matrices) : Array()};
    }

    linalg::Eigensystem eig(const Array& matrices, bool computes_vectors) const {
        Stack a = finite_copy("eig", matrices);
        const int order = a.rows;
        const int side = computes_vectors ? order : 1;
        const char job = computes_vectors ? 'V' : 'N';
        HostStack<Complex> values(a.count, order);
        HostStack<Complex> vectors(a.count, side, side);
        HostStack<double> parts(2, order);
        Stack packed(1, side, side);
        bool is_real = !is_complex;
        for (std::int64_t i = 0; i < a.count; ++i) {
            if constexpr (is_complex) {
                converge("geev", 'N', job, order, a[i], order, values[i], packed[0], 1, vectors[i],
                         side, Workspace<Number>(), parts[0]);
            } else {
                converge("geev", 'N', job, order, a[i], order, parts[0], parts[1], packed[0], 1,
                         packed[0], side, Workspace<Number>());
                for (int j = 0; j < order; ++j) {
                    values.at(i, j) = {parts.at(0, j), parts.at(1, j)};
                    is_real = is_real && parts.at(1, j) == 0;
                    if (computes_vectors) unpack(packed, j, parts.at(1, j), &vectors.at(i, 0, j));
                }
            }
        }
        const auto typed = [&](const Array& array) {
            return is_real ? array.real().copy() : array;
        };
        return {typed(values.vectors_like(matrices)),
                computes_vectors ? typed(vectors.matrices_like(matrices)) : Array()};
    }

    linalg::LeastSquares lstsq(const Array& matrix, const Array& sides, double rcond) const {
        Stack a = finite_copy("lstsq", matrix);
        Stack b(sides);
        // The solutions replace the sides, of which LAPACK needs at least one.
        Stack x(1, std::max(a.rows, a.columns), std::max(b.columns, 1));
        for (int j = 0; j < b.columns; ++j) std::copy_n(&b.at(0, 0, j), b.rows, &x.at(0, 0, j));
        HostStack<double> s(1, std::min(a.rows, a.columns));
        int rank = 0;
        // These two workspaces have no length among the arguments, but the first call reports it.
        Workspace<Number> numbers;
        Workspace<double> reals;
        Workspace<int> integers;
        const auto run = [&](auto&... workspaces) {
            return lapack.call<Number>("gelsd", a.rows, a.columns, x.columns, a[0], a.rows, x[0],
                                       x.rows, s[0], rcond, &rank, numbers, workspaces.elements...);
        };
        is_complex ? run(reals, integers) : run(integers);
        numbers.fit();
        reals.fit();
        integers.fit();
        require_convergence(is_complex ? run(reals, integers) : run(integers));

        const Array all = block_of(x.matrices_like(matrix).slice(0), {}, {0, b.columns});
        const Array rest = block_of(all, {a.columns}, {});
        const bool has_residuals = rank == a.columns && a.rows > a.columns;
        return {block_of(all, {0, a.columns}, {}).copy(Order::c),
                has_residuals ? squares_of_columns(rest)
                              : Array(matrix.placement(), 0, matrix.dtype().part()),
                rank, s.vectors_like(matrix).slice(0)};
    }

    const LapackLibrary& lapack;

private:
    /// Given an infinity or a NaN, some of LAPACK's routines end the program, or never return.
    static Stack finite_copy(const char* function, const Array& matrices) {
        Stack copy(matrices);
        if (!copy.is_finite())
            refuse(ErrorKind::linear_algebra, function, " cannot take infinities or NaN");
        return copy;
    }

    static void require_convergence(int info) {
        if (info != 0) refuse(ErrorKind::linear_algebra, "LAPACK's iteration did not converge");
    }

    template <typename... Arguments>
    void converge(const char* name, Arguments... arguments) const {
        require_convergence(lapack.call_with_workspace<Number>(name, arguments...));
    }

    /// The vectors of a conjugate pair of a real matrix's values share two columns, for their real
    /// and imaginary parts. The value with the positive imaginary part comes first.
    static void unpack(HostStack<double>& packed, int column, double imaginary, Complex* vector) {
        for (int row = 0; row < packed.rows; ++row) {
            const double own = packed.at(0, row, column);
            if (imaginary == 0) vector[row] = own;
            if (imaginary > 0) vector[row] = {own, packed.at(0, row, column + 1)};
            if (imaginary < 0) vector[row] = {packed.at(0, row, column - 1), -own};
        }
    }
};

}  // namespace anycl::engine
