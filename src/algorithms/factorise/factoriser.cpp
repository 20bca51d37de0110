#include "algorithms/factorise/factoriser.hpp"

#include <algorithm>

#include <anycl/array/creation.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/cholesky.hpp"
#include "algorithms/factorise/householder.hpp"
#include "algorithms/factorise/lu.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/lapack/host_lapack.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/device/state.hpp"

namespace anycl::engine {
namespace {

/// A function that may throw enqueues all its work first, so that the device never idles.
class DeviceFactoriser final : public Factoriser {
public:
    Array solve(const Array& matrices, const Array& sides) const override {
        const StackedLu lu(matrices);
        Array solutions = solve_with_lu(lu.factors, lu.permutations, sides);
        require_nonzero_diagonals(lu.factors, singular_message);
        return solutions;
    }

    Array inv(const Array& matrices) const override {
        return solve(matrices, identities(matrices, rows_of(matrices), rows_of(matrices)));
    }

    Array det(const Array& matrices) const override {
        return StackedLu(matrices).determinants().values;
    }

    linalg::SignAndLogarithm slogdet(const Array& matrices) const override {
        return StackedLu(matrices).determinants().parts;
    }

    Array cholesky(const Array& matrices) const override {
        const Array factors = column_major_copy(matrices);
        factor_hermitian(factors);
        Array lower = tril(factors).contiguous();
        require_nonzero_diagonals(lower, indefinite_message);
        return lower;
    }

    linalg::Qr qr(const Array& matrices, linalg::QrMode mode) const override {
        const StackedQr factored(matrices);
        const std::int64_t inner = mode == linalg::QrMode::complete
                                       ? rows_of(matrices)
                                       : std::min(rows_of(matrices), columns_of(matrices));
        return {mode == linalg::QrMode::r ? Array() : factored.q(inner), factored.r(inner)};
    }

    linalg::RawQr qr_raw(const Array& matrices) const override {
        const StackedQr factored(matrices);
        return {matrix_transpose(factored.packed()).contiguous(), factored.taus()};
    }
};

}  // namespace

bool prefers_host_lapack(const Array& array) {
    return !stream_of(array.placement()).traits().uses_gpu_kernels && find_host_lapack() != nullptr;
}

const Factoriser& factoriser_for(const Array& array) {
    static const DeviceFactoriser on_device;
    if (prefers_host_lapack(array)) return *find_host_lapack();
    return on_device;
}

}  // namespace anycl::engine
