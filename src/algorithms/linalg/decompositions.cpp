// Cholesky's factorisation, QR, and the singular value and eigenvalue decompositions.
#include <algorithm>

#include <anycl/array/creation.hpp>
#include <anycl/array/indexing.hpp>
#include <anycl/array/linalg.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/factorise/householder.hpp"
#include "algorithms/lapack/host_lapack.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "algorithms/linalg/tall_matrices.hpp"
#include "array/axes.hpp"
#include "array/types.hpp"

namespace anycl::linalg {
namespace {

using namespace engine;

/// Returns an array of vectors without elements, or for no matrices.
Array no_values(const Array& a, DType dtype) {
    return {a.placement(), joined_dims(batch_of(a), std::min(rows_of(a), columns_of(a))), dtype};
}

Svd svd_of_empty(const Array& matrices, const SvdOptions& options) {
    const Array values = no_values(matrices, matrices.dtype().part());
    if (!options.compute_uv) return {{}, values, {}};
    const std::int64_t rows = rows_of(matrices);
    const std::int64_t columns = columns_of(matrices);
    const std::int64_t inner = std::min(rows, columns);
    return {identities(matrices, rows, options.full_matrices ? rows : inner).copy(Order::c), values,
            identities(matrices, options.full_matrices ? columns : inner, columns).copy(Order::c)};
}

/// The singular values are the magnitudes of the eigenvalues, whose signs go into V.
Svd svd_of_hermitian(const Array& matrices, bool computes_vectors) {
    if (!computes_vectors)
        return {{}, flip(sort(absolute(eigvalsh(matrices))), -1).contiguous(), {}};
    const Eigensystem eigen = eigh(matrices);
    const Array order = flip(argsort(absolute(eigen.values)), -1);
    const Array values = take_along_axis(eigen.values, order);
    const Array u = take_along_axis(eigen.vectors, expand_dims(order, 1));
    return {u, absolute(values), adjoint_of(u * expand_dims(copysign(1, values), 1)).contiguous()};
}

/// With `A = Q R` and `R = U S V^H`, the left vectors of A are `Q U`, and then the rest of Q. A
/// wide matrix is the adjoint of a tall one.
Svd svd_through_qr(const Array& matrices, const SvdOptions& options, const HostLapack& lapack) {
    const DType dtype = matrices.dtype();
    const bool is_wide = rows_of(matrices) < columns_of(matrices);
    const auto oriented = [&](const Array& stack) { return is_wide ? adjoint_of(stack) : stack; };
    const auto narrowed = [&](const Array& stack) {
        return cast_if_needed(stack, dtype).contiguous();
    };
    const Array tall = oriented(in_double_precision(matrices));
    const std::int64_t inner = columns_of(tall);
    const StackedQr factored(tall);
    Svd small = lapack.svd(oriented(factored.r(inner)), options.compute_uv, false);
    small.s = cast_if_needed(small.s, dtype.part());
    if (!options.compute_uv) return small;

    Array& long_side = is_wide ? small.vh : small.u;
    const Array vectors =
        identities(tall, rows_of(tall), options.full_matrices ? rows_of(tall) : inner)
            .copy(Order::c);
    block_of(vectors, {0, inner}, {0, inner}).assign(oriented(long_side));
    factored.apply_q(vectors);
    long_side = oriented(vectors);
    return {narrowed(small.u), small.s, narrowed(small.vh)};
}

/// Only Hermitian matrices have `upper`, which chooses their triangle.
Eigensystem eigensystem_of(const char* function, const Array& a, std::optional<bool> upper,
                           bool computes_vectors) {
    require_square_matrices(function, a);
    const DType dtype = factoring_type(a);
    if (a.size() == 0)
        return {no_values(a, upper ? dtype.part() : dtype), {a.placement(), a.shape(), dtype}};
    const HostLapack& lapack = host_lapack_for(function);
    const Array matrices = flat_stack(a, dtype);
    const auto [values, vectors] = upper ? lapack.eigh(matrices, computes_vectors, *upper)
                                         : lapack.eig(matrices, computes_vectors);
    return {with_batch(values, batch_of(a)), with_batch(vectors, batch_of(a))};
}

}  // namespace

Array cholesky(const Array& a, bool upper) {
    require_square_matrices("cholesky", a);
    const DType dtype = factoring_type(a);
    if (a.size() == 0) return {a.placement(), a.shape(), dtype};
    // If `A = U^H U`, then the transpose of U is the lower factor of the transpose of A.
    const auto oriented = [&](const Array& stack) {
        return upper ? matrix_transpose(stack) : stack;
    };
    return oriented(factoriser_for(a).cholesky(oriented(flat_stack(a, dtype))))
        .contiguous()
        .reshape(a.shape());
}

Qr qr(const Array& a, QrMode mode) {
    require_matrices("qr", a);
    const Array matrices = flat_stack(a, factoring_type(a));
    Qr factors;
    if (a.size() > 0) {
        factors = factoriser_for(a).qr(matrices, mode);
    } else {
        const std::int64_t inner =
            mode == QrMode::complete ? rows_of(a) : std::min(rows_of(a), columns_of(a));
        if (mode != QrMode::r) factors.q = identities(matrices, rows_of(a), inner).copy(Order::c);
        factors.r = Array(a.placement(), {count_of(a), inner, columns_of(a)}, matrices.dtype());
    }
    return {with_batch(factors.q, batch_of(a)), with_batch(factors.r, batch_of(a))};
}

RawQr qr_raw(const Array& a) {
    require_matrices("qr", a);
    const DType dtype = factoring_type(a);
    if (a.size() == 0) return {matrix_transpose(a).astype(dtype, Order::c), no_values(a, dtype)};
    const auto [h, tau] = factoriser_for(a).qr_raw(flat_stack(a, dtype));
    return {with_batch(h, batch_of(a)), with_batch(tau, batch_of(a))};
}

Svd svd(const Array& a, const SvdOptions& options) {
    (options.hermitian ? require_square_matrices : require_matrices)("svd", a);
    const Array matrices = flat_stack(a, factoring_type(a));
    Svd factors;
    if (a.size() == 0) {
        factors = svd_of_empty(matrices, options);
    } else if (options.hermitian) {
        factors = svd_of_hermitian(matrices, options.compute_uv);
    } else if (const HostLapack& lapack = host_lapack_for("svd"); repays_qr_first(matrices)) {
        factors = svd_through_qr(matrices, options, lapack);
    } else {
        factors = lapack.svd(matrices, options.compute_uv, options.full_matrices);
    }
    const Shape batch = batch_of(a);
    return {with_batch(factors.u, batch), with_batch(factors.s, batch),
            with_batch(factors.vh, batch)};
}

Eigensystem eigh(const Array& a, bool upper) { return eigensystem_of("eigh", a, upper, true); }

Array eigvalsh(const Array& a, bool upper) {
    return eigensystem_of("eigvalsh", a, upper, false).values;
}

Eigensystem eig(const Array& a) { return eigensystem_of("eig", a, std::nullopt, true); }

Array eigvals(const Array& a) { return eigensystem_of("eigvals", a, std::nullopt, false).values; }

}  // namespace anycl::linalg
